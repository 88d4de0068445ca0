"""Fits a model to the nested training sets of one fold, and predicts its held-out rows."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from bvlab._core.arrays import Floats, Ints
from bvlab.learners import Learner, Sklearn
from bvlab.learners.predicting import can_fit
from bvlab.resampling.dataset import Dataset
from bvlab.resampling.metrics import Predicted, row_losses
from bvlab.resampling.nested import Fit, Fold, Level

_TRAINING_ROWS_SCORED = 1000


class LevelFits(NamedTuple):
    #: Each fit's predictions at the held-out rows.
    held_out: tuple[Predicted, ...]
    #: The mean held-out loss of each value, if the path was fitted whole.
    path: Floats
    #: Some of the first fit's own rows, which may be none, and its predictions there.
    training_rows: Ints
    training: Predicted
    #: The first fit's held-out predictions with another seed.
    reseeded: Predicted | None


class FoldWork(NamedTuple):
    fold: Fold
    levels: Sequence[Level]
    #: Whether to find the training error and the seed's effect too.
    thorough: bool


@dataclass
class FoldFitter:
    learner: Learner
    #: From simple to flexible.
    values: tuple[Any, ...]
    data: Dataset
    #: The loss that tunes.
    loss: str
    wants_margins: bool
    work: FoldWork
    _spare_losses: dict[Fit, Floats] = field(default_factory=dict)

    def run(self) -> list[LevelFits | None]:
        """None for a level that is too small for the model. Smaller ones tune larger ones."""
        fitted: dict[Level, LevelFits] = {}
        for level in sorted(self.work.levels, key=lambda level: level.n_rows):
            try:
                fitted[level] = self._level(level)
            except ValueError:
                if level is self.work.fold.levels[0]:
                    raise
        return [fitted.get(level) for level in self.work.levels]

    def _level(self, level: Level) -> LevelFits:
        fold, first = self.work.fold, level.fits[0]
        step, n_held = self._tuned(level), len(fold.held)
        own = self._spread_sample(first.rows) if self.work.thorough else first.rows[:0]
        both, path = self._fit(self.learner, first, step, np.r_[fold.held, own])
        others = [self._fit(self.learner, fit, step, fold.held)[0] for fit in level.fits[1:]]
        reseeded = None
        if self.work.thorough and level is fold.halves:
            learner = self.learner.unseeded() if isinstance(self.learner, Sklearn) else self.learner
            again = Fit(first.rows, (first.seed + 2**31) % 2**32)
            reseeded = self._fit(learner, again, step, fold.held)[0]
        held_out = (both.at(slice(n_held)), *others)
        return LevelFits(held_out, path, own, both.at(slice(n_held, None)), reseeded)

    def _spread_sample(self, rows: Ints) -> Ints:
        """A sample of the rows, in which each class gets its share."""
        if self.data.classes is not None:
            rows = rows[self.data.classes[rows].argsort(kind="stable")]
        return rows[:: -(-len(rows) // _TRAINING_ROWS_SCORED)]

    def _steps_that_fit(self, fit: Fit) -> list[int]:
        width = self.data.width_for(self.learner)
        steps = [
            i for i, v in enumerate(self.values) if can_fit(self.learner, v, len(fit.rows), width)
        ]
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
                    self._fit(self.learner, fit, None, fit.spare[:0])
        except ValueError:
            return steps[len(steps) // 2]
        spare = np.sum([self._spare_losses[fit][steps] for fit in level.tuning], axis=0)
        # Depths that the smaller fits never reached are tied, and more rows can use them.
        return steps[len(steps) - 1 - int(spare[::-1].argmin())]

    def _fit(
        self, learner: Learner, fit: Fit, kept: int | None, wanted: Ints
    ) -> tuple[Predicted, Floats]:
        """Step `kept`'s predictions at the wanted rows, and each step's held-out loss."""
        spare = fit.spare if len(self.values) > 1 else fit.spare[:0]
        steps = np.array(self._steps_that_fit(fit))
        if kept is not None and not len(spare) and fit is not self.work.fold.levels[0].fits[0]:
            steps = np.array([kept])
        rows, values = np.r_[wanted, spare], tuple(self.values[step] for step in steps)
        n_held = min(len(self.work.fold.held), len(wanted))
        targets, found = self.data.targets[:, rows], Predicted(np.empty(0))
        on_held, on_spare = np.full((2, len(self.values)), np.inf)
        stages = self.data.predict(learner, values, fit.rows, rows, fit.seed, self.wants_margins)
        for stage in stages:
            reached, predicted = steps[stage.steps], Predicted(*stage[1:])
            each = row_losses(self.loss, predicted, targets)
            on_held[reached] = each[:, :n_held].sum(axis=1) / max(n_held, 1)
            on_spare[reached] = each[:, len(wanted) :].sum(axis=1) / max(len(spare), 1)
            if kept in reached:
                place = reached.tolist().index(kept)
                parts = (None if part is None else part[place] for part in predicted[1:])
                found = Predicted(predicted.values[place], *parts).at(np.arange(len(wanted)))
        if len(spare):
            self._spare_losses[fit] = on_spare
        return found, on_held
