"""Experiments' results, computed once for all visitors."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache, cached

from bvlab._core.arrays import Progress
from bvlab.views.base import Experiment, Run

CACHE_BYTES = 100_000_000

R = TypeVar("R")


def size_of(value: Any) -> int:
    """Roughly the bytes that a result keeps alive."""
    if isinstance(value, np.ndarray):
        return int((value.base if isinstance(value.base, np.ndarray) else value).nbytes)
    if isinstance(value, dict):
        return sum(map(size_of, value.values()))
    if isinstance(value, list | tuple):
        return sum(map(size_of, value))
    return 100 + size_of(getattr(value, "__dict__", {}))


@cached(
    LRUCache(CACHE_BYTES, getsizeof=size_of),
    key=lambda experiment, run: experiment,
    condition=threading.Condition(),
)
def _shared(experiment: Experiment[Any], run: Callable[[], Any]) -> Any:
    """The experiment's result, from `run` unless someone has it or is working on it."""
    return run()


class SharedRun(Run):
    _helper = ThreadPoolExecutor(1, "experiments")

    def __init__(self, progress: Progress) -> None:
        self.progress = progress

    def __call__(self, experiment: Experiment[R], /) -> R:
        return _shared(experiment, lambda: experiment.run(self.progress))

    def together(self, *experiments: Experiment[Any]) -> None:
        # NumPy lets go of the interpreter for most of a fit, so a second core is of use.
        for experiment in experiments[:0:-1]:
            self._helper.submit(self._unless_abandoned, experiment)

    def _unless_abandoned(self, experiment: Experiment[Any]) -> None:
        self.progress(0)
        self(experiment)
