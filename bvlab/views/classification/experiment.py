"""A classification scenario's fits on a square grid of inputs, for drawing maps."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats, Ints, Progress
from bvlab.figures.outlines import SIDE
from bvlab.stats.zero_one import winners
from bvlab.views.scenario import Scenario

KEPT = 12
# Few, so that their predictions stay in the processor's cache.
_DATASETS_AT_ONCE = 4


@dataclass(frozen=True)
class GridFits:
    """Values run from simple to flexible. Maps need no standard errors, which saves most time."""

    labels: tuple[Any, ...]
    n_datasets: int
    #: (points, 2), row after row, and the true probabilities there, (classes, points).
    grid: Floats
    truth: Floats
    #: (values, classes, points): the share of the fits that predict each class.
    shares: Floats
    #: The first datasets: (values, datasets, classes, points) probabilities, (datasets, rows, 2)
    #: inputs and (datasets, rows) classes.
    fits: Floats
    X_train: Floats
    classes: Ints


@dataclass(frozen=True)
class MapsRun:
    scenario: Scenario

    def run(self, progress: Progress | None = None) -> GridFits:
        settings, problem, learner = self.scenario, self.scenario.problem(), self.scenario.learner()
        values, grid = learner.ordered_values(settings.n, 2), problem.distribution.grid(SIDE**2)
        datasets, truth = range(settings.datasets), problem.truth(grid).mean
        batch = settings.batch(datasets, grid)
        counts, kept = np.zeros((len(values), *truth.shape)), []
        for start in datasets[::_DATASETS_AT_ONCE]:
            fits = learner.predict_path(batch.part(slice(start, start + _DATASETS_AT_ONCE)), values)
            counts += winners(fits).sum(axis=1)
            if start < KEPT:
                kept.append(fits)
            if progress:
                progress(start / len(datasets))
        return GridFits(
            problem.labels or (),
            len(datasets),
            grid,
            truth,
            shares=counts / len(datasets),
            fits=np.concatenate(kept, axis=1)[:, :KEPT],
            X_train=batch.X[:KEPT].copy(),
            classes=batch.y[:KEPT].argmax(axis=1),
        )
