"""The full pages' scenes from which the lecture takes its figures."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from bvlab.experiments.folds import FoldsRun
from bvlab.experiments.scenario import FourBoards, OnGrid, Scenario
from bvlab.figures.classification import classification_scene
from bvlab.figures.darts import MAX_DARTS, darts_scene
from bvlab.figures.derivation import one_point_scene
from bvlab.figures.regions import BOUNDARIES_SHOWN, Maps
from bvlab.figures.tradeoff import tradeoff_scene
from bvlab.figures.validation import duel_scene, folds_scene
from bvlab.scene.model import Scene

#: Gives a job's result, from a cache if it can.
Fetch = Callable[[Any], Any]


@dataclass(frozen=True)
class Source:
    """`build` makes the scene that `page` shows for a link with these `parameters`."""

    page: str
    build: Callable[[Fetch], Scene]
    parameters: Mapping[str, str] = field(default_factory=dict)


def _classification(fetch: Fetch) -> Scene:
    scenario = Scenario("moons", max_values=14)
    on_grid = fetch(OnGrid(replace(scenario, datasets=100), 41, BOUNDARIES_SHOWN))
    return classification_scene(fetch(scenario), Maps(on_grid, (-0.1, 0.1)))


def _darts(fetch: Fetch) -> Scene:
    result = fetch(OnGrid(Scenario(max_values=24), 101, MAX_DARTS))
    return darts_scene(result, -0.5, 0.2, fetch(FourBoards(0)))


_FOLDS = FoldsRun(Scenario(datasets=1, max_values=30))

TRADEOFF = Source("", lambda fetch: tradeoff_scene(fetch(Scenario())))
ONE_POINT = Source(
    "one_point",
    lambda fetch: one_point_scene(fetch(OnGrid(Scenario(max_values=20), 101, 200)), 0.2),
)
DARTS = Source("darts", _darts)
CLASSIFICATION = Source("classification", _classification)
HOLD_OUT = Source(
    "validation", lambda fetch: folds_scene(fetch(replace(_FOLDS, cv=0.3))), {"scheme": "holdout"}
)
K_FOLD = Source("validation", lambda fetch: folds_scene(fetch(_FOLDS)))
DUEL = Source(
    "validation",
    lambda fetch: duel_scene(fetch(_FOLDS), fetch(_FOLDS.with_learner("tree"))),
    {"view": "duel"},
)
