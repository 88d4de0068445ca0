"""What one fit's training and test error show."""

from enum import Enum, auto

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.views.standing import CLOSE

#: A test error this many times the training error is far above it.
_WIDE_GAP = 3


class FitVerdict(Enum):
    #: It cannot be fitted once rows are held out.
    UNTESTED = auto()
    BEST = auto()
    CLOSE = auto()
    #: A simpler model does clearly better on new points, and yet no better on these.
    OVERFIT = auto()
    #: Simpler than the best, and poor on its own points too.
    UNDERFIT = auto()
    WORSE = auto()


def verdicts(train: Floats, test: Floats, overfits: bool) -> list[tuple[FitVerdict, int]]:
    """For each step from simple to flexible: its finding, and the step to compare it with."""
    best, found = int(np.nanargmin(test)), []
    for step, (own, new) in enumerate(zip(train, test, strict=True)):
        simpler = int(np.nanargmin(test[: step + 1]))
        # One dataset's curve can have several dips, so a model before the lowest can overfit too.
        clings = own <= train[simpler] and (step > best or new > _WIDE_GAP * own)
        stiff = step < best and own > train[best] and new <= _WIDE_GAP * own
        if np.isnan(new):
            found.append((FitVerdict.UNTESTED, best))
        elif new <= (1 + CLOSE) * test[best]:
            found.append((FitVerdict.BEST if step == best else FitVerdict.CLOSE, best))
        elif overfits and clings and new > (1 + CLOSE) * test[simpler]:
            found.append((FitVerdict.OVERFIT, simpler))
        else:
            found.append((FitVerdict.UNDERFIT if overfits and stiff else FitVerdict.WORSE, best))
    return found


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
