"""Two learners on the same folds, each with the complexity that validation chose for it."""

from dataclasses import replace
from html import escape

import numpy as np
from numpy.typing import ArrayLike

from bvlab.figures.complexity import ComplexityAxis
from bvlab.scene import prose
from bvlab.scene.frames import Pick
from bvlab.scene.marks import Line
from bvlab.scene.model import Bar, Row, Scene, Text
from bvlab.scene.palette import INK, TRUTH, VARIANCE
from bvlab.scene.prose import coloured
from bvlab.views.base import Run, View
from bvlab.views.settings import Settings
from bvlab.views.shared import LEARNER, TRUTH_SETTINGS
from bvlab.views.validation import schemes
from bvlab.views.validation.diagram import FOLD
from bvlab.views.validation.folds import REVEAL, TITLE, FoldPlot, diagram_of, reveal_button
from bvlab.views.validation.folds_experiment import GRID
from bvlab.views.validation.schemes import RIVAL

_COLOURS = (VARIANCE, INK)


def lower(pair: ArrayLike, decimals: int) -> int | None:
    """The index of the lower of two losses, or None if they are the same to those decimals."""
    first, second = (round(each, decimals) for each in np.asarray(pair, float).tolist())
    return None if first == second else int(second < first)


def _tied(count: int) -> str:
    return f", {count} tied" if count else ""


def scene(settings: Settings, run: Run) -> Scene:
    experiment = schemes.experiment(settings)
    sides = [run(experiment.with_learner(settings[each])) for each in (LEARNER, RIVAL)]
    decimals = prose.decimals_for(sides[0].validation.loss.min())
    diagram, plot = diagram_of(sides[0], experiment.repeats), FoldPlot(sides[0])
    played = np.arange(1, diagram.n_folds + 1)
    names, entrants, columns, fits, losses, risks, everywhere = [], [], [], [], [], [], []
    for number, (folds, colour) in enumerate(zip(sides, _COLOURS, strict=True)):
        result, picks = folds.validation, folds.picks(schemes.rule(settings))
        own, texts = result.losses[picks[0]], prose.numbers(result.losses[picks[0]], decimals)
        so_far = [
            texts[count - 1 : count]
            if diagram.crowded
            else texts[:count] + [""] * (len(own) - count)
            for count in played
        ]
        means = prose.live((own.cumsum() / played)[:, None], decimals, FOLD)
        columns.append(diagram.column(number, "AB"[number], Pick(so_far, FOLD), means, colour))
        curve = plot.heights(folds.fits[picks[0]], FOLD)
        fit = Line(f"fit {number}", GRID, curve, colour, width=4).with_ghost()
        fits.append(replace(fit, width=3, dash="dot") if number else fit)
        setting = ComplexityAxis(result.learner, result.values).labels[picks[0]]
        names.append(coloured(result.learner.label, colour))
        entrants.append(f"{names[-1]} ({escape(setting)}, {('solid', 'dotted')[number]})")
        losses.append(own)
        risks.append(folds.risk[picks[0]])
        everywhere.append(np.take_along_axis(folds.scores, picks[None], axis=0)[0])

    wins = np.array([losses[0] < losses[1], losses[1] < losses[0]]).cumsum(axis=1)
    standings = [
        f"Turns won so far: {names[0]} {a}, {names[1]} {b}{_tied(turn - a - b)}."
        for turn, (a, b) in enumerate(wins.T, start=1)
    ]
    scores, shown_risks = (prose.numbers(each, decimals) for each in (np.mean(losses, 1), risks))
    winner, better = lower(np.mean(losses, 1), decimals), lower(risks, decimals)
    both = ", ".join(map(" ".join, zip(names, shown_risks, strict=True)))
    truth = f"{coloured('True risks', TRUTH)}: {both}."
    if winner is None:
        standings[-1] += f" The means are tied, at {scores[0]}."
    else:
        standings[-1] += (
            f" {names[winner]} has the lower mean, {scores[winner]} against {scores[1 - winner]}."
        )
        verdict = f"was <b>{'right' if winner == better else 'wrong'}</b>"
        verdict = "it made no difference" if better is None else verdict
        truth += f" Validation chose {names[winner]}, and {verdict}."
    margins = (everywhere[1] - everywhere[0]).round(decimals)
    elsewhere = (
        f"Repeated on {prose.counted(len(margins), 'dataset')}: {names[0]} wins "
        f"{(margins > 0).sum()}, {names[1]} {(margins < 0).sum()}{_tied((margins == 0).sum())}."
    )
    table = diagram.chart("folds", f"The same folds for A, {names[0]}, and B, {names[1]}", columns)
    unused = schemes.DATASETS.name
    standing = Text([Pick(standings, FOLD), "<br>", Pick(["", truth], REVEAL)], name="standings")
    words = standing.ignoring(unused), Text([elsewhere], "line", "elsewhere")
    charts = replace(table, grow=1.1), plot.chart(" against ".join(entrants), fits)
    return Scene(
        TITLE,
        [
            Bar([diagram.slider(), reveal_button("duel", settings)]),
            Row([chart.ignoring(unused).saying(*words) for chart in charts]),
            *words,
        ],
    )


VIEW = View(
    "duel",
    "Duel",
    (*TRUTH_SETTINGS, LEARNER, RIVAL, *schemes.SPLITTING),
    scene,
    seconds_each=schemes.seconds_each,
)
