import streamlit as st

from bvlab.experiments.remedies import DoubleDescent
from bvlab.experiments.scenario import Scenario
from bvlab.figures.double_descent import double_descent_scene
from bvlab.ui import controls, link, stage, widgets
from bvlab.ui.compute import result_of

SIZES = (10, 15, 20, 30, 40, 50)
PENALTIES = ("0", "0.001", "0.003", "0.01", "0.03", "0.1", "1")
N = link.whole("n", 20, SIZES[0], SIZES[-1], family="descent-")
PENALTY = link.choice("penalty", PENALTIES[0], PENALTIES)

st.title("Double descent: more features than rows", anchor=False)

with st.sidebar:
    st.select_slider("Penalty λ", PENALTIES, **widgets.bound(PENALTY))
    problem, noise = controls.problem(), controls.noise()
    n = widgets.steps("Training-set size n", N, SIZES)
    scenario = Scenario(problem, "knn", noise, n, controls.datasets(300, n, "knn"), controls.seed())

stage.show(double_descent_scene(result_of(DoubleDescent(scenario, float(PENALTY.get())))))

with st.expander("How to read this"):
    st.markdown(
        """
The model adds up random waves, each with a fine ripple, weighted by least squares.
With as many waves as rows
there is just one way through all the points, however extreme. With more there are many, and the fit
takes the one with the smallest weights, which gets gentler as waves are added.

The three terms add up all the way. What fails is only the rule of thumb that variance always grows
with the number of parameters. Near the peak a few extreme fits carry the variance, so those
are marked unsettled. A small penalty forbids the extreme fits, and the peak goes.
"""
    )
