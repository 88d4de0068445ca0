import streamlit as st

from bvlab.experiments.remedies import SIZES, MoreRows, Remedy, UselessFeatures
from bvlab.experiments.scenario import Scenario
from bvlab.figures.remedies import more_rows_scene, treatment_scene, useless_scene
from bvlab.learners import QUICK_LEARNERS
from bvlab.ui import controls, link, stage, widgets
from bvlab.ui.compute import result_of

MAX_ROWS = 200
VIEWS = {
    "rows": "More data",
    "penalty": "Regularise",
    "bagging": "Bag",
    "boosting": "Boost",
    "useless": "Useless features",
}
# These views fit every dataset many times over.
MAX_DATASETS = {"rows": 300, "useless": 100}
STARTS = {"overfit": "An overfit model", "underfit": "An underfit model"}
LEARNER = link.choice("learner", "polynomial", QUICK_LEARNERS, family="remedies-")

view = widgets.title_with_views("What can we do about it?", VIEWS, family="remedies-")

with st.sidebar:
    if view != "useless":
        start = link.choice("start", "underfit" if view == "boosting" else "overfit", STARTS, view)
        overfit = widgets.select("Start from", start, STARTS) == "overfit"
    problem = controls.problem()
    learner = controls.learner(QUICK_LEARNERS, LEARNER) if view == "rows" else "tree"
    noise, n = controls.noise(), SIZES[1] if view == "rows" else controls.n(MAX_ROWS)
    datasets = controls.datasets(MAX_DATASETS.get(view, 300), n, learner)
    scenario = Scenario(problem, learner, noise, n, datasets, controls.seed(), max_values=16)

if view == "rows":
    stage.show(more_rows_scene(result_of(MoreRows(scenario)), overfit))
elif view == "useless":
    stage.show(useless_scene(result_of(UselessFeatures(scenario))))
else:
    stage.show(treatment_scene(result_of(Remedy(scenario, view, overfit)), view, overfit))

with st.expander("How to read this"):
    st.markdown(
        """
Before and after are fitted to the same datasets. Thin lines are single fits, the bold line is their
mean, and the dashed line is the truth. A remedy "does not help" if it cuts the error by under 5%.

- **More data** steadies the fits. It cannot give a model a shape that it lacks, though it does let
  k-NN look nearer by. It also moves the best complexity to the right.
- **Regularising** holds the coefficients back: less variance, at the price of bias.
- **Bagging** averages trees grown on resamples. What the trees have in common does not average out.
- **Boosting** fits what is still missed, so bias falls first; then it fits the noise.
- **Useless features** count as much as the useful one in k-NN's distances. A tree can pass them by.
"""
    )
