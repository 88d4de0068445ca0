import streamlit as st

from bvlab.lecture.steps import STEPS
from bvlab.ui import link, stage
from bvlab.ui.compute import result_of

STEP = link.whole("step", 1, 1, len(STEPS))

number = STEP.get()
step = STEPS[number - 1]

st.title(step.headline, anchor=False)
stage.show(step.scene(result_of, number, len(STEPS)), on_page=STEP.set_near)

with st.expander("Notes for the speaker"):
    st.write(step.notes)
    st.write(
        "The arrow keys, PageUp and PageDown move between steps, and reveal answers on the way."
    )
