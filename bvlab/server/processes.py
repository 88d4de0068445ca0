"""Runs a job in another process, which has its own interpreter lock and can be stopped.

multiprocessing would not do: it imports the main module in each worker, and Streamlit makes that
the app.
"""

import os
import pickle
import subprocess
import sys
import time
import traceback
from collections.abc import Callable, Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol, TypeVar

from threadpoolctl import threadpool_limits

from bvlab._core.arrays import Progress
from bvlab._core.messages import UNEXPECTED

R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)

#: Takes the share that is done and the processor time so far. It raises to stop the job.
Report = Callable[[float, float], None]
#: A worker that takes longer than this to heed a stop is killed.
_SECONDS_TO_STOP = 1
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Job(Hashable, Protocol[R_co]):
    def run(self, progress: Progress) -> R_co: ...


class LostWorkError(ValueError):
    """A worker died. That says nothing about the job, which may well succeed next time."""


class FaultError(ValueError):
    """A fault in bvlab itself. The visitor reads a plain message, and the log gets `where`."""

    where = ""


def run_job(job: Job[R], progress: Progress) -> R:
    """A ValueError is a message for the visitor."""
    try:
        return job.run(progress)
    except ValueError as error:
        raise ValueError(str(error)) from None
    except Exception as error:
        fault = FaultError(f"The work could not be finished. {UNEXPECTED}")
        # Without its message, which could quote a visitor's cells.
        cause = error.__cause__ or error
        fault.where = "".join([*traceback.format_tb(cause.__traceback__), type(cause).__name__])
        raise fault from None


class Worker:
    """One process; see `worker.py` for its side."""

    def __init__(self, *arguments: str) -> None:
        self._process: Any = subprocess.Popen(
            [sys.executable, "-m", "bvlab.server.worker", *arguments],
            cwd=Path(__file__).parents[2],
            env=os.environ | _ONE_THREAD,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            # Its warnings could quote a visitor's cells.
            stderr=subprocess.DEVNULL,
        )

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def run(self, job: Job[R], report: Report) -> R:
        try:
            self._send(job)
            while (news := self._receive())[0] == "progress":
                try:
                    report(*news[1])
                except BaseException:
                    self._stop()
                    raise
        except (EOFError, OSError, pickle.UnpicklingError):
            self.end()
            raise LostWorkError("The work stopped early, perhaps for lack of memory.") from None
        if news[0] == "error":
            raise news[1]
        return news[1]

    def _send(self, message: object) -> None:
        pickle.dump(message, self._process.stdin)
        self._process.stdin.flush()

    def _receive(self) -> tuple[str, Any]:
        return pickle.load(self._process.stdout)

    def _stop(self) -> None:
        self._send(None)
        deadline = time.monotonic() + _SECONDS_TO_STOP
        while self._receive()[0] == "progress":
            if time.monotonic() > deadline:
                return self.end()

    def end(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


class Pool:
    """Workers that stay, with what they have computed. The last one used is used again first."""

    def __init__(self) -> None:
        self._idle: list[Worker] = []

    def start(self, count: int) -> None:
        self._idle += [Worker("pictures") for _ in range(count)]

    def end(self) -> None:
        while self._idle:
            self._idle.pop().end()

    def run(self, job: Job[R], report: Report) -> R:
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = Worker("pictures")
        if not worker.is_alive:
            worker.end()
            return self.run(job, report)
        try:
            return worker.run(job, report)
        finally:
            if worker.is_alive:
                self._idle.append(worker)
            else:
                self._idle.insert(0, Worker("pictures"))


def in_a_new_process(job: Job[R], report: Report) -> R:
    """At low priority. All its memory, with the visitor's table, is given back afterwards."""
    worker = Worker("tables")
    try:
        return worker.run(job, report)
    finally:
        worker.end()


def in_this_process(job: Job[R], report: Report) -> R:
    """For work that takes less time than a new process needs to load scikit-learn."""
    # OpenMP's limit holds for one thread only.
    with threadpool_limits(1, "openmp"):
        return run_job(job, lambda share: report(share, 0) if share < 1 else None)
