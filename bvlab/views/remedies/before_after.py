"""A model before and after a remedy, with a guess to make before the result shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bvlab._core.arrays import NEGLIGIBLE, Floats
from bvlab.figures.fits import CLOUD_KEY, FunctionPlot
from bvlab.figures.stacked import Stack, layers_of
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Coarse, Pick, padded
from bvlab.scene.marks import Dots, Label, Line, Mark, note
from bvlab.scene.model import Bar, Button, Chart, Control, Text
from bvlab.scene.palette import INK
from bvlab.scene.prose import BIAS2_WORD, VARIANCE_WORD
from bvlab.views import shared
from bvlab.views.remedies import finding
from bvlab.views.settings import Choice, Settings

TITLE = "Which remedy helps?"
N = shared.N.starting_at(shared.MIN_ROWS).up_to(200)
START = Choice(
    "start",
    "Start from",
    "overfit",
    {"overfit": "An overfit model", "underfit": "An underfit model"},
)
ANSWER = "answer"
OUTCOMES = ("Mostly bias² falls", "Mostly variance falls", "It does not help")


@dataclass(frozen=True)
class Models:
    """A model for each position of the controls in `by`. Arrays start with an axis for each."""

    by: tuple[str, ...]
    labels: Any
    fits: Floats
    mean: Floats
    #: (..., 3): noise, variance and bias².
    terms: Floats
    #: One dataset's points; live if the dataset changes.
    points: tuple[Any, Any]

    @classmethod
    def along(cls, plot: FunctionPlot, control: str) -> "Models":
        result = plot.result
        doubts = zip(plot.axis.labels, result.unsettled, strict=True)
        return cls(
            (control,),
            np.array(
                [
                    escape(f"{label} (error may be larger)" if doubt else label)
                    for label, doubt in doubts
                ],
                object,
            ),
            plot.along_x(result.predictions),
            plot.along_x(result.mean_prediction),
            np.where(
                result.terms.error.value[:, None] < result.invisible, 0, layers_of(result.terms)
            ),
            (result.X_train[0, :, 0], result.y_train[0]),
        )

    @classmethod
    def across(cls, parts: Sequence["Models"], control: str) -> "Models":
        tables = (
            np.array([getattr(p, name) for p in parts])
            for name in ("labels", "fits", "mean", "terms")
        )
        x, y = (Pick(Coarse(padded([p.points[side] for p in parts])), control) for side in (0, 1))
        labels, fits, mean, terms = tables
        return cls((control, *parts[0].by), labels, fits, mean, terms, (x, y))

    def at(self, step: int, label: str = "") -> "Models":
        labels = np.array(label or self.labels[step], object)
        return Models((), labels, self.fits[step], self.mean[step], self.terms[step], self.points)


def compared(plot: FunctionPlot, before: Models, after: Models) -> tuple[list[Chart], Text]:
    """The fits before and after, and their errors side by side; and their one sentence."""
    totals = [models.terms.sum(axis=-1) for models in (before, after)]
    top = max(min(each.max(), 2 * totals[1].min() + 0.1) for each in totals)
    columns = [("before", before.terms, before.by), ("after", after.terms, after.by)]
    outcome = outcome_text(before, after)
    charts = [
        _fits_panel("before", plot, before),
        hidden(_fits_panel("after", plot, after)),
        hidden(term_columns(columns, top)),
    ]
    return [each.saying(outcome) for each in charts], outcome


def _fits_panel(name: str, plot: FunctionPlot, models: Models) -> Chart:
    fits, mean = (plot.heights(table, *models.by) for table in (models.fits, models.mean))
    marks = [
        Dots("dataset", *models.points, INK, size=4.5, opacity=0.4),
        *plot.cloud(fits, mean),
        note("setting", Pick(models.labels[..., None].tolist(), *models.by), y=0.96),
    ]
    title = f"{name.capitalize()}: {CLOUD_KEY}"
    return Chart(name, title, marks, plot.x_scale.axis("input x"), plot.y_scale.axis(), right=6)


def _least(errors: ArrayLike) -> float:
    """The smallest error that is not 0, which decides how many decimals are printed."""
    return float(min((each for each in np.ravel(errors) if each), default=0))


def term_columns(columns: Sequence[tuple[str, Floats, tuple[str, ...]]], top: float) -> Chart:
    """A column is a name, (..., 3) terms, and the controls that they follow."""
    scale = Scale.up_to(1.15 * top)
    marks: list[Mark] = []
    decimals = prose.decimals_for(max(_least(terms.sum(axis=-1)) for _, terms, _ in columns))

    def live(by: tuple[str, ...], table: Floats) -> Pick:
        return Pick(scale.clip(table, beyond=200), *by)

    for place, (name, terms, by) in enumerate(columns):
        stack = Stack(place + np.array([-0.36, 0.36]), terms[..., None, :])
        total = terms.sum(axis=-1, keepdims=True)
        texts = prose.live(total, decimals, *by)
        above = Pick(np.minimum(total, scale.at(0.93)), *by)
        outline = live(by, total.repeat(2, axis=-1))
        marks += [
            *stack.areas(partial(live, by), opacity=0.75, prefix=f"{name} "),
            Line(f"{name} top", stack.x, outline, INK, width=2).with_ghost(),
            Label(f"{name} error", [place], above, texts, INK, side="top center"),
        ]
    ticks = {float(place): column[0] for place, column in enumerate(columns)}
    axes = Scale(-0.5, len(columns) - 0.55).axis(" ", ticks=ticks), scale.axis()
    marks.append(stack.labels(by))
    return Chart("terms", "The error", marks, *axes, grow=0.85)


def question_scope(view: str, settings: Settings) -> str:
    """Another problem, learner or start is a new question."""
    return f"{view} {shared.summary(settings, *shared.TRUTH_SETTINGS, shared.LEARNER, START)}"


def guess_bar(question: Pick, options: Sequence[str], scope: str) -> Bar:
    """Position 0 is no answer yet; the last one declines to guess."""
    control = Control.counting(ANSWER, len(options) + 1, start=0, scope=scope, lapses=True)
    buttons = [
        Button(control, text, to=step) for step, text in enumerate([*options, "Just show me"], 1)
    ]
    return Bar([Text(["<b>", question, "</b>"], "line"), *buttons])


def judged(options: Sequence[str], right: int, reason: str) -> list[str]:
    """The sentence for each position of the answer."""
    answer = f"The answer is “{options[right]}”: {reason}"
    marks = ["Right." if option == right else "Not quite." for option in range(len(options))]
    return ["Make a guess to see the result.", *(f"<b>{m}</b> {answer}" for m in marks), answer]


def hidden(chart: Chart) -> Chart:
    return replace(chart, hidden_until=ANSWER)


def from_to(before: float, after: float, typical: float) -> str:
    """Words for a change, to the decimals that suit `typical` unless it is far larger."""
    decimals = min(prose.decimals_for(typical), max(prose.decimals_for(max(before, after)), 4))
    old, new = (prose.number(each * (each >= NEGLIGIBLE), decimals) for each in (before, after))
    return f"stays at {old}" if old == new else f"goes from {old} to {new}"


def _changes(was: Floats, now: Floats) -> str:
    percent, typical = finding.change(was.sum(), now.sum()), _least([was.sum(), now.sum()])
    overall = f"{'falls' if percent < 0 else 'rises'} by {abs(percent):,}%"
    if percent == 0:
        overall = "stays as it is"
    elif percent <= -100:
        overall = "falls by over 99%"
    elif not was.sum():
        overall = "rises from next to nothing"
    elif percent > 900:
        overall = "grows more than tenfold"
    return (
        f"{BIAS2_WORD} {from_to(was[2], now[2], typical)} and {VARIANCE_WORD} "
        f"{from_to(was[1], now[1], typical)}, so the error {overall}"
    )


def outcome_text(before: Models, after: Models) -> Text:
    old, new = (each.reshape(-1, 3) for each in np.broadcast_arrays(before.terms, after.terms))
    verdicts = []
    for was, now, label in zip(old, new, after.labels.ravel(), strict=True):
        reason = f"at {label}, {_changes(was, now)}"
        if -finding.WORTHWHILE < finding.change(was.sum(), now.sum()) < 0:
            reason += f", and under {finding.WORTHWHILE}% is no real help"
        verdicts.append(judged(OUTCOMES, finding.outcome(was, now), f"{reason}."))
    table = np.array(verdicts, object).reshape(*after.labels.shape, -1)
    return Text([Pick(table.tolist(), *after.by, ANSWER)], name="outcome")
