"""The settings that decide a result in the app: at once its cache key, its link and its recipe."""

from dataclasses import dataclass

from bvlab.arrays import Progress
from bvlab.learners import LEARNERS
from bvlab.problems import REGRESSION_PROBLEMS
from bvlab.results import Simulation
from bvlab.simulation import simulate


@dataclass(frozen=True)
class Scenario:
    problem: str = "wave"
    learner: str = "knn"
    noise: float = 0.5
    n: int = 100
    datasets: int = 200
    seed: int = 0

    def run(self, progress: Progress | None = None) -> Simulation:
        problem, learner = REGRESSION_PROBLEMS[self.problem](self.noise), LEARNERS[self.learner]()
        return simulate(problem, learner, self.n, self.datasets, self.seed, progress=progress)

    def recipe(self) -> str:
        """Python that gives the same numbers as `run`."""
        learner = LEARNERS[self.learner].__name__
        return (
            "import bvlab\n"
            f"from bvlab.learners import {learner}\n"
            f"from bvlab.problems import {self.problem}\n\n"
            "result = bvlab.simulate(\n"
            f"    {self.problem}(noise={self.noise}), {learner}(), "
            f"n_train={self.n}, n_datasets={self.datasets}, seed={self.seed}\n"
            ")\n"
            "print(result.to_frame())\n"
        )

    def differences(self, other: "Scenario") -> str:
        """This scenario in a few words, to tell it from `other`."""
        words = {
            "problem": REGRESSION_PROBLEMS[self.problem].label.lower(),
            "learner": LEARNERS[self.learner].label,
            "noise": f"σ = {self.noise:g}",
            "n": f"n = {self.n}",
            "datasets": f"{self.datasets} datasets",
            "seed": f"seed {self.seed}",
        }
        return ", ".join(
            word for name, word in words.items() if getattr(self, name) != getattr(other, name)
        )
