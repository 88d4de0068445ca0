"""A picture as a worker's job, and the results that a worker keeps."""

import gc
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from cachetools import LRUCache, cached

from bvlab._core.arrays import Progress
from bvlab.lecture import portable
from bvlab.lecture.staging import beat_view
from bvlab.problems.formula import FormulaError
from bvlab.views.base import Experiment, Run
from bvlab.views.requests import VIEWS, SceneRequest

CACHE_BYTES = 24_000_000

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


@cached(LRUCache(CACHE_BYTES, getsizeof=size_of), key=lambda experiment, progress: experiment)
def _result(experiment: Experiment[Any], progress: Progress) -> Any:
    progress(0)
    return experiment.run(progress)


@dataclass
class KeepingRun(Run):
    progress: Progress

    def __call__(self, experiment: Experiment[R], /) -> R:
        return _result(experiment, self.progress)


@dataclass(frozen=True)
class Picture:
    #: Equal for all the requests that give the same packet.
    key: Hashable
    path: str = field(compare=False)
    link: Mapping[str, str] = field(compare=False)
    draft: bool = field(compare=False, default=False)
    #: For a lecture's beat: its step, as `portable` writes it.
    step: bytes = field(compare=False, default=b"")

    def run(self, progress: Progress) -> bytes:
        scope, _, beat = self.path.rpartition("/")
        view = beat_view(portable.loads(self.step), int(beat), scope) if self.step else None
        try:
            request = SceneRequest.of(view or VIEWS[self.path], self.link, self.draft)
            return request.packet(KeepingRun(progress))
        except FormulaError:
            raise
        except ValueError as error:
            # NumPy's words are no message for a visitor.
            raise RuntimeError from error


def warm_up() -> None:
    """The first picture would wait for NumPy's late imports."""
    Picture(None, next(iter(VIEWS)), {"datasets": "10"}).run(lambda share: None)
    gc.freeze()
