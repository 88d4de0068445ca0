import numpy as np

from bvlab._core.arrays import Floats
from bvlab.problems.base import preset
from bvlab.problems.regression import Regression


def _truth(X: Floats) -> Floats:
    return np.sin(1.1 * np.pi * (X[:, 0] + 1) ** 2)


@preset("Varying wiggles", "Calm on the left, busy on the right: no one complexity suits both.")
def chirp(noise: float = 0.5) -> Regression:
    """The curve sin(1.1π(x + 1)²), whose wiggles quicken to the right.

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
    >>> result = simulate(problems.chirp(), learners.KNN([20]), X_query=[-0.8, 0.8])
    >>> left, right = result.pointwise_frame().bias2
    >>> left < right
    True
    """
    return Regression(_truth, noise)
