"""Several fits' decision boundaries, in the units of the inputs."""

from collections.abc import Sequence
from html import escape
from itertools import cycle
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bvlab._core.arrays import Floats
from bvlab.figures.outlines import SIDE, leads_of, outlines
from bvlab.scene.axes import Scale
from bvlab.scene.marks import Dots, EndLabels, Line, Mark
from bvlab.scene.model import Chart
from bvlab.scene.palette import CLASSES, TRUTH, VARIANCE
from bvlab.simulation.results import Simulation

_FITS = 12
_SYMBOLS = ("circle", "triangle-up", "square", "diamond", "cross")


def grid_over(low: Floats, high: Floats) -> Floats:
    return np.stack(np.meshgrid(*np.linspace(low, high, SIDE).T), axis=-1).reshape(-1, 2)


def traced(probabilities: Floats, low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """The boundaries between the likeliest classes on that grid."""
    # The last class's border is made of the others'.
    shares = (outlines(leads_of(probabilities)[..., :-1, :], closed=False).T + 1) / 2
    x, y = (low + shares * (high - low)).T
    return x, y


def class_dots(X: Floats, y: NDArray[Any], labels: Sequence[Any]) -> list[Mark]:
    return [
        Dots(
            escape(f"class {label}"), X[y == label, 0], X[y == label, 1], colour, symbol=symbol
        ).reads(f"class {label}", colour)
        for label, colour, symbol in zip(labels, cycle(CLASSES), cycle(_SYMBOLS))
    ]


def boundaries_chart(result: Simulation, step: int) -> Chart:
    """A two-feature simulation's first datasets are fitted again at one value, on a grid."""
    X = result.X_train[:_FITS]
    low, high = X.min(axis=(0, 1)), X.max(axis=(0, 1))
    grid = grid_over(low, high)
    path = result.refit(_FITS, grid, (result.values[step],))
    # An estimator's own labels need not be its likeliest ones.
    fits = (path.predictions if path.votes is None else path.votes)[0]
    marks = class_dots(X[0], result.y_train[0], result.problem.labels or ())
    x_scale, y_scale = map(Scale, low, high)
    names = [("fits", VARIANCE, y_scale.at(0.55)), ("Bayes", TRUTH, y_scale.at(0.45))]
    marks += [
        Line("fits", *traced(fits, low, high), VARIANCE, width=1.4, opacity=0.5),
        Line(
            "Bayes",
            *traced(result.problem.truth(grid).mean, low, high),
            TRUTH,
            width=3.5,
            dash="dash",
        ),
        EndLabels.of(names),
    ]
    title = f"The boundaries of {len(fits)} fits, over the first one’s dataset"
    return Chart(
        "boundaries",
        title,
        marks,
        x_scale.axis("feature 1"),
        y_scale.axis("feature 2"),
    )
