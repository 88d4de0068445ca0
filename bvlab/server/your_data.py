"""The Your data page."""

import streamlit as st

from bvlab.diagnosis import answer, report
from bvlab.diagnosis.job import TableJob
from bvlab.diagnosis.report import TITLE, Options
from bvlab.diagnosis.result import Diagnosis
from bvlab.diagnosis.tables import worst_positions
from bvlab.server import sources, stage, table_controls
from bvlab.server.processes import LostWorkError
from bvlab.server.sources import TableSource
from bvlab.server.waiting import QUICK_SECONDS, Waiter
from bvlab.server.widgets import kept, pick
from bvlab.views.your_data import GUIDE, diagnosis_scene, methods_scene
from bvlab.views.your_data.bootstrap import MethodsRun
from bvlab.web import documents

_VIEWS = {"verdict": "Verdict", "bootstrap": "Why other tools disagree"}
_UPLOAD_NOT_SHARED = (
    "The link holds your choices but not your table, so others will see an example. "
    "To share these results, download the report."
)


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
    messages = st.container(key="messages")
    st.html(f"<style>{answer.STYLE}</style>")
    if problem:
        earlier = " The results below are still for your earlier file." if source else ""
        advice = "“How to read the file”, in the sidebar, may help."
        messages.error(f"This file cannot be read as it stands. {advice}{earlier}")
        messages.text(problem)
    if not source:
        return
    with st.sidebar:
        _run_again_on_reconnecting()
    if sources.upload_is_gone(source):
        messages.warning(
            "The uploaded table is gone: it is never in a link, and a reload or a restart of the "
            "server forgets it. Upload it again. Until then, this is an example."
        )
    job = None
    try:
        with st.sidebar:
            job = table_controls.job(source)
            goal = table_controls.goal(source, job)
            by = table_controls.segment_column(source, job.selection)
        _diagnose(waiter, source, job, by, goal)
    except ValueError as error:
        st.title(TITLE, anchor=False)
        st.error("This table cannot be analysed as it stands.")
        st.text(str(error))
        if isinstance(error, LostWorkError):
            st.button("Try again")
        table_controls.preview(source, job.selection if job else None)


@st.fragment(run_every=3600)
def _run_again_on_reconnecting() -> None:
    """Streamlit does that only for a page with a timer. Or a lost upload's results would stay."""


def _diagnose(
    waiter: Waiter, source: TableSource, job: TableJob, by: str | None, goal: float | None
) -> None:
    link, first = table_controls.link_to(source, job) | {"view": "verdict"}, job.first_look()
    notice = _UPLOAD_NOT_SHARED if source.private else ""
    if not waiter.ready(job, source.private):
        if first.seconds < QUICK_SECONDS:
            found = waiter.result(first, source.private, "Fitting")
            stage.show_scene(diagnosis_scene(found, Options(), None, source.label), link, notice)
        waiter.result(job, source.private, "Fitting")
        st.rerun()
    found = waiter.result(job, source.private, "Fitting")
    options = Options(by=by, goal=None if goal is None else table_controls.error_at(goal, found))
    scene = diagnosis_scene(found, options, job.recipe(source.code), source.label)
    stage.show_scene(scene, link, notice)
    _offer_report(found, options)
    remarks = dict.fromkeys([*source.remarks(job.selection), *found.remarks])
    details = report.remark_list(list(remarks)) + report.details(found, options)
    st.html(f'<div class="bv-root"><div class="bv-text bv-details">{details}</div></div>')
    st.html(documents.guide(GUIDE))
    with st.expander("The table"):
        worst = found.by_row.index[worst_positions(found)]
        table_controls.preview(source, job.selection, worst.tolist())


def _offer_report(found: Diagnosis, options: Options) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        place = st.container(width="content")
        rows = kept(st.checkbox, "With single rows of the table", False)
        page = report.document(found, options._replace(rows=rows))
        place.download_button(
            "Download the report", page, "report.html", "text/html", on_click="ignore"
        )
