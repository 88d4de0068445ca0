"""The points on screen: drawn from a known truth or brought by the visitor, and then edited."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats
from bvlab._core.randomness import learner_seeds
from bvlab.figures.one_fit import FitFrame
from bvlab.learners import KNN, BaggedTrees, Boosting, Lasso, Learner, Polynomial
from bvlab.learners.base import ladder, thinned
from bvlab.learners.batches import Training
from bvlab.views.fit.settings import FIRST_ADDED, MAX_POINTS, MIN_POINTS, Edit, OwnPoints
from bvlab.views.scenario import Scenario

_MOST_VALUES = 30
#: Up to this many points, each is held out in turn. More are held out in five folds.
_ONE_AT_A_TIME, _FOLDS = 12, 5


@dataclass(frozen=True, eq=False)
class Sample:
    x: Floats
    y: Floats
    #: The number by which an edit names each point.
    numbers: list[int]
    frame: FitFrame
    #: The learner's seed.
    seed: int
    #: The mean variance of the noise, if the truth is known.
    noise: float | None = None

    @classmethod
    def drawn(cls, scenario: Scenario, dataset: int) -> "Sample":
        problem = scenario.problem()
        frame = FitFrame.of_problem(problem)
        batch = scenario.batch(range(dataset, dataset + 1), np.empty((0, 1)))
        x, y, noise = batch.X[0, :, 0], batch.y[0, 0], problem.truth(frame.grid[:, None]).noise
        # A rare point lies beyond the usual axis, and must still be in reach.
        if y.min() < frame.y.low or y.max() > frame.y.high:
            frame = replace(frame, y=frame.y.around([*y, frame.y.low, frame.y.high], 0.03))
        return cls(x, y, list(range(len(x))), frame, int(batch.seeds[0]), float(noise.mean()))

    @classmethod
    def own(cls, points: OwnPoints, seed: int) -> "Sample":
        """The models see x from −1 to 1, as on the other pages, whatever its units."""
        x, y = np.array(points.x), np.array(points.y)
        frame = FitFrame.around(x, y, points.names)
        frame = replace(frame, centre=(x.min() + x.max()) / 2, half=float(np.ptp(x)) / 2)
        return cls(x, y, list(range(len(x))), frame, int(learner_seeds(seed, range(1))[0]))

    def edited(self, edits: tuple[Edit, ...]) -> "Sample":
        places = dict(zip(self.numbers, zip(self.x, self.y, strict=True), strict=True))
        ends = (-1, 1) if self.frame.truth else (self.frame.x.low, self.frame.x.high)
        for number, place in edits:
            if place is None and len(places) > MIN_POINTS:
                places.pop(number, None)
            elif place and (
                number in places or (number >= FIRST_ADDED and len(places) < MAX_POINTS)
            ):
                places[number] = np.clip(place[0], *ends), self.frame.y.clip(place[1], beyond=0)
        x, y = np.array(list(places.values())).T
        return replace(self, x=x, y=y, numbers=list(places))

    def training(self) -> Training:
        X = self.frame.inputs(self.x)
        return Training(X, self.y[None], X[:0], self.seed)

    @property
    def n_held_out(self) -> int:
        """The rows of one fold. With a known truth none is held out."""
        if self.frame.truth:
            return 0
        return 1 if len(self.x) <= _ONE_AT_A_TIME else math.ceil(len(self.x) / _FOLDS)

    def values_for(self, learner: Learner) -> tuple[Any, ...]:
        """From simple to flexible. One fit is quick, so these go further than on other pages."""
        n_rows = len(self.x)
        values: list[Any]
        match learner:
            case Polynomial():
                highest = len(np.unique(self.x)) - 1
                values = [0, *ladder(highest, _MOST_VALUES)][: highest + 1]
            case KNN():
                values = ladder(n_rows - self.n_held_out, _MOST_VALUES)
            case BaggedTrees():
                values = list(range(1, _MOST_VALUES + 1))
            case Boosting():
                values = ladder(50, 25)
            case Lasso():
                # Its penalty is in the units of the target.
                unit = 10.0 ** round(math.log10((self.frame.y.high - self.frame.y.low) / 4))
                values = [float(f"{each * unit:.3g}") for each in learner.values_for(n_rows, 1)]
            case _:
                values = list(thinned(learner, n_rows, 1, _MOST_VALUES).values or ())
        return learner.axis.in_order(values)
