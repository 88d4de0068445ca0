"""Random features, from far fewer than the rows to far more."""

from dataclasses import dataclass

from bvlab._core.arrays import Progress
from bvlab.learners import RandomFeatures
from bvlab.simulation.results import Simulation
from bvlab.views.scenario import Scenario


@dataclass(frozen=True)
class DoubleDescent:
    scenario: Scenario
    penalty: float

    def run(self, progress: Progress | None = None) -> Simulation:
        n = self.scenario.n
        ratios = (0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.65, 0.8, 0.9, 1, 1.1, 1.25, 1.5, 2, 3, 5, 8, 15)
        counts = sorted({1, *(round(ratio * n) for ratio in ratios)})
        return self.scenario.run(progress, learner=RandomFeatures(counts, self.penalty))
