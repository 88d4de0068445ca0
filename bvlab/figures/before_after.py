"""A model before and after a remedy, with a guess to make before the result shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.figures.fits import FunctionPlot
from bvlab.scene import marks, prose
from bvlab.scene.frames import Coarse, Pick, padded
from bvlab.scene.marks import Scale
from bvlab.scene.model import Bar, Button, Chart, Control, Text
from bvlab.scene.palette import BIAS, INK, MEAN, NOISE, TRUTH, VARIANCE
from bvlab.scene.prose import BIAS2_WORD, VARIANCE_WORD
from bvlab.simulation.results import Simulation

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
        doubts = zip(plot.axis.labels, result.unsettled[result.order], strict=True)
        return cls(
            (control,),
            np.array(
                ["unsettled: " * bool(doubt) + escape(label) for label, doubt in doubts], object
            ),
            plot.arranged(result.predictions),
            plot.arranged(result.mean_prediction),
            stacked_terms(result)[result.order],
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

    def pick(self, table: Any) -> Any:
        return Pick(table, *self.by) if self.by else table


def stacked_terms(result: Simulation) -> Floats:
    terms = result.terms
    return np.column_stack([terms.noise, terms.variance.value, terms.bias2.value])


def fits_panel(name: str, plot: FunctionPlot, models: Models) -> Chart:
    scale = plot.y_scale
    traces = [
        marks.dots("dataset", *models.points, INK, size=4.5, opacity=0.4),
        marks.line(
            "fits", plot.x, models.pick(Coarse(scale.clip(models.fits))), VARIANCE, 1.3, "", 0.45
        ),
        marks.line("mean fit", plot.x, models.pick(Coarse(scale.clip(models.mean))), MEAN, 5),
        plot.truth_line(),
        marks.words(
            "setting",
            plot.x_scale.at([0.5]),
            scale.at([0.96]),
            models.pick(models.labels[..., None].tolist()),
            INK,
            "middle center",
        ),
    ]
    layout = marks.layout(plot.x_scale.axis("input x"), scale.axis(), right=6)
    key = (("fits", VARIANCE), ("mean", MEAN), ("truth", TRUTH))
    title = f"{name.capitalize()}: " + ", ".join(prose.coloured(*each) for each in key)
    return Chart(name, title, traces, layout)


def term_columns(
    columns: Sequence[tuple[str, Floats, tuple[str, ...]]], top: float, title: str
) -> Chart:
    """Stacked noise, variance and bias². A column is a name, (..., 3) terms, and controls."""
    scale, traces = Scale(0, 1.18 * top or 1), []
    layers = (("noise", NOISE), ("variance", VARIANCE), ("bias²", BIAS))
    for place, (name, terms, by) in enumerate(columns):
        tops = terms.cumsum(axis=-1)
        x = place + 0.36 * np.array([-1, -1, 1, 1])
        for layer, (term, colour) in enumerate(layers):
            low, high = tops[..., layer] - terms[..., layer], tops[..., layer]
            outline = scale.clip(np.stack([low, high, high, low], axis=-1), beyond=0)
            traces.append(marks.area(f"{name} {term}", x, Pick(outline, *by), colour, 0.75))
        totals = prose.numbers(tops[..., -1:], prose.decimals_for(top))
        totals = np.char.add(np.where(tops[..., -1:] > scale.high, "▲ ", ""), totals).tolist()
        above = np.minimum(tops[..., -1:], scale.at(0.93))
        traces.append(
            marks.words(
                f"{name} error", [place], Pick(above, *by), Pick(totals, *by), INK, "top center"
            )
        )
    ends = [
        (term, colour, (tops - terms / 2)[..., layer])
        for layer, (term, colour) in enumerate(layers)
    ]
    edge = len(columns) - 0.55
    traces.append(marks.end_labels(edge, scale, ends, by=by))
    ticks: dict[str, Any] = {
        "tickvals": list(range(len(columns))),
        "ticktext": [c[0] for c in columns],
    }
    layout = marks.layout(Scale(-0.5, edge).axis(" ", **ticks), scale.axis(), right=72)
    return Chart("terms", title, traces, layout, grow=0.8)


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
