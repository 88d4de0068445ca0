"""The Your data page."""

import streamlit as st

from bvlab.diagnosis.job import TableJob
from bvlab.diagnosis.report import TITLE
from bvlab.diagnosis.result import Diagnosis
from bvlab.diagnosis.tables import worst_positions
from bvlab.experiments.bootstrap import MethodsRun
from bvlab.ui import documents, sources, stage, table_controls
from bvlab.ui.compute import Waiter
from bvlab.ui.jobs import QUICK_SECONDS
from bvlab.ui.sources import Source
from bvlab.ui.widgets import kept, pick
from bvlab.views.your_data import GUIDE, diagnosis_scene, methods_scene

_VIEWS = {"verdict": "Verdict", "bootstrap": "Why other tools disagree"}


def show() -> None:
    waiter = Waiter()
    with st.sidebar:
        view = pick("Show", _VIEWS, st.query_params.get("view", "").lower())
    if view == "bootstrap":
        with st.sidebar:
            seed = table_controls.seed()
        methods = waiter.result(MethodsRun(seed), False, "Fitting")
        stage.show_scene(methods_scene(methods), {"view": view, "seed": str(seed)})
        return
    with st.sidebar:
        source, problem = sources.source(waiter)
    # Always there, so that the scene below keeps its place.
    messages = st.container()
    if problem:
        earlier = " The results below are still for your earlier file." * bool(source)
        advice = "“How to read the file”, in the sidebar, may help."
        messages.error(f"This file cannot be read as it stands. {advice}{earlier}")
        messages.text(problem)
    if not source:
        return
    job = None
    try:
        with st.sidebar:
            job = table_controls.job(source)
            by = table_controls.segment_column(source, job.selection)
        _diagnose(waiter, source, job, by)
    except ValueError as error:
        st.title(TITLE, anchor=False)
        st.error("This table cannot be analysed as it stands.")
        st.text(str(error))
        table_controls.preview(source, job.selection if job else None)


def _diagnose(waiter: Waiter, source: Source, job: TableJob, by: str | None) -> None:
    link, first = table_controls.link_to(source, job) | {"view": "verdict"}, job.first_look()
    if not waiter.ready(job, source.private):
        if first != job and first.seconds < QUICK_SECONDS:
            found = waiter.result(first, source.private, "Fitting")
            stage.show_scene(diagnosis_scene(found, by, None, source.label), link)
        waiter.result(job, source.private, "Fitting")
        st.rerun()
    found = waiter.result(job, source.private, "Fitting")
    stage.show_scene(diagnosis_scene(found, by, job.recipe(source.code, by), source.label), link)
    _offer_report(found, by)
    st.text("\n".join([*source.remarks(job.selection), *found.remarks]))
    st.html(documents.guide(GUIDE))
    worst = found.by_row.index[worst_positions(found, "error")]
    table_controls.preview(source, job.selection, worst.tolist())


def _offer_report(found: Diagnosis, by: str | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        place = st.container(width="content")
        rows = kept(st.checkbox, "With the cells of the worst rows", False)
        report = found.to_html(rows=rows, by=by)
        place.download_button(
            "Download the report", report, "report.html", "text/html", on_click="ignore"
        )
