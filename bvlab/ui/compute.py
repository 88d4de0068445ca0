"""Runs Your data's work inside its session, shows its progress, and keeps it from piling up."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar

import streamlit as st

from bvlab.experiments.base import Experiment
from bvlab.ui.cache import shared_result

#: Work counts as heavy once it has used this much processor time.
_HEAVY_SECONDS = 0.3
_SECONDS_BETWEEN_REPORTS = 0.15
_heavy_slot = threading.Lock()
_light_slots = threading.Semaphore(3)

R = TypeVar("R")


def begin_run() -> None:
    st.session_state["compute.bar"] = st.container(key="progress").empty()


def result_of(job: Experiment[R], doing: str = "Fitting") -> R:
    """The job's result, which other visitors share: do not change it."""
    return shared_result(job, lambda: _run(job, doing))


def private_result_of(job: Experiment[R], doing: str) -> R:
    """As `result_of`, for a visitor's own data: only this session keeps the latest result."""
    if st.session_state.get("compute.private", (None,))[0] != job:
        st.session_state["compute.private"] = job, _run(job, doing)
    return st.session_state["compute.private"][1]


def forget_private_result() -> None:
    st.session_state.pop("compute.private", None)


@contextmanager
def heavy_turn(doing: str) -> Iterator[None]:
    """Waits until no other heavy work is running, so that light work always has room.

    Each update of the bar lets Streamlit end a run that is superseded or whose visitor has left.
    """
    bar = st.session_state["compute.bar"]
    while not _heavy_slot.acquire(timeout=_SECONDS_BETWEEN_REPORTS):
        bar.progress(0.0, text="Waiting for the server")
    try:
        bar.progress(0.0, text=doing)
        yield
    finally:
        _heavy_slot.release()
        bar.empty()


class _MustQueue(BaseException):
    """Ends work that turned out heavy while other heavy work ran: it waits without its memory."""


def _run(job: Experiment[R], doing: str) -> R:
    bar = st.session_state["compute.bar"]
    heavy_from, next_report = time.thread_time() + _HEAVY_SECONDS, math.inf

    def become_heavy() -> None:
        nonlocal heavy_from, next_report
        slot.close()
        slot.enter_context(heavy_turn(doing))
        heavy_from, next_report = math.inf, 0

    def progress(share: float) -> None:
        nonlocal next_report
        if share < 1 and time.thread_time() > heavy_from:
            if _heavy_slot.locked():
                raise _MustQueue
            become_heavy()
        if time.monotonic() >= next_report:
            bar.progress(min(share, 1.0), text=f"{doing}: {share:.0%}")
            next_report = time.monotonic() + _SECONDS_BETWEEN_REPORTS

    with ExitStack() as slot:
        slot.enter_context(_light_slots)
        with suppress(_MustQueue):
            return job.run(progress)
        become_heavy()
        return job.run(progress)
