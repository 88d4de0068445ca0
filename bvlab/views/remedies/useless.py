"""What features of pure noise do to k-NN and to a tree."""

from collections.abc import Sequence
from html import escape

import numpy as np

from bvlab.figures.fits import FunctionPlot
from bvlab.figures.stacked import layers_of
from bvlab.scene.frames import Coarse, Pick, padded
from bvlab.scene.marks import Dots, note
from bvlab.scene.model import Bar, Chart, Control, Row, Scene, Slider, Text
from bvlab.scene.palette import VARIANCE
from bvlab.scene.prose import counted
from bvlab.simulation.results import Simulation
from bvlab.views import shared
from bvlab.views.base import Run, View
from bvlab.views.remedies.before_after import (
    ANSWER,
    TITLE,
    N,
    from_to,
    guess_bar,
    hidden,
    judged,
    question_scope,
    term_columns,
)
from bvlab.views.remedies.experiments import USELESS, UselessFeatures
from bvlab.views.remedies.finding import sufferer
from bvlab.views.scenario import Scenario
from bvlab.views.settings import Settings
from bvlab.views.shared import DATASETS, SEED, TRUTH_SETTINGS

EXTRA = "useless"


def scene(settings: Settings, run: Run) -> Scene:
    """Each learner is at its best complexity for each count of features."""
    results = run(UselessFeatures(Scenario.of(settings)))
    plot = FunctionPlot(results[0][0])
    names = [escape(series[0].learner.label) for series in results]
    terms = np.array([[layers_of(r.terms)[r.choice.best] for r in series] for series in results])
    errors = terms.sum(axis=-1)
    columns = [(name, table, (EXTRA,)) for name, table in zip(names, terms, strict=True)]
    charts = [
        *(_cloud(plot, name, series) for name, series in zip(names, results, strict=True)),
        term_columns(columns, errors.max()),
    ]
    options = [*(f"{name} suffers more" for name in names), "Neither suffers"]

    def changes(step: int) -> str:
        return ", and that of ".join(
            f"{name} {from_to(row[0], row[step], errors.min())}"
            for name, row in zip(names, errors, strict=True)
        )

    verdicts = [
        judged(options, sufferer(errors[:, 0], errors[:, step]), f"the error of {changes(step)}.")
        for step in range(len(USELESS))
    ]
    outcome = Text([Pick(verdicts, EXTRA, ANSWER)], name="outcome")
    control = Control(EXTRA, USELESS, [str(count) for count in USELESS], len(USELESS) - 1)
    question = Pick([f"With {counted(n, 'more feature')} of pure noise:" for n in USELESS], EXTRA)
    return Scene(
        TITLE,
        [
            guess_bar(question, options, question_scope(EXTRA, settings)),
            Row([hidden(chart).saying(outcome) for chart in charts]),
            Bar([Slider(control, "Useless features", seconds=[0.9] * len(USELESS))]),
            outcome,
        ],
    )


def _cloud(plot: FunctionPlot, name: str, series: Sequence[Simulation]) -> Chart:
    """Predictions against the one feature that matters: a line at first, and then a cloud."""
    sampled = [(r, slice(None, None, max(len(r.X_query) // 200, 1))) for r in series]
    x = padded([np.tile(r.X_query[some, 0], 3) for r, some in sampled])
    y = padded([r.predictions[r.choice.best, :3, some].ravel() for r, some in sampled])
    settings = [[f"best {escape(r.learner.axis.name)} = {r.best}"] for r in series]
    marks = [
        Dots(
            "predictions",
            Pick(Coarse(x), EXTRA),
            plot.heights(y, EXTRA),
            VARIANCE,
            size=5,
            opacity=0.5,
        ),
        plot.truth_line(),
        note("setting", Pick(settings, EXTRA), y=0.96),
    ]
    axes = plot.x_scale.axis("the feature that matters"), plot.y_scale.axis()
    return Chart(series[0].learner.key, f"{name}: three fits’ predictions", marks, *axes, right=6)


VIEW = View(
    EXTRA,
    "Useless features",
    (*TRUTH_SETTINGS, shared.NOISE, N, DATASETS.up_to(100), SEED),
    scene,
    seconds_each=lambda settings: 30 * shared.fitting_seconds(settings[N], "tree"),
)
