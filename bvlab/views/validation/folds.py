"""Validation on one dataset: its folds, the fit in each, and its curve."""

from collections.abc import Sequence
from dataclasses import replace
from html import escape

import numpy as np

from bvlab._core.arrays import Floats, Ints
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.validation_curve import ValidationCurve
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Coarse, Pick, Share, padded
from bvlab.scene.marks import Dots, EndLabels, Line, Mark
from bvlab.scene.model import Bar, Button, Chart, Control, Row, Scene, Text
from bvlab.scene.palette import HELD_OUT, INK, TRAINING, TRUTH, VARIANCE
from bvlab.scene.prose import coloured
from bvlab.views.base import Run, View
from bvlab.views.settings import Settings
from bvlab.views.shared import LEARNER, SEED, TRUTH_SETTINGS, summary
from bvlab.views.validation import schemes
from bvlab.views.validation.diagram import FOLD, FoldDiagram
from bvlab.views.validation.folds_experiment import GRID, Folds

TITLE = "Does validation choose well?"
REVEAL = "reveal"


def reveal_button(view: str, settings: Settings) -> Button:
    """The truth is hidden again for another problem, other learners or a new draw."""
    asked = summary(settings, *TRUTH_SETTINGS, LEARNER, schemes.RIVAL, SEED)
    control = Control.counting(REVEAL, 1, start=0, scope=f"{view} {asked}")
    return Button(control, "Reveal the truth", to=1, toggles=True)


def diagram_of(folds: Folds, repeats: int) -> FoldDiagram:
    held_out = np.array([len(held) for _, held in folds.validation.splits])
    return FoldDiagram(held_out / len(folds.y), repeats)


class FoldPlot:
    """The rows, as one fold divides them."""

    def __init__(self, folds: Folds) -> None:
        self.folds, splits = folds, folds.validation.splits
        self.scale = Scale.around(
            [folds.truth.min() - folds.reach, folds.truth.max() + folds.reach]
        )
        self.train_x, self.train_y, self.held_x, self.held_y = (
            padded([column[split[side]] for split in splits])
            for side in (0, 1)
            for column in (folds.x, folds.y)
        )

    def heights(self, table: Floats, *by: str) -> Pick:
        return Pick(Coarse(table, self.scale), *by)

    def chart(self, title: str, fits: Sequence[Mark]) -> Chart:
        train = Pick(Coarse(self.train_x), FOLD), self.heights(self.train_y, FOLD)
        held_out = Pick(self.held_x, FOLD), Pick(self.held_y, FOLD)
        marks = [
            Dots("training", *train, TRAINING, size=6, opacity=0.6),
            Line("truth", GRID, self.folds.truth, TRUTH, dash="dash", only_with=REVEAL),
            *fits,
            Dots("validation", *held_out, HELD_OUT, size=10, symbol="diamond"),
        ]
        axes = Scale(-1.03, 1.03).axis("input x"), self.scale.axis()
        return Chart("turn", title, marks, *axes, right=8)


def scene(settings: Settings, run: Run) -> Scene:
    experiment = schemes.experiment(settings)
    folds = run(experiment)
    result, picks = folds.validation, folds.picks(schemes.rule(settings))
    curve, diagram = ValidationCurve(result, int(picks[0])), diagram_of(folds, experiment.repeats)
    decimals = prose.decimals_for(result.loss.min())
    losses = (
        prose.live(result.losses[..., None], decimals, COMPLEXITY, FOLD)
        if diagram.crowded
        else prose.live(result.losses, decimals, COMPLEXITY)
    )
    column = diagram.column(
        0, "loss", losses, prose.live(result.loss[:, None], decimals, COMPLEXITY)
    )
    # The slider goes back to validation's pick whenever the rows are drawn or split anew.
    anew = summary(settings, *TRUTH_SETTINGS, SEED, *schemes.SPLITS)
    title = "Every turn holds out other rows" if diagram.n_folds > 1 else "Some rows are held out"
    unused = schemes.DATASETS.name
    choice = _choice(folds, curve.axis, curve.chosen, decimals).ignoring(unused)
    charts = [
        diagram.chart("folds", title, [column]).ignoring(unused).saying(choice),
        _fit_chart(folds).ignoring(unused),
        _curve_chart(folds, curve, picks).saying(choice),
    ]
    return Scene(
        TITLE,
        [
            Bar([diagram.slider(), reveal_button("folds", settings)]),
            Row(charts),
            Bar([curve.axis.slider(curve.chosen, along="curve", scope=anew)]),
            choice,
        ],
    )


