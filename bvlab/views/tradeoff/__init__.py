"""Tradeoff: the fits beside the U-curve."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

from bvlab.figures.complexity import ComplexityAxis
from bvlab.figures.curves import error_chart, term_curves, u_curve
from bvlab.figures.fits import fits_chart, terms_along_x_chart
from bvlab.figures.seeds import seed_chart
from bvlab.figures.sums import decimals_of, sum_of_terms
from bvlab.learners import Network
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.model import Bar, Block, Button, Chart, Control, Row, Scene, Text
from bvlab.simulation.results import Simulation
from bvlab.views import classics, shared
from bvlab.views.base import Page, Run, View
from bvlab.views.scenario import Scenario, export
from bvlab.views.settings import Range, Settings, Switch
from bvlab.views.shared import LEARNER, fitting_seconds
from bvlab.views.tradeoff.dragging import draggable_fits
from bvlab.views.tradeoff.refit import RefitRun
from bvlab.views.tradeoff.settings import Moved, Pin, describe
from bvlab.views.tradeoff.words import diagnosis, introduction, winner

TITLE = "bvlab: the bias-variance tradeoff"
CHECKS = "checks"
#: These start with fewer datasets, so that a change shows at once.
_FEWER_AT_FIRST = {"lasso": 100, "network": 50}
GUIDE = """
We know the truth, so we can do what real life never allows: draw many training sets, and fit a
model to every one.

- **Bias²** is the squared distance from the mean fit to the truth, shaded on the left.
  For k-NN, polynomials, ridge and splines, that mean comes from refits to noise-free targets. They
  have the same long-run mean, and reach it even where the single fits are extreme.
- **Variance** is how far the single fits scatter around their mean.
- **Noise** is the scatter of the targets themselves. No model can remove it.
- **Error** is their sum. The dotted **training** error is the miss on a fit's own points. It keeps
  falling, which is why it cannot choose the complexity.
- Point at a curve, or tap it, for its value.
- Drag any point of the dataset, or give the ring the focus and use the arrow keys. That dataset is
  fitted again: a stiff model barely moves, and a flexible one chases the point. The terms stay.
- While you hold a slider the axes stand still, and faint lines show where you started.
- A **pinned** curve from another learner is stretched from its simplest model to its most flexible.

**Checks** adds:

- A band of two standard errors. Where rare datasets carry the variance, there is no band,
  and the error is marked as **likely too low**.
- The **test** error, as open dots. It is measured separately on fresh targets, so its agreement
  with the sum is a real check.
