"""Runs work once for all visitors, and shows progress when it takes a while."""

import threading
import time
from collections.abc import Hashable
from typing import Any, Protocol, TypeVar

import numpy as np
import streamlit as st
from cachetools import LRUCache, cached

from bvlab.arrays import Progress

CACHE_BYTES = 150_000_000
_QUIET_SECONDS = 0.3
_SECONDS_BETWEEN_REPORTS = 0.1

R = TypeVar("R", covariant=True)


class Job(Hashable, Protocol[R]):
    """A frozen value that decides a result."""

    def run(self, progress: Progress) -> R: ...


def size_of(value: Any) -> int:
    """Roughly the bytes that a result keeps alive."""
    if isinstance(value, np.ndarray):
        return int((value.base if isinstance(value.base, np.ndarray) else value).nbytes)
    if isinstance(value, list | tuple):
        return sum(map(size_of, value))
    return 100 + sum(map(size_of, getattr(value, "__dict__", {}).values()))


@cached(
    LRUCache(CACHE_BYTES, getsizeof=size_of),
    key=lambda job, progress: job,
    condition=threading.Condition(),
)
def _run(job: Job[Any], progress: Progress) -> Any:
    return job.run(progress)


def begin_run() -> None:
    st.session_state["compute.bar"] = st.container(key="progress").empty()


def result_of(job: Job[R], doing: str = "Fitting") -> R:
    """The job's result, which other visitors share: do not change it."""
    bar = st.session_state["compute.bar"]
    next_report = time.monotonic() + _QUIET_SECONDS
    reported = False

    def progress(share: float) -> None:
        # Streamlit also ends a superseded run here, so nobody computes what nobody waits for.
        nonlocal next_report, reported
        if time.monotonic() >= next_report:
            bar.progress(share, text=f"{doing}: {share:.0%}")
            next_report, reported = time.monotonic() + _SECONDS_BETWEEN_REPORTS, True

    result: R = _run(job, progress)
    if reported:
        bar.empty()
    return result
