"""Remedies for bias and variance, each tried on the same datasets as the model that it treats."""

from dataclasses import dataclass
from functools import partial

from bvlab._core.arrays import Progress
from bvlab._core.parallel import part
from bvlab.learners import KNN, BaggedTrees, Boosting, Tree
from bvlab.learners.base import ladder
from bvlab.problems import Regression
from bvlab.simulation.results import Simulation
from bvlab.views.scenario import Scenario

SIZES = (50, 100, 200, 400, 800)
USELESS = (0, 1, 3, 7, 15)
_KEPT = 12
_FULL_DEPTH = 1000


@dataclass(frozen=True)
class MoreRows:
    """A result for each of SIZES, all with the scenario's values."""

    scenario: Scenario

    def run(self, progress: Progress | None = None) -> list[Simulation]:
        return [
            self.scenario.run(part(progress, index, len(SIZES)), n_train=size, keep=_KEPT)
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
    #: "penalty", "bagging", "boosting" or "stopping"
    kind: str
    overfit: bool

    def run(self, progress: Progress | None = None) -> Treatment:
        run = partial(self.scenario.run, keep=_KEPT)
        if self.kind == "bagging":
            depth = None if self.overfit else 1
            trees = run(progress, learner=BaggedTrees(ladder(50, 14), depth))
            single = run(learner=Tree([depth or _FULL_DEPTH]))
            return Treatment(single, 0, trees, len(trees.values) - 1)
        path = run(progress, learner=Boosting()) if self.kind == "boosting" else run(progress)
        best, last = path.choice.best, len(path.values) - 1
        # A remedy for the other ailment is applied all the same, to show that it does harm.
        if self.kind != "boosting":
            before, after = (last, min(best, last - 3)) if self.overfit else (3, 0)
        else:
            before, after = (last - 5, last) if self.overfit else (0, max(best, 2))
        return Treatment(path, before, path, after)


@dataclass(frozen=True)
class UselessFeatures:
    """For k-NN and for a tree, a result for each count in USELESS."""

    scenario: Scenario

    def run(self, progress: Progress | None = None) -> list[list[Simulation]]:
        line = self.scenario.problem()
        assert isinstance(line, Regression)
        learners = KNN(ladder(self.scenario.n // 2 + 1, 7)), Tree(range(6))
        results: list[list[Simulation]] = [[], []]
        for index, count in enumerate(USELESS):
            # The ready-made problems read only their first feature.
            problem = Regression(line.f, line.noise, n_features=1 + count)
            for side, learner in enumerate(learners):
                report = part(progress, 2 * index + side, 2 * len(USELESS))
                result = self.scenario.run(report, problem=problem, learner=learner, keep=_KEPT)
                results[side].append(result)
        return results
