"""Scores predictions for the folds' held-out rows, and says how sure their means are."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from bvlab._core.arrays import Floats, Ints
from bvlab.resampling.dataset import Dataset
from bvlab.resampling.metrics import Metric, Predicted
from bvlab.resampling.nested import FOLDS, Fold

_BLOCKS_OF_TIME = 30
#: A fold this large is cut into pieces for a scorer, so that one fold alone can show its spread.
_ROWS_TO_CUT = 1000

#: A number for each held-out row of each of the first folds.
ByFold = Sequence[Floats]


@dataclass(frozen=True)
class HeldOut:
    data: Dataset
    metric: Metric
    folds: Sequence[Fold]

    @cached_property
    def pools(self) -> list[range]:
        """The folds that are scored together: each alone, or those of one repeat."""
        count = len(self.folds)
        size = FOLDS if self.metric.pools_folds(self.data, [f.held for f in self.folds]) else 1
        return [range(start, min(start + size, count)) for start in range(0, count, size)]

    @cached_property
    def _pieces(self) -> list[Ints]:
        """For each fold, the piece that each held-out row is in."""
        pieces = []
        for fold in self.folds:
            cut = len(fold.held) >= _ROWS_TO_CUT or len(self.folds) == 1
            clusters = np.unique(self._clusters(fold.held), return_inverse=True)[1]
            pieces.append(clusters % (FOLDS if cut else 1))
        return pieces

    def losses(self, pool: range, predictions: Sequence[Predicted]) -> list[Floats]:
        """The held-out losses of each fold in the pool, from its predictions."""
        held = [self.folds[number].held for number in pool]
        names = np.hstack([FOLDS * number + self._pieces[number] for number in pool])
        pieces = np.unique(names, return_inverse=True)[1]
        found = self.metric.of_rows(
            self.data, np.hstack(held), Predicted.joined(predictions), pieces
        )
        return np.split(found, np.cumsum([len(rows) for rows in held[:-1]]))

    def all_losses(self, predictions: Sequence[Predicted]) -> list[Floats]:
        by_pool = (self.losses(pool, [predictions[n] for n in pool]) for pool in self.pools)
        return [losses for pool in by_pool for losses in pool]

    def baseline_losses(self) -> list[Floats]:
        """The losses of the best constant: the average, the median or the classes' shares."""
        centre, constants = np.median if self.metric.loss == "absolute" else np.mean, []
        for fold in self.folds:
            # Constants that differ between folds would seem to rank the rows of a pool.
            shared = len(self.pools) < len(self.folds) and self.data.labels
            rows = (self.folds[0] if shared else fold).levels[0].fits[0].rows
            constant = centre(self.data.targets[:, rows], axis=1, keepdims=True)
            constants.append(Predicted(constant.repeat(len(fold.held), axis=1)))
        return self.all_losses(constants)

    def by_row(self, by_fold: ByFold) -> Floats:
        """Each row's mean over the folds that held it out, or NaN if none did."""
        sums, counts = np.zeros((2, len(self.data)))
        for fold, values in zip(self.folds, by_fold, strict=False):
            sums[fold.held] += values
            counts[fold.held] += 1
        return sums / np.where(counts > 0, counts, np.nan)

    def mean(self, by_fold: ByFold) -> float:
        known = len(by_fold) and not np.isnan(by_fold[0][0])
        return float(np.nanmean(self.by_row(by_fold))) if known else np.nan

    def row_variance(self, by_fold: ByFold) -> float:
        """The sampling variance of `mean` that comes from the held-out rows."""
        if self.metric.scorer:
            pairs = zip(by_fold, self._pieces, strict=False)
            values = [each[np.unique(pieces, return_index=True)[1]] for each, pieces in pairs]
            in_a_repeat = sum(map(len, values[:FOLDS]))
            return float(np.var(np.hstack(values), ddof=int(in_a_repeat > 1)) / in_a_repeat)
        rows = pd.Series(self.by_row(by_fold)).dropna()
        sums = (rows - rows.mean()).groupby(self._clusters(rows.index.to_numpy())).sum()
        return float((sums**2).sum() * len(sums) / max(len(sums) - 1, 1) / len(rows) ** 2)

    def standard_error(self, by_fold: ByFold) -> float:
        """The standard error of `mean`, from the held-out rows and the folds' training sets."""
        means = [each.mean() for each in by_fold]
        from_folds = np.var(means, ddof=1) / len(means) if len(means) > 1 else 0
        return float(np.sqrt(self.row_variance(by_fold) + from_folds))

    def split_standard_error(self, by_fold: ByFold) -> float:
        """The standard error of a loss of single rows, whatever the metric."""
        return replace(self, metric=replace(self.metric, scorer=None)).standard_error(by_fold)

    def freedom(self, n_folds: int) -> int:
        """The degrees of freedom of a standard error from the first folds."""
        if self.metric.scorer:
            count = sum(pieces.max() + 1 for pieces in self._pieces[:n_folds])
            return max(int(min(count - 1, self.data.groups.max())), 1)
        held = np.hstack([fold.held for fold in self.folds[:n_folds]])
        return max(len(np.unique(self._clusters(held))) - 1, 1)

    def margin(self, differences: ByFold, confidence: float) -> float:
        """Half the width of an interval for the mean of paired differences between two models."""
        folds, level = self.folds[: len(differences)], (1 + confidence) / 2
        held = np.hstack([fold.held for fold in folds])
        freedom = self.freedom(len(folds))
        if len(folds) < FOLDS and len(held) < len(self.data):
            # Too few to show their own spread. Training rows add about as much as held-out ones.
            return float(stdtrit(freedom, level) * (2 * self.row_variance(differences)) ** 0.5)
        # Nadeau and Bengio's correction for training sets that overlap.
        overlap = 1 / len(folds) + len(held) / sum(fold.n_train for fold in folds)
        spread = np.var([each.mean() for each in differences], ddof=1)
        return float(stdtrit(min(len(folds) - 1, freedom), level) * (overlap * spread) ** 0.5)

    def _clusters(self, rows: Ints) -> Ints:
        """Rows of one group, or close in time, err together."""
        if self.data.time is None:
            return self.data.groups[rows]
        return self.data.time[rows].argsort(kind="stable").argsort() * _BLOCKS_OF_TIME // len(rows)
