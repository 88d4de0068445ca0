import numpy as np

from bvlab._core.arrays import Floats
from bvlab.problems.base import preset
from bvlab.problems.regression import Regression


def _truth(X: Floats) -> Floats:
    return np.where(X[:, 0] > 0.2, 1.0, -1.0)


@preset("Step", "One split describes it exactly, so the tree wins.")
def step(noise: float = 0.5) -> Regression:
    """A jump from −1 to 1 at x = 0.2.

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
    >>> simulate(problems.step(noise=0.5), learners.Tree()).best
    1
    """
    return Regression(_truth, noise)
