"""Validation on one dataset: its turns and its curve, and a duel between two learners."""

from dataclasses import replace
from html import escape
from typing import Any

import numpy as np

from bvlab.experiments.folds import GRID, Folds
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.curves import calm_top
from bvlab.figures.fold_diagram import HELD_OUT, MAX_LABELLED, TURN, FoldDiagram, turn_slider
from bvlab.scene import marks, prose
from bvlab.scene.frames import Coarse, Pick, after_blank, padded
from bvlab.scene.marks import Scale
from bvlab.scene.model import Bar, Button, Chart, Control, Row, Scene, Text, Trace
from bvlab.scene.palette import INK, TRAINING, TRUTH, VARIANCE
from bvlab.scene.prose import coloured

REVEAL = "reveal"
_SIDES = (VARIANCE, INK)


def reveal_button(scope: str, label: str = "Reveal the truth") -> Button:
    """Hidden again whenever `scope` changes."""
    return Button(Control.counting(REVEAL, 1, start=0, scope=scope), label, to=1)


def _once_revealed(values: Any) -> Pick:
    return Pick(after_blank(np.asarray(values)[None]), REVEAL)


def _diagram(folds: Folds, repeats: int) -> FoldDiagram:
    splits = folds.validation.splits
    shares = np.array([len(held) for _, held in splits]) / len(folds.y)
    return FoldDiagram(shares, len(splits) // repeats)


class _TurnPlot:
    def __init__(self, folds: Folds) -> None:
        self.folds = folds
        self.scale = Scale.around(np.r_[folds.y, folds.truth], 0.08)
        splits = folds.validation.splits
        self.train_x, self.train_y, self.held_x, self.held_y = (
            padded([column[split[side]] for split in splits])
            for side in (0, 1)
            for column in (folds.x, folds.y)
        )

    def chart(self, title: str, fits: list[Trace]) -> Chart:
        train = [Pick(Coarse(table), TURN) for table in (self.train_x, self.train_y)]
        traces = [
            marks.dots("training", train[0], train[1], TRAINING, 6, opacity=0.6),
            marks.line("truth", GRID, _once_revealed(self.folds.truth), TRUTH, dash="dash"),
            *fits,
            marks.dots(
                "validation",
                Pick(self.held_x, TURN),
                Pick(self.held_y, TURN),
                HELD_OUT,
                10,
                "diamond",
            ),
        ]
        layout = marks.layout(Scale(-1.03, 1.03).axis("input x"), self.scale.axis(), right=8)
        return Chart("turn", title, traces, layout)


def folds_scene(folds: Folds, repeats: int = 1, rule: str = "lowest") -> Scene:
    result = folds.validation
    axis = ComplexityAxis(result.learner, result.values, result.order)
    decimals = prose.decimals_for(result.loss.min())
    chosen = result.chosen_index(rule)
    diagram = _diagram(folds, repeats)
    losses, scores = (
        prose.numbers(table[result.order], decimals, COMPLEXITY)
        for table in (result.losses, result.loss[:, None])
    )
    charts = [
        diagram.chart(
            "folds", "Every turn holds out other rows", [diagram.column(0, "loss", losses, scores)]
        ),
        _turn_chart(folds, axis),
        _curve_chart(folds, axis, chosen),
    ]
    return Scene(
        [
            Bar([axis.slider(axis.step_of(chosen))]),
            Bar([turn_slider(diagram.n_turns), reveal_button("folds")]),
            Row(charts, size="main"),
            Text([Pick(_choice_sentences(folds, axis, chosen, decimals), REVEAL)]),
        ]
    )


def _turn_chart(folds: Folds, axis: ComplexityAxis) -> Chart:
    plot = _TurnPlot(folds)
    predictions = plot.scale.clip(padded(folds.held_out)[:, axis.order])
    ends = np.stack(np.broadcast_arrays(predictions, plot.held_y[:, None]), axis=-1)
    residuals = (
        Pick(plot.held_x[..., None].repeat(2, -1), TURN),
        Pick(Coarse(ends), TURN, COMPLEXITY),
    )
    fit = Pick(Coarse(plot.scale.clip(folds.fits[axis.order])), COMPLEXITY, TURN)
    return plot.chart(
        f"This turn’s {coloured('fit', VARIANCE)} and {coloured('residuals', HELD_OUT)}",
        [marks.line("residuals", *residuals, HELD_OUT, 2), marks.line("fit", GRID, fit, VARIANCE)],
    )


def _curve_chart(folds: Folds, axis: ComplexityAxis, chosen: int) -> Chart:
    result, order = folds.validation, axis.order
    loss, risk, train = (
        result.loss[order],
        folds.risk[order],
        result.train_losses.mean(axis=1)[order],
    )
    top = max(1.25 * calm_top(loss, 1.15), 1.1 * np.quantile(result.losses[chosen], 0.8))
    scale = Scale(0, top if loss.max() > 1e-20 else 1)
    turns = scale.clip(result.losses[order].T, beyond=3)
    step = axis.step_of(chosen)
    labels = [
        ("validation", HELD_OUT, loss[-1]),
        ("training", TRAINING, train[-1]),
        ("true risk", TRUTH, risk[-1]),
    ]
    names = marks.end_labels(1.03, scale, labels)
    names["text"] = Pick([[*names["text"][:2], ""], names["text"]], REVEAL)
    best = int(risk.argmin())
    traces = [
        axis.cursor(scale, loss),
        marks.line("turns", axis.places, turns[: 2 * MAX_LABELLED], HELD_OUT, 1, opacity=0.35),
        marks.line("this turn", axis.places, Pick(Coarse(turns), TURN), HELD_OUT, 2, opacity=0.7),
        marks.line("training", axis.places, scale.clip(train), TRAINING, dash="dot"),
        marks.line("true risk", axis.places, _once_revealed(scale.clip(risk, 3)), TRUTH, 4, "dash"),
        marks.line("validation", axis.places, scale.clip(loss, 3), HELD_OUT, 5),
        marks.dots(
            "truly best", axis.places[[best]], _once_revealed(risk[[best]]), TRUTH, 19, "star"
        ),
        marks.dots("chosen", axis.places[[step]], loss[[step]], INK, 19, "star"),
        names,
    ]
    if loss.max() > scale.high:
        traces.append(
            marks.words(
                "warning",
                [1],
                scale.at([0.97]),
                [f"▲ up to {prose.rough(loss.max())}"],
                INK,
                "middle left",
            )
        )
    layout = axis.layout(scale.axis(), right=84, ends=False)
    return Chart("curve", "The validation curve", traces, layout, axis.click(), grow=1.15)


def _choice_sentences(folds: Folds, axis: ComplexityAxis, chosen: int, decimals: int) -> list[str]:
    def label(index: int) -> str:
        return escape(axis.labels[axis.step_of(index)])

    result, best = folds.validation, int(folds.risk.argmin())
    train = result.train_losses.mean(axis=1)[axis.order]
    greedy = int(axis.order[train.argmin()])
    score, risk, test, lowest = (
        prose.number(value, decimals)
        for value in (
            result.loss[chosen],
            folds.risk[chosen],
            folds.test_loss[chosen],
            folds.risk[best],
        )
    )
    outcome = (
        "No other value is better."
        if best == chosen
        else f"The best was {label(best)}, at {lowest}."
    )
    return [
        f"{coloured('Validation', HELD_OUT)} picks {label(chosen)}, with a score of {score}. "
        f"{coloured('Training loss', TRAINING)} would pick {label(greedy)}.",
        f"{label(chosen)} scored {score}; the test set reads {test}, and its "
        f"{coloured('true risk', TRUTH)} is {risk}. {outcome}",
    ]


def duel_scene(first: Folds, second: Folds, repeats: int = 1, rule: str = "lowest") -> Scene:
    """Each learner enters with the complexity that validation chose for it."""
    sides = [(folds, folds.validation.chosen_index(rule)) for folds in (first, second)]
    decimals = prose.decimals_for(first.validation.loss.min())
    losses = np.array([folds.validation.losses[index] for folds, index in sides])
    risks = [folds.risk[index] for folds, index in sides]
    names = [
        coloured(f.validation.learner.label, c) for (f, _), c in zip(sides, _SIDES, strict=True)
    ]
    diagram, plot = _diagram(first, repeats), _TurnPlot(first)
    turns = np.arange(diagram.n_turns)
    columns, fits, entrants = [], [], []
    for number, ((folds, index), colour) in enumerate(zip(sides, _SIDES, strict=True)):
        result = folds.validation
        texts = prose.numbers(losses[number], decimals)
        so_far = [[text if turn <= now else "" for turn, text in enumerate(texts)] for now in turns]
        means = prose.numbers((losses[number].cumsum() / (turns + 1))[:, None], decimals, TURN)
        shown = Pick(so_far, TURN) if len(turns) <= MAX_LABELLED else texts
        columns.append(diagram.column(number, "AB"[number], shown, means, colour))
        curve = Pick(Coarse(plot.scale.clip(folds.fits[index])), TURN)
        fits.append(marks.line(f"fit {number}", GRID, curve, colour, 4 - number, "dot" * number))
        setting = ComplexityAxis(result.learner, result.values, result.order)
        style = ("solid", "dotted")[number]
        entrants.append(
            f"{names[number]} ({escape(setting.labels[setting.step_of(index)])}, {style})"
        )

    scores = losses.mean(axis=1)
    winner = int(scores.argmin())
    wins = np.array([losses[0] < losses[1], losses[1] < losses[0]]).cumsum(axis=1)
    standings = [f"Turns won so far: {names[0]} {a}, {names[1]} {b}." for a, b in wins.T]
    shown_scores = prose.numbers(np.sort(scores), decimals)
    standings[-1] += (
        f" {names[winner]} has the lower mean, {shown_scores[0]} against {shown_scores[1]}."
    )
    verdict = "right" if risks[winner] <= risks[1 - winner] else "wrong"
    shown_risks = prose.numbers(risks, decimals)
    truth = (
        f"{coloured('True risks', TRUTH)}: {names[0]} {shown_risks[0]}, {names[1]} "
        f"{shown_risks[1]}. "
        f"Validation chose {names[winner]}, and was <b>{verdict}</b>."
    )
    charts = [
        replace(
            diagram.chart("folds", f"The same folds for A, {names[0]}, and B, {names[1]}", columns),
            grow=1.1,
        ),
        plot.chart(" against ".join(entrants), fits),
    ]
    return Scene(
        [
            Bar([turn_slider(diagram.n_turns), reveal_button("duel")]),
            Row(charts),
            Text([Pick(standings, TURN), "<br>", Pick(["", truth], REVEAL)], name="standings"),
        ]
    )
