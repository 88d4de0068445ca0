"""The Classification scene: decision regions, and the splits of two losses."""

from html import escape
from typing import Any

from bvlab._core.arrays import Floats
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.curves import Curve, UCurve, term_curves, u_curve
from bvlab.figures.regions import Maps
from bvlab.figures.tradeoff import sum_of_terms
from bvlab.scene import prose
from bvlab.scene.frames import Pick
from bvlab.scene.model import Bar, Chart, Row, Scene, Text
from bvlab.scene.palette import BIAS, NOISE, TRAINING, VARIANCE
from bvlab.scene.prose import VARIANCE_WORD, coloured
from bvlab.simulation.results import ClassSimulation


def classification_scene(result: ClassSimulation, maps: Maps) -> Scene:
    brier = u_curve(result)
    curves = term_curves(result)
    title = "Brier score: squared loss on the probabilities splits as in regression"
    return Scene(
        [
            *main_blocks(result, maps),
            Row([maps.boundaries(), maps.bias_map(), maps.disagreement_map()], size="lower"),
            Row([brier.chart("brier", title, "Brier score", curves, brier.scale(curves))], "lower"),
            sum_of_terms(result),
        ]
    )


def main_blocks(result: ClassSimulation, maps: Maps) -> list[Bar | Row | Text]:
    axis = ComplexityAxis(result.learner, result.values, result.order)
    return [
        Bar([axis.slider(axis.step_of(result.zero_one_choice.best))]),
        Row([maps.small_multiples(), _error_rate_chart(result, axis)], size="medium"),
        maps.tally(),
        _sum_of_effects(result),
        Text([Pick([_verdict(result, axis, index) for index in result.order], COMPLEXITY)]),
    ]


def _error_rate_chart(result: ClassSimulation, axis: ComplexityAxis) -> Chart:
    split = result.zero_one
    u = UCurve(axis, split.error_rate, result.zero_one_choice, name="error rate")
    curves = [
        Curve("training", result.train_error_rate, TRAINING, dash="dot"),
        Curve("noise", split.bayes_error, NOISE),
        Curve("bias effect", split.bias_effect.value, BIAS),
        Curve("variance effect", split.variance_effect.value, VARIANCE),
    ]
    return u.chart("zero-one", "0-1 loss: the share of wrong labels", "", curves, u.scale(curves))


def _sum_of_effects(result: ClassSimulation) -> Text:
    def live(column: Floats) -> Any:
        return prose.numbers(column[result.order], 3, COMPLEXITY)

    split = result.zero_one
    parts = prose.equation(
        prose.term("noise", live(split.bayes_error), NOISE),
        prose.term("bias effect", live(split.bias_effect.value), BIAS),
        prose.term("variance effect", live(split.variance_effect.value), VARIANCE),
        total=prose.term("error rate", live(split.error_rate.value)),
    )
    return Text(parts + prose.aside("±\u00a0", live(2 * split.error_rate.se)), "equation")


def _verdict(result: ClassSimulation, axis: ComplexityAxis, index: int) -> str:
    split, here = result.zero_one, escape(axis.labels[axis.step_of(index)])
    bias, variance = split.bias_effect.value[index], split.variance_effect.value[index]
    share = prose.percent(split.disagreement.value[index])
    strays = f"at {here}, {share} of the predictions differ from the consensus"
    if variance < -2 * split.variance_effect.se[index]:
        return f"<b>Variance helps:</b> {strays}, and mostly where the consensus is wrong."
    if result.zero_one_choice.tied[index]:
        return f"<b>Balanced:</b> {strays}, and no other value does clearly better."
    if bias > variance:
        return (
            f"<b>Underfitting:</b> at {here} the consensus is often wrong "
            f"({coloured('bias', BIAS)}); "
            f"on {prose.percent(split.helped[index])} of the inputs, {VARIANCE_WORD} even helps."
        )
    return f"<b>Unsteady:</b> {strays}, which is usually right ({VARIANCE_WORD})."
