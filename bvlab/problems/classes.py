"""The ready-made classification problems."""

from functools import partial

import numpy as np

from bvlab._core import checks
from bvlab._core.arrays import Floats
from bvlab.problems.base import preset
from bvlab.problems.classification import Classification
from bvlab.problems.mixture import mixture


@preset("Moons", "Two interlocking arcs, which a stiff boundary cuts straight through.")
def moons(noise: float = 0.5) -> Classification:
    """Two classes on interlocking arcs.

    >>> result = simulate(problems.moons(noise=0.5), learners.KNN([5]))
    >>> result.to_frame().bayes_error.round(2).tolist()
    [0.09]
    """
    angle = np.linspace(0, np.pi, 12)
    arc = np.column_stack([0.5 * np.cos(angle) - 0.25, 0.6 * np.sin(angle) - 0.13])
    centres = [arc, -arc]
    return mixture(centres, 0.32, noise)


@preset(
    "Overlapping blobs", "The best boundary is a straight line, so heavy smoothing costs little."
)
def blobs(noise: float = 0.5) -> Classification:
    """Two classes, each one round Gaussian cloud.

    >>> result = simulate(problems.blobs(noise=0.5), learners.KNN([5]))
    >>> result.to_frame().bayes_error.round(2).tolist()
    [0.15]
    """
    centres = [[(-0.3, -0.2)], [(0.3, 0.2)]]
    return mixture(centres, 0.7, noise)


def _probability(sharpness: float, X: Floats) -> Floats:
    return 1 / (1 + np.exp(-sharpness * np.cos(1.5 * np.pi * X).prod(axis=1)))


@preset(
    "Checkerboard", "Nine squares: no single split helps much, and a wide average sees only grey."
)
def checkerboard(noise: float = 0.5) -> Classification:
    """Two classes on a board of three by three squares.

    >>> result = simulate(problems.checkerboard(noise=0.5), learners.KNN([5]))
    >>> result.to_frame().bayes_error.round(2).tolist()
    [0.14]
    """
    sharpness = 3.5 / checks.finite_number("noise", noise, low=0.01)
    return Classification(partial(_probability, sharpness))


@preset("Three classes", "Three curved arms. The most frequent vote need not be a majority.")
def pinwheel(noise: float = 0.5) -> Classification:
    """Three classes on curved arms.

    >>> simulate(problems.pinwheel(noise=0.5), learners.KNN([5])).labels
    (0, 1, 2)
    """
    radii = np.linspace(0.15, 0.8, 7)
    angles = 2 * np.pi * np.arange(3)[:, None] / 3 + 2.6 * radii
    centres = np.stack([radii * np.cos(angles), radii * np.sin(angles)], axis=-1)
    return mixture(centres, 0.28, noise)
