"""Model space: how the size of the hypothesis class trades bias for variance, drawn to scale."""

from dataclasses import replace
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from bvlab._core.arrays import Bools
from bvlab.figures.complexity import COMPLEXITY
from bvlab.figures.fits import CLOUD_KEY, FITS_SHOWN, FunctionPlot
from bvlab.figures.sums import decimals_of
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Pick, Share
from bvlab.scene.marks import (
    Area,
    Dots,
    Label,
    Line,
    Mark,
    across,
    circle,
    note,
)
from bvlab.scene.model import Bar, Chart, Row, Scene, Text
from bvlab.scene.palette import BIAS, INK, MEAN, NOISE, TRUTH, VARIANCE
from bvlab.scene.prose import coloured
from bvlab.scene.sums import Sum
from bvlab.views import shared
from bvlab.views.base import Page, Run, View
from bvlab.views.model_space.experiment import KEPT, ModelSpace, ModelSpaceRun
from bvlab.views.model_space.finding import Limit, limits
from bvlab.views.scenario import Scenario
from bvlab.views.settings import Settings
from bvlab.views.shared import SEED

GUIDE = f"""
Every function is a point, and the squared distance between two is their mean squared difference.
The polynomials up to one degree form a flat **class** in that space, and a higher degree adds
directions to it. Other learners have no such class, so this page fits polynomials alone.

- The **best member** is the point of the class that is nearest to the truth. The line between them
  meets the class at a right angle, and its squared length is **model bias²**.
- **Estimation bias²** is the squared distance on from there to the mean fit. By Pythagoras the two
  add up to bias². Least squares leaves little of it, unless the points are few.
- From the side, each fit is at its true distance from the truth and from the best member. Which
  side it is on only follows the direction in which the fits differ most.
- From above, each fit is at its true distance from the mean fit, and the circle's squared radius
  is the **variance**. In many dimensions few fits come near their mean, so the cloud is hollow.

Both views have the same axes for every degree, and show the first {KEPT} fits. The two biases are
plain distances, so their sum is a little above Tradeoff's corrected bias².
"""
N = shared.N.replace(default=40)
_TERMS = (
    ("model bias²", BIAS),
    ("estimation bias²", BIAS),
    ("variance", VARIANCE),
    ("noise", NOISE),
)
_LEAD = (
    "The <b>class</b> is all polynomials up to the degree. Even its <b>best member</b> misses the "
    f"truth: that is {coloured('model bias²', BIAS)}. The mean fit misses that member, for lack of "
    f"points: that is {coloured('estimation bias²', BIAS)}."
)
_SENTENCES = {
    Limit.NONE: "<b>Exact:</b> at {} the class holds the truth, and every fit finds it.",
    Limit.CLASS: "<b>The class is too small:</b> at {} even its best member is farther from the "
    "truth than the fits are from that member.",
    Limit.DATA: "<b>The data are the limit:</b> at {} the fits stray farther from the best member "
    "than that member is from the truth.",
}


def scene(settings: Settings, run: Run) -> Scene:
    space = run(ModelSpaceRun(Scenario.of(settings).replace(learner="polynomial")))
    result, plot = space.result, FunctionPlot(space.result)
    terms = space.model_bias2, space.estimation_bias2, result.terms.variance.value
    total = Sum([*terms, result.terms.noise], decimals_of(result), COMPLEXITY)
    sentences = [
        _SENTENCES[limit].format(escape(label)) + prose.if_unsettled(unsettled)
        for limit, label, unsettled in zip(
            limits(*terms, result.invisible), plot.axis.labels, result.unsettled, strict=True
        )
    ]
    # Room for the smallest class, and for a cloud well past the best one.
    wide = 1.7 * terms[2][: result.choice.best + 1].max() ** 0.5
    reach = Scale.up_to(max(0.8 * terms[0][0] ** 0.5, wide)).high
    words = (
        Text(total.equation(*_TERMS, total="error"), "equation", "sum"),
        Text([Pick(sentences, COMPLEXITY)], name="verdict"),
    )
    charts = _as_curves(plot, space), _from_the_side(space, reach), _from_above(space, reach)
    return Scene(
        "Model space: how large a class?",
        [
            Text([_LEAD], "lead", "introduction"),
            Row([chart.saying(*words) for chart in charts]),
            Bar([plot.axis.slider(start=2)]),
            *words,
        ],
    )


def _live(*columns: ArrayLike) -> Pick:
    """A few numbers for each degree."""
    return Pick(np.stack(np.broadcast_arrays(*columns), axis=-1), COMPLEXITY)


