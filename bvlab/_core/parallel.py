"""Spreads work over processes, or over whatever joblib backend is active."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

from bvlab._core import checks
from bvlab._core.arrays import Progress

T = TypeVar("T")
R = TypeVar("R")


def each(
    work: Callable[[T], R], items: Sequence[T], n_jobs: int | None, progress: Progress | bool | None
) -> Iterator[R]:
    """`work` of each item, in order. `progress=True` draws a bar on standard error."""
    if n_jobs is not None and checks.whole_number("n_jobs", n_jobs, -1000) == 0:
        raise ValueError("n_jobs must be a number of workers, or -1 for all; got 0.")
    with reporting(progress) as report:
        for done, result in enumerate(_results(work, items, n_jobs), start=1):
            yield result
            report(done / len(items))


@contextmanager
def reporting(progress: Progress | bool | None) -> Iterator[Progress]:
    """A function to call with the share that is done."""
    if progress is not True:
        yield progress if callable(progress) else lambda share: None
        return
    from tqdm.auto import tqdm

    with tqdm(total=1, leave=False, bar_format="{l_bar}{bar}| {elapsed}<{remaining}") as bar:
        yield lambda share: bar.update(min(share, 1) - bar.n)


def _results(work: Callable[[T], R], items: Sequence[T], n_jobs: int | None) -> Any:
    # Only a program that has loaded joblib can have configured it.
    if n_jobs == 1 or (n_jobs is None and "joblib" not in sys.modules):
        yield from map(work, items)
        return
    from joblib import effective_n_jobs

    n_workers = effective_n_jobs(n_jobs)
    if n_workers == 1:
        yield from map(work, items)
        return
    # These carry scikit-learn's configuration and the warning filters over to the workers.
    from sklearn.utils.parallel import Parallel, delayed

    # In waves, so that finished results never pile up, whatever the backend.
    with Parallel(n_jobs) as workers:
        for start in range(0, len(items), 4 * n_workers):
            wave = items[start : start + 4 * n_workers]
            yield from workers(delayed(_on_one_thread)(work, item) for item in wave)


def _on_one_thread(work: Callable[[T], R], item: T) -> R:
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        return work(item)


def part(progress: Progress | None, index: int, count: float) -> Progress:
    """Reports on one of `count` equal parts of the work."""
    return lambda share: progress((index + share) / count) if progress else None
