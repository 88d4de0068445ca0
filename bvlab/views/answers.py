"""Answers the page's requests where no server does: on the static site, and in a notebook."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any, TypeVar

from bvlab._core.arrays import Progress
from bvlab.problems.formula import FormulaError
from bvlab.views.base import Experiment, Run, View
from bvlab.views.fit.reading import read_points
from bvlab.views.requests import SceneRequest
from bvlab.views.settings import RefusedError

R = TypeVar("R")

#: A picture that may be wanted next holds up one that is, so only a quick one is made on spec.
_SPARE_SECONDS = 0.025


class RecentRun(Run):
    """Keeps the latest results."""

    def __init__(self) -> None:
        self.progress: Progress | None = None
        self._result = lru_cache(12)(lambda experiment: experiment.run(self.progress))

    def __call__(self, experiment: Experiment[R], /) -> R:
        return self._result(experiment)


def refusal(reason: str, setting: str = "") -> dict[str, Any]:
    return {"refused": reason, "setting": setting}


def scene_answer(view: View, asked: Mapping[str, Any], run: Run) -> dict[str, Any]:
    """`asked` is a `SceneRequest` as in `types.d.ts`. An empty answer declines a spare one."""
    try:
        request = SceneRequest.of(view, asked["query"], asked["draft"])
        if asked["spare"] and request.seconds > _SPARE_SECONDS:
            return {}
        return {"bytes": request.packet(run)}
    except (RefusedError, FormulaError) as error:
        return refusal(str(error), getattr(error, "name", ""))


def points_answer(text: str) -> dict[str, Any]:
    try:
        return {"bytes": read_points(text).link().encode()}
    except ValueError as error:
        return refusal(str(error))
