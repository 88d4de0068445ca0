"""Tradeoff: the fits beside the U-curve."""

from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace
from html import escape
from typing import Any

import numpy as np

from bvlab.experiments.base import Run
from bvlab.experiments.scenario import Scenario
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.curves import error_chart, term_curves, u_curve
from bvlab.figures.fits import fits_chart, terms_along_x_chart
from bvlab.figures.sums import decimals_of, sum_of_terms
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Pick
from bvlab.scene.model import Bar, Button, Chart, Control, Row, Scene, Text
from bvlab.scene.prose import BIAS2_WORD, NOISE_WORD, VARIANCE_WORD
from bvlab.simulation.results import Simulation
from bvlab.views import shared
from bvlab.views.base import Page, View
from bvlab.views.settings import Setting, Settings, Switch
from bvlab.views.shared import LEARNER, SCENARIO, export, fitting_seconds, scenario

TITLE = "The bias-variance tradeoff"
CHECKS = "checks"
GUIDE = """
We know the truth, so we can do what real life never allows: draw many training sets, and fit a
model to every one.

- **Bias²** is the squared distance from the mean fit to the truth, shaded on the left.
- **Variance** is how far the single fits scatter around their mean.
- **Noise** is the scatter of the targets themselves. No model can remove it.
- **Error** is their sum.
- While you hold a slider the axes stand still, and faint lines show where you started.
- A **pinned** curve from another learner is stretched from its simplest model to its most flexible.

**Checks** adds:

- A band of two standard errors. Where a few extreme fits carry the variance, it is marked
  **unsettled** and gets no band.
- The **test** error, as open dots. It is measured separately on fresh targets, so its agreement
  with the sum is a real check.
- The **training** error. It keeps falling, which is why it cannot choose the complexity.
- A grey stripe over the values that are statistically **tied** with the best.
"""


@dataclass(frozen=True, eq=False)
class Pin(Setting[Scenario | None]):
    """Another scenario's settings, joined by tildes."""

    def parse(self, text: str) -> Scenario:
        link = dict(zip((each.name for each in SCENARIO), text.split("~"), strict=True))
        # Half of a pin is no pin: every part must be readable.
        for each in SCENARIO:
            each.parse(link[each.name])
        return scenario(Settings(SCENARIO, link))

    def write(self, value: Scenario | None) -> str:
        return "~".join(map(str, astuple(value)[: len(SCENARIO)])) if value else ""

    def control(self, value: Scenario | None, settings: Settings) -> dict[str, Any]:
        actions = [(self.label, self.write(scenario(settings))), *[("Unpin", "")] * bool(value)]
        return {"is": "Actions", "actions": actions}

    def phrase(self, value: Scenario | None) -> str:
        return f"pinned: {_describe(value)}" if value else ""


def _describe(pinned: Scenario, apart_from: Scenario | None = None) -> str:
    """A scenario in a few words; only what differs, if it is to be told from another."""
    return ", ".join(
        each.phrase(value)
        for each in SCENARIO
        if (value := getattr(pinned, each.name)) != getattr(apart_from, each.name, None)
    )


LOG = Switch("log", "Log scale", rare=True)
COMPARE = Switch("compare", "Compare learners", rare=True)
RIVAL = LEARNER.but(
    name="against",
    label="Against",
    wording="against {}",
    rare=True,
    when=lambda settings: settings[COMPARE],
    narrow=lambda own, settings: own.without(settings[LEARNER]),
)
SECOND_RIVAL = RIVAL.but(
    name="and",
    label="And against",
    wording="and {}",
    narrow=lambda own, settings: own.without(settings[LEARNER], settings[RIVAL]),
)
PIN = Pin("pin", "Pin this curve", None, rare=True, when=lambda settings: not settings[COMPARE])


def _learners(settings: Settings) -> list[str]:
    return [settings[each] for each in (LEARNER, RIVAL, SECOND_RIVAL) if each in settings]


