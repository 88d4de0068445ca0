"""The settings that decide a result in the app: at once its cache key, its link and its recipe."""

from dataclasses import dataclass

from bvlab._core.arrays import Progress
from bvlab.learners import KNN, LEARNERS, Learner, Polynomial
from bvlab.learners.base import thinned
from bvlab.problems import PROBLEMS, Problem, wave
from bvlab.simulation.engine import simulate
from bvlab.simulation.results import Simulation


@dataclass(frozen=True)
class Scenario:
    problem: str = "wave"
    learner: str = "knn"
    noise: float = 0.5
    n: int = 100
    datasets: int = 200
    seed: int = 0
    #: Pages that send many fits for each complexity ask for fewer complexities.
    max_values: int = 50

    def parts(self) -> tuple[Problem, Learner]:
        problem = PROBLEMS[self.problem](self.noise)
        shape = self.n, problem.distribution.n_features
        return problem, thinned(LEARNERS[self.learner](), *shape, self.max_values)

    def run(self, progress: Progress | None = None) -> Simulation:
        return simulate(*self.parts(), self.n, self.datasets, self.seed, progress=progress)

    def recipe(self) -> str:
        """Python that gives the same numbers as `run`."""
        learner = LEARNERS[self.learner].__name__
        problem, used = self.parts()
        usual = LEARNERS[self.learner]().values_for(self.n, problem.distribution.n_features)
        built = f"{learner}()" if used.values == usual else repr(used)
        return (
            "import bvlab\n"
            f"from bvlab.learners import {learner}\n"
            f"from bvlab.problems import {self.problem}\n\n"
            "result = bvlab.simulate(\n"
            f"    {self.problem}(noise={self.noise}), {built}, "
            f"n_train={self.n}, n_datasets={self.datasets}, seed={self.seed}\n"
            ")\n"
            "print(result.to_frame())\n"
        )

    def describe(self, apart_from: "Scenario | None" = None) -> str:
        """This scenario in a few words; only what differs, if it is to be told from another."""
        words = {
            "problem": PROBLEMS[self.problem].label.lower(),
            "learner": LEARNERS[self.learner].label,
            "noise": f"σ = {self.noise:g}",
            "n": f"n = {self.n}",
            "datasets": f"{self.datasets} datasets",
            "seed": f"seed {self.seed}",
        }
        return ", ".join(
            word
            for name, word in words.items()
            if getattr(self, name) != getattr(apart_from, name, None)
        )


@dataclass(frozen=True)
class OnGrid:
    """A scenario's datasets, queried at `side` evenly spaced points along each feature."""

    scenario: Scenario
    side: int
    keep: int

    def run(self, progress: Progress | None = None) -> Simulation:
        settings = self.scenario
        problem, learner = settings.parts()
        grid = problem.distribution.grid(self.side**problem.distribution.n_features)
        sizes = settings.n, settings.datasets, settings.seed
        return simulate(problem, learner, *sizes, grid, keep=self.keep, progress=progress)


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
