import streamlit as st

from bvlab.experiments.analysis import AnalysisRun
from bvlab.experiments.bootstrap import MethodsRun
from bvlab.ui import compute, stage, table_controls
from bvlab.views.settings import Choice
from bvlab.views.your_data import GUIDE, TITLE, analysis_scene, methods_scene

VIEW = Choice(
    "view", "Show", "verdict", {"verdict": "Verdict", "bootstrap": "Why other tools disagree"}
)

compute.begin_run()
source = selection = None
try:
    with st.sidebar:
        view, source = table_controls.select(VIEW), table_controls.source()
        selection = table_controls.selection(source)
        learners, seed = table_controls.learners(selection.task), table_controls.seed()
    link = table_controls.link_to(source, selection) | {
        "view": view,
        "learner": learners[0],
        "rivals": "~".join(learners[1:]) or "none",
        "seed": str(seed),
    }
    if view == "bootstrap":
        stage.show_scene(methods_scene(compute.result_of(MethodsRun(seed))), link)
        st.stop()
    job = AnalysisRun(source.code, source.version, source.table, selection, learners, seed)
    analyse = compute.private_result_of if source.private else compute.result_of
    analysis = analyse(job, "Analysing")
except ValueError as error:
    st.title(TITLE, anchor=False)
    st.error("This table cannot be analysed as it stands.")
    st.text(str(error))
else:
    stage.show_scene(analysis_scene(analysis, job.recipe(analysis)), link)
    st.text("\n".join([*source.remarks(selection), *analysis.remarks]))
    with st.expander("How to read this"):
        st.markdown(GUIDE)
if source and selection:
    table_controls.preview(source, selection)
