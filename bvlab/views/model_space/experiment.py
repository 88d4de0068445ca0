"""Polynomial fits as points, in the space where a squared distance is a mean squared difference."""

from dataclasses import dataclass

import numpy as np

from bvlab._core.arrays import Floats, Progress
from bvlab.simulation.results import Simulation
from bvlab.views.scenario import Scenario

KEPT = 60


@dataclass(frozen=True)
class ModelSpace:
    """Arrays start with an axis for the degrees."""

    result: Simulation
    #: The member of each class that is nearest to the truth, at the queries.
    best_member: Floats
    #: The squared distances from the truth to that member, and from it to the mean fit.
    model_bias2: Floats
    estimation_bias2: Floats
    #: (degrees, fits): each fit's distance from the best member, and its side of it, as 1 or -1.
    from_best: Floats
    side: Floats
    #: (degrees, fits), complex: each fit at its true distance from the mean fit. Its direction is
    #: that of the two axes along which the fits differ most.
    around_mean: Floats


@dataclass(frozen=True)
class ModelSpaceRun:
    scenario: Scenario

    def run(self, progress: Progress | None = None) -> ModelSpace:
        result = self.scenario.run(progress, keep=KEPT)
        x, truth, degrees = result.X_query[:, 0], result.truth, np.array(result.values)
        basis = np.linalg.qr(np.polynomial.legendre.legvander(x, degrees[-1]))[0]
        best = (basis * (truth @ basis)).cumsum(axis=1).T[degrees]
        # In this basis, the length of a function's coefficients is its root mean square.
        fits, mean, member = (
            curves @ basis / len(x) ** 0.5
            for curves in (result.predictions, result.mean_prediction[:, None], best[:, None])
        )
        offsets = fits - mean
        axes = np.linalg.svd(offsets, full_matrices=False)[2][:, :2]
        # An axis has no sign of its own. This one keeps the dots from flipping as a slider moves.
        shadows = offsets @ axes.swapaxes(1, 2)
        shadows *= np.where(shadows[:, :1] < 0, -1, 1)
        direction = np.exp(1j * np.arctan2(shadows[..., -1], shadows[..., 0]))
        return ModelSpace(
            result,
            best,
            model_bias2=((best - truth) ** 2).mean(axis=1),
            estimation_bias2=((mean - member) ** 2).sum(axis=(1, 2)),
            from_best=np.linalg.norm(fits - member, axis=2),
            side=np.where(shadows[..., 0] < 0, -1.0, 1.0),
            around_mean=np.linalg.norm(offsets, axis=2) * direction,
        )
