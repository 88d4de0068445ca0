from functools import partial

import numpy as np

from bvlab._core import checks
from bvlab._core.arrays import Floats
from bvlab.problems.base import preset
from bvlab.problems.regression import Regression


def _truth(X: Floats) -> Floats:
    return np.sin(np.pi * X[:, 0])


def _deviation(level: float, X: Floats) -> Floats:
    return level * (1 + 0.9 * X[:, 0])


@preset(
    "Varying noise", "The noise grows to the right, and the variance of the fits grows with it."
)
def fan(noise: float = 0.5) -> Regression:
    """The curve sin(πx), with noise that grows to the right.

    Parameters
    ----------
    noise : float, default=0.5
        The noise's standard deviation at x = 0. It is a tenth of that at x = −1.

    Returns
    -------
    Regression
        With one feature, uniform on [−1, 1].

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> result = simulate(problems.fan(noise=1), learners.KNN([5]), X_query=[-1, 0, 1])
    >>> result.pointwise_frame().noise.round(2).tolist()
    [0.01, 1.0, 3.61]
    """
    return Regression(_truth, partial(_deviation, checks.finite_number("noise", noise, low=0)))
