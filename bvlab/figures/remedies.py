"""The Remedies scenes."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

import numpy as np

from bvlab.experiments.remedies import SIZES, USELESS, Treatment
from bvlab.figures.before_after import (
    ANSWER,
    OUTCOMES,
    Models,
    fits_panel,
    guess_bar,
    hidden,
    judged,
    outcome_text,
    stacked_terms,
    term_columns,
)
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.curves import calm_top, error_chart
from bvlab.figures.fits import FunctionPlot
from bvlab.figures.sizes import against_size, count_axis
from bvlab.scene import marks, prose
from bvlab.scene.frames import Coarse, Pick, padded
from bvlab.scene.marks import Scale
from bvlab.scene.model import Bar, Chart, Control, Row, Scene, Slider, Text
from bvlab.scene.palette import BIAS, INK, NOISE, PAPER, TRUTH, VARIANCE
from bvlab.simulation.results import Simulation

ROWS, EXTRA = "rows", "useless"


def _scene(
    plot: FunctionPlot,
    before: Models,
    after: Models,
    sliders: list[Slider],
    question: Bar,
    more: list[Chart],
) -> Scene:
    totals = [models.terms.sum(axis=-1) for models in (before, after)]
    top = max(min(each.max(), 3 * totals[1].min() + 0.1) for each in totals)
    columns = [("before", before.terms, before.by), ("after", after.terms, after.by)]
    charts = [
        fits_panel("before", plot, before),
        hidden(fits_panel("after", plot, after)),
        hidden(term_columns(columns, top, "The error")),
    ]
    lower = Row([hidden(chart) for chart in more], "lower")
    return Scene(
        [Bar(sliders), question, Row(charts, "medium"), outcome_text(before, after), lower]
    )


def more_rows_scene(results: Sequence[Simulation], overfit: bool) -> Scene:
    plots = [FunctionPlot(result) for result in results]
    sized = [Models.along(plot, COMPLEXITY) for plot in plots]
    sized = [replace(m, labels=m.labels + f", n = {n}") for m, n in zip(sized, SIZES, strict=True)]
    axis, scope = plots[0].axis, f"rows {overfit}"
    best = axis.step_of(results[0].choice.best)
    start = (
        min(best + max((len(axis.values) - best) // 3, 1), len(axis.values) - 1)
        if overfit
        else best // 3
    )
    rows = Control(ROWS, SIZES, [f"n = {size}" for size in SIZES], len(SIZES) - 1)
    after = Models.across(sized, ROWS)
    terms = after.terms.swapaxes(0, 1)
    curves = [
        ("error", INK, terms.sum(axis=-1)),
        *(
            (name, colour, terms[..., i])
            for i, (name, colour) in enumerate(
                (("noise", NOISE), ("variance", VARIANCE), ("bias²", BIAS))
            )
        ),
    ]
    scale = Scale(0, 1.2 * calm_top(terms[:, 0].sum(axis=-1), 1.15) or 1)
    more = [
        against_size(
            "sizes", "The terms against the number of rows", np.array(SIZES), curves, scale
        ),
        _size_map(
            axis, terms.sum(axis=-1), [axis.step_of(r.choice.best) for r in results], scale.high
        ),
    ]
    sliders = [axis.slider(start, scope), Slider(rows, "Rows", [0.8] * len(SIZES))]
    question = guess_bar("With more rows:", OUTCOMES, scope + axis.learner.key)
    return _scene(plots[0], sized[0], after, sliders, question, more)


def _size_map(axis: ComplexityAxis, error: np.ndarray, best: list[int], top: float) -> Chart:
    """`error` is (steps, sizes)."""
    y, y_axis = count_axis(np.array(SIZES), "rows")
    step = marks.round_up(max(top - error.min(), 1e-9) / 14)
    contours = {
        "type": "contour",
        "name": "error",
        "x": axis.places,
        "y": y,
        "z": np.minimum(error.T, 2 * top).tolist(),
        "zmin": float(error.min()),
        "zmax": top,
        "colorscale": [[0, PAPER.light], [1, NOISE.faded(0.55)]],
        "showscale": False,
        "opacity": 0.9,
        "line": {"color": NOISE.light, "width": 1},
        "contours": {
            "start": 0,
            "end": top,
            "size": step,
            "showlabels": True,
            "labelfont": marks.FONT,
        },
    }
    traces = [
        contours,
        marks.line("best", axis.places[best], y, TRUTH, width=4),
        marks.dots("best points", axis.places[best], y, TRUTH, 15, "star"),
        marks.dots("now", Pick(axis.places[:, None], COMPLEXITY), Pick(y[:, None], ROWS), INK, 16),
    ]
    title = f"A map of the error, with the {prose.coloured('best complexity', TRUTH)}"
    return Chart("map", title, traces, axis.layout(y_axis, right=12), axis.click())


def treatment_scene(treatment: Treatment, kind: str, overfit: bool) -> Scene:
    plot, scope = FunctionPlot(treatment.after), f"{kind} {overfit}"
    name = ("one full tree" if overfit else "one stump") if kind == "bagging" else ""
    before = Models.along(FunctionPlot(treatment.before), COMPLEXITY).at(
        treatment.before_step, name
    )
    question = {
        "penalty": "With more penalty:",
        "bagging": "With bagging:",
        "boosting": "With more rounds:",
    }
    path = (
        _floor_chart(treatment.after, plot.axis)
        if kind == "bagging"
        else error_chart(treatment.after)
    )
    sliders = [plot.axis.slider(treatment.after_step, scope)]
    after = Models.along(plot, COMPLEXITY)
    return _scene(plot, before, after, sliders, guess_bar(question[kind], OUTCOMES, scope), [path])


def _floor_chart(result: Simulation, axis: ComplexityAxis) -> Chart:
    variance, counts = result.terms.variance.value[result.order], np.array(axis.values)
    # Two trees share their covariance and halve the rest, so sizes 1 and 2 predict all the others.
    floor = max(2 * variance[1] - variance[0], 0)
    predicted = floor + (variance[0] - floor) / counts
    scale = Scale(0, 1.15 * variance.max() or 1)
    correlation = floor / variance[0] if variance[0] else 0
    labels = [
        ("● measured", VARIANCE, variance[-1]),
        ("predicted", INK, predicted[-1]),
        ("floor ρσ²", NOISE, floor),
    ]
    traces = [
        axis.cursor(scale, variance),
        marks.line("floor", [0, 1], [floor] * 2, NOISE, dash="dot"),
        marks.line("predicted", axis.places, predicted, INK),
        marks.dots("measured", axis.places, variance, VARIANCE, 13),
        marks.end_labels(1.03, scale, labels, gap=0.09),
    ]
    title = (
        f"The trees’ correlation, ρ = {correlation:.2f}, sets a floor under the "
        f"{prose.VARIANCE_WORD}"
        "<small>Predicted from ensembles of one and two trees alone: ρσ² + (1 − ρ)σ² / trees, "
        "where σ² is one tree’s variance</small>"
    )
    return Chart(
        "floor", title, traces, axis.layout(scale.axis("variance"), right=100), axis.click()
    )


def useless_scene(results: Sequence[Sequence[Simulation]]) -> Scene:
    """Each learner is at its best complexity for each count of features."""
    plot = FunctionPlot(results[0][0])
    names = [escape(series[0].learner.label) for series in results]
    terms = np.array([[stacked_terms(r)[r.choice.best] for r in series] for series in results])
    errors = terms.sum(axis=-1)
    columns = [(name, table, (EXTRA,)) for name, table in zip(names, terms, strict=True)]
    charts = [
        *(_cloud(plot, name, series) for name, series in zip(names, results, strict=True)),
        term_columns(columns, errors.max(), "The error"),
    ]
    decimals = prose.decimals_for(errors.min())
    sentences = []
    for step, count in enumerate(USELESS):
        rises = errors[:, step] - errors[:, 0]
        outcome = 2 if rises.max() < 0.05 * errors[:, 0].max() else int(rises.argmax())
        moves = [
            f"{name} goes from {prose.number(row[0], decimals)} to "
            f"{prose.number(row[step], decimals)}"
            for name, row in zip(names, errors, strict=True)
        ]
        sentences.append(judged(f"With {count} useless, {moves[0]}, and {moves[1]}.", outcome, 3))
    control = Control(EXTRA, USELESS, [str(count) for count in USELESS], len(USELESS) - 1)
    options = [*(f"{name} suffers more" for name in names), "Neither suffers"]
    return Scene(
        [
            Bar([Slider(control, "Useless features", [0.9] * len(USELESS))]),
            guess_bar("With features of pure noise:", options, EXTRA),
            Row([hidden(chart) for chart in charts], "medium"),
            Text([Pick(sentences, EXTRA, ANSWER)]),
        ]
    )


def _cloud(plot: FunctionPlot, name: str, series: Sequence[Simulation]) -> Chart:
    """Predictions against the one feature that matters: a line at first, and then a cloud."""
    every = [slice(None, None, max(len(r.X_query) // 200, 1)) for r in series]
    x = padded([np.tile(r.X_query[some, 0], 3) for r, some in zip(series, every, strict=True)])
    y = padded(
        [
            r.predictions[r.choice.best, :3, some].ravel()
            for r, some in zip(series, every, strict=True)
        ]
    )
    settings = [[f"best {escape(r.learner.axis.name)} = {r.best}"] for r in series]
    traces = [
        marks.dots(
            "predictions", Pick(Coarse(x), EXTRA), Pick(Coarse(y), EXTRA), VARIANCE, 5, opacity=0.5
        ),
        plot.truth_line(),
        marks.words(
            "setting", [0], plot.y_scale.at([0.96]), Pick(settings, EXTRA), INK, "middle center"
        ),
    ]
    layout = marks.layout(plot.x_scale.axis("the feature that matters"), plot.y_scale.axis(), 6)
    return Chart(series[0].learner.key, f"{name}: three fits’ predictions", traces, layout)
