"""The bvlab app. Start it with `bvlab`, or with `streamlit run app.py`."""

import streamlit as st

from bvlab.server import shell


def main() -> None:
    shell.run()


# `streamlit run` finds the app by this very form of assignment.
app = st.App(main, routes=shell.ROUTES, middleware=shell.MIDDLEWARE, lifespan=shell.lifespan)
