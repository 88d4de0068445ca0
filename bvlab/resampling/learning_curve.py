"""A model's error against the size of its training set, on paired folds."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import islice, pairwise
from typing import Any

import numpy as np
import pandas as pd

from bvlab._core import parallel
from bvlab._core.arrays import Floats, Ints, Progress
from bvlab.learners import Learner, Sklearn
from bvlab.resampling.dataset import Dataset
from bvlab.resampling.fitting import FoldFitter, FoldWork, LevelFits
from bvlab.resampling.held_out import HeldOut
from bvlab.resampling.metrics import Predicted, row_losses
from bvlab.resampling.nested import FOLDS, Fold, Level
from bvlab.stats.curve_shapes import MeasuredCurve


@dataclass(frozen=True)
class Scored:
    """One level of one fold. The arrays have an entry for each held-out row."""

    n_rows: float
    #: The losses in the metric, and in the loss that splits.
    loss: Floats
    split_loss: Floats
    #: NaN unless the level has two fits.
    variance: Floats
    seed_variance: Floats | None
    #: The variance of a fit's mean loss, from the two fits; or NaN.
    fit_variance: float
    #: The mean loss of each value, if the path was fitted whole.
    path: Floats
    #: The same two losses on the training rows, or NaN.
    train_loss: float
    train_split_loss: float


def full_size(fold: Fold) -> list[Level]:
    return fold.levels[:1]


def halves(fold: Fold) -> list[Level]:
    return [fold.halves]


def every_size(fold: Fold) -> list[Level]:
    return list(dict.fromkeys([*fold.levels, fold.halves]))


@dataclass
class Trial:
    """One model on one table. What it finds does not depend on any other model."""

    learner: Learner
    held_out: HeldOut
    #: Whether to find the training error and the seed's effect, on the first folds.
    thorough: bool = False
    #: The first folds' fits to all their training rows.
    fits: list[LevelFits] = field(default_factory=list)
    _scored: dict[Level, Scored | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.data, self.folds = self.held_out.data, self.held_out.folds
        smallest = min(len(fold.levels[0].fits[0].rows) for fold in self.folds)
        values, axis = self.data.values_for(self.learner, smallest), self.learner.axis
        ordered = [values[step] for step in axis.simple_to_flexible(values, np.zeros(len(values)))]
        # More trees never hurt, so there is nothing to tune.
        self.values = tuple(ordered if axis.overfits else ordered[-1:])

    def run(
        self, sizes: Callable[[Fold], list[Level]], n_jobs: int | None, progress: Progress | None
    ) -> None:
        """Fits and scores those of the sizes that it has not yet."""
        work = [
            FoldWork(
                fold,
                [level for level in sizes(fold) if level not in self._scored],
                self.thorough and number < FOLDS,
            )
            for number, fold in enumerate(self.folds)
        ]
        metric = self.held_out.metric
        fit = partial(_fit, self.learner, self.values, self.data, metric.loss, bool(metric.scorer))
        results = parallel.each(fit, work, n_jobs, progress)
        # Pool by pool, so that the predictions of all the folds are never held at once.
        for pool in self.held_out.pools:
            by_level = zip(*(work[number].levels for number in pool), strict=True)
            fitted = zip(*islice(results, len(pool)), strict=True)
            for levels, fits in zip(by_level, fitted, strict=True):
                self._record(pool, levels, fits)
        # It reports the last fold as done only when it is asked for more.
        next(results, None)

    def _record(self, pool: range, levels: Sequence[Level], fits: Sequence[Any]) -> None:
        self._scored.update(dict.fromkeys(levels))
        is_full = levels[0] is self.folds[pool[0]].levels[0]
        if is_full and pool[0] < FOLDS:
            self.fits += fits
        if not all(fits):
            return
        try:
            by_fit = zip(*(each.held_out for each in fits), strict=True)
            losses = [self.held_out.losses(pool, predictions) for predictions in by_fit]
        except ValueError:
            if is_full:
                raise
            return
        for number, level, fitted, *own in zip(pool, levels, fits, *losses, strict=True):
            self._scored[level] = self._score(self.folds[number].held, level, fitted, own)

    def _score(self, held: Ints, level: Level, fitted: LevelFits, losses: list[Floats]) -> Scored:
        metric, targets = self.held_out.metric, self.data.targets[:, held]
        first, *second = fitted.held_out
        split_losses = [row_losses(metric.split_loss, each, targets) for each in fitted.held_out]
        return Scored(
            level.n_rows,
            np.mean(losses, axis=0),
            np.mean(split_losses, axis=0),
            metric.variance(first, *second) if second else np.full(len(held), np.nan),
            metric.variance(first, fitted.reseeded) if fitted.reseeded else None,
            float(np.var(np.mean(losses, axis=1), ddof=1)) if second else np.nan,
            fitted.path,
            *self._training_losses(fitted.training_rows, fitted.training),
        )

    def _training_losses(self, rows: Ints, predicted: Predicted) -> tuple[float, float]:
        if not len(rows):
            return np.nan, np.nan
        metric, loss = self.held_out.metric, np.nan
        with suppress(ValueError):
            loss = metric.of_rows(self.data, rows, predicted, np.zeros_like(rows)).mean()
        return loss, row_losses(metric.split_loss, predicted, self.data.targets[:, rows]).mean()

    def _across_folds(self, levels: Sequence[Level]) -> list[Scored]:
        """The levels' scores, or none unless the model could be fitted in every fold."""
        found = [each for level in levels if (each := self._scored.get(level))]
        return found if len(found) == len(levels) else []

    @property
    def full(self) -> list[Scored]:
        return self._across_folds([fold.levels[0] for fold in self.folds])

    @property
    def losses(self) -> list[Floats]:
        """The losses of each fold's held-out rows, from a fit to all its training rows."""
        return [each.loss for each in self.full]

    @property
    def error(self) -> float:
        return self.held_out.mean(self.losses)

    @property
    def halves(self) -> list[Scored]:
        return self._across_folds([fold.halves for fold in self.folds])

    @property
    def levels(self) -> list[list[Scored]]:
        """The scores at each size, from the smallest to the largest."""
        by_level = zip(*(fold.levels for fold in self.folds), strict=True)
        return [scored for levels in by_level if (scored := self._across_folds(levels))][::-1]

    @property
    def setting(self) -> Any:
        """The value with the lowest held-out loss, with all the training rows."""
        return self.values[int(np.mean([each.path for each in self.full], axis=0).argmin())]

    @property
    def setting_label(self) -> str:
        """Such as "k = 5", or nothing for an estimator that has no path."""
        if isinstance(self.learner, Sklearn) and not self.learner.param:
            return ""
        return self.learner.axis.labelled(self.setting)

    def seed_variances(self) -> tuple[float, float]:
        """The seed's part of the variance, and the whole, on the same half-size fits."""
        seeds = [each.seed_variance for each in self.halves if each.seed_variance is not None]
        whole = self.held_out.mean([each.variance for each in self.halves[: len(seeds)]])
        return min(self.held_out.mean(seeds), whole), whole

    def unseen_spread(self, n_folds: int) -> float:
        """The relative standard error from the training set, which so few folds cannot show.

        It comes from how much two fits to separate rows differ in their mean loss.
        """
        if n_folds >= FOLDS or not self.halves:
            return 0
        pairs = [each for level in (self.halves, *self.levels[-3:-2]) for each in level]
        relative = pd.Series([each.fit_variance / (each.loss.mean() ** 2 or 1) for each in pairs])
        return float(relative.mean() / n_folds) ** 0.5

    def offset(self) -> tuple[float, float]:
        """The mean miss on the held-out rows and its standard error, over the typical miss."""
        pairs = zip(self.fits, self.folds, strict=False)
        misses = np.hstack(
            [f.held_out[0].values - self.data.targets[:, fold.held] for f, fold in pairs]
        )
        share = (misses.mean(axis=1) ** 2).sum() / max((misses**2).sum(axis=0).mean(), 1e-300)
        return float(share**0.5), (1 / misses.shape[1] + 1 / self.full[0].n_rows) ** 0.5

    def summary(self, scored: Sequence[Scored]) -> dict[str, float]:
        """One level's means over the folds."""
        mean, losses = self.held_out.mean, [each.loss for each in scored]
        split_error = mean([each.split_loss for each in scored])
        return {
            "rows": round(float(np.mean([each.n_rows for each in scored]))),
            "error": max(mean(losses), 0),
            "error_se": self.held_out.standard_error(losses),
            "train_error": pd.Series([each.train_loss for each in scored]).mean(),
            "split_error": split_error,
            "split_train_error": pd.Series([each.train_split_loss for each in scored]).mean(),
            "variance": np.minimum(mean([each.variance for each in scored]), split_error),
        }

    def curve(self) -> MeasuredCurve:
        table = pd.DataFrame([self.summary(scored) for scored in self.levels])
        relative = [
            [each.loss / (error or 1) for each in scored]
            for scored, error in zip(self.levels, table.error, strict=True)
        ]
        falls = [[a - b for a, b in zip(*pair, strict=True)] for pair in pairwise(relative)]
        fall_se = np.array([self.held_out.standard_error(each) for each in falls])
        fall_se = np.hypot(fall_se, self.unseen_spread(len(self.folds)))
        return MeasuredCurve(
            **{str(name): each.to_numpy() for name, each in table.items()}, fall_se=fall_se
        )


def _fit(
    learner: Learner,
    values: tuple[Any, ...],
    data: Dataset,
    loss: str,
    wants_margins: bool,
    work: FoldWork,
) -> list[LevelFits | None]:
    return FoldFitter(learner, values, data, loss, wants_margins, work).run()
