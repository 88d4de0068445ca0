from bvlab._core.arrays import Floats
from bvlab.problems.base import Preset
from bvlab.problems.regression import Regression


def _truth(X: Floats) -> Floats:
    return 4 * X[:, 0] ** 3 - 2.8 * X[:, 0]


cubic = Preset(
    key="cubic",
    label="Cubic",
    lesson="Degree 3 has no bias at all, so the polynomial wins.",
    build=lambda noise: Regression(_truth, noise),
)
