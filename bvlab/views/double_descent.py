"""Double descent: the terms as the number of features passes the number of rows."""

from dataclasses import replace

import numpy as np

from bvlab.experiments.base import Run
from bvlab.experiments.remedies import DoubleDescent
from bvlab.figures.complexity import COMPLEXITY
from bvlab.figures.curves import Curve, term_curves, u_curve
from bvlab.figures.fits import fits_chart
from bvlab.figures.sums import sum_of_terms
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Pick, Share
from bvlab.scene.marks import Line, Words
from bvlab.scene.model import Bar, Row, Scene, Text
from bvlab.scene.palette import INK, TRAINING
from bvlab.scene.prose import BIAS2_WORD, VARIANCE_WORD
from bvlab.simulation.results import Simulation
from bvlab.views import shared
from bvlab.views.base import Page, View
from bvlab.views.settings import Range, Settings
from bvlab.views.shared import DATASETS, NOISE, PROBLEM, SEED, scenario

GUIDE = """
The model adds up random waves, each with a fine ripple, weighted by least squares.
With as many waves as rows
there is just one way through all the points, however extreme. With more there are many, and the fit
takes the one with the smallest weights, which gets gentler as waves are added.

The three terms add up all the way. What fails is only the rule of thumb that variance always grows
with the number of parameters. Near the peak a few extreme fits carry the variance, so those
are marked unsettled. A small penalty forbids the extreme fits, and the peak goes.
"""

N = shared.N.but(stops=(10, 12, 15, 18, 20, 25, 30, 35, 40, 45, 50), default=20, family="descent")
PENALTY = Range(
    "penalty",
    "Penalty λ",
    0.0,
    (0, 0.001, 0.003, 0.01, 0.03, 0.1, 1),
    precision=0,
    wording="λ = {}",
)
# The axis leaves out the tip of a peak that is higher than this many times the lowest error.
_TALLEST = 300


def scene(settings: Settings, run: Run) -> Scene:
    result, n_rows = run(DoubleDescent(scenario(settings), settings[PENALTY])), settings[N]
    u = u_curve(result)
    lowest = max(u.height.min(), 1e-12)
    scale = Scale(lowest / 12, 2.5 * min(u.height.max(), _TALLEST * lowest), log=True)
    curves = [Curve("training", result.train_error, TRAINING, dash="dot"), *term_curves(result)]
    peaks = _peaks(u.height)
    title = "Past the peak, the error falls again" if peaks else "The penalty removes the peak"
    chart = u.chart("error", title, "squared error", curves, scale)
    place = u.axis.place([n_rows])
    marks = [
        Line("threshold", place.repeat(2), Share([0.08, 1]), INK, width=1.5, dash="dash"),
        Words("threshold label", place, Share([0.04]), ["features = rows"], INK),
        *(mark for mark in chart.marks if mark.name not in ("best", "best label", "tied", "ties")),
    ]
    sentences = [_sentence(result, step, n_rows) for step in range(len(result.values))]
    return Scene(
        "Double descent: more features than rows",
        [
            Row([fits_chart(result), replace(chart, marks=marks, grow=1.15)]),
            Bar([u.axis.slider(len(result.values) - 1, along=chart.name, scope="descent")]),
            sum_of_terms(result),
            Text([Pick(sentences, COMPLEXITY)]),
        ],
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


VIEW = View(
    "double_descent",
    "Double descent",
    (PROBLEM, PENALTY, NOISE, N, DATASETS.up_to(300), SEED),
    scene,
    seconds_each=lambda settings: 0.002 + 5e-6 * settings[N] ** 2,
)
PAGE = Page(VIEW.key, VIEW.label, [VIEW], GUIDE)
