"""The Tradeoff scene: the fits and the U-curve under one slider."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

import numpy as np

from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.curves import error_chart, term_curves, u_curve
from bvlab.figures.fits import fits_chart, terms_along_x_chart
from bvlab.scene import prose
from bvlab.scene.frames import Pick
from bvlab.scene.marks import Scale
from bvlab.scene.model import Bar, Chart, Row, Scene, Text
from bvlab.scene.palette import BIAS, NOISE, VARIANCE
from bvlab.scene.prose import BIAS2_WORD, NOISE_WORD, VARIANCE_WORD
from bvlab.simulation.results import Simulation


def tradeoff_scene(
    result: Simulation, log: bool = False, pinned: Simulation | None = None
) -> Scene:
    return Scene(
        [
            complexity_bar(result),
            Row([fits_chart(result), error_chart(result, log, pinned)]),
            sum_of_terms(result),
            diagnosis(result),
            Row([terms_along_x_chart(result)], size="short"),
        ]
    )


def comparison_scene(result: Simulation, rivals: Sequence[Simulation], log: bool) -> Scene:
    """The learners' U-curves on one scale. `rivals` includes `result`, which has the slider."""
    curves = [u_curve(rival) for rival in rivals]
    scales = [u.scale(term_curves(rival), log) for u, rival in zip(curves, rivals, strict=True)]
    scale = Scale(min(s.low for s in scales), max(s.high for s in scales), log)
    charts = []
    for u, rival in zip(curves, rivals, strict=True):
        lowest = prose.number(u.height[u.best], _decimals(result))
        title = f"{escape(rival.learner.label)}: lowest error {lowest}"
        chart = u.chart(rival.learner.key, title, "", term_curves(rival), scale)
        charts.append(chart if rival is result else _without_cursor(chart))
    return Scene(
        [
            complexity_bar(result),
            Row(charts),
            Text(
                [f"<small>{escape(result.learner.label)}:</small> ", *sum_of_terms(result).parts],
                "equation",
            ),
            Text([_winner(rivals)]),
            Row([fits_chart(result), terms_along_x_chart(result)]),
        ]
    )


def complexity_bar(result: Simulation) -> Bar:
    axis = ComplexityAxis(result.learner, result.values, result.order)
    return Bar([axis.slider(axis.step_of(result.choice.best))])


def sum_of_terms(result: Simulation) -> Text:
    terms, order = result.terms, result.order

    def live(column: np.ndarray) -> Pick:
        return prose.numbers(column[order], _decimals(result), COMPLEXITY)

    margins = [
        "unsettled" if unsettled else f"± {prose.number(2 * se, _decimals(result))}"
        for se, unsettled in zip(terms.error.se[order], result.unsettled[order], strict=True)
    ]
    parts = prose.equation(
        prose.term("bias²", live(terms.bias2.value), BIAS),
        prose.term("variance", live(terms.variance.value), VARIANCE),
        prose.term("noise", live(terms.noise), NOISE),
        total=prose.term("error", live(terms.error.value)),
    )
    measured = prose.term("test error", live(result.test_error))
    return Text(parts + prose.aside(Pick(margins, COMPLEXITY), " · ", *measured), "equation")


def diagnosis(result: Simulation) -> Text:
    axis = ComplexityAxis(result.learner, result.values, result.order)
    sentences = [_diagnose(result, axis, index) for index in result.order]
    return Text([Pick(sentences, COMPLEXITY)], name="diagnosis")


def _diagnose(result: Simulation, axis: ComplexityAxis, index: int) -> str:
    terms, best = result.terms, result.choice.best
    bias2, variance, error = terms.bias2.value, terms.variance.value, terms.error.value
    here, there = (escape(axis.labels[axis.step_of(each)]) for each in (index, best))
    if error[index] < 1e-20:
        return f"<b>Exact:</b> with no {NOISE_WORD} to mislead it, {here} recovers the truth."
    if result.choice.tied[index]:
        rank = "has the lowest error" if index == best else f"is tied with the best, {there}"
        if not result.learner.axis.overfits and result.choice.tied[result.order[-2:]].all():
            return f"<b>Levelled off:</b> around {here} the error has stopped falling."
        if terms.noise[index] == 0:
            return (
                f"<b>Best in range:</b> {here} {rank}; "
                f"with no {NOISE_WORD}, all of it is the model's own doing."
            )
        share = prose.percent(terms.noise[index] / error[index])
        return (
            f"<b>Balanced:</b> {here} {rank}; "
            f"{share} of the error is {NOISE_WORD} that no model can remove."
        )
    if result.unsettled[index] and variance[index] > bias2[index]:
        return (
            f"<b>Unsettled:</b> at {here} a few extreme fits carry the {VARIANCE_WORD}, "
            "so a new draw can change it a lot."
        )
    saving = prose.percent(1 - error[best] / error[index])
    advice = f"{there} would cut the error by {saving}."
    if bias2[index] - bias2[best] > variance[index] - variance[best]:
        return (
            f"<b>Underfitting:</b> at {here} the mean fit misses the truth ({BIAS2_WORD}); {advice}"
        )
    verdict = "Overfitting" if axis.step_of(index) > axis.step_of(best) else "Unsteady"
    return (
        f"<b>{verdict}:</b> at {here} the fits change with the dataset ({VARIANCE_WORD}); {advice}"
    )


def _winner(rivals: Sequence[Simulation]) -> str:
    first, second = sorted(rivals, key=lambda rival: rival.terms.error.value.min())[:2]
    errors = [rival.terms.error.value[rival.choice.best] for rival in (first, second)]
    margin = 2 * np.hypot(*(rival.terms.error.se[rival.choice.best] for rival in (first, second)))
    names = [escape(rival.learner.label) for rival in (first, second)]
    if errors[1] - errors[0] <= margin:
        return f"<b>Too close to call:</b> {names[0]} and {names[1]} do equally well here."
    saving = prose.percent(1 - errors[0] / errors[1])
    return (
        f"<b>{names[0]} wins:</b> on the same datasets, "
        f"its lowest error is {saving} below the next best ({names[1]})."
    )


def _without_cursor(chart: Chart) -> Chart:
    traces = [trace for trace in chart.traces if trace["name"] not in ("current", "now")]
    return replace(chart, traces=traces, click=None)


def _decimals(result: Simulation) -> int:
    return prose.decimals_for(result.terms.error.value[result.choice.best])
