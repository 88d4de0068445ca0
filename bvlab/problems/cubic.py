from bvlab._core.arrays import Floats
from bvlab.problems.base import preset
from bvlab.problems.regression import Regression


def _truth(X: Floats) -> Floats:
    return 4 * X[:, 0] ** 3 - 2.8 * X[:, 0]


@preset("Cubic", "Degree 3 has no bias at all, so the polynomial wins.")
def cubic(noise: float = 0.5) -> Regression:
    """The polynomial 4x³ − 2.8x.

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
    >>> simulate(problems.cubic(noise=0.5), learners.Polynomial()).best
    3
    """
    return Regression(_truth, noise)
