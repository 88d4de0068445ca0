import numpy as np

from bvlab._core.arrays import Floats
from bvlab.problems.base import Preset
from bvlab.problems.regression import Regression


def _truth(X: Floats) -> Floats:
    return np.sin(4.4 * X[:, 0] + 0.7)


wave = Preset(
    key="wave",
    label="Smooth wave",
    lesson="Every learner can follow it, given the right amount of freedom.",
    build=lambda noise: Regression(_truth, noise),
)
