"""Waits for Your data's jobs inside a visitor's session, and shows their progress."""

import logging
import math
import threading
import time
from collections.abc import MutableMapping
from concurrent.futures import CancelledError, Future
from contextlib import suppress
from typing import Any, Protocol, TypeVar

import streamlit as st
from cachetools import LRUCache

from bvlab.server import lanes
from bvlab.server.processes import FaultError, Job, LostWorkError
from bvlab.server.scheduler import BusyError, Ticket

R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)

#: Work that is reckoned to take less stays in this process.
QUICK_SECONDS = 1.5
LARGE_CELLS = 200_000
#: A job ends once nobody has asked after it for this long.
LEASE_SECONDS = 2.0
_SECONDS_BETWEEN_REPORTS, _SECONDS_BETWEEN_BARS = 0.15, 0.6
_lock = threading.Lock()
#: The outcomes of work on the examples, which all visitors share.
_shared: LRUCache[Any, Any] = LRUCache(64)


class TableWork(Job[R_co], Protocol[R_co]):
    """Its size decides only where it runs."""

    @property
    def seconds(self) -> float: ...

    @property
    def cells(self) -> int: ...


class Waiter:
    """Waits for jobs during one run of the page."""

    def __init__(self) -> None:
        self._bar = st.container(key="progress").empty()
        self._visitor = st.session_state.setdefault("waiting.visitor", object())
        #: Whether each is private, and its ticket unless there was no room.
        self._jobs: dict[TableWork[Any], tuple[bool, Ticket | None]] = {}

    def _outcomes(self, private: bool) -> MutableMapping[Any, Any]:
        return st.session_state.setdefault("waiting.private", LRUCache(4)) if private else _shared

    def forget(self, job: TableWork[Any]) -> None:
        self._outcomes(private=True).pop(job, None)

    def forget_private(self) -> None:
        self._outcomes(private=True).clear()

    def ready(self, job: TableWork[Any], private: bool) -> bool:
        """If it is not, it is started, and goes on for as long as this run waits for anything."""
        with _lock:
            if job in self._outcomes(private):
                return True
        if job not in self._jobs:
            self._jobs[job] = private, self._ask(job)
        return False

    def _ask(self, job: TableWork[Any]) -> Ticket | None:
        lane = lanes.SMALL_TABLES if job.cells < LARGE_CELLS else lanes.LARGE_TABLES
        lane = lanes.SMALL_TASKS if job.seconds < QUICK_SECONDS else lane
        with suppress(BusyError):
            return lanes.scheduler.ask(job, lane, self._visitor, seconds=LEASE_SECONDS)
        return None

    def result(self, job: TableWork[R], private: bool, doing: str) -> R:
        """Raises the job's ValueError. A shared result must not be changed."""
        shown, shown_at = "", -math.inf
        while job in self._jobs or not self.ready(job, private):
            ticket, share, text = self._jobs[job][1], 0.0, "The server is busy"
            if ticket and (ahead := lanes.scheduler.ahead_of(ticket)):
                text = f"Waiting for {ahead} other job(s)"
            elif ticket:
                share, text = min(ticket.share, 1), f"{doing}: {ticket.share:.0%}"
            # A browser that keeps redrawing the bar never gets round to the rest of the page.
            if text != shown and time.monotonic() > shown_at + _SECONDS_BETWEEN_BARS:
                self._bar.progress(float(share), shown := text)
                shown_at = time.monotonic()
            # Reading the session lets Streamlit end a run that is superseded, or has no visitor.
            st.session_state.get("waiting.visitor")
            with suppress(TimeoutError, CancelledError):
                (ticket.result if ticket else Future[Any]()).exception(_SECONDS_BETWEEN_REPORTS)
            self._collect()
        self._bar.empty()
        with _lock:
            outcome = self._outcomes(private)[job]
        if isinstance(outcome, ValueError):
            raise ValueError(str(outcome))
        return outcome

    def _collect(self) -> None:
        """Keeps the outcomes of the jobs that have ended, and the others going."""
        for job, (private, ticket) in list(self._jobs.items()):
            if ticket is None:
                self._jobs[job] = private, self._ask(job)
            elif not ticket.result.done():
                lanes.scheduler.renew(ticket, self._visitor, LEASE_SECONDS)
            else:
                del self._jobs[job]
                if not ticket.result.cancelled():
                    self._keep(job, private, ticket.result)

    def _keep(self, job: TableWork[Any], private: bool, result: "Future[Any]") -> None:
        if isinstance(error := result.exception(), LostWorkError):
            self._bar.empty()
            raise error
        if isinstance(error, FaultError):
            logging.getLogger(__name__).error("Work on a table failed:\n%s", error.where)
        with _lock:
            self._outcomes(private)[job] = ValueError(str(error)) if error else result.result()
