"""Darts: every fit's predictions at two inputs, as a point on a board."""

from html import escape
from typing import Any

import numpy as np

from bvlab.experiments.base import Run
from bvlab.experiments.scenario import FourBoards, OnGrid
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.fits import FunctionPlot
from bvlab.scene import prose
from bvlab.scene.frames import Phrases, Pick, after_blank
from bvlab.scene.marks import Dots
from bvlab.scene.model import Bar, Button, Chart, Control, Locate, Row, Scene, Slider, Text
from bvlab.scene.palette import BIAS, INK, NOISE, VARIANCE
from bvlab.scene.prose import BIAS2_WORD, VARIANCE_WORD
from bvlab.views.base import Page, View
from bvlab.views.darts.board import CHOSEN, MAX_DARTS, THROWN, Throws, board, four_boards
from bvlab.views.settings import Range, Settings, evenly
from bvlab.views.shared import SCENARIO, SEED, scenario

GUIDE = f"""
A fit makes one prediction at x₁ and one at x₂. Together they are a point on the board: a dart.
Click a dart to see the training set and the fit behind it.

- The **bullseye** is the best possible pair of predictions, the truth at both inputs.
- The **arrow** runs from it to the mean of the darts. Its squared length is **bias²**.
- The **circle** has the darts' spread around their mean. Its squared radius is **variance**.
- The **crosses** are noisy labels. Their mean squared distance from the bullseye is **noise**, the
  Bayes error: even a dart in the bullseye is that far from what it is scored against.

Distances on the board add up the two inputs, so each number is a sum over x₁ and x₂. The first
column holds the plain moments of the marks on screen. The second holds the corrected estimates
that they approach, from all the datasets; at most {MAX_DARTS} become darts.
"""

X1 = Range(
    "x1", "Test input x₁", -0.5, evenly(-1, 1, 0.02), precision=0.02, wording="x₁ = {}", rare=True
)
X2 = X1.but(name="x2", label="Test input x₂", default=0.2, wording="x₂ = {}")


def scene(settings: Settings, run: Run) -> Scene:
    fits = OnGrid(scenario(settings, max_values=24), side=101, keep=MAX_DARTS)
    corners = FourBoards(settings[SEED])
    run.together(fits, corners)
    result = run(fits)
    plot = FunctionPlot(result)
    throws = Throws(result, [plot.nearest_query(settings[x]) for x in (X1, X2)])
    count = throws.count
    thrown = Control.counting(THROWN, count, start=min(30, count))
    labels = ["none", *(f"no. {number}" for number in range(1, count + 1))]
    chosen = Control(CHOSEN, thrown.values, labels, thrown.start, follows=THROWN)
    buttons = [
        Button(thrown, "Throw one", steps=1),
        Button(thrown, "Throw ten", steps=10, seconds=1.5),
        Button(thrown, "Throw all", steps=count, seconds=3),
        Button(thrown, "Clear", steps=-count),
    ]
    heading = "The four classic boards: real fits to the smooth wave, on one scale"
    return Scene(
        "Every dart is a real fit",
        [
            Bar([*buttons, Slider(chosen, "Chosen dart")]),
            Row([_chosen_fit(plot, throws), board(throws), _readings(plot.axis, throws)]),
            Bar([plot.axis.slider(start=2)]),
            _verdict(plot.axis, throws),
        ],
        [Text([heading], "heading"), Row(four_boards(run(corners)), "lower")],
    )


def _chosen_fit(plot: FunctionPlot, throws: Throws) -> Chart:
    x = throws.result.X_query[throws.queries, 0]
    heights = plot.heights(after_blank(throws.darts.swapaxes(1, 2), axis=1), COMPLEXITY, CHOSEN)
    marks = [
        *plot.query_marks({"x₁": x[0], "x₂": x[1]}),
        *plot.one_dataset(throws.count, CHOSEN, CHOSEN),
        Dots("predictions", x, heights, VARIANCE, size=16),
    ]
    click = Locate([X1.name, X2.name], hint="Click to move x₁ or x₂")
    return plot.chart("function", f"One {prose.coloured('fit', VARIANCE)}", marks, click=click)


def _readings(axis: ComplexityAxis, throws: Throws) -> Text:
    terms = throws.result.pointwise
    limits = [
        term[:, throws.queries].sum(axis=1)
        for term in (terms.bias2.value, terms.variance.value, terms.noise)
    ]
    noise = np.full_like(throws.bias2, throws.noise)
    rows = [
        ("bias²", "arrow length²", BIAS, throws.bias2, limits[0]),
        ("variance", "circle radius²", VARIANCE, throws.variance, limits[1]),
        ("noise", "labels’ spread²", NOISE, noise, limits[2]),
        ("error", "their sum", INK, throws.bias2 + throws.variance + noise, sum(limits)),
    ]
    decimals = prose.decimals_for(float(np.min(sum(limits))))
    parts: list[Any] = [
        "<table><thead><tr><th>term</th><th>on the board:<br>",
        Pick([f"{n} dart{'s' * (n != 1)}" for n in range(throws.count + 1)], THROWN),
        "</th><th>long<br>run</th></tr></thead><tbody>",
    ]
    for name, meaning, colour, now, limit in rows:
        parts += [
            f'<tr class="bv-{colour.name}"><th>{name}<small>{meaning}</small></th>',
            f'<td data-term="{name}"><b>',
            prose.live(after_blank(now, axis=1), decimals, COMPLEXITY, THROWN),
            "</b></td><td>",
            prose.live(limit, decimals, COMPLEXITY),
            "</td></tr>",
        ]
    doubt = axis.where(throws.result.unsettled, "<small>The long run is unsettled here.</small>")
    return Text([*parts, "</tbody></table>", doubt], "panel", "readings")


def _verdict(axis: ComplexityAxis, throws: Throws) -> Text:
    sentences = [
        "Each dart is the pair of predictions from one training set. Throw a few.",
        "At {} every dart hits the bullseye.",
        f"At {{}} the darts land together but off the mark: "
        f"more {BIAS2_WORD} than {VARIANCE_WORD}.",
        f"At {{}} the darts scatter around the bullseye: more {VARIANCE_WORD} than {BIAS2_WORD}.",
        f"At {{}} the darts miss through {BIAS2_WORD} and {VARIANCE_WORD} alike.",
    ]
    bias2, variance = (after_blank(table, axis=1) for table in (throws.bias2, throws.variance))
    too_few = np.arange(throws.count + 1) < 2
    rules = [too_few, bias2 + variance < 1e-20, bias2 > 2 * variance, variance > 2 * bias2]
    which = np.select(rules, [0, 1, 2, 3], 4) + len(sentences) * np.arange(len(bias2))[:, None]
    texts = [sentence.format(escape(label)) for label in axis.labels for sentence in sentences]
    return Text([Pick(Phrases(texts, which), COMPLEXITY, THROWN)], name="verdict")


VIEW = View("darts", "Darts", (*SCENARIO, X1, X2), scene, saves=True)
PAGE = Page(VIEW.key, VIEW.label, [VIEW], GUIDE)
