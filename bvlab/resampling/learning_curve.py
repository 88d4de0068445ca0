"""A model's error against the size of its training set, on paired folds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from bvlab._core import parallel
from bvlab._core.arrays import Floats, Ints, Progress
from bvlab.learners import Learner, Sklearn
from bvlab.resampling.dataset import Dataset
from bvlab.resampling.nested import FOLDS, Fold, Level
from bvlab.resampling.scoring import SPLITTING, Scored, Scorer

_BLOCKS_OF_TIME = 30


@dataclass
class Trial:
    """One model on one table. What it finds does not depend on any other model."""

    learner: Learner
    data: Dataset
    loss: str
    folds: list[Fold]
    _scored: dict[Level, Scored | None] = field(default_factory=dict)

    def __post_init__(self) -> None:
        smallest = min(len(fold.levels[0].fits[0].rows) for fold in self.folds)
        values, axis = self.data.values_for(self.learner, smallest), self.learner.axis
        ordered = [values[step] for step in axis.simple_to_flexible(values, np.zeros(len(values)))]
        # More trees never hurt, so there is nothing to tune.
        self.values = tuple(ordered if axis.overfits else ordered[-1:])

    def run(self, whole: bool, n_jobs: int | None, progress: Progress | None) -> None:
        """Scores all the training rows and their halves; with `whole`, the smaller sets too."""
        work = []
        for number, fold in enumerate(self.folds):
            wanted = dict.fromkeys([*fold.levels[: None if whole else 1], fold.halves])
            work.append(
                (fold, [each for each in wanted if each not in self._scored], number < FOLDS)
            )
        score = partial(_score, self.learner, self.values, self.data, self.loss)
        results = list(parallel.each(score, work, n_jobs, progress))
        for (_, levels, _), scored in zip(work, results, strict=True):
            self._scored.update(zip(levels, scored, strict=True))

    def _across_folds(self, levels: Sequence[Level]) -> list[Scored]:
        """Empty unless the model could be fitted in every fold."""
        found = [each for level in levels if (each := self._scored.get(level))]
        return found if len(found) == len(levels) else []

    @property
    def full(self) -> list[Scored]:
        return self._across_folds([fold.levels[0] for fold in self.folds])

    @property
    def losses(self) -> list[Floats]:
        """Of each fold's held-out rows, with all its training rows."""
        return [each.loss for each in self.full]

    @property
    def halves(self) -> list[Scored]:
        return self._across_folds([fold.halves for fold in self.folds])

    @property
    def levels(self) -> list[list[Scored]]:
        """From the smallest size to the largest."""
        by_level = zip(*(fold.levels for fold in self.folds), strict=True)
        return [scored for levels in by_level if (scored := self._across_folds(levels))][::-1]

    @property
    def path(self) -> Floats:
        """The held-out loss of each value, with all the training rows."""
        return np.mean([each.path for each in self.full], axis=0)

    @property
    def setting(self) -> Any:
        return self.values[int(self.path.argmin())]

    @property
    def setting_label(self) -> str:
        """Such as "k = 5", or nothing for an estimator that has no path."""
        if isinstance(self.learner, Sklearn) and not self.learner.param:
            return ""
        return self.learner.axis.labelled(self.setting)

    def seed_variances(self) -> tuple[float, float]:
        """The seed's part of the variance, and the whole, on the same half-size fits."""
        seeds = [each.seed_variance for each in self.halves if each.seed_variance is not None]
        whole = self.mean([each.variance for each in self.halves[: len(seeds)]])
        return min(self.mean(seeds), whole), whole

    def by_row(self, by_fold: Sequence[Floats]) -> Floats:
        """Each row's mean over the folds that held it out, or NaN if none did."""
        sums, counts = np.zeros((2, len(self.data)))
        for fold, values in zip(self.folds, by_fold, strict=False):
            sums[fold.held] += values
            counts[fold.held] += 1
        return sums / np.where(counts > 0, counts, np.nan)

    def mean(self, by_fold: Sequence[Floats]) -> float:
        return float(np.nanmean(self.by_row(by_fold))) if by_fold else np.nan

    def row_variance(self, by_fold: Sequence[Floats]) -> float:
        """The sampling variance of `mean` that comes from the held-out rows."""
        rows = pd.Series(self.by_row(by_fold)).dropna()
        sums = (rows - rows.mean()).groupby(self._clusters(rows.index.to_numpy())).sum()
        return float((sums**2).sum() * len(sums) / max(len(sums) - 1, 1) / len(rows) ** 2)

    def standard_error(self, by_fold: Sequence[Floats]) -> float:
        """Of `mean`: from the held-out rows, and from the training sets that the folds drew."""
        means = [each.mean() for each in by_fold]
        from_folds = np.var(means, ddof=1) / len(means) if len(means) > 1 else 0
        return float(np.sqrt(self.row_variance(by_fold) + from_folds))

    def _clusters(self, rows: Ints) -> Ints:
        """Rows of one group, or close in time, err together."""
        if self.data.time is None:
            return self.data.groups[rows]
        return self.data.time[rows].argsort(kind="stable").argsort() * _BLOCKS_OF_TIME // len(rows)

    def learning_curve(self) -> pd.DataFrame:
        table = []
        for scored in self.levels:
            by_fold = [each.loss for each in scored]
            error, variance = self.mean(by_fold), np.nan
            if self.loss in SPLITTING and not np.isnan(scored[0].variance[0]):
                variance = min(self.mean([each.variance for each in scored]), error)
            n_rows = round(float(np.mean([each.n_rows for each in scored])))
            table.append((n_rows, error, self.standard_error(by_fold), variance, error - variance))
        return pd.DataFrame(table, columns=["rows", "error", "error_se", "variance", "bias2_noise"])

    def fall_errors(self) -> Floats:
        """The standard error of the fall in log error from each size to the next."""
        relative = []
        for scored in self.levels:
            error = self.mean([each.loss for each in scored]) or 1
            relative.append([each.loss / error for each in scored])
        return np.array(
            [
                self.standard_error([a - b for a, b in zip(smaller, larger, strict=True)])
                for smaller, larger in pairwise(relative)
            ]
        )


def _score(
    learner: Learner,
    values: tuple[Any, ...],
    data: Dataset,
    loss: str,
    work: tuple[Fold, list[Level], bool],
) -> list[Scored | None]:
    fold, levels, reseed = work
    return Scorer(learner, values, data, loss, fold).levels(levels, reseed)
