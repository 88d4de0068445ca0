"""A worker's process. Jobs come on standard input, where None stops the one in hand."""

import os
import pickle
import queue
import sys
import threading
import time
from typing import Any

from bvlab._core.arrays import AbandonedError
from bvlab.server.processes import Job, run_job

_SECONDS_BETWEEN_REPORTS = 0.04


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
                if job is not None:
                    self.jobs.put(job)
        finally:  # The server has gone.
            os._exit(0)

    def send(self, kind: str, content: object) -> None:
        pickle.dump((kind, content), self.output)
        self.output.flush()

    def progress(self, share: float) -> None:
        self.share = float(share)
        if self.stopped and share < 1:
            raise AbandonedError

    def report(self, done: threading.Event, start: float) -> None:
        """Also in the middle of a long fit, since a report is the server's chance to end it."""
        while not done.wait(_SECONDS_BETWEEN_REPORTS):
            self.send("progress", (self.share, time.process_time() - start))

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


def main(purpose: str) -> None:
    serving = _Serving()
    if purpose == "pictures":
        from bvlab.server.pictures import warm_up

        warm_up()
    elif hasattr(os, "nice"):
        os.nice(10)
    threading.Thread(target=serving.listen, daemon=True).start()
    while True:
        serving.serve(serving.jobs.get())


if __name__ == "__main__":
    main(sys.argv[1])
