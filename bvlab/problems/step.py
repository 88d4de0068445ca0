import numpy as np

from bvlab._core.arrays import Floats
from bvlab.problems.base import Preset
from bvlab.problems.regression import Regression


def _truth(X: Floats) -> Floats:
    return np.where(X[:, 0] > 0.2, 1.0, -1.0)


step = Preset(
    key="step",
    label="Step",
    lesson="One split describes it exactly, so the tree wins.",
    build=lambda noise: Regression(_truth, noise),
)
