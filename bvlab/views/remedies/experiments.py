"""Remedies for bias and variance, each tried on the same datasets as the model that it treats."""

from dataclasses import dataclass

from bvlab._core.arrays import Progress
from bvlab._core.parallel import part
from bvlab.learners import KNN, BaggedTrees, Boosting, Learner, Ridge, Tree
from bvlab.learners.base import ladder
from bvlab.problems import Problem, Regression
from bvlab.simulation.engine import simulate
from bvlab.simulation.results import Simulation
from bvlab.views.scenario import Scenario

SIZES = (50, 100, 200, 400, 800)
USELESS = (0, 1, 3, 7, 15)
KEPT = 12
_FULL_DEPTH = 1000


def _simulate(
    scenario: Scenario,
    learner: Learner,
    progress: Progress | None,
    problem: Problem | None = None,
    n: int = 0,
) -> Simulation:
    problem = problem or scenario.parts()[0]
    sizes = n or scenario.n, scenario.datasets, scenario.seed
    return simulate(problem, learner, *sizes, keep=KEPT, progress=progress).ordered()


@dataclass(frozen=True)
class MoreRows:
    """A result for each of SIZES, all with the scenario's values."""

    scenario: Scenario

    def run(self, progress: Progress | None = None) -> list[Simulation]:
        learner = self.scenario.parts()[1]
        return [
            _simulate(self.scenario, learner, part(progress, index, len(SIZES)), n=size)
            for index, size in enumerate(SIZES)
        ]


@dataclass(frozen=True)
class Treatment:
    """The model before, as a step of one result; and the remedy's path, with a step to start at."""

    before: Simulation
    before_step: int
    after: Simulation
    after_step: int


@dataclass(frozen=True)
class TreatmentRun:
    scenario: Scenario
    #: "penalty", "bagging" or "boosting"
    kind: str
    overfit: bool

    def run(self, progress: Progress | None = None) -> Treatment:
        if self.kind == "bagging":
            depth = None if self.overfit else 1
            trees = _simulate(self.scenario, BaggedTrees(ladder(50, 14), depth), progress)
            single = _simulate(self.scenario, Tree([depth or _FULL_DEPTH]), None)
            return Treatment(single, 0, trees, len(trees.values) - 1)
        path = _simulate(self.scenario, Ridge() if self.kind == "penalty" else Boosting(), progress)
        best, last = path.choice.best, len(path.values) - 1
        # A remedy for the other ailment is applied all the same, to show that it does harm.
        if self.kind == "penalty":
            before, after = (last, min(best, last - 3)) if self.overfit else (3, 0)
        else:
            before, after = (last - 5, last) if self.overfit else (0, max(best, 2))
        return Treatment(path, before, path, after)


@dataclass(frozen=True)
class UselessFeatures:
    """For k-NN and for a tree, a result for each count in USELESS."""

    scenario: Scenario

    def run(self, progress: Progress | None = None) -> list[list[Simulation]]:
        line = self.scenario.parts()[0]
        assert isinstance(line, Regression)
        learners = KNN(ladder(self.scenario.n // 2 + 1, 7)), Tree(range(6))
        results: list[list[Simulation]] = [[], []]
        for index, count in enumerate(USELESS):
            # The ready-made problems read only their first feature.
            problem = Regression(line.f, line.noise, n_features=1 + count)
            for side, learner in enumerate(learners):
                report = part(progress, 2 * index + side, 2 * len(USELESS))
                results[side].append(_simulate(self.scenario, learner, report, problem))
        return results
