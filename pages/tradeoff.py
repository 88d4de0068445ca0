from dataclasses import replace

import streamlit as st

from bvlab.figures.tradeoff import comparison_scene, tradeoff_scene
from bvlab.learners import LEARNERS
from bvlab.ui import controls, link, stage, widgets
from bvlab.ui.compute import result_of
from bvlab.ui.exports import numbers_and_recipe

st.title("The bias-variance tradeoff", anchor=False)

scenario = controls.scenario()
with st.sidebar:
    log = widgets.toggle("Log scale", link.switch("log"))
    compare = widgets.toggle("Compare learners", link.switch("compare"))
    pinned = None if compare else controls.pin(scenario)
    if pinned:
        st.caption(f"Pinned: {pinned.describe(apart_from=scenario) or 'now change a setting'}")

result = result_of(scenario)
if compare:
    others = [key for key in LEARNERS if key != scenario.learner][:2]
    rivals = [result, *(result_of(replace(scenario, learner=key)) for key in others)]
    scene = comparison_scene(result, rivals, log)
else:
    scene = tradeoff_scene(result, log, result_of(pinned) if pinned else None)
stage.show(scene, offline=f"The bias-variance tradeoff: {scenario.describe()}")

with st.expander("How to read this"):
    st.markdown(
        f"""
We know the truth, so we can do what real life never allows: draw {scenario.datasets} training
sets of {scenario.n} points each, and fit a model to every one.

- **Bias²** is the squared gap between the mean fit and the truth, shaded on the left.
- **Variance** is how far the single fits scatter around their mean.
- **Noise** is the scatter of the targets themselves. No model can remove it.
- **Error** is their sum, with a band of two standard errors. The open dots are **test** error,
  measured separately on fresh targets, so their agreement is a real check.
- Each number is rounded by itself, so the last digit of the sum can differ by one.
- **Training** error keeps falling, which is why it cannot choose the complexity.
- The grey stripe holds the values that are statistically **tied** with the best.
- Where a few extreme fits carry the variance, it is marked **unsettled** and gets no band.
- A **pinned** curve from another learner is stretched from its simplest model to its most flexible.
"""
    )

numbers_and_recipe(result.to_frame(), scenario.recipe(), "tradeoff")
