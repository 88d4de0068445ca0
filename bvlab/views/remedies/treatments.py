"""Regularising, bagging and boosting."""

from functools import partial

import numpy as np

from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.curves import error_chart
from bvlab.figures.fits import FunctionPlot
from bvlab.learners.base import short
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Pick
from bvlab.scene.marks import Dots, EndLabels, Line, across
from bvlab.scene.model import Chart, Scene
from bvlab.scene.palette import INK, NOISE, VARIANCE
from bvlab.simulation.results import Simulation
from bvlab.views import shared
from bvlab.views.base import Run, View
from bvlab.views.remedies.before_after import (
    OUTCOMES,
    START,
    Models,
    N,
    before_and_after,
    guess_bar,
    question_scope,
)
from bvlab.views.remedies.experiments import TreatmentRun
from bvlab.views.scenario import Scenario
from bvlab.views.settings import Settings
from bvlab.views.shared import DATASETS, SEED, TRUTH_SETTINGS

_QUESTIONS = {
    "penalty": "From a penalty of λ = {before} to {after}:",
    "bagging": "From one tree to a bag of {after}:",
    "boosting": "From round {before} to round {after}:",
}


def scene(kind: str, settings: Settings, run: Run) -> Scene:
    overfit, scope = settings[START] == "overfit", question_scope(kind, settings)
    treatment = run(TreatmentRun(Scenario.of(settings), kind, overfit))
    plot, bagging = FunctionPlot(treatment.after), kind == "bagging"
    start = short(treatment.before.values[treatment.before_step])
    questions = [_QUESTIONS[kind].format(before=start, after=short(v)) for v in plot.axis.values]
    name = ("one full tree" if overfit else "one stump") if bagging else ""
    before = Models.along(FunctionPlot(treatment.before), COMPLEXITY)
    return before_and_after(
        plot,
        before.at(treatment.before_step, name),
        Models.along(plot, COMPLEXITY),
        [plot.axis.slider(treatment.after_step, scope=scope)],
        guess_bar(Pick(questions, COMPLEXITY), OUTCOMES, scope),
        [_floor_chart(treatment.after, plot.axis) if bagging else error_chart(treatment.after)],
    )


def _floor_chart(result: Simulation, axis: ComplexityAxis) -> Chart:
    variance, counts = result.terms.variance.value, np.array(axis.values)
    # Two trees share their covariance and halve the rest, so sizes 1 and 2 predict all the others.
    floor = max(2 * variance[1] - variance[0], 0)
    predicted = floor + (variance[0] - floor) / counts
    scale = Scale.up_to(1.1 * variance.max())
    correlation = floor / variance[0] if variance[0] else 0
    labels = [
        ("● measured", VARIANCE, variance[-1]),
        ("predicted", INK, predicted[-1]),
        ("floor ρσ²", NOISE, floor),
    ]
    marks = [
        axis.cursor(),
        across("floor", floor, NOISE, dash="dot"),
        Line("predicted", axis.places, predicted, INK).with_ghost(),
        Dots("measured", axis.places, variance, VARIANCE, size=13),
        EndLabels.of(labels),
    ]
    title = (
        f"The trees’ correlation, ρ = {correlation:.2f}, sets a floor under the "
        f"{prose.VARIANCE_WORD}"
        "<small>Predicted from ensembles of one and two trees alone: ρσ² + (1 − ρ)σ² / trees, "
        "where σ² is one tree’s variance</small>"
    )
    axes = axis.axis(), scale.axis("variance")
    return Chart("floor", title, marks, *axes, click=axis.click())


def _view(kind: str, label: str, start: str, cost: float) -> View:
    """`cost` is in trees, as a learner's is."""
    own_start = START.replace(default=start, family=kind)
    return View(
        kind,
        label,
        (own_start, *TRUTH_SETTINGS, shared.NOISE, N, DATASETS.up_to(300), SEED),
        partial(scene, kind),
        seconds_each=lambda settings: cost * shared.fitting_seconds(settings[N], "tree"),
    )


VIEWS = [
    _view("penalty", "Regularise", "overfit", cost=2),
    _view("bagging", "Bag", "overfit", cost=4),
    _view("boosting", "Boost", "underfit", cost=8),
]
