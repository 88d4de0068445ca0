"""The fits behind the four classic boards."""

from dataclasses import dataclass

from bvlab._core.arrays import Progress
from bvlab.learners import KNN, Polynomial
from bvlab.problems import wave
from bvlab.simulation.engine import simulate
from bvlab.simulation.results import Simulation


@dataclass(frozen=True)
class FourBoards:
    """Real learners for the four corners of low and high bias by low and high variance."""

    seed: int

    def run(self, progress: Progress | None = None) -> dict[tuple[str, str], Simulation]:
        corners = {
            ("low", "low"): (Polynomial([7]), 300),
            ("low", "high"): (KNN([1]), 300),
            ("high", "low"): (Polynomial([1]), 300),
            ("high", "high"): (Polynomial([1]), 7),
        }
        return {
            corner: simulate(wave(0.5), learner, n, 50, self.seed, X_query=[-0.5, 0.2])
            for corner, (learner, n) in corners.items()
        }
