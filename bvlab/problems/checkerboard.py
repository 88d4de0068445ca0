import numpy as np
from scipy.special import expit

from bvlab._core import checks
from bvlab.problems.base import Preset
from bvlab.problems.classification import Classification


def _build(overlap: float) -> Classification:
    sharpness = 3.5 / checks.finite_number("noise", overlap, low=0.01)
    return Classification(lambda X: expit(sharpness * np.cos(1.5 * np.pi * X).prod(axis=1)))


checkerboard = Preset(
    key="checkerboard",
    label="Checkerboard",
    lesson="Nine squares: no single cut helps much, and a wide average sees only grey.",
    build=_build,
)
