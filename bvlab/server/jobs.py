"""Your data's work, in bounded first-come queues. It goes on only while a visitor asks after it.

All but the quickest runs in a process of its own, at low priority. A thread would share the
interpreter's lock with every teaching picture, and would not give its memory back.
"""

import logging
import math
import pickle
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar

from threadpoolctl import threadpool_limits

from bvlab._core.arrays import AbandonedError, Progress
from bvlab._core.messages import UNEXPECTED

R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)

#: Work that is reckoned to take less stays in this process.
QUICK_SECONDS = 1.5
LARGE_CELLS = 200_000
WORKERS, MAX_WAITING = 2, 8
#: A job ends once nobody has asked after it for this long.
LEASE_SECONDS = 2.0


class Job(Hashable, Protocol[R_co]):
    @property
    def seconds(self) -> float: ...

    @property
    def cells(self) -> int: ...

    def run(self, progress: Progress) -> R_co: ...


class LostWorkError(ValueError):
    """A worker died. That says nothing about the job, which may well succeed next time."""


class FaultError(ValueError):
    """A fault in bvlab itself. The visitor reads a plain message, and the log gets `where`."""

    where = ""


def run_job(job: Job[R], report: Progress) -> R:
    try:
        return job.run(report)
    except ValueError as error:
        raise ValueError(str(error)) from None
    except Exception as error:
        fault = FaultError(f"The work could not be finished. {UNEXPECTED}")
        # Without its message, which could quote a visitor's cells.
        fault.where = "".join([*traceback.format_tb(error.__traceback__), type(error).__name__])
        raise fault from None


@dataclass(eq=False)
class Ticket(Generic[R]):
    queue: "list[Ticket[Any]]"
    result: "Future[R]" = field(init=False)
    share: float = 0
    asked_at: float = math.inf

    @property
    def ahead(self) -> int:
        """The jobs that must end before this one starts."""
        queue = list(self.queue)
        return max(queue.index(self) - WORKERS + 1, 0) if self in queue else 0

    def renewed(self) -> "Ticket[R]":
        self.asked_at = time.monotonic()
        return self

    def report(self, share: float) -> None:
        if share < 1 and time.monotonic() > self.asked_at + LEASE_SECONDS:
            raise AbandonedError
        self.share = share


class Jobs:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._tickets: dict[Hashable, Ticket[Any]] = {}
        # Quick work, small tables and large ones never wait for each other.
        self._lanes: list[tuple[ThreadPoolExecutor, list[Ticket[Any]]]] = [
            (ThreadPoolExecutor(WORKERS, "tables"), []) for _ in range(3)
        ]

    def ask(self, job: Job[R]) -> Ticket[R] | None:
        """Starts the job unless it is under way, and renews its lease. None if there is no room."""
        lane = 0 if job.seconds < QUICK_SECONDS else 1 if job.cells < LARGE_CELLS else 2
        workers, queue = self._lanes[lane]
        with self._lock:
            if job not in self._tickets:
                self._drop_abandoned(queue)
                if len(queue) >= WORKERS + MAX_WAITING:
                    return None
                ticket = self._tickets[job] = Ticket[R](queue)
                queue.append(ticket)
                ticket.result = workers.submit(_in_process if lane else _here, job, ticket.report)
                ticket.result.add_done_callback(lambda _: self._finish(job))
            else:
                ticket = self._tickets[job]
            return ticket.renewed()

    def _drop_abandoned(self, queue: list[Ticket[Any]]) -> None:
        for ticket in list(queue):
            if time.monotonic() > ticket.asked_at + LEASE_SECONDS:
                ticket.result.cancel()

    def _finish(self, job: Hashable) -> None:
        with self._lock:
            ticket = self._tickets.pop(job)
            ticket.queue.remove(ticket)
        error = None if ticket.result.cancelled() else ticket.result.exception()
        if isinstance(error, FaultError):
            logging.getLogger(__name__).error("Work on a table failed:\n%s", error.where)


def _here(job: Job[R], report: Progress) -> R:
    report(0)
    # OpenMP's limit holds for one thread only.
    with threadpool_limits(1, "openmp"):
        return run_job(job, report)


def _in_process(job: Job[R], report: Progress) -> R:
    report(0)
    command = [sys.executable, "-m", "bvlab.server.worker"]
    # Its errors could quote a visitor's cells, so they stay out of the log.
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        command, cwd=Path(__file__).parents[2], stderr=subprocess.DEVNULL, **pipes
    ) as worker:
        assert worker.stdin
        assert worker.stdout
        try:
            pickle.dump(job, worker.stdin)
            worker.stdin.close()
            while isinstance(message := pickle.load(worker.stdout), float):
                report(message)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise LostWorkError("The work stopped early, perhaps for lack of memory.") from None
        finally:
            worker.kill()
    if isinstance(message, ValueError):
        raise message
    return message
