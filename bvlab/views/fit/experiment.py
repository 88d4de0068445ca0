"""How a fit does on unseen points; the fits to earlier datasets; and the learning curve."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats, Ints, Progress
from bvlab._core.randomness import Stream, generator, learner_seeds
from bvlab.figures.one_fit import FitFrame, OneFit, bounded
from bvlab.learners import Batch, Learner
from bvlab.learners.base import ladder
from bvlab.learners.predicting import can_fit
from bvlab.views.fit.sample import Sample
from bvlab.views.fit.settings import Edit, OwnPoints
from bvlab.views.scenario import Scenario

MAX_EARLIER = 12
#: Earlier fits are drawn at these of the grid's points.
THINNED = slice(None, None, 2)
_SIZES = (3, 5, 10, 20, 40, 80, 150, 300)


def path_where_possible(learner: Learner, batch: Batch, values: tuple[Any, ...]) -> Floats:
    """(values, datasets, points), with NaN for the values that need more rows."""
    possible = np.array([can_fit(learner, value, *batch.X.shape[1:]) for value in values])
    path = np.full_like(batch.empty_path(len(values))[:, :, 0], np.nan)
    if possible.any():
        some = tuple(value for value, fits in zip(values, possible, strict=True) if fits)
        with np.errstate(over="ignore", invalid="ignore"):
            path[possible] = bounded(learner.predict_path(batch, some)[:, :, 0])
    return path


def unseen_error(fit: OneFit, sample: Sample) -> Floats:
    """For each step: the expected error on new points, or with no truth that on held-out ones."""
    frame = sample.frame
    if frame.truth and sample.noise is not None:
        return ((fit.on_grid - frame.truth(frame.grid)) ** 2).mean(axis=1) + sample.noise
    n_rows, size = len(sample.x), sample.n_held_out
    order = generator(sample.seed, Stream.SPLITS).permutation(n_rows)
    # Folds of one size are fitted together. The last one is filled up with rows of the first.
    turns = np.array([np.roll(order, -first) for first in range(0, n_rows, size)])
    held = turns[:, :size]
    fits = _on_rows(fit.learner, sample, turns[:, size:], held, tuple(fit.axis.values))
    return ((fits - sample.y[held]) ** 2).reshape(len(fits), -1)[:, :n_rows].mean(axis=1)


def _on_rows(
    learner: Learner, sample: Sample, train: Ints, asked: Ints, values: tuple[Any, ...]
) -> Floats:
    X, seeds = sample.frame.inputs(sample.x), learner_seeds(sample.seed, range(len(train)))
    return path_where_possible(
        learner, Batch(X[train], sample.y[train][:, None], X[asked], seeds), values
    )


@dataclass(frozen=True)
class EarlierFits:
    """(values, datasets, points): the fits to the datasets before this one."""

    scenario: Scenario
    dataset: int
    values: tuple[Any, ...]

    def run(self, progress: Progress | None = None) -> Floats:
        grid = FitFrame.of_problem(self.scenario.problem()).grid[THINNED, None]
        batch = self.scenario.batch(range(max(self.dataset - MAX_EARLIER, 0), self.dataset), grid)
        return path_where_possible(self.scenario.learner(), batch, self.values)


@dataclass(frozen=True)
class ErrorsBySize:
    sizes: Ints
    #: (values, sizes): over `repeats` training sets of each size.
    train: Floats
    test: Floats
    repeats: int


@dataclass(frozen=True)
class LearningCurveRun:
    """On fresh datasets, or with `points` on random parts of them, tested on the rest."""

    scenario: Scenario
    values: tuple[Any, ...]
    points: OwnPoints | None = None
    edits: tuple[Edit, ...] = ()

    def run(self, progress: Progress | None = None) -> ErrorsBySize:
        learner = self.scenario.learner()
        repeats = 200 if learner.cost <= 1 else 30
        if self.points:
            sample = Sample.own(self.points, self.scenario.seed).edited(self.edits)
            most = len(sample.x) - sample.n_held_out
            sizes = sorted(
                {*(size for size in _SIZES if size < 0.85 * most), *ladder(most, 3)[1:], most}
            )
        else:
            n = self.scenario.n
            sizes = sorted({n, *(size for size in _SIZES if not 0.8 < size / n < 1.25)})
        errors = []
        for size in sizes:
            if self.points:
                errors.append(self._on_parts(sample, size, repeats))
            else:
                errors.append(self._on_fresh(size, repeats))
            if progress:
                progress(len(errors) / len(sizes))
        train, test = np.transpose(errors, (1, 2, 0))
        return ErrorsBySize(np.array(sizes), train, test, repeats)

    def _on_fresh(self, size: int, repeats: int) -> tuple[Floats, Floats]:
        problem, learner = self.scenario.problem(), self.scenario.learner()
        grid = FitFrame.of_problem(problem).grid[1::3, None]
        batch, truth = (
            self.scenario.replace(n=size).batch(range(repeats), grid),
            problem.truth(grid),
        )
        at = np.concatenate([batch.X_new, batch.X], axis=1)
        fits = path_where_possible(learner, Batch(batch.X, batch.y, at, batch.seeds), self.values)
        new, own = np.split(fits, [len(grid)], axis=2)
        misses = own - batch.y[:, 0], new - truth.mean
        train, test = (np.median((each**2).mean(axis=2), axis=1) for each in misses)
        return train, test + truth.noise.mean()

    def _on_parts(self, sample: Sample, size: int, repeats: int) -> tuple[Floats, Floats]:
        rows = np.tile(np.arange(len(sample.x)), (repeats, 1))
        rows = generator(sample.seed, Stream.SUBSETS).permuted(rows, axis=1)
        fits = _on_rows(self.scenario.learner(), sample, rows[:, :size], rows, self.values)
        own, held = np.split(fits - sample.y[rows], [size], axis=2)
        return (own**2).mean(axis=(1, 2)), (held**2).mean(axis=(1, 2))
