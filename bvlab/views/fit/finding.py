"""What one fit's training and test error show."""

from enum import Enum, auto

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.views.standing import CLOSE


class FitVerdict(Enum):
    #: It cannot be fitted once rows are held out.
    UNTESTED = auto()
    BEST = auto()
    CLOSE = auto()
    #: Simpler than the best, and worse on its own points too; more flexible, and better on them.
    UNDERFIT = auto()
    OVERFIT = auto()
    WORSE = auto()


def verdicts(train: Floats, test: Floats, overfits: bool) -> list[FitVerdict]:
    """For each step from simple to flexible, along an axis that `overfits` or not."""
    steps, best = np.arange(len(test)), int(np.nanargmin(test))
    rules = {
        FitVerdict.UNTESTED: np.isnan(test),
        FitVerdict.BEST: steps == best,
        FitVerdict.CLOSE: test <= (1 + CLOSE) * test[best],
        FitVerdict.UNDERFIT: overfits & (steps < best) & (train > train[best]),
        FitVerdict.OVERFIT: overfits & (steps > best) & (train <= train[best]),
    }
    return [next((name for name in rules if rules[name][step]), FitVerdict.WORSE) for step in steps]


class RowsVerdict(Enum):
    UNTESTED = auto()
    HELP = auto()
    #: The test error has come down to the training error, below which it cannot go.
    MET = auto()
    SLOW = auto()


def rows_verdict(
    test_with_few: float, test_with_many: float, train_with_many: float
) -> RowsVerdict:
    if np.isnan(test_with_few):
        return RowsVerdict.UNTESTED
    if test_with_many < (1 - CLOSE) * test_with_few:
        return RowsVerdict.HELP
    return RowsVerdict.MET if test_with_many <= (1 + CLOSE) * train_with_many else RowsVerdict.SLOW