def _seconds_each(settings: Settings) -> float:
    # Here k-NN has three times as many values as the others.
    n, learners = settings[shared.N], _learners(settings)
    return sum(fitting_seconds(n, key) * (1.5 if key == "knn" else 1) for key in learners)


def scene(settings: Settings, run: Run) -> Scene:
    scenarios = [replace(scenario(settings), learner=key) for key in _learners(settings)]
    run.together(*scenarios)
    results = [run(each) for each in scenarios]
    result, numbers = results[0], export("tradeoff", scenarios, results)
    axis, checks = ComplexityAxis(result.learner, result.values), Control.counting(CHECKS, 1, 0)
    check = Button(checks, "Checks", to=1, toggles=True)
    total = sum_of_terms(result, CHECKS)
    if settings[COMPARE]:
        whose = f"<small>{escape(result.learner.label)}:</small> "
        blocks: list[Row | Bar | Text] = [
            Row(_side_by_side(results, settings[LOG])),
            Bar([axis.slider(result.choice.best, along=result.learner.key)]),
            Bar([replace(total, parts=[whose, *total.parts]), check]),
            Text([_winner(results)]),
        ]
        lower = Row([fits_chart(result), terms_along_x_chart(result)], "lower")
        return Scene(TITLE, blocks, [lower, numbers])

    pin = settings[PIN]
    errors = error_chart(result, settings[LOG], run(pin) if pin else None, CHECKS)
    if pin:
        difference = _describe(pin, scenarios[0]) or "now change a setting"
        errors = replace(errors, title=f"{errors.title} <i>Pinned: {escape(difference)}</i>")
    blocks = [
        Row([fits_chart(result), errors]),
        Bar([axis.slider(result.choice.best, along=errors.name)]),
        Bar([total, check]),
        diagnosis(result),
    ]
    return Scene(TITLE, blocks, [Row([terms_along_x_chart(result)], "short"), numbers])


def _side_by_side(results: Sequence[Simulation], log: bool) -> list[Chart]:
    """The learners' U-curves on one scale. The first has the slider."""
    curves = [u_curve(result, CHECKS) for result in results]
    scales = [u.scale(term_curves(each), log) for u, each in zip(curves, results, strict=True)]
    scale = Scale(min(s.low for s in scales), max(s.high for s in scales), log)
    charts: list[Chart] = []
    for u, result in zip(curves, results, strict=True):
        lowest = prose.number(u.height[u.best], decimals_of(results[0]))
        title = f"{escape(result.learner.label)}: lowest error {lowest}"
        chart = u.chart(result.learner.key, title, "", term_curves(result), scale)
        if charts:
            still = [mark for mark in chart.marks if mark.name not in ("current", "now")]
            chart = replace(chart, marks=still, click=None)
        charts.append(chart)
    return charts


def diagnosis(result: Simulation) -> Text:
    axis = ComplexityAxis(result.learner, result.values)
    sentences = [_diagnose(result, axis, index) for index in range(len(axis.values))]
    return Text([Pick(sentences, COMPLEXITY)], name="diagnosis")


def _diagnose(result: Simulation, axis: ComplexityAxis, index: int) -> str:
    terms, best = result.terms, result.choice.best
    bias2, variance, error = terms.bias2.value, terms.variance.value, terms.error.value
    here, there = (escape(axis.labels[each]) for each in (index, best))
    if error[index] < 1e-20:
        return f"<b>Exact:</b> with no {NOISE_WORD} to mislead it, {here} recovers the truth."
    if result.choice.tied[index]:
        rank = "has the lowest error" if index == best else f"is tied with the best, {there}"
        if not result.learner.axis.overfits and result.choice.tied[-2:].all():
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
    verdict = "Overfitting" if index > best else "Unsteady"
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


VIEW = View(
    "tradeoff",
    "Tradeoff",
    (*SCENARIO, LOG, COMPARE, RIVAL, SECOND_RIVAL, PIN),
    scene,
    seconds_each=_seconds_each,
    saves=True,
)
PAGE = Page(VIEW.key, VIEW.label, [VIEW], GUIDE)
