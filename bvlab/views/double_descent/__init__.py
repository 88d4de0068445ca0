"""Double descent: the terms as the number of features passes the number of rows."""

from dataclasses import replace

import numpy as np

from bvlab.figures.complexity import COMPLEXITY
from bvlab.figures.curves import Curve, term_curves, u_curve
from bvlab.figures.fits import fits_chart
from bvlab.figures.one_fit import OneFit
from bvlab.figures.sums import sum_of_terms
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Pick, Share
from bvlab.scene.marks import Label, upright
from bvlab.scene.model import Bar, Row, Scene, Text
from bvlab.scene.palette import INK, TRAINING, TRUTH, VARIANCE
from bvlab.scene.prose import BIAS2_WORD, VARIANCE_WORD
from bvlab.simulation.results import Simulation
from bvlab.views import shared
from bvlab.views.base import Page, Run, View
from bvlab.views.double_descent.experiment import DoubleDescent
from bvlab.views.double_descent.finding import Side, sides
from bvlab.views.scenario import Scenario
from bvlab.views.settings import Range, Settings
from bvlab.views.shared import DATASETS, NOISE, SEED, TRUTH_SETTINGS

GUIDE = """
The model adds up random waves, weighted by least squares. Each has a fine ripple, which lets a fit
meet two close, noisy points and stay calm elsewhere; without it there is no second descent. With as
many waves as rows there is just one way through all the points, however extreme. With more there
are many, and the fit takes the one with the smallest weights, which gets gentler as waves are
added.

The three terms add up all the way. What fails is only the rule of thumb that variance always grows
with the number of parameters. Near the peak a few extreme fits carry the variance, so those values
are marked as likely too low. They also throw the mean fit about, by chance; the estimate of bias²
takes that part out, so it can read 0 beside a mean that is far from the truth. A penalty forbids
the extreme fits: a small one lowers the peak, and a larger one removes it.
"""

N = shared.N.replace(
    stops=(10, 12, 15, 18, 20, 25, 30, 35, 40, 45, 50), default=20, family="descent"
)
PENALTY = Range(
    "penalty",
    "Penalty λ",
    0.0,
    (0, 0.001, 0.003, 0.01, 0.03, 0.1, 1),
    precision=0,
    wording="λ = {}",
)
_LEAD = (
    "The fit is a weighted sum of features: random waves, each with a fine ripple. Add more, until "
    "it must twist to meet every point. Then go on."
)
# The axis leaves out the tip of a peak that is higher than this many times the lowest error.
_TALLEST = 300


def scene(settings: Settings, run: Run) -> Scene:
    result, n_rows = run(DoubleDescent(Scenario.of(settings), settings[PENALTY])), settings[N]
    u = u_curve(result, checks=None)
    lowest = max(u.height.min(), 1e-12)
    scale = Scale(lowest / 12, 4 * np.clip(u.height.max(), lowest, _TALLEST * lowest), log=True)
    curves = [Curve("training", result.train_error, TRAINING, dash="dot"), *term_curves(result)]
    found, title = sides(u.height), "Past the peak, the error falls again"
    if Side.NO_PEAK in found:
        title = (
            f"With {'this penalty' if settings[PENALTY] else 'these data'} there is no clear peak"
        )
    chart = u.chart("error", title, "squared error", curves, scale)
    place = u.axis.place([n_rows])
    marks = [
        *(mark for mark in chart.marks if mark.name not in ("best", "best label")),
        upright("threshold", place[0], INK, top=0.91, width=1.5, dash="dash"),
        Label("threshold label", place, Share([0.96]), ["features = rows"], INK),
    ]
    sentences = [_sentence(result, *each, n_rows) for each in enumerate(found)]
    words = sum_of_terms(result), Text([Pick(sentences, COMPLEXITY)], name="verdict")
    title = f"One {prose.coloured('fit', VARIANCE)}, and the {prose.coloured('truth', TRUTH)}"
    charts = OneFit.first_of(result).chart(title), replace(chart, marks=marks, grow=1.3)
    start = int(np.abs(np.array(result.values) - 0.3 * n_rows).argmin())
    return Scene(
        "Double descent: more features than rows",
        [
            Text([_LEAD], "lead", "introduction"),
            Row([each.saying(*words) for each in charts]),
            Bar([u.axis.slider(start, along=chart.name, scope="descent")]),
            *words,
        ],
        [Row([fits_chart(result).saying(*words)], "lower")],
        in_lectures=("fits", "error", "sum", "verdict"),
    )


def _sentence(result: Simulation, step: int, side: Side, n_rows: int) -> str:
    terms = result.terms
    larger = BIAS2_WORD if terms.bias2.value[step] > terms.variance.value[step] else VARIANCE_WORD
    here = f"{prose.counted(result.values[step], 'feature')} for {n_rows} rows"
    share = f"the larger of the model’s two terms is {larger}"
    sentence = {
        Side.NO_PEAK: f"<b>No clear peak on this curve:</b> with {here}, {share}.",
        Side.BEFORE: f"<b>Before the peak:</b> with {here}, {share}.",
        Side.PEAK: f"<b>The peak:</b> with {here}, the fits twist to meet the points, and {share}.",
        Side.AFTER: f"<b>The second descent:</b> with {here} there is room for a calmer fit, "
        "so the error is lower than at the peak.",
    }[side]
    return sentence + prose.if_unsettled(result.unsettled[step])


VIEW = View(
    "double_descent",
    "Double descent",
    (*TRUTH_SETTINGS, PENALTY, NOISE, N, DATASETS.up_to(300), SEED),
    scene,
    seconds_each=lambda settings: 0.002 + 5e-6 * settings[N] ** 2,
)
PAGE = Page(VIEW.key, VIEW.label, [VIEW], GUIDE)
