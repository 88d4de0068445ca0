"""A scenario's first dataset, fitted again with one of its points moved."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bvlab._core.arrays import Floats, Progress
from bvlab.views.scenario import Scenario


class Move(NamedTuple):
    row: int
    x: float
    y: float


@dataclass(frozen=True)
class Refit:
    #: The dataset after the move.
    x: Floats
    y: Floats
    row: int
    #: (values, grid points), from simple to flexible. The moved point's x is on the grid.
    before: Floats
    after: Floats
    grid: Floats


@dataclass(frozen=True)
class RefitRun:
    scenario: Scenario
    move: Move

    def run(self, progress: Progress | None = None) -> Refit:
        settings, problem, learner = self.scenario, self.scenario.problem(), self.scenario.learner()
        grid = np.union1d(problem.distribution.random_queries(settings.seed).X, self.move.x)
        twice = settings.batch(range(1), grid[:, None]).part([0, 0])
        row = min(self.move.row, settings.n - 1)
        twice.X[1, row], twice.y[1, 0, row] = self.move.x, self.move.y
        fits = learner.predict_path(twice, learner.ordered_values(settings.n, 1))[:, :, 0]
        return Refit(twice.X[1, :, 0], twice.y[1, 0], row, fits[:, 0], fits[:, 1], grid)
