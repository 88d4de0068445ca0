"""A made-up bike-hire stand, whose hires are counted every half hour on many days."""

from dataclasses import dataclass

import numpy as np

from bvlab._core.arrays import Floats, Progress
from bvlab.learners import Axis, Batch, SmoothingSpline
from bvlab.problems import Regression
from bvlab.simulation.engine import simulate
from bvlab.simulation.results import Simulation

OPENS, CLOSES = 6, 22
COUNTS_A_DAY = 2 * (CLOSES - OPENS) + 1
DAYS_KEPT = 31
#: Every this many queries, one falls on the time of a count.
QUERIES_A_COUNT = 4
#: From a straight line to a curve through every count.
_PENALTIES = (1e7, 300, 60, 15, 5, 1.5, 0.5, 0.15, 0.04, 0.01, 0.002, 1e-6)


def _usual_hires(X: Floats) -> Floats:
    rush_hours = (85, 8.5, 1.2), (105, 17.5, 1.5)
    peaks = [size * np.exp(-(((X[:, 0] - at) / span) ** 2) / 2) for size, at, span in rush_hours]
    return 60 + np.sum(peaks, axis=0)


class _Curve(SmoothingSpline):
    """The spline, with its penalties numbered for someone who has not met them."""

    axis = Axis("flexibility", "flexibility")

    def default_values(self, n_rows: int, n_features: int) -> range:
        return range(1, len(_PENALTIES) + 1)

    def predict_path(self, batch: Batch, values: tuple[float, ...]) -> Floats:
        return super().predict_path(batch, tuple(_PENALTIES[int(each) - 1] for each in values))


@dataclass(frozen=True)
class BikesRun:
    noise: float

    def run(self, progress: Progress | None = None) -> Simulation:
        problem = Regression(_usual_hires, self.noise, OPENS, CLOSES, inputs="grid")
        hours = np.linspace(OPENS, CLOSES, QUERIES_A_COUNT * (COUNTS_A_DAY - 1) + 1)
        return simulate(problem, _Curve(), COUNTS_A_DAY, X_query=hours, keep=DAYS_KEPT)
