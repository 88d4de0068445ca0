"""Regularising, bagging, boosting and stopping early: how each works, and what it gains."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.curves import error_chart
from bvlab.figures.fits import FunctionPlot
from bvlab.figures.inside import inside
from bvlab.figures.inside.parts import Inside
from bvlab.figures.inside.weights import Weights
from bvlab.figures.one_fit import OneFit
from bvlab.figures.seeds import seed_chart
from bvlab.learners.base import short
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Pick
from bvlab.scene.marks import Dots, EndLabels, Line, across
from bvlab.scene.model import Bar, Block, Chart, Row, Scene
from bvlab.scene.palette import INK, NOISE, TRUTH, VARIANCE
from bvlab.simulation.results import Simulation
from bvlab.views import shared
from bvlab.views.base import Run, View
from bvlab.views.remedies.before_after import (
    OUTCOMES,
    START,
    TITLE,
    Models,
    N,
    compared,
    guess_bar,
    hidden,
    question_scope,
)
from bvlab.views.remedies.experiments import Treatment, TreatmentRun
from bvlab.views.scenario import Scenario
from bvlab.views.settings import Setting, Settings
from bvlab.views.shared import DATASETS, SEED, TRUTH_SETTINGS

#: About this many points are in a close-up.
_CLOSE_UP = 16
_QUESTIONS = {
    "penalty": "From a penalty of λ = {before} to {after}:",
    "bagging": "From one tree to a bag of {after}:",
    "boosting": "From round {before} to round {after}:",
    "stopping": "From stopping at epoch {before} to epoch {after}:",
}


def scene(kind: str, settings: Settings, run: Run) -> Scene:
    overfit, scope = settings[START] == "overfit", question_scope(kind, settings)
    scenario = Scenario.of(settings)
    if kind == "stopping":
        scenario = scenario.replace(learner="network")
    treatment = run(TreatmentRun(scenario, kind, overfit))
    result, plot = treatment.after, FunctionPlot(treatment.after)
    start = short(treatment.before.values[treatment.before_step])
    questions = [_QUESTIONS[kind].format(before=start, after=short(v)) for v in plot.axis.values]
    name = ("one full tree" if overfit else "one stump") if kind == "bagging" else ""
    before = Models.along(FunctionPlot(treatment.before), COMPLEXITY).at(
        treatment.before_step, name
    )
    (*clouds, terms), outcome = compared(plot, before, Models.along(plot, COMPLEXITY))

    # Full trees have a step at every point, so only a close-up shows what they do.
    fit = OneFit.first_of(result, _CLOSE_UP / scenario.n if kind == "bagging" and overfit else 1)
    parts = inside(fit)
    how, more = parts.chart, [hidden(error_chart(result, checks=None)), *parts.more]
    words: list[Block] = []
    if kind == "penalty":
        how = Weights(fit).bars(before=treatment.before_step)
    elif kind == "bagging":
        more = [hidden(_floor_chart(result, plot.axis))]
    elif kind == "stopping":
        how, more = more[0], [parts.chart, hidden(seeds := seed_chart(result))]
        words += seeds.words
    return Scene(
        TITLE,
        [
            guess_bar(Pick(questions, COMPLEXITY), OUTCOMES, scope),
            Row([_one_dataset(treatment, fit, parts).saying(outcome), how.saying(outcome), terms]),
            Bar([parts.following(plot.axis.slider(treatment.after_step, scope=scope))]),
            outcome,
        ],
        [Row(clouds, "lower"), Row(more, "lower"), *words],
        [parts.part],
        in_lectures=() if kind == "stopping" else ("before", "after", "terms", "outcome"),
    )


def _one_dataset(treatment: Treatment, fit: OneFit, parts: Inside) -> Chart:
    old = treatment.before
    (model,) = old.learner.fit_path(old.first_training_set(), (old.values[treatment.before_step],))
    earlier = OneFit([model], fit.frame)
    line = Line(
        "before", earlier.places, fit.frame.y.clip(earlier.curves[0]), INK, width=2, dash="dot"
    )
    key = f"before (dotted), {prose.coloured('after', VARIANCE)}, {prose.coloured('truth', TRUTH)}"
    # Boosting's own "before" is the last round's, which would be a second one.
    under = [mark for mark in parts.under if mark.name != "fit before"]
    name = "Close up" if fit.frame.x.high < 0.99 else "One fit"
    return replace(parts, under=under).fit_chart(fit, f"{name}: {key}", [line.reads("before", INK)])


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


def _view(kind: str, label: str, start: str, cost: float, *more: Setting[Any]) -> View:
    """`cost` is in trees, as a learner's is."""

    def seconds_each(settings: Settings) -> float:
        return cost * shared.fitting_seconds(settings[N], "tree") * shared.widening(settings)

    own_start = START.replace(default=start, family=kind)
    # With few rows a network soon overfits.
    n, datasets = N.replace(default=30) if kind == "stopping" else N, DATASETS.up_to(300)
    settings: list[Setting[Any]] = [
        own_start,
        *TRUTH_SETTINGS,
        shared.NOISE,
        n,
        datasets,
        SEED,
        *more,
    ]
    return View(kind, label, settings, partial(scene, kind), seconds_each=seconds_each)


_PENALISED = shared.LEARNER.among(["ridge", "lasso"]).replace(
    label="Penalty", family="penalty", takes_own=False
)
VIEWS = [
    _view("penalty", "Regularise", "overfit", 2, _PENALISED, shared.DEGREE.replace(rare=True)),
    _view("bagging", "Bag", "overfit", 4),
    _view("boosting", "Boost", "underfit", 8),
    _view("stopping", "Stop early", "overfit", 6, shared.WIDTH.replace(when=None, rare=True)),
]
