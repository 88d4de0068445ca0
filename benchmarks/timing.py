"""Timing and reporting for the benchmarks."""

import statistics
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    """The median time of `work`."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


@contextmanager
def memory_samples(pid: int | None = None, every: float = 0.005) -> Iterator[list[float]]:
    """A list that fills with the resident megabytes of a process and its children."""
    process, done = psutil.Process(pid), threading.Event()

    def megabytes() -> float:
        family = [process, *(process.children() if pid else ())]
        return float(sum(each.memory_info().rss for each in family) / 1e6)

    samples = [megabytes()]

    def watch() -> None:
        while not done.wait(every):
            with suppress(psutil.NoSuchProcess):
                samples.append(megabytes())

    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        yield samples
    finally:
        done.set()
        watcher.join()


def header(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
