import numpy as np

from bvlab._core import checks
from bvlab.problems.base import Preset
from bvlab.problems.regression import Regression


def _build(noise: float) -> Regression:
    level = checks.finite_number("noise", noise, low=0)
    return Regression(lambda X: np.sin(np.pi * X[:, 0]), lambda X: level * (1 + 0.9 * X[:, 0]))


fan = Preset(
    key="fan",
    label="Varying noise",
    lesson="The noise grows to the right, and the variance of the fits grows with it.",
    build=_build,
)
