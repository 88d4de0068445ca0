"""A worker's process. Jobs come on standard input, where None stops the one in hand."""

import _thread
import ctypes
import os
import pickle
import platform
import queue
import signal
import sys
import threading
import time
import traceback
from types import FrameType
from typing import Any

from bvlab._core.arrays import AbandonedError
from bvlab.server.processes import Job, run_job

_SECONDS_BETWEEN_REPORTS = 0.04
_SECONDS_OF_A_LARGE_JOB = 0.07


class _Serving:
    def __init__(self) -> None:
        self.output, sys.stdout = sys.stdout.buffer, sys.stderr
        self.jobs: queue.SimpleQueue[Job[Any]] = queue.SimpleQueue()
        self.stopped, self.share = False, 0.0

    def listen(self) -> None:
        try:
            while True:
                job = pickle.load(sys.stdin.buffer)
                self.stopped = job is None
                if job is None:
                    _thread.interrupt_main()
                else:
                    self.jobs.put(job)
        finally:  # The server has gone.
            os._exit(0)

    def send(self, kind: str, content: object) -> None:
        pickle.dump((kind, content), self.output)
        self.output.flush()

    def progress(self, share: float) -> None:
        self.share = float(share)

    def interrupt(self, signal_number: int, frame: FrameType | None) -> None:
        """Ends a job that was stopped, unless an import or a cache would be left half done."""
        callers = [each.f_code for each, _ in traceback.walk_stack(frame)]
        in_job = any(each is run_job.__code__ for each in callers)
        importing = any("importlib" in each.co_filename for each in callers)
        if self.stopped and in_job and not (importing or "cachetools" in callers[0].co_filename):
            raise AbandonedError

    def report(self, done: threading.Event, start: float) -> None:
        """Also in the middle of a long fit, since a report is the server's chance to end it."""
        while not done.wait(_SECONDS_BETWEEN_REPORTS):
            self.send("progress", (self.share, time.process_time() - start))
            if self.stopped:
                _thread.interrupt_main()

    def serve(self, job: Job[Any]) -> None:
        done, self.share = threading.Event(), 0
        reporter = threading.Thread(target=self.report, args=(done, time.process_time()))
        reporter.start()
        try:
            outcome = "result", run_job(job, self.progress)
        except (ValueError, AbandonedError) as error:
            outcome = "error", error
        finally:
            done.set()
            reporter.join()
        self.send(*outcome)


def _give_memory_back() -> None:
    """glibc keeps what is freed, so each worker would stay as large as its largest job."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def main(purpose: str) -> None:
    serving = _Serving()
    signal.signal(signal.SIGINT, serving.interrupt)
    if purpose == "pictures":
        from bvlab.server.pictures import warm_up

        warm_up()
    elif hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=serving.listen, daemon=True).start()
    while True:
        start = time.process_time()
        serving.serve(serving.jobs.get())
        # Getting memory again costs a quick picture much of its time, and a slow one little.
        if time.process_time() - start > _SECONDS_OF_A_LARGE_JOB:
            _give_memory_back()


if __name__ == "__main__":
    main(sys.argv[1])
