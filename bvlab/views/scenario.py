"""The settings that decide a result in the app: at once its cache key and its recipe."""

from collections.abc import Sequence
from dataclasses import dataclass

from bvlab._core.arrays import Progress
from bvlab.learners import LEARNERS, Learner
from bvlab.learners.base import thinned
from bvlab.problems import PROBLEMS, Problem, Regression, formula
from bvlab.simulation.engine import simulate
from bvlab.simulation.results import Simulation

#: Pictures draw no more fits than this.
KEPT = 20
OWN_FORMULA = formula.__name__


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
    #: The truth, where the problem is OWN_FORMULA.
    formula: str = ""
    evenly_spaced: bool = False

    def parts(self) -> tuple[Problem, Learner]:
        own = self.problem == OWN_FORMULA
        problem = formula(self.formula, self.noise) if own else PROBLEMS[self.problem](self.noise)
        if self.evenly_spaced:
            assert isinstance(problem, Regression)
            problem = Regression(problem.f, problem.noise, inputs="grid")
        shape = self.n, problem.distribution.n_features
        return problem, thinned(LEARNERS[self.learner](), *shape, self.max_values)

    def run(self, progress: Progress | None = None) -> Simulation:
        sizes = self.n, self.datasets, self.seed
        return simulate(*self.parts(), *sizes, keep=KEPT, progress=progress).ordered()


def recipe(scenarios: Sequence[Scenario]) -> str:
    """Python that gives the same numbers as the scenarios, which differ in their learner alone."""
    first, built = scenarios[0], {}
    for scenario in scenarios:
        problem, used = scenario.parts()
        kind = LEARNERS[scenario.learner]
        usual = kind().values_for(scenario.n, problem.distribution.n_features)
        built[scenario.learner] = f"{kind.__name__}()" if used.values == usual else repr(used)
    sizes = f"n_train={first.n}, n_datasets={first.datasets}, seed={first.seed}"
    text = f"{first.formula!r}, " * bool(first.formula)
    spaced = 'problem = bvlab.problems.Regression(problem.f, problem.noise, inputs="grid")'
    lines = [
        "import bvlab",
        f"from bvlab.learners import {', '.join(LEARNERS[key].__name__ for key in built)}",
        f"from bvlab.problems import {first.problem}",
        "",
        f"problem = {first.problem}({text}noise={first.noise})",
        *[spaced] * first.evenly_spaced,
    ]
    for key, learner in built.items():
        name = key if len(built) > 1 else "result"
        lines += [
            f"{name} = bvlab.simulate(problem, {learner}, {sizes})",
            f"print({name}.to_frame().to_string())",
        ]
    return "\n".join(lines) + "\n"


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
        return simulate(problem, learner, *sizes, grid, keep=self.keep, progress=progress).ordered()
