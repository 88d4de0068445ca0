"""Spreads work over processes, or over whatever joblib backend is active."""

import sys
from collections.abc import Callable, Iterator, Sequence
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
    results = _results(work, items, n_jobs)
    if progress is True:
        from tqdm.auto import tqdm

        results = tqdm(results, total=len(items), leave=False)
    for done, result in enumerate(results, start=1):
        yield result
        if callable(progress):
            progress(done / len(items))


def _results(work: Callable[[T], R], items: Sequence[T], n_jobs: int | None) -> Any:
    # Only a program that has loaded joblib can have configured it.
    if n_jobs is None and "joblib" not in sys.modules:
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
