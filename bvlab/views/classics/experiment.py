"""The set-ups of textbook figures."""

from dataclasses import dataclass

import numpy as np

from bvlab._core.arrays import Progress
from bvlab.learners import Learner, Polynomial, Ridge, SmoothingSpline
from bvlab.problems import Regression, formula
from bvlab.simulation.results import Simulation
from bvlab.views.scenario import Scenario
from bvlab.views.shared import EVEN, NOISE

KEPT = 40
#: The natural logarithms of Bishop's three penalties.
LOG_PENALTIES = (2.6, -0.31, -2.4)
#: Curves of our own, in the likeness of the book's three.
SHAPES = {
    "Gently curved": "7 + 1.5x - 3sin(3.3x)",
    "Nearly straight": "7 + 5x + 0.8x^2",
    "Very wiggly": "7 - 5x + 5sin(7x)",
}


@dataclass(frozen=True)
class Classic:
    """The scenario gives the noise, the sizes and the seed."""

    #: "two points", "penalties", or one of SHAPES.
    name: str
    scenario: Scenario

    def run(self, progress: Progress | None = None) -> Simulation:
        problem, learner = self._parts()
        return self.scenario.run(progress, problem=problem, learner=learner, keep=KEPT)

    def _parts(self) -> tuple[Regression, Learner]:
        noise = self.scenario[NOISE]
        if self.name == "two points":
            return formula("sin(pi*x)", noise), Polynomial([0, 1])
        if self.name == "penalties":
            penalties = np.exp([*LOG_PENALTIES, -5, -4, -3.2, -1.7, -1, 0.4, 1.1, 1.8, 3.4])
            return Regression(formula("sin(2pi*x)").f, noise, low=0), Ridge(penalties)
        penalties = np.outer(10.0 ** np.arange(-5, 3), [1, 3]).ravel()
        inputs = "grid" if self.scenario[EVEN] else "uniform"
        return formula(SHAPES[self.name], noise, inputs), SmoothingSpline(penalties)
