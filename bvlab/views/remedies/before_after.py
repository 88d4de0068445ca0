"""A model before and after a remedy, with a guess to make before the result shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from html import escape
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.figures.fits import FunctionPlot
from bvlab.figures.stacked import Stack, layers_of
from bvlab.scene import prose
from bvlab.scene.axes import Scale, room_for
from bvlab.scene.frames import Coarse, Pick, padded
from bvlab.scene.marks import Dots, Line, Mark, Words, note
from bvlab.scene.model import Bar, Button, Chart, Control, Row, Scene, Slider, Text
from bvlab.scene.palette import INK, MEAN, TRUTH, VARIANCE
from bvlab.scene.prose import BIAS2_WORD, VARIANCE_WORD
from bvlab.views import shared
from bvlab.views.settings import Choice, Settings

TITLE = "What can we do about it?"
N = shared.N.up_to(200)
START = Choice(
    "start",
    "Start from",
    "overfit",
    {"overfit": "An overfit model", "underfit": "An underfit model"},
)
ANSWER = "answer"
OUTCOMES = ("Mostly bias² falls", "Mostly variance falls", "It does not help")
_WORTHWHILE = 0.05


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
                ["unsettled: " * bool(doubt) + escape(label) for label, doubt in doubts], object
            ),
            plot.along_x(result.predictions),
            plot.along_x(result.mean_prediction),
            layers_of(result.terms),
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


def before_and_after(
    plot: FunctionPlot,
    before: Models,
    after: Models,
    sliders: Sequence[Slider],
    question: Bar,
    more: Sequence[Chart],
) -> Scene:
    totals = [models.terms.sum(axis=-1) for models in (before, after)]
    top = max(min(each.max(), 2 * totals[1].min() + 0.1) for each in totals)
    columns = [("before", before.terms, before.by), ("after", after.terms, after.by)]
    charts = [
        _fits_panel("before", plot, before),
        hidden(_fits_panel("after", plot, after)),
        hidden(term_columns(columns, top)),
    ]
    return Scene(
        TITLE,
        [question, Row(charts), Bar(sliders), outcome_text(before, after)],
        [Row([hidden(chart) for chart in more], "lower")],
    )


def _fits_panel(name: str, plot: FunctionPlot, models: Models) -> Chart:
    fits, mean = (plot.heights(table, *models.by) for table in (models.fits, models.mean))
    marks = [
        Dots("dataset", *models.points, INK, size=4.5, opacity=0.4),
        Line("fits", plot.x, fits, VARIANCE, width=1.3, opacity=0.45),
        Line("mean fit", plot.x, mean, MEAN, width=5),
        plot.truth_line(),
        note("setting", Pick(models.labels[..., None].tolist(), *models.by), y=0.96),
    ]
    key = (("fits", VARIANCE), ("mean", MEAN), ("truth", TRUTH))
    title = f"{name.capitalize()}: " + ", ".join(prose.coloured(*each) for each in key)
    return Chart(name, title, marks, plot.x_scale.axis("input x"), plot.y_scale.axis(), right=6)


def term_columns(columns: Sequence[tuple[str, Floats, tuple[str, ...]]], top: float) -> Chart:
    """A column is a name, (..., 3) terms, and the controls that they follow."""
    scale = Scale.up_to(1.15 * top)
    marks: list[Mark] = []

    def live(by: tuple[str, ...], table: Floats) -> Pick:
        return Pick(scale.clip(table, beyond=200), *by)

    for place, (name, terms, by) in enumerate(columns):
        stack = Stack(place + np.array([-0.36, 0.36]), terms[..., None, :])
        total = terms.sum(axis=-1, keepdims=True)
        texts = prose.live(total, prose.decimals_for(top), *by)
        above = Pick(np.minimum(total, scale.at(0.93)), *by)
        outline = live(by, total.repeat(2, axis=-1))
        marks += [
            *stack.areas(partial(live, by), opacity=0.75, prefix=f"{name} "),
            Line(f"{name} top", stack.x, outline, INK, width=2).with_ghost(),
            Words(f"{name} error", [place], above, texts, INK, side="top center"),
        ]
    ticks = {float(place): column[0] for place, column in enumerate(columns)}
    axes = Scale(-0.5, len(columns) - 0.55).axis(" ", ticks=ticks), scale.axis()
    marks.append(stack.labels(by))
    return Chart("terms", "The error", marks, *axes, right=room_for(["variance"]), grow=0.85)


def question_scope(view: str, settings: Settings) -> str:
    """Another problem, learner or start is a new question."""
    return " ".join([view, *(settings[each] for each in (shared.PROBLEM, shared.LEARNER, START))])


def guess_bar(question: str, options: Sequence[str], scope: str) -> Bar:
    """Position 0 is no answer yet; the last one declines to guess."""
    control = Control.counting(ANSWER, len(options) + 1, start=0, scope=scope)
    buttons = [
        Button(control, text, to=step) for step, text in enumerate([*options, "Just show me"], 1)
    ]
    return Bar([Text([f"<b>{question}</b>"], "line"), *buttons])


def judged(sentence: str, outcome: int, n_options: int) -> list[str]:
    """The sentence for each position of the answer."""
    marked = [
        "<b>Right.</b> " if option == outcome else "<b>Not quite.</b> "
        for option in range(n_options)
    ]
    return ["Make a guess to see the result.", *(mark + sentence for mark in marked), sentence]


def hidden(chart: Chart) -> Chart:
    return replace(chart, hidden_until=ANSWER)


def outcome_text(before: Models, after: Models) -> Text:
    old, new = np.broadcast_arrays(before.terms, after.terms)
    decimals = prose.decimals_for(new.sum(axis=-1).min())

    def sentence(was: Floats, now: Floats) -> list[str]:
        drop, texts = was - now, [prose.number(value, decimals) for value in (*was, *now)]
        change = drop.sum() / max(was.sum(), 1e-300)
        outcome = 2 if change < _WORTHWHILE else int(drop[1] > drop[2])
        overall = (
            f"{'falls' if change > 0 else 'rises'} by {prose.percent(abs(change))}"
            if change
            else "stays"
        )
        text = (
            f"{BIAS2_WORD} goes from {texts[2]} to {texts[5]} and {VARIANCE_WORD} from {texts[1]} "
            f"to {texts[4]}, so the error {overall}."
        )
        return judged(text, outcome, len(OUTCOMES))

    table = [sentence(*pair) for pair in zip(old.reshape(-1, 3), new.reshape(-1, 3), strict=True)]
    return Text(
        [Pick(np.array(table, object).reshape(*new.shape[:-1], -1).tolist(), *after.by, ANSWER)]
    )
