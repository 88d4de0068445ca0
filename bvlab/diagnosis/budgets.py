"""Shares the rows that may be fitted between a model's learning curve and its remedies."""

from collections.abc import Sequence
from typing import NamedTuple

from bvlab._core import checks
from bvlab.diagnosis.remedies import FITTED_PER_FOLD as FOR_REMEDIES
from bvlab.resampling.nested import FITTED_PER_FOLD as FOR_CURVE
from bvlab.resampling.nested import FOLDS, Fold, repeats_for

#: By default the curve and the remedies each fit at most this many times the table's rows, and
#: less where the folds are repeated less.
_PASSES = 50
#: What holds on a smaller sample says little about the whole table, unless it is half of it.
_TELLING_SAMPLE = 500


def is_too_small(n_sampled: float, n_train: float) -> bool:
    return n_sampled < min(n_train / 2, _TELLING_SAMPLE)


class Budget(NamedTuple):
    for_curve: float
    for_remedies: float

    @classmethod
    def of(cls, given: int | None, n_rows: int, n_train: int, remedies: bool) -> "Budget":
        """`n_train` is the size of a fold's training set."""
        if given is None:
            return cls(_PASSES * n_rows, _PASSES * n_rows * repeats_for(n_rows) / 3)
        in_all = checks.whole_number("budget", given, 100)
        if not remedies or is_too_small(in_all / (FOR_CURVE + FOR_REMEDIES), n_train):
            return cls(in_all, 0)
        # Half each; but the remedies need one whole fold, if only of sampled rows.
        smallest = in_all * FOR_CURVE / (FOR_CURVE + FOR_REMEDIES)
        for_curve = max(min(in_all / 2, in_all - FOR_REMEDIES * n_train), smallest)
        return cls(for_curve, in_all - for_curve)

    def folds_for_remedies(self, folds: Sequence[Fold]) -> Sequence[Fold]:
        affordable = self.for_remedies / (FOR_REMEDIES * folds[0].levels[0].n_rows)
        return folds[: min(max(int(affordable), 1), FOLDS)]


def budget_for(for_curve: float, n_train: float) -> int:
    """The budget that leaves the learning curve so many rows."""
    if is_too_small(for_curve / FOR_CURVE, n_train):
        return max(round(for_curve), 100)
    one_fold = FOR_REMEDIES * min(n_train, for_curve / FOR_CURVE)
    return max(round(for_curve + max(for_curve, one_fold)), 100)
