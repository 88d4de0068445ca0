"""Ways to take a page's numbers away."""

import pandas as pd
import streamlit as st


def numbers_and_recipe(table: pd.DataFrame, recipe: str, name: str) -> None:
    with st.expander("The numbers, and the Python that gives them"):
        csv = table.to_csv(index=False)
        st.download_button("Download CSV", csv, f"{name}.csv", "text/csv", on_click="ignore")
        st.code(recipe, language="python", wrap_lines=True)
