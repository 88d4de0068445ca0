"""The diagnosis of a real table. Its names and values reach these figures only as text."""

import numpy as np
import pandas as pd

from bvlab.diagnosis import report, tables
from bvlab.diagnosis.result import Diagnosis
from bvlab.experiments import bootstrap
from bvlab.experiments.replay import mean_over_datasets
from bvlab.figures.bars import bar_chart
from bvlab.figures.learning import learning_chart, setting_chart
from bvlab.figures.tables import TERMS
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.model import Block, Chart, Export, Row, Scene, Text
from bvlab.scene.palette import BIAS, NOISE, TRUTH
from bvlab.scene.prose import VARIANCE_WORD, coloured

GUIDE = """
Each model is fitted to an eighth, a quarter, half and all of each fold's training rows, and scored
on the same held-out rows. The forecast carries that curve on. It holds for more rows of the same
kind: with groups that means more groups, and with a time column a longer history.

With one table the truth is unknown, so bias² and noise cannot be told apart. Variance can be
measured wherever two separate training sets fit: their fits are compared on rows that neither saw.
"""


def diagnosis_scene(found: Diagnosis, by: str | None, python: str | None, example: str) -> Scene:
    """With no Python yet, it is a first look at one model while the others are fitted."""
    waiting = (
        "" if python else "<p><i>A first look. The other models are still being fitted…</i></p>"
    )
    invitation = f"This is an example: {example}. Upload your own table in the sidebar."
    first: list[Block] = [
        *([Text([invitation], "lead")] if example else []),
        Text([waiting + report.verdict_html(found)], "verdict", "verdict"),
        Row([learning_chart(found), Text([tables.forecast(found).html()], "table", "forecast")]),
    ]
    if not python:
        return Scene(report.TITLE, first)
    shown = [*report.details(found, by), *tables.worst_rows(found)]
    parts: list[Chart | Text] = [Text([table.html()], "table", table.title) for table in shown]
    if len(found.values) > 1:
        parts.insert(len(found.comparison) > 1, setting_chart(found))
    rows = [parts[start : start + 2] for start in range(0, len(parts), 2)]
    below: list[Block] = [
        Row(row, "lower" if any(isinstance(part, Chart) for part in row) else "plain")
        for row in rows
    ]
    numbers = pd.concat([found.learning_curve, found.forecast]).to_csv(
        index=False, lineterminator="\n"
    )
    return Scene(report.TITLE, first, [*below, Export("learning-curve", numbers, python)])


def methods_scene(methods: bootstrap.Methods) -> Scene:
    names = ["Truth", "Disjoint sets", "Bootstrap"]
    means = [mean_over_datasets(table) for table in (methods.disjoint, methods.bootstrap)]
    charts = []
    for term, (name, colour) in enumerate(TERMS):
        lengths = np.array([methods.truth[term], *(mean.value[term] for mean in means)])
        margins = np.array([0, *(2 * mean.se[term] for mean in means)])
        texts, colours = prose.numbers(lengths, 3), [TRUTH, colour, NOISE]
        title = coloured(name, colour)
        charts.append(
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
        [Text([setting], "line"), Row(charts, "lower"), Text([sentence])],
    )
