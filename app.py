"""The bvlab app. Start it with `bvlab`, or with `streamlit run app.py`."""

import streamlit as st

from bvlab.ui import scenes, shell

# The file in pages/, which is also the page's address, and its title. The first is the home page.
PAGES = {
    "tradeoff": "Tradeoff",
    "darts": "Darts",
    "one_point": "One point",
    "classification": "Classification",
    "validation": "Validation",
    "your_data": "Your data",
    "remedies": "Remedies",
    "double_descent": "Double descent",
    "lecture": "Lecture",
}


def main() -> None:
    shell.run(PAGES)


# `streamlit run` finds the app by this very form of assignment.
app = st.App(main, routes=scenes.ROUTES, lifespan=shell.lifespan)