def _fit_chart(folds: Folds) -> Chart:
    plot = FoldPlot(folds)
    ends = np.stack(np.broadcast_arrays(padded(folds.held_out), plot.held_y[:, None]), axis=-1)
    residuals = (
        Pick(plot.held_x[..., None].repeat(2, -1), FOLD),
        plot.heights(ends, FOLD, COMPLEXITY),
    )
    return plot.chart(
        f"This turn’s {coloured('fit', VARIANCE)} and {coloured('residuals', HELD_OUT)}",
        [
            Line("residuals", *residuals, HELD_OUT, width=2),
            Line("fit", GRID, plot.heights(folds.fits, COMPLEXITY, FOLD), VARIANCE),
        ],
    )


def _curve_chart(folds: Folds, curve: ValidationCurve, picks: Ints) -> Chart:
    x, risk, best = curve.axis.places, curve.scale.clip(folds.risk), [int(folds.risk.argmin())]
    this_fold = Pick(Coarse(folds.validation.losses.T, curve.scale), FOLD)
    steps, counts = np.unique(picks, return_counts=True)
    bars = Share(np.outer(0.13 * counts / counts.max(), [0, 1]))
    more = [
        Line("picks", x[steps, None].repeat(2, axis=1), bars, INK, width=4, opacity=0.7),
        curve.axis.cursor(top=1),
        Line("this turn", x, this_fold, HELD_OUT, width=2, opacity=0.7),
        Line("true risk", x, risk, TRUTH, width=4, dash="dash", only_with=REVEAL).reads(
            "true risk", TRUTH
        ),
        Dots("truly best", x[best], risk[best], TRUTH, size=19, symbol="star", only_with=REVEAL),
    ]
    labels = EndLabels.of([*curve.labels, ("true risk", TRUTH, [np.nan, risk[-1]])], by=[REVEAL])
    title = f"The validation curve <i>▮ its picks on {prose.counted(len(picks), 'dataset')}</i>"
    chart = curve.chart("curve", title, more=more, labels=labels)
    return replace(chart, click=curve.axis.click(), grow=1.3)


def _choice(folds: Folds, axis: ComplexityAxis, chosen: int, decimals: int) -> Text:
    result, best = folds.validation, int(folds.risk.argmin())
    labels = [escape(label) for label in axis.labels]
    greedy = int(result.train_losses.mean(axis=1).argmin())
    score, risk, test, lowest = prose.numbers(
        [result.loss[chosen], folds.risk[chosen], folds.test_loss[chosen], folds.risk[best]],
        decimals,
    )
    outcome = (
        "No other value is better."
        if best == chosen
        else f"The best was {labels[best]}, at {lowest}."
    )
    sentences = [
        f"{coloured('Validation', HELD_OUT)} picks {labels[chosen]}, with a score of {score}. "
        f"{coloured('Training loss', TRAINING)} would pick {labels[greedy]}.",
        f"Validation’s pick, {labels[chosen]}, scored {score}; the test set reads {test}, and its "
        f"{coloured('true risk', TRUTH)} is {risk}. {outcome}",
    ]
    on_show = [
        f"On show is {label}, which scores {text}. " if step != chosen else ""
        for step, (label, text) in enumerate(
            zip(labels, prose.numbers(result.loss, decimals), strict=True)
        )
    ]
    return Text([Pick(on_show, COMPLEXITY), Pick(sentences, REVEAL)], name="choice")


VIEW = View(
    "folds",
    "Folds",
    (*TRUTH_SETTINGS, LEARNER, *schemes.SPLITTING),
    scene,
    seconds_each=schemes.seconds_each,
)
