"""The diagnosis of a real table. Its names and values reach these figures only as text."""

from html import escape

import numpy as np
import pandas as pd

from bvlab.diagnosis import answer, charts, report
from bvlab.diagnosis.result import Diagnosis
from bvlab.figures.bars import bar_chart
from bvlab.figures.tables import TERMS
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.model import Chart, Export, Row, Scene, Text
from bvlab.scene.palette import BIAS, NOISE, TRUTH
from bvlab.scene.prose import VARIANCE_WORD, coloured
from bvlab.views.validation.replay_experiment import mean_over_datasets
from bvlab.views.your_data import bootstrap

GUIDE = """
Each model is fitted to an eighth, a quarter, half and all of each fold's training rows, and scored
on the same held-out rows. The forecast carries those curves on. It holds for more rows of the same
kind: with groups that means more groups, and with a time column a longer history.

**Variance** is how far two fits to separate rows differ. With one table the truth is unknown, so
**bias²** and **noise** can only be bounded: whatever another model removes was not noise.

Each next step was fitted and scored on the same folds. It is recommended only if its whole interval
lies above zero.
"""


def diagnosis_scene(
    found: Diagnosis, options: report.Options, python: str | None, example: str
) -> Scene:
    """With no Python yet, it is a first look at one model while the rest is fitted."""
    invitation = f"This is an example: {example}. Upload your own table in the sidebar."
    lead = [Text([invitation], "lead")] if example else []
    figures: list[Chart | Text] = [charts.learning_chart(found, goal=options.goal)]
    if found.one_fit is not None:
        figures.append(charts.fit_chart(found, single_rows=True))
    if not python:
        waiting = (
            f'<p aria-busy="true"><b>A first look, at {escape(found.name)}.</b> '
            "The other models and the next steps are still being fitted…</p>"
        )
        return Scene(report.TITLE, [*lead, Text([waiting], "verdict", "verdict"), Row(figures)])
    if panel := answer.terms_and_steps(found):
        figures.insert(0, Text([panel], "answer", "answer"))
    numbers = pd.concat([found.learning_curve, found.forecast])
    return Scene(
        report.TITLE,
        [*lead, Text([answer.verdict(found, options.goal)], "verdict", "verdict"), Row(figures)],
        [Export("diagnosis", numbers.to_csv(index=False, lineterminator="\n"), python)],
    )


def methods_scene(methods: bootstrap.Methods) -> Scene:
    names = ["Truth", "Disjoint sets", "Bootstrap"]
    means = [mean_over_datasets(table) for table in (methods.disjoint, methods.bootstrap)]
    figures = []
    for term, (name, colour) in enumerate(TERMS):
        lengths = np.array([methods.truth[term], *(mean.value[term] for mean in means)])
        margins = np.array([0, *(2 * mean.se[term] for mean in means)])
        texts, colours = prose.numbers(lengths, 3), [TRUTH, colour, NOISE]
        title = coloured(name, colour)
        figures.append(
            bar_chart(
                f"method-{term}",
                title,
                names,
                lengths,
                texts,
                colours,
                margins=margins,
                scale=Scale(0, 0.5),
            )
        )
    setting = (
        f"1-NN on sin(πx) with σ = {bootstrap.NOISE}: the mean of {bootstrap.N_TABLES} tables of "
        f"{bootstrap.N_ROWS} rows each."
    )
    found = means[1].value[1] / methods.truth[1]
    sentence = (
        f"Bootstrap samples share rows, so their fits agree too well: it finds {found:.0%} of the "
        f"{VARIANCE_WORD}, and calls the rest {coloured('bias', BIAS)}."
    )
    return Scene(
        "Why other tools disagree",
        [Text([setting], "line"), Row(figures, "lower"), Text([sentence])],
    )