def _as_curves(plot: FunctionPlot, space: ModelSpace) -> Chart:
    curves = (
        space.result.predictions[:, :FITS_SHOWN],
        space.result.mean_prediction,
        space.best_member,
    )
    fits, mean, best = (plot.heights(plot.along_x(each), COMPLEXITY) for each in curves)
    member = Line("best member", plot.x, best, INK, width=2).reads("best member", BIAS)
    marks = [*plot.cloud(fits, mean), member]
    title = f"As curves<small>{CLOUD_KEY}, {coloured('best member', INK)}</small>"
    return replace(plot.chart("curves", title, marks), grow=0.9)


def _square(name: str, title: str, marks: list[Mark], reach: float, low: float) -> Chart:
    x, y = Scale(-reach, reach), Scale(low, low + 2 * reach)
    return Chart(
        name, title, marks, x.axis("distance", max_ticks=5), y.axis(visible=False), square=True
    )


def _strays(outside: Bools) -> Label:
    counts = [[f"{count} off the chart" if count else ""] for count in outside.sum(axis=1)]
    return note(
        "clipping",
        Pick(counts, COMPLEXITY),
        x=0.99,
        y=0.04,
        colour=NOISE,
        side="middle left",
        while_held="hidden",
    )


def _from_the_side(space: ModelSpace, reach: float) -> Chart:
    """The truth stays at the origin, and the class rises towards it."""
    level, shift = -(space.model_bias2**0.5), space.estimation_bias2**0.5
    x = (space.side * space.from_best).clip(-20 * reach, 20 * reach)
    y, zero = np.broadcast_to(level[:, None], x.shape), np.zeros_like(x)
    ray_x, ray_y = (Pick(np.stack([zero, ends], axis=-1), COMPLEXITY) for ends in (x, y))
    others = across("other degrees", level, NOISE, width=1, opacity=0.25)
    slab = level[:, None] + 0.05 * reach * np.array([-1, 1, 1, -1])
    marks: list[Mark] = [
        others,
        Area("class", Share([0, 0, 1, 1]), Pick(slab, COMPLEXITY), NOISE, opacity=0.25),
        Line("rays", ray_x, ray_y, VARIANCE, width=1, opacity=0.25),
        Dots("fits", Pick(x, COMPLEXITY), Pick(y, COMPLEXITY), VARIANCE, size=9, opacity=0.6),
        Line("bias", _live(0, 0, shift), _live(0, level, level), BIAS, width=5).with_ghost(),
        Dots("mean fit", _live(shift), _live(level), MEAN, size=17, symbol="diamond"),
        Dots("best member", [0], _live(level), INK, size=10),
        Dots("truth", [0], [0], TRUTH, size=22, symbol="cross"),
        Label("truth name", [0], [0.14 * reach], ["truth"], TRUTH),
        Label("member name", [0], _live(level - 0.15 * reach), ["best member"], INK),
        Label(
            "class name",
            Share([0.02]),
            _live(level + 0.13 * reach),
            ["the class"],
            NOISE,
            side="middle right",
        ),
        _strays(np.abs(x) > reach),
    ]
    gap = f"The gap is {coloured('bias', BIAS)}. Grey lines: other degrees"
    title = f"From the side<small>{gap}</small>"
    return _square("side", title, marks, reach, low=-1.65 * reach)


def _from_above(space: ModelSpace, reach: float) -> Chart:
    """The best member stays at the origin, under the truth."""
    shift, radius = space.estimation_bias2**0.5, space.result.terms.variance.value**0.5
    points = shift[:, None] + space.around_mean
    x, y = (
        Pick(part.clip(-20 * reach, 20 * reach), COMPLEXITY) for part in (points.real, points.imag)
    )
    centre, size = (Pick(each.clip(max=20 * reach), COMPLEXITY) for each in (shift, radius))
    marks: list[Mark] = [
        Area("class", Share([0, 0, 1, 1]), Share([0, 1, 1, 0]), NOISE, opacity=0.12),
        Dots("fits", x, y, VARIANCE, size=9, opacity=0.75),
        Line("spread", *circle(centre, 0, size), VARIANCE).with_ghost(),
        Line("estimation bias", _live(0, shift), [0, 0], BIAS, width=5),
        Dots("mean fit", _live(shift), [0], MEAN, size=17, symbol="diamond"),
        Dots("best member", [0], [0], INK, size=10),
        note("class name", "the class", x=0.02, y=0.95, colour=NOISE, side="middle right"),
        _strays(np.maximum(abs(points.real), abs(points.imag)) > reach),
    ]
    title = f"From above<small>The fits’ spread in the class is {prose.VARIANCE_WORD}</small>"
    return _square("above", title, marks, reach, low=-reach)


VIEW = View(
    "model_space",
    "Model space",
    (*shared.TRUTH_SETTINGS, shared.NOISE, N, shared.DATASETS, SEED, shared.EVEN),
    scene,
    seconds_each=lambda settings: shared.fitting_seconds(settings[N], "polynomial"),
    saves=True,
)
PAGE = Page(VIEW.key, VIEW.label, [VIEW], GUIDE)
