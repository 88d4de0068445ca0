from functools import partial

import numpy as np

from bvlab._core import checks
from bvlab._core.arrays import Floats
from bvlab.problems.base import preset
from bvlab.problems.classification import Classification


def _probability(sharpness: float, X: Floats) -> Floats:
    return 1 / (1 + np.exp(-sharpness * np.cos(1.5 * np.pi * X).prod(axis=1)))


@preset(
    "Checkerboard", "Nine squares: no single split helps much, and a wide average sees only grey."
)
def checkerboard(noise: float = 0.5) -> Classification:
    """Two classes on a board of three by three squares.

    Parameters
    ----------
    noise : float, default=0.5
        How far the classes overlap; at least 0.01.

    Returns
    -------
    Classification
        With two features.

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> result = simulate(problems.checkerboard(noise=0.5), learners.KNN([5]))
    >>> result.to_frame().bayes_error.round(2).tolist()
    [0.14]
    """
    sharpness = 3.5 / checks.finite_number("noise", noise, low=0.01)
    return Classification(partial(_probability, sharpness))
