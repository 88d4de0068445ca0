"""Argument checks. Each error names the argument and what would be accepted."""

import math
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from bvlab._core.arrays import Floats

# Squares of squares enter the standard errors, and must not overflow.
LARGEST_NUMBER = 1e60


def whole_number(name: str, value: object, low: int, high: int | None = None) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool):
        number = int(value)
        if number >= low and (high is None or number <= high):
            return number
    accepted = f"of at least {low}" if high is None else f"from {low} to {high:,}"
    raise ValueError(f"{name} must be a whole number {accepted}; got {value!r}.")


def finite_number(name: str, value: object, low: float = -math.inf) -> float:
    if isinstance(value, Real) and math.isfinite(value) and float(value) >= low:
        return float(value)
    accepted = "" if low == -math.inf else f" of at least {low:g}"
    raise ValueError(f"{name} must be a finite number{accepted}; got {value!r}.")


def finite_array(name: str, values: ArrayLike) -> Floats:
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers only: {error}") from error
    if array.size and not -LARGEST_NUMBER < array.min() <= array.max() < LARGEST_NUMBER:
        raise ValueError(
            f"{name} must hold finite numbers, smaller than {LARGEST_NUMBER:g}; "
            "found NaN, infinity or a larger one."
        )
    return array
