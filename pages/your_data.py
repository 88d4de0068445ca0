import streamlit as st

from bvlab.experiments.analysis import AnalysisRun
from bvlab.experiments.bootstrap import MethodsRun
from bvlab.figures.table import analysis_scene, methods_scene
from bvlab.learners import LEARNERS, QUICK_LEARNERS
from bvlab.ui import controls, link, stage, table_controls, widgets
from bvlab.ui.compute import private_result_of, result_of
from bvlab.ui.exports import numbers_and_recipe

VIEWS = {"verdict": "Verdict", "bootstrap": "Why other tools disagree"}

RIVALS = link.Setting(
    "rivals",
    QUICK_LEARNERS,
    lambda text: [key for key in LEARNERS if key in text.split("~")],
    write=lambda keys: "~".join(keys) or "none",
)


def explain(error: ValueError) -> None:
    st.error("This table cannot be analysed as it stands.")
    st.text(str(error))


def learners_for(task: str | None) -> tuple[str, ...]:
    keys = controls.CLASSIFIERS if task == "classification" else list(LEARNERS)
    learner = controls.learner(keys)
    others = [key for key in keys if key != learner]
    rivals = [key for key in RIVALS.get() if key in others]
    tie = widgets.bound(RIVALS, rivals)
    st.multiselect("Compare with", others, format_func=lambda key: LEARNERS[key].label, **tie)
    return learner, *rivals


def show_verdict(source: table_controls.Source, job: AnalysisRun) -> None:
    try:
        analysis = (
            private_result_of(job, "Analysing") if source.private else result_of(job, "Analysing")
        )
    except ValueError as error:
        explain(error)
        return
    stage.show(analysis_scene(analysis))
    st.text("\n".join([*source.remarks(job.selection), *analysis.remarks]))
    numbers_and_recipe(analysis.estimation.to_frame(), job.recipe(analysis), "decomposition")
    with st.expander("How to read this"):
        st.markdown(
            """
With one table the truth is unknown, so bias² and noise cannot be told apart. Variance can be
measured: the rows are cut into separate training sets, and their fits are compared on rows that
neither has seen. The terms hold for training sets of that size, a quarter of the table.

K-fold validation trains on most of the table, so it is what chooses the complexity. The verdict
looks at variance's share of the error near that choice. Each learner's lowest loss is slightly
optimistic, because it is the best of many.
"""
        )


view = widgets.title_with_views("Bias or variance? Ask your own table", VIEWS, "your-data-")
try:
    with st.sidebar:
        source = table_controls.source()
except ValueError as error:
    explain(error)
    st.stop()

with st.sidebar:
    selection = table_controls.selection(source)
    learners, seed = learners_for(selection.task), controls.seed()

if view == "bootstrap":
    stage.show(methods_scene(result_of(MethodsRun(seed))))
else:
    show_verdict(
        source, AnalysisRun(source.code, source.version, source.table, selection, learners, seed)
    )
    table_controls.preview(source, selection)
