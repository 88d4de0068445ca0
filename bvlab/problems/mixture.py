"""Classes made of round Gaussian clouds, whose probabilities Bayes' rule gives exactly."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri, softmax

from bvlab._core import checks
from bvlab._core.arrays import Floats
from bvlab.problems.classification import Classification


def mixture(centres: ArrayLike, spread: float, overlap: float) -> Classification:
    """`centres` is (classes, clouds, 2). A cloud's standard deviation is spread × overlap."""
    deviation = spread * checks.finite_number("noise", overlap, low=0.01)
    n_classes, n_clouds, _ = np.shape(centres)
    points = np.reshape(centres, (-1, 2))

    def inputs(quantiles: Floats) -> Floats:
        # The first number chooses the cloud, and what is left of it is still uniform.
        cloud, rest = np.divmod(quantiles[:, 0] * len(points), 1)
        offsets = ndtri(np.column_stack([rest, quantiles[:, 1]]).clip(1e-15))
        return points[cloud.astype(int)] + deviation * offsets

    def probabilities(X: Floats) -> Floats:
        scores = (points @ X.T - (points**2).sum(axis=1, keepdims=True) / 2) / deviation**2
        return softmax(scores, axis=0).reshape(n_classes, n_clouds, -1).sum(axis=1).T

    return Classification(probabilities, inputs=inputs)
