"""Several fits' decision boundaries, in the units of the inputs."""

from html import escape
from itertools import cycle

from bvlab._core.arrays import Floats
from bvlab.experiments.maps import Boundaries
from bvlab.figures.outlines import leads_of, outlines
from bvlab.scene.axes import Scale, room_for
from bvlab.scene.marks import Dots, EndLabels, Line, Mark
from bvlab.scene.model import Chart
from bvlab.scene.palette import CLASSES, TRUTH, VARIANCE
from bvlab.simulation.results import Simulation

_SYMBOLS = ("circle", "triangle-up", "square", "diamond", "cross")


def boundaries_chart(result: Simulation, found: Boundaries) -> Chart:
    def traced(probabilities: Floats) -> tuple[Floats, Floats]:
        # The last class's border is made of the others'.
        shares = (outlines(leads_of(probabilities)[..., :-1, :], closed=False).T + 1) / 2
        x, y = (found.low + shares * (found.high - found.low)).T
        return x, y

    X, y = result.X_train[0], result.y_train[0]
    marks: list[Mark] = [
        Dots(
            escape(f"class {label}"), X[y == label, 0], X[y == label, 1], colour, symbol=symbol
        ).reads(f"class {label}", colour)
        for label, colour, symbol in zip(
            result.problem.labels or (), cycle(CLASSES), cycle(_SYMBOLS)
        )
    ]
    x_scale, y_scale = map(Scale, found.low, found.high)
    names = [("fits", VARIANCE, y_scale.at(0.55)), ("Bayes", TRUTH, y_scale.at(0.45))]
    marks += [
        Line("fits", *traced(found.fits), VARIANCE, width=1.4, opacity=0.5),
        Line("Bayes", *traced(found.truth), TRUTH, width=3.5, dash="dash"),
        EndLabels.of(names),
    ]
    title = f"The boundaries of {len(found.fits)} fits, over the first one’s dataset"
    return Chart(
        "boundaries",
        title,
        marks,
        x_scale.axis("feature 1"),
        y_scale.axis("feature 2"),
        right=room_for(["Bayes"]),
    )
