"""Fits a model to the nested training sets of one fold, and scores it on the held-out rows."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats, Ints
from bvlab.learners import Learner, Sklearn
from bvlab.resampling.dataset import Dataset
from bvlab.resampling.nested import Fit, Fold, Level
from bvlab.stats import losses
from bvlab.stats.losses import LOSSES
from bvlab.stats.zero_one import winners

#: The losses that are variance plus something that is never negative on average.
SPLITTING = ("squared", "brier", "error_rate")


@dataclass(frozen=True)
class Scored:
    """One level of one fold. `loss` and the variances have an entry for each held-out row."""

    n_rows: float
    loss: Floats
    #: NaN unless the level has two fits.
    variance: Floats
    #: The mean loss of each value, if the path was fitted whole.
    path: Floats
    seed_variance: Floats | None = None


@dataclass
class Scorer:
    learner: Learner
    #: From simple to flexible.
    values: tuple[Any, ...]
    data: Dataset
    loss: str
    fold: Fold
    _spare_losses: dict[Fit, Floats] = field(default_factory=dict)

    def levels(self, levels: Sequence[Level], reseed: bool = False) -> list[Scored | None]:
        """None for a level that is too small for the model. Smaller ones tune larger ones."""
        scored: dict[Level, Scored] = {}
        for level in sorted(levels, key=lambda level: level.n_rows):
            tolerated = () if level is self.fold.levels[0] else (ValueError,)
            with suppress(*tolerated):
                scored[level] = self._score(level, reseed and level is self.fold.halves)
        return [scored.get(level) for level in levels]

    def _score(self, level: Level, reseed: bool) -> Scored:
        step, targets = self._tuned(level), self.data.targets[:, self.fold.held]
        fits, paths = zip(*(self._fit(self.learner, fit, step) for fit in level.fits), strict=True)
        scored = Scored(
            n_rows=level.n_rows,
            loss=np.mean([LOSSES[self.loss].of_rows(fit, targets) for fit in fits], axis=0),
            variance=self._variance(*fits) if len(fits) == 2 else np.full(targets.shape[1], np.nan),
            path=np.mean(paths, axis=0),
        )
        if not reseed:
            return scored
        learner = self.learner.unseeded() if isinstance(self.learner, Sklearn) else self.learner
        again = Fit(level.fits[0].rows, (level.fits[0].seed + 2**31) % 2**32)
        return replace(
            scored, seed_variance=self._variance(fits[0], self._fit(learner, again, step)[0])
        )

    def _variance(self, first: Floats, second: Floats) -> Floats:
        """Half the squared distance between two fits, in the units of the loss."""
        if self.loss == "error_rate":
            return losses.squared(first, second) / 4
        squared = LOSSES["squared" if self.data.labels is None else "brier"]
        return squared.of_rows(first, second) / 2

    def _steps_that_fit(self, fit: Fit) -> list[int]:
        width = self.data.width_for(self.learner)
        steps = [i for i, v in enumerate(self.values) if self.learner.fits(v, len(fit.rows), width)]
        if not steps:
            self.learner.check_fits(self.values, len(fit.rows), width)
        return steps

    def _tuned(self, level: Level) -> int:
        steps = self._steps_that_fit(min(level.fits, key=lambda fit: len(fit.rows)))
        if len(steps) == 1:
            return steps[0]
        try:
            for fit in level.tuning:
                if fit not in self._spare_losses:
                    self._fit(self.learner, fit, None)
        except ValueError:
            return steps[len(steps) // 2]
        spare = np.sum([self._spare_losses[fit][steps] for fit in level.tuning], axis=0)
        # Depths that the smaller fits never reached are tied, and more rows can use them.
        return steps[len(steps) - 1 - int(spare[::-1].argmin())]

    def _fit(self, learner: Learner, fit: Fit, kept: int | None) -> tuple[Floats, Floats]:
        """One step's predictions at the held-out rows, and each step's mean loss there."""
        held = self.fold.held[: None if kept is not None else 0]
        spare = fit.spare[: None if len(self.values) > 1 else 0]
        steps = np.array(self._steps_that_fit(fit))
        if kept is not None and not len(spare) and fit is not self.fold.levels[0].fits[0]:
            steps = np.array([kept])
        rows, values = np.r_[held, spare], tuple(self.values[step] for step in steps)
        targets, predictions = self.data.targets[:, rows], np.empty(0)
        on_held, on_spare = np.full((2, len(self.values)), np.inf)
        for stage in self.data.predict(learner, values, fit.rows, rows, fit.seed):
            judged, reached = stage.predictions, steps[stage.steps]
            if self.loss == "error_rate":
                judged = winners(judged) if stage.votes is None else stage.votes
            each = LOSSES[self.loss].of_rows(judged, targets)
            on_held[reached] = each[:, : len(held)].sum(axis=1) / max(len(held), 1)
            on_spare[reached] = each[:, len(held) :].sum(axis=1) / max(len(spare), 1)
            if kept in reached:
                predictions = judged[reached.tolist().index(kept), :, : len(held)].copy()
        if len(spare):
            self._spare_losses[fit] = on_spare
        return predictions, on_held


def baseline_losses(data: Dataset, loss: str, train: Ints, held: Ints) -> Floats:
    """Of the best constant: the average, the median or the commonest class."""
    centre = np.median if loss == "absolute" else np.mean
    constant = centre(data.targets[:, train], axis=1, keepdims=True).repeat(len(held), axis=1)
    return LOSSES[loss].of_rows(constant, data.targets[:, held])
