"""The Double descent scene: the terms as the number of features passes the number of rows."""

from dataclasses import replace

import numpy as np

from bvlab.figures.complexity import COMPLEXITY
from bvlab.figures.curves import Curve, term_curves, u_curve
from bvlab.figures.fits import fits_chart
from bvlab.figures.tradeoff import sum_of_terms
from bvlab.scene import marks, prose
from bvlab.scene.frames import Pick
from bvlab.scene.marks import Scale
from bvlab.scene.model import Bar, Row, Scene, Text
from bvlab.scene.palette import INK, TRAINING
from bvlab.scene.prose import BIAS2_WORD, VARIANCE_WORD
from bvlab.simulation.results import Simulation

# The axis leaves out the tip of a peak that is higher than this many times the lowest error.
_TALLEST = 300


def double_descent_scene(result: Simulation) -> Scene:
    u, n_rows = u_curve(result), result.X_train.shape[1]
    lowest = max(u.height.min(), 1e-12)
    scale = Scale(lowest / 12, 2.5 * min(u.height.max(), _TALLEST * lowest), log=True)
    curves = [Curve("training", result.train_error, TRAINING, dash="dot"), *term_curves(result)]
    chart = u.chart(
        "error",
        "Past the peak, the error falls again"
        if _peaks(u.height)
        else "The penalty removes the peak",
        "squared error",
        curves,
        scale,
    )
    place = u.axis.place([n_rows])
    threshold = [
        marks.line("threshold", place.repeat(2), scale.at([0.08, 1]), INK, 1.5, "dash"),
        marks.words(
            "threshold label", place, scale.at([0.04]), ["features = rows"], INK, "middle center"
        ),
    ]
    traces = [
        trace for trace in chart.traces if trace["name"] not in ("best", "best label", "tied")
    ]
    chart = replace(chart, traces=threshold + traces, grow=1.15)
    sentences = [_sentence(result, index, n_rows) for index in result.order]
    return Scene(
        [
            Bar([u.axis.slider(len(result.values) - 1, scope="descent")]),
            Row([fits_chart(result), chart]),
            sum_of_terms(result),
            Text([Pick(sentences, COMPLEXITY)]),
        ]
    )


def _peaks(error: np.ndarray) -> bool:
    return bool(error.max() > 1.5 * max(error[0], error[-1]))


def _sentence(result: Simulation, index: int, n_rows: int) -> str:
    terms, count = result.terms, result.values[index]
    error, here = terms.error.value, f"{count} feature{'s' * (count > 1)} for {n_rows} rows"
    larger = BIAS2_WORD if terms.bias2.value[index] > terms.variance.value[index] else VARIANCE_WORD
    if not _peaks(error):
        return f"<b>No peak:</b> with {here}, the larger of the model’s two terms is {larger}."
    if error[index] > 1.5 * max(error[0], error[-1]):
        doubt = " A few extreme fits carry it, so it is unsettled." * bool(result.unsettled[index])
        return (
            f"<b>The peak:</b> with {here}, fits twist to meet the points, and "
            f"{VARIANCE_WORD} soars.{doubt}"
        )
    if count < n_rows:
        return (
            f"<b>The classical side:</b> with {here}, the larger of the model’s two terms is "
            f"{larger}."
        )
    variance = prose.number(terms.variance.value[index], prose.decimals_for(error.min()))
    return (
        f"<b>The second descent:</b> with {here} there is room for a calmer fit, and "
        f"{VARIANCE_WORD} is down to {variance}."
    )
