"""Validation on one dataset from a known problem, so that its choice can be checked."""

from dataclasses import dataclass, replace

import numpy as np

from bvlab._core.arrays import Floats, Progress
from bvlab._core.parallel import part
from bvlab._core.randomness import learner_seeds
from bvlab.experiments.scenario import Scenario
from bvlab.learners import LEARNERS
from bvlab.learners.base import thinned
from bvlab.resampling.dataset import Dataset
from bvlab.resampling.splits import make_splits
from bvlab.resampling.validation import Validation, validate_dataset
from bvlab.simulation.engine import simulate

GRID = np.linspace(-1, 1, 101)


@dataclass(frozen=True)
class Folds:
    validation: Validation
    x: Floats
    y: Floats
    #: (values, turns, grid points), and for each turn (values, held-out rows).
    fits: Floats
    held_out: list[Floats]
    truth: Floats
    #: (values,): for the fit to all the rows, its expected loss and its loss on the test set.
    risk: Floats
    test_loss: Floats


@dataclass(frozen=True)
class FoldsRun:
    """The rows are the scenario's first dataset."""

    scenario: Scenario
    cv: float | str = 5
    repeats: int = 1
    shuffle: int = 0

    def run(self, progress: Progress | None = None) -> Folds:
        settings, problem = self.scenario, self.scenario.parts()[0]
        (x,), _, ((y,),) = problem.sample(settings.seed, range(1), settings.n)
        data = Dataset(x, y, "regression", scale=False)
        splits = make_splits(data, self.cv, self.repeats, self.shuffle)
        fewest = min(len(train) for train, _ in splits)
        learner = thinned(LEARNERS[settings.learner](), fewest, 1, settings.max_values)
        validation = validate_dataset(
            learner, data, self.cv, self.shuffle, self.repeats, None, part(progress, 0, 2)
        )
        # The grid rides along as further rows, so the fits drawn are the ones that were scored.
        with_grid = Dataset(np.r_[x[:, 0], GRID], np.r_[y, GRID], "regression", scale=False)
        grid_rows, paths = len(y) + np.arange(len(GRID)), []
        for (train, held), seed in zip(
            splits, learner_seeds(self.shuffle, range(len(splits))), strict=True
        ):
            new = np.r_[grid_rows, held]
            paths.append(with_grid.predict(learner, validation.values, train, new, int(seed))[:, 0])
            part(progress, 1, 2)(len(paths) / len(splits))
        whole = simulate(problem, learner, settings.n, 2, settings.seed)
        predictions, noise = whole.predictions[:, 0], float(whole.terms.noise[0])
        return Folds(
            validation,
            x[:, 0],
            y,
            fits=np.stack([path[:, : len(GRID)] for path in paths], axis=1),
            held_out=[path[:, len(GRID) :] for path in paths],
            truth=problem.truth(GRID[:, None]).mean[0],
            risk=noise + ((predictions - whole.truth) ** 2).mean(axis=1),
            test_loss=((predictions - whole.y_query[0]) ** 2).mean(axis=1),
        )

    def with_learner(self, learner: str) -> "FoldsRun":
        return replace(self, scenario=replace(self.scenario, learner=learner))
