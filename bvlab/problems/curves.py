"""The ready-made regression problems."""

from functools import partial

import numpy as np

from bvlab._core import checks
from bvlab._core.arrays import Floats
from bvlab.problems.base import preset
from bvlab.problems.regression import Regression


def _wave(X: Floats) -> Floats:
    return np.sin(4.4 * X[:, 0] + 0.7)


@preset("Smooth wave", "Every learner can follow it, given the right amount of freedom.")
def wave(noise: float = 0.5) -> Regression:
    """The smooth curve sin(4.4x + 0.7).

    >>> simulate(problems.wave(noise=0.5), learners.KNN()).best
    11
    """
    return Regression(_wave, noise)


def _step(X: Floats) -> Floats:
    return np.where(X[:, 0] > 0.2, 1.0, -1.0)


@preset("Step", "One split describes it exactly, so the tree wins.")
def step(noise: float = 0.5) -> Regression:
    """A jump from −1 to 1 at x = 0.2.

    >>> simulate(problems.step(noise=0.5), learners.Tree()).best
    1
    """
    return Regression(_step, noise)


def _cubic(X: Floats) -> Floats:
    return 4 * X[:, 0] ** 3 - 2.8 * X[:, 0]


@preset("Cubic", "Degree 3 has no bias at all, so the polynomial wins.")
def cubic(noise: float = 0.5) -> Regression:
    """The polynomial 4x³ − 2.8x.

    >>> simulate(problems.cubic(noise=0.5), learners.Polynomial()).best
    3
    """
    return Regression(_cubic, noise)


def _chirp(X: Floats) -> Floats:
    return np.sin(1.1 * np.pi * (X[:, 0] + 1) ** 2)


@preset("Varying wiggles", "Calm on the left, busy on the right: no one complexity suits both.")
def chirp(noise: float = 0.5) -> Regression:
    """The curve sin(1.1π(x + 1)²), whose wiggles quicken to the right.

    >>> result = simulate(problems.chirp(), learners.KNN([20]), X_query=[-0.8, 0.8])
    >>> left, right = result.pointwise_frame().bias2
    >>> left < right
    True
    """
    return Regression(_chirp, noise)


def _fan(X: Floats) -> Floats:
    return np.sin(np.pi * X[:, 0])


def _deviation(level: float, X: Floats) -> Floats:
    return level * (1 + 0.9 * X[:, 0])


@preset(
    "Varying noise", "The noise grows to the right, and the variance of the fits grows with it."
)
def fan(noise: float = 0.5) -> Regression:
    """The curve sin(πx), with noise that grows from a tenth at x = −1 to its full size at 0.

    >>> result = simulate(problems.fan(noise=1), learners.KNN([5]), X_query=[-1, 0, 1])
    >>> result.pointwise_frame().noise.round(2).tolist()
    [0.01, 1.0, 3.61]
    """
    return Regression(_fan, partial(_deviation, checks.finite_number("noise", noise, low=0)))
