"""More data, as a remedy."""

from dataclasses import replace

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.curves import calm_top
from bvlab.figures.fits import FunctionPlot
from bvlab.figures.sizes import against_size, count_axis
from bvlab.figures.stacked import LAYERS
from bvlab.learners import LEARNERS
from bvlab.scene import prose
from bvlab.scene.axes import Scale, round_up
from bvlab.scene.frames import Pick
from bvlab.scene.marks import Contours, Dots, Line
from bvlab.scene.model import Bar, Chart, Control, Row, Scene, Slider
from bvlab.scene.palette import INK, TRUTH
from bvlab.views import shared
from bvlab.views.base import Run, View
from bvlab.views.remedies.before_after import (
    OUTCOMES,
    START,
    TITLE,
    Models,
    compared,
    guess_bar,
    hidden,
    question_scope,
)
from bvlab.views.remedies.experiments import SIZES, MoreRows
from bvlab.views.scenario import Scenario
from bvlab.views.settings import Settings
from bvlab.views.shared import DATASETS, SEED, TRUTH_SETTINGS

ROWS = "rows"
#: Five sizes of an ensemble would take too long.
_QUICK = [key for key, learner in LEARNERS.items() if learner.cost <= 5]
LEARNER = shared.LEARNER.among(_QUICK).replace(default="polynomial")


def scene(settings: Settings, run: Run) -> Scene:
    results = run(MoreRows(Scenario.of(settings, max_values=16).replace(n=SIZES[1])))
    plots = [FunctionPlot(result) for result in results]
    sized = [Models.along(plot, COMPLEXITY) for plot in plots]
    sized = [replace(m, labels=f"n = {n}, " + m.labels) for m, n in zip(sized, SIZES, strict=True)]
    axis, best, scope = plots[0].axis, results[0].choice.best, question_scope(ROWS, settings)
    overfit = settings[START] == "overfit"
    start = best + max((len(axis.values) - best) // 3, 1) if overfit else best // 3
    rows = Control(ROWS, SIZES, [str(size) for size in SIZES], len(SIZES) - 1)
    after = Models.across(sized, ROWS)
    terms = after.terms.swapaxes(0, 1)
    error = terms.sum(axis=-1)
    curves = [("error", INK, error), *((*layer, terms[..., i]) for i, layer in enumerate(LAYERS))]
    scale = Scale.up_to(1.15 * calm_top(error[:, 0], 1.15))
    more = [
        against_size(
            "sizes", "The terms against the number of rows", np.array(SIZES), curves, scale
        ),
        _size_map(axis, error, [result.choice.best for result in results], scale.high),
    ]
    sliders = [
        axis.slider(start, scope=scope),
        Slider(rows, "Training-set size after", seconds=[0.8] * len(SIZES)),
    ]
    question = guess_bar(
        Pick([f"From {SIZES[0]} rows to {n}:" for n in SIZES], ROWS), OUTCOMES, scope
    )
    charts, outcome = compared(plots[0], sized[0], after)
    below = Row([hidden(chart) for chart in more], "lower")
    return Scene(TITLE, [question, Row(charts), Bar(sliders), outcome], [below])


def _size_map(axis: ComplexityAxis, error: Floats, best: list[int], top: float) -> Chart:
    """`error` is (steps, sizes)."""
    x, (y, y_axis) = axis.places, count_axis(np.array(SIZES), "rows")
    marks = [
        Contours("error", x, y, error.T, top=top, step=round_up(max(top - error.min(), 1e-9) / 14)),
        Line("best", x[best], y, TRUTH, width=4),
        Dots("best points", x[best], y, TRUTH, size=15, symbol="star"),
        Dots("now", Pick(x[:, None], COMPLEXITY), Pick(y[:, None], ROWS), INK, size=16),
    ]
    title = f"A map of the error, with the {prose.coloured('best complexity', TRUTH)}"
    return Chart("map", title, marks, axis.axis(), y_axis, click=axis.click())


def _seconds_each(settings: Settings) -> float:
    seconds = sum(shared.fitting_seconds(n, settings[LEARNER]) for n in SIZES)
    return seconds * shared.widening(settings)


VIEW = View(
    ROWS,
    "More data",
    (
        *(START.replace(family=ROWS), *TRUTH_SETTINGS, LEARNER, shared.NOISE),
        *(shared.datasets_within(_seconds_each, DATASETS.up_to(300)), SEED),
        *shared.LEARNER_SETTINGS,
    ),
    scene,
    seconds_each=_seconds_each,
)