- A grey stripe over the values that are statistically **tied** with the best.
"""


LOG = Switch("log", "Log scale", rare=True)
COMPARE = Switch("compare", "Compare learners", rare=True)
RIVAL = LEARNER.replace(
    name="against",
    label="Against",
    wording="against {}",
    rare=True,
    when=lambda settings: settings[COMPARE],
    narrow=lambda own, settings: own.without(settings[LEARNER]),
)
SECOND_RIVAL = RIVAL.replace(
    name="and",
    label="And against",
    wording="and {}",
    narrow=lambda own, settings: own.without(settings[LEARNER], settings[RIVAL]),
)
PIN = Pin("pin", "Pin this curve", None, rare=True, when=lambda settings: not settings[COMPARE])
POINT = Moved(
    "point",
    "Put the point back",
    None,
    rare=True,
    when=PIN.when,
    emptied_by=[each.name for each in shared.TRUTH_SETTINGS],
)


def _learners(settings: Settings) -> list[str]:
    return [settings[each] for each in (LEARNER, RIVAL, SECOND_RIVAL) if each in settings]


def _seconds_each(settings: Settings) -> float:
    # Here k-NN has three times as many values as the others.
    n, learners = settings[shared.N], _learners(settings)
    seconds = sum(fitting_seconds(n, key) * (1.5 if key == "knn" else 1) for key in learners)
    return seconds * shared.widening(settings)


def scene(settings: Settings, run: Run) -> Scene:
    scenarios = [Scenario.of(settings).replace(learner=key) for key in _learners(settings)]
    results = [run(each) for each in scenarios]
    result, numbers = results[0], export("tradeoff", scenarios, results)
    axis, checks = ComplexityAxis(result.learner, result.values), Control.counting(CHECKS, 1, 0)
    check = Button(checks, "Checks", to=1, toggles=True)
    unused = LOG.name, PIN.name, POINT.name, COMPARE.name, RIVAL.name, SECOND_RIVAL.name
    total = sum_of_terms(result, CHECKS).ignoring(*unused)
    along_x = terms_along_x_chart(result).ignoring(*unused)
    if settings[COMPARE]:
        total = replace(
            total, parts=[f"<small>{escape(result.learner.label)}:</small> ", *total.parts]
        )
        outcome = Text([winner(results)], name="winner").ignoring(LOG.name)
        own, *rivals = _side_by_side(results, settings[LOG])
        blocks: list[Row | Bar | Text] = [
            Row([own.saying(total, outcome), *(each.saying(outcome) for each in rivals)]),
            Bar([axis.slider(result.choice.best, along=result.learner.key)]),
            Bar([total, check]),
            outcome,
        ]
        lower = [each.saying(total) for each in (fits_chart(result).ignoring(*unused), along_x)]
        return Scene(TITLE, blocks, [Row(lower, "lower"), numbers])

    pin, move = settings[PIN], settings[POINT]
    errors = error_chart(result, settings[LOG], run(pin) if pin else None, CHECKS)
    if pin:
        difference = describe(pin, scenarios[0]) or "now change a setting"
        errors = replace(errors, title=f"{errors.title} <i>Pinned: {escape(difference)}</i>")
    fits = draggable_fits(result, POINT.name, run(RefitRun(scenarios[0], move)) if move else None)
    verdict = diagnosis(result).ignoring(*unused)
    charts = fits.ignoring(LOG.name, PIN.name), errors.ignoring(POINT.name)
    blocks = [
        introduction(result),
        Row([chart.saying(total, verdict) for chart in charts]),
        Bar([axis.slider(result.choice.best, along=errors.name)]),
        Bar([total, check]),
        verdict,
    ]
    below: list[Block] = [Row([along_x.saying(total)], "short")]
    if isinstance(result.learner, Network):
        seeds = seed_chart(result, unused)
        below = [Row([along_x.saying(total), seeds], "lower"), *seeds.words]
    return Scene(TITLE, blocks, [*below, classics.LINKS, numbers])


def _side_by_side(results: Sequence[Simulation], log: bool) -> list[Chart]:
    """The learners' U-curves on one scale. The first has the slider."""
    curves = [u_curve(result, CHECKS) for result in results]
    scales = [u.scale(term_curves(each), log) for u, each in zip(curves, results, strict=True)]
    scale = Scale(min(s.low for s in scales), max(s.high for s in scales), log)
    charts: list[Chart] = []
    for u, result in zip(curves, results, strict=True):
        lowest = prose.number(
            u.height[u.best],
            decimals_of(min(results, key=lambda each: each.terms.error.value.min())),
        )
        title = f"{escape(result.learner.label)}: lowest error {lowest}"
        chart = u.chart(
            result.learner.key, title, "", term_curves(result), scale, follows_slider=not charts
        )
        own = {LEARNER.name: result.learner.label, RIVAL.name: "", SECOND_RIVAL.name: ""}
        charts.append(replace(chart, phrases=own))
    return charts


def _affordable(own: Range[int], settings: Settings) -> Range[int]:
    seconds = fitting_seconds(settings[shared.N], *_learners(settings)) * shared.widening(settings)
    usual = _FEWER_AT_FIRST.get(settings[LEARNER], own.default)
    return shared.within_time(own.replace(default=usual), seconds)


VIEW = View(
    "tradeoff",
    "Tradeoff",
    (
        *shared.ON_A_PAGE,
        shared.DATASETS.replace(narrow=_affordable),
        *(COMPARE, RIVAL, SECOND_RIVAL, LOG, PIN, POINT),
    ),
    scene,
    seconds_each=_seconds_each,
    saves=True,
    # Until the visitor chooses a number, the learner decides it.
    start={shared.DATASETS.name: ""},
)
PAGE = Page(VIEW.key, VIEW.label, [VIEW], GUIDE)
