"""The bvlab app. Start it with `bvlab`, or with `streamlit run app.py`."""

import streamlit as st

from bvlab.ui import scenes, shell

# By what people come for: the file in pages/, which is also the page's address, and its title.
# The first is the home page.
SECTIONS = {
    "": {"tradeoff": "Tradeoff"},
    "Understand it": {
        "darts": "Darts",
        "one_point": "One point",
        "model_space": "Model space",
        "classification": "Classification",
        "double_descent": "Double descent",
    },
    "Improve a model": {
        "remedies": "Remedies",
        "validation": "Validation",
        "your_data": "Your data",
    },
    "Learn and teach": {
        "start": "Five-minute tour",
        "lecture": "Lecture",
        "classics": "Classic figures",
    },
}


def main() -> None:
    shell.run(SECTIONS)


# `streamlit run` finds the app by this very form of assignment.
app = st.App(main, routes=scenes.ROUTES, lifespan=shell.lifespan)
