"""What a remedy did. The members are in the order of the answers that a visitor can give."""

from enum import IntEnum

from bvlab._core.arrays import NEGLIGIBLE, Floats

#: A change counts from this many per cent, as they are printed.
WORTHWHILE = 5


class Outcome(IntEnum):
    BIAS_FALLS = 0
    VARIANCE_FALLS = 1
    NO_HELP = 2


class Sufferer(IntEnum):
    FIRST = 0
    SECOND = 1
    NEITHER = 2


def change(before: float, after: float) -> float:
    """The relative change, in whole per cent."""
    if max(before, after) < NEGLIGIBLE:
        return 0
    return round(100 * (after / max(before, NEGLIGIBLE) - 1))


def outcome(before: Floats, after: Floats) -> Outcome:
    """`before` and `after` each hold the noise, the variance and the bias²."""
    if change(before.sum(), after.sum()) > -WORTHWHILE:
        return Outcome.NO_HELP
    _, variance, bias2 = before - after
    return Outcome.VARIANCE_FALLS if variance > bias2 else Outcome.BIAS_FALLS


def sufferer(before: Floats, after: Floats) -> Sufferer:
    """`before` and `after` each hold the errors of two learners."""
    if max(map(change, before, after)) < WORTHWHILE:
        return Sufferer.NEITHER
    return Sufferer(int((after - before).argmax()))
