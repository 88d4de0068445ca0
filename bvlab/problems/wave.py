import numpy as np

from bvlab._core.arrays import Floats
from bvlab.problems.base import preset
from bvlab.problems.regression import Regression


def _truth(X: Floats) -> Floats:
    return np.sin(4.4 * X[:, 0] + 0.7)


@preset("Smooth wave", "Every learner can follow it, given the right amount of freedom.")
def wave(noise: float = 0.5) -> Regression:
    """The smooth curve sin(4.4x + 0.7).

    Parameters
    ----------
    noise : float, default=0.5
        The standard deviation of the Gaussian noise.

    Returns
    -------
    Regression
        With one feature, uniform on [−1, 1].

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> simulate(problems.wave(noise=0.5), learners.KNN()).best
    11
    """
    return Regression(_truth, noise)
