"""A scenario's first dataset, fitted again with one of its points moved."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bvlab._core.arrays import Floats, Progress
from bvlab._core.randomness import learner_seeds
from bvlab.learners import Batch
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
        X, _, y = problem.sample(settings.seed, range(1), settings.n)
        X, y, row = X.repeat(2, axis=0), y.repeat(2, axis=0), min(self.move.row, settings.n - 1)
        X[1, row], y[1, 0, row] = self.move.x, self.move.y
        grid = np.union1d(problem.distribution.random_queries(settings.seed).X, self.move.x)
        at, seeds = np.tile(grid[:, None], (2, 1, 1)), learner_seeds(settings.seed, range(1))
        values = learner.ordered_values(settings.n, 1)
        fits = learner.predict_path(Batch(X, y, at, seeds.repeat(2)), values)[:, :, 0]
        return Refit(X[1, :, 0], y[1, 0], row, fits[:, 0], fits[:, 1], grid)
