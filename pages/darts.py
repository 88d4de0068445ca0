import streamlit as st

from bvlab.experiments.scenario import FourBoards, OnGrid
from bvlab.figures.darts import MAX_DARTS, darts_scene
from bvlab.ui import controls, link, stage, widgets
from bvlab.ui.compute import result_of

X1 = link.decimal("x1", -0.5, -1, 1, step=0.02)
X2 = link.decimal("x2", 0.2, -1, 1, step=0.02)


def move_nearer_input(x: float, _: float) -> None:
    min(X1, X2, key=lambda setting: abs(setting.get() - x)).set_near(x)


st.title("Every dart is a real fit", anchor=False)

scenario = controls.scenario(max_values=24)
with st.sidebar:
    x1 = widgets.slide("Test input x₁", X1, -1, 1, 0.02)
    x2 = widgets.slide("Test input x₂", X2, -1, 1, 0.02)

result = result_of(OnGrid(scenario, side=101, keep=MAX_DARTS))
boards = result_of(FourBoards(scenario.seed))
title = f"Every dart is a real fit: {scenario.describe()}"
stage.show(darts_scene(result, x1, x2, boards), on_click=move_nearer_input, offline=title)

with st.expander("How to read this"):
    st.markdown(
        f"""
A fit makes one prediction at x₁ and one at x₂. Together they are a point on the board: a dart.
Click a dart to see the training set and the fit behind it.

- The **bullseye** is the best possible pair of predictions, the truth at both inputs.
- The **arrow** runs from it to the mean of the darts. Its squared length is **bias²**.
- The **circle** has the darts' spread around their mean. Its squared radius is **variance**.
- The **crosses** are noisy labels. Their mean squared distance from the bullseye is **noise**, the
  Bayes error: even a dart in the bullseye is that far from what it is scored against.

Distances on the board add up the two inputs, so each number is a sum over x₁ and x₂. The first
column holds the plain moments of the marks on screen. The second holds the corrected estimates
that they approach, from all {scenario.datasets} datasets; at most {MAX_DARTS} become darts.
"""
    )
