"""Whether the hypothesis class or the data keep the fits from the truth."""

from enum import Enum, auto

from bvlab._core.arrays import Floats


class Limit(Enum):
    NONE = auto()
    CLASS = auto()
    DATA = auto()


def limits(
    model_bias2: Floats, estimation_bias2: Floats, variance: Floats, invisible: float
) -> list[Limit]:
    return [
        Limit.NONE if gap + stray < invisible else Limit.CLASS if gap > stray else Limit.DATA
        for gap, stray in zip(model_bias2, estimation_bias2 + variance, strict=True)
    ]
