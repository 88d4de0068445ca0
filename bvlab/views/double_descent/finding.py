"""Whether an error curve has a peak between two descents, and where each value stands to it."""

from enum import Enum, auto

import numpy as np

from bvlab._core.arrays import NEGLIGIBLE, Floats

#: A peak is this many times as high as the lowest error on either side of it.
PROMINENT = 1.1


class Side(Enum):
    NO_PEAK = auto()
    BEFORE = auto()
    PEAK = auto()
    AFTER = auto()


def sides(error: Floats) -> list[Side]:
    lowest = np.minimum.accumulate(error), np.minimum.accumulate(error[::-1])[::-1]
    base = np.maximum(*lowest) + NEGLIGIBLE
    top = int((error / base).argmax())
    if error[top] < PROMINENT * base[top]:
        return [Side.NO_PEAK] * len(error)
    # Half-way up on the chart's log scale, but a tall peak has broad flanks.
    high = error >= min(np.sqrt(error[top] * base[top]), 3 * base[top])
    run = (~high).cumsum()
    return [
        Side.PEAK if high[step] and run[step] == run[top] else (Side.BEFORE, Side.AFTER)[step > top]
        for step in range(len(error))
    ]
