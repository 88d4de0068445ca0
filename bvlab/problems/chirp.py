import numpy as np

from bvlab._core.arrays import Floats
from bvlab.problems.base import Preset
from bvlab.problems.regression import Regression


def _truth(X: Floats) -> Floats:
    return np.sin(1.1 * np.pi * (X[:, 0] + 1) ** 2)


chirp = Preset(
    key="chirp",
    label="Varying wiggles",
    lesson="Calm on the left, busy on the right: no one complexity suits both.",
    build=lambda noise: Regression(_truth, noise),
)
