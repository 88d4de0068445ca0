from dataclasses import replace

import streamlit as st

from bvlab.experiments.scenario import OnGrid, Scenario
from bvlab.figures.classification import classification_scene
from bvlab.figures.regions import BOUNDARIES_SHOWN, Maps, point_on_map
from bvlab.problems import CLASSIFICATION_PROBLEMS
from bvlab.simulation.results import ClassSimulation
from bvlab.ui import controls, link, stage, widgets
from bvlab.ui.compute import result_of
from bvlab.ui.exports import numbers_and_recipe

MAX_ROWS = MAX_DATASETS = 500
DATASETS_ON_MAPS = 100
# Two features and the maps make every fit dearer.
ROWS_FITTED = 300_000
PROBLEM = link.choice("problem", "moons", CLASSIFICATION_PROBLEMS, family="classification-")
OVERLAP = link.decimal("overlap", 0.5, 0.1, 1)
ACROSS = link.decimal("qx", -0.1, -1, 1, step=0.05)
UP = link.decimal("qy", 0.1, -1, 1, step=0.05)


def move_query(x: float, y: float) -> None:
    for setting, value in zip((ACROSS, UP), point_on_map(x, y), strict=True):
        setting.set_near(value)


st.title("Bias and variance when the answer is a label", anchor=False)

with st.sidebar:
    problem = controls.problem(PROBLEM, CLASSIFICATION_PROBLEMS)
    learner = controls.learner(controls.CLASSIFIERS)
    hint = "How far the classes run into each other."
    overlap, n = widgets.slide("Overlap", OVERLAP, 0.1, 1, 0.05, hint), controls.n(MAX_ROWS)
    datasets = controls.datasets(MAX_DATASETS, n, learner, budget=ROWS_FITTED)
    scenario = Scenario(problem, learner, overlap, n, datasets, controls.seed(), max_values=14)
    query = widgets.slide("✖ across", ACROSS, -1, 1, 0.05), widgets.slide("✖ up", UP, -1, 1, 0.05)

result = result_of(scenario)
fewer = replace(scenario, datasets=min(scenario.datasets, DATASETS_ON_MAPS))
on_grid = result_of(OnGrid(fewer, side=41, keep=BOUNDARIES_SHOWN), "Mapping")
assert isinstance(result, ClassSimulation)
assert isinstance(on_grid, ClassSimulation)
stage.show(classification_scene(result, Maps(on_grid, query)), on_click=move_query)

with st.expander("How to read this"):
    st.markdown(
        f"""
A count of wrong labels does not split like a squared loss. Take the **consensus** at each point,
the label that most training sets lead to. Then:

- **Noise** is the Bayes error: how often even the likeliest label is wrong.
- The **bias effect** is the further error of always giving the consensus.
- The **variance effect** is what leaving the consensus adds. Where the consensus is wrong,
  leaving it helps, so this term can be negative.

A tie shares its vote equally, and stays blank on the small maps. The maps and the tally use the
first {fewer.datasets} datasets. The Brier score is summed over the classes.
"""
    )

numbers_and_recipe(result.to_frame(), scenario.recipe(), "classification")
