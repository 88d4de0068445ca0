"""Waits for Your data's jobs inside a visitor's session, and shows their progress."""

import threading
import time
from collections.abc import MutableMapping
from concurrent.futures import CancelledError
from contextlib import suppress
from typing import Any, TypeVar

import streamlit as st
from cachetools import LRUCache

from bvlab._core.arrays import AbandonedError
from bvlab.server.jobs import Job, Jobs, LostWorkError, Ticket

R = TypeVar("R")

_SECONDS_BETWEEN_REPORTS = 0.15
_jobs, _lock = Jobs(), threading.Lock()
#: The outcomes of work on the examples, which all visitors share.
_shared: LRUCache[Any, Any] = LRUCache(64)


class Waiter:
    """Waits for jobs during one run of the page."""

    def __init__(self) -> None:
        self._bar = st.container(key="progress").empty()
        self._tickets: dict[Job[Any], tuple[Ticket[Any] | None, bool]] = {}

    def _outcomes(self, private: bool) -> MutableMapping[Any, Any]:
        return st.session_state.setdefault("compute.private", LRUCache(4)) if private else _shared

    def forget(self, job: Job[Any]) -> None:
        self._outcomes(private=True).pop(job, None)

    def forget_private(self) -> None:
        self._outcomes(private=True).clear()

    def ready(self, job: Job[Any], private: bool) -> bool:
        """If it is not, it is started, and goes on for as long as this run waits for anything."""
        with _lock:
            if job in self._outcomes(private):
                return True
        if job not in self._tickets:
            self._tickets[job] = _jobs.ask(job), private
        return False

    def result(self, job: Job[R], private: bool, doing: str) -> R:
        """Raises the job's ValueError. A shared result must not be changed."""
        while job in self._tickets or not self.ready(job, private):
            ticket = self._tickets[job][0]
            if ticket and not ticket.ahead:
                share, text = min(ticket.share, 1), f"{doing}: {ticket.share:.0%}"
            else:
                share, text = (
                    0,
                    f"Waiting for {ticket.ahead} other job(s)" if ticket else "The server is busy",
                )
            # This also lets Streamlit end a run that is superseded, or whose visitor has left.
            self._bar.progress(float(share), text)
            self._wait(ticket)
        self._bar.empty()
        with _lock:
            outcome = self._outcomes(private)[job]
        if isinstance(outcome, ValueError):
            raise ValueError(str(outcome))
        return outcome

    def _wait(self, first: Ticket[Any] | None) -> None:
        if first:
            with suppress(TimeoutError, CancelledError):
                first.result.exception(_SECONDS_BETWEEN_REPORTS)
        else:
            time.sleep(_SECONDS_BETWEEN_REPORTS)
        for job, (ticket, private) in list(self._tickets.items()):
            if not (ticket and ticket.result.done()):
                renewed = _jobs.ask(job) if ticket is None else ticket.renewed()
                self._tickets[job] = renewed, private
                continue
            del self._tickets[job]
            with suppress(CancelledError, AbandonedError):
                try:
                    outcome = ticket.result.result()
                except LostWorkError:
                    self._bar.empty()
                    raise
                except ValueError as error:
                    outcome = ValueError(str(error))
                with _lock:
                    self._outcomes(private)[job] = outcome
