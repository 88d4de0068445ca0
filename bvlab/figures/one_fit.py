"""One dataset with one feature, and a learner's fits to it from simple to flexible."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from html import escape

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.learners import RandomFeatures
from bvlab.learners.fitted import FittedModel
from bvlab.learners.tree_models import Ensemble
from bvlab.problems import Problem
from bvlab.scene.axes import ChartAxis, Scale
from bvlab.scene.frames import Coarse, Pick
from bvlab.scene.marks import Dots, Line, Mark
from bvlab.scene.model import Chart
from bvlab.scene.palette import INK, TRAINING, TRUTH, VARIANCE
from bvlab.simulation.results import Simulation

_GRID_POINTS = 300
#: A wild polynomial is cut off here, so that its square can still be sent.
_FARTHEST = 1e14


@dataclass(frozen=True)
class FitFrame:
    """The axes of a fit, and the evenly spaced inputs at which it is drawn."""

    x: Scale
    y: Scale
    grid: Floats
    names: tuple[str, str] = ("input x", "target")
    #: The models take (x - centre) / half as their input.
    centre: float = 0
    half: float = 1
    truth: Callable[[Floats], Floats] | None = None

    @classmethod
    def of_problem(cls, problem: Problem) -> "FitFrame":
        """It holds still whatever points are drawn."""
        grid = _middles(problem.distribution.low, problem.distribution.high)
        known = problem.truth(grid[:, None])
        reach = 2.2 * known.noise.max() ** 0.5
        y = Scale.around([known.mean.min() - reach, known.mean.max() + reach], 0.15)
        x = Scale.around(grid, 0.02)
        return cls(x, y, grid, truth=lambda at: problem.truth(at[:, None]).mean[0])

    @classmethod
    def around(cls, x: Floats, y: Floats, names: tuple[str, str]) -> "FitFrame":
        across = Scale.around(x, 0.03)
        return cls(across, Scale.around(y, 0.2), _middles(across.low, across.high), names)

    def inputs(self, x: Floats) -> Floats:
        """(..., points, 1), as the models take them."""
        return (x[..., None] - self.centre) / self.half

    def x_axis(self) -> ChartAxis:
        return self.x.axis(escape(self.names[0]))

    def heights(self, table: Floats, *by: str) -> Pick:
        return Pick(Coarse(table, self.y), *by)


def _middles(low: float, high: float) -> Floats:
    return low + (high - low) * (np.arange(_GRID_POINTS) + 0.5) / _GRID_POINTS


def predictions_of(models: Sequence[FittedModel], X: Floats) -> Floats:
    """(models, points), in one pass where the models share their work."""
    values, last = tuple(model.complexity for model in models), models[-1]
    with np.errstate(over="ignore", invalid="ignore"):
        if isinstance(last, Ensemble):
            table = np.concatenate([*last.staged(X)])[np.array(values) - 1]
        elif type(last).outputs is FittedModel.outputs and len(models) > 1:
            table = last.learner.predict_path(last.data.at(X).batch(), values)[:, 0, 0]
        else:
            table = np.concatenate([model.outputs(X) for model in models])
    return bounded(table)


def bounded(predictions: Floats) -> Floats:
    return np.nan_to_num(predictions, nan=_FARTHEST).clip(-_FARTHEST, _FARTHEST)


class OneFit:
    def __init__(self, models: Sequence[FittedModel], frame: FitFrame) -> None:
        first = models[0]
        self.models, self.frame, self.learner = models, frame, first.learner
        self.axis = ComplexityAxis(first.learner, [model.complexity for model in models])
        self.x, self.y = frame.centre + frame.half * first.X[:, 0], first.y
        table = predictions_of(models, np.r_[frame.inputs(frame.grid), first.X])
        #: (steps, grid points) and (steps, rows)
        self.on_grid, self.at_rows = np.split(table, [len(frame.grid)], axis=1)
        # A fit is also drawn at the rows, so that one which meets a point is seen to.
        places = np.r_[frame.grid, self.x[:_GRID_POINTS]]
        order = places.argsort()
        self.places, self.curves = places[order], table[:, order]

    @classmethod
    def first_of(cls, result: Simulation, share: float = 1) -> "OneFit":
        """The first dataset of an ordered simulation, with the middle `share` of x in view."""
        frame = FitFrame.of_problem(result.problem)
        if share < 1:
            grid = frame.grid.mean() + share * (frame.grid - frame.grid.mean())
            x, y = result.X_train[0, :, 0], result.y_train[0]
            heights = [
                *y[(x > grid[0]) & (x < grid[-1])],
                *result.problem.truth(grid[:, None]).mean[0],
            ]
            frame = replace(
                frame, x=Scale(grid[0], grid[-1]), y=Scale.around(heights, 0.25), grid=grid
            )
        return cls(result.learner.fit_path(result.first_training_set(), result.values), frame)

    @property
    def dot_size(self) -> float:
        in_view = ((self.x >= self.frame.x.low) & (self.x <= self.frame.x.high)).sum()
        return 10 if in_view <= 40 else 7 if in_view <= 150 else 5

    @property
    def train_error(self) -> Floats:
        return ((self.at_rows - self.y) ** 2).mean(axis=1)

    def chart(self, title: str, under: Sequence[Mark] = (), over: Sequence[Mark] = ()) -> Chart:
        frame, marks = self.frame, list(under)
        if frame.truth:
            truth = Line("truth", frame.grid, frame.truth(frame.grid), TRUTH, dash="dash")
            marks.append(truth.reads("truth", TRUTH))
        # A bold line would smear the ripple of random features.
        width = 2 if isinstance(self.learner, RandomFeatures) else 4
        fit = Line(
            "fit", self.places, frame.heights(self.curves, COMPLEXITY), VARIANCE, width=width
        )
        points = Dots("dataset", self.x, self.y, INK, size=self.dot_size)
        marks += [fit.reads("fit", VARIANCE).with_ghost(), points.reads("point", TRAINING), *over]
        axes = frame.x_axis(), frame.y.axis(escape(frame.names[1]))
        return Chart("fit", title, marks, *axes, grow=1.2)
