"""Runs one job from standard input. Its progress, and then its result, go to standard output."""

import os
import pickle
import sys
import threading
import time

from threadpoolctl import threadpool_limits

from bvlab.server.jobs import run_job

_SECONDS_BETWEEN_REPORTS = 0.2


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    job, output, sys.stdout = pickle.load(sys.stdin.buffer), sys.stdout.buffer, sys.stderr
    shares, lock = [0.0], threading.Lock()

    def send(message: object) -> None:
        with lock:
            try:
                pickle.dump(message, output)
                output.flush()
            except OSError:  # The server has gone.
                os._exit(1)

    def report() -> None:
        # Also in the middle of a long fit, since a report is the server's chance to end the job.
        while True:
            send(float(shares[-1]))
            time.sleep(_SECONDS_BETWEEN_REPORTS)

    threading.Thread(target=report, daemon=True).start()
    try:
        with threadpool_limits(1):
            send(run_job(job, shares.append))
    except ValueError as error:
        send(error)


if __name__ == "__main__":
    main()
