import streamlit as st

from bvlab.experiments.scenario import OnGrid
from bvlab.figures.derivation import one_point_scene
from bvlab.ui import controls, link, stage, widgets
from bvlab.ui.compute import result_of

X = link.decimal("x", 0.2, -1, 1, step=0.02)

st.title("The expected loss at one point", anchor=False)

scenario = controls.scenario(max_values=20)
with st.sidebar:
    x = widgets.slide("Query x", X, -1, 1, 0.02)

result = result_of(OnGrid(scenario, side=101, keep=scenario.datasets))
stage.show(one_point_scene(result, x), on_click=lambda x, _: X.set_near(x))

with st.expander("How to read this"):
    st.markdown(
        f"""
Each draw takes a fresh training set, fits it, predicts at x, and scores that prediction against a
fresh target. Predictions pile up on the left of the middle chart, and targets on the right.

The numbers for "these draws" are the plain moments of what is on screen, so they add up exactly.
The long-run numbers are corrected estimates from all {scenario.datasets} datasets. Raise the
number of datasets to keep drawing.
"""
    )
