"""Classes made of round Gaussian clouds, whose probabilities Bayes' rule gives exactly."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bvlab._core import checks
from bvlab._core.arrays import Floats
from bvlab.problems.classification import Classification
from bvlab.stats.normal import normal_quantile


@dataclass(frozen=True)
class _Clouds:
    #: (classes, clouds, 2)
    centres: Floats
    deviation: float

    def inputs(self, quantiles: Floats) -> Floats:
        points = self.centres.reshape(-1, 2)
        # The first number chooses the cloud, and what is left of it is still uniform.
        cloud, rest = np.divmod(quantiles[:, 0] * len(points), 1)
        offsets = normal_quantile(np.column_stack([rest, quantiles[:, 1]]).clip(1e-15))
        return points[cloud.astype(int)] + self.deviation * offsets

    def probabilities(self, X: Floats) -> Floats:
        points = self.centres.reshape(-1, 2)
        scores = (points @ X.T - (points**2).sum(axis=1, keepdims=True) / 2) / self.deviation**2
        weights = np.exp(scores - scores.max(axis=0))
        by_class = weights.reshape(*self.centres.shape[:2], -1).sum(axis=1)
        return (by_class / by_class.sum(axis=0)).T


def mixture(centres: ArrayLike, spread: float, overlap: float) -> Classification:
    """`centres` is (classes, clouds, 2). A cloud's standard deviation is spread × overlap."""
    deviation = spread * checks.finite_number("noise", overlap, low=0.01)
    clouds = _Clouds(np.asarray(centres, float), deviation)
    return Classification(clouds.probabilities, inputs=clouds.inputs)
