"""Darts: every fit's predictions at two inputs, as a point on a board."""

from html import escape
from typing import Any

import numpy as np

from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis, where
from bvlab.figures.fits import FunctionPlot
from bvlab.figures.sums import TERMS
from bvlab.scene import prose
from bvlab.scene.frames import Phrases, Pick, after_blank
from bvlab.scene.marks import Dots
from bvlab.scene.model import Bar, Button, Chart, Control, Locate, Row, Scene, Slider, Text
from bvlab.scene.palette import INK, VARIANCE
from bvlab.scene.prose import BIAS2_WORD, VARIANCE_WORD
from bvlab.scene.sums import Sum
from bvlab.views.base import Page, Run, View
from bvlab.views.darts import finding
from bvlab.views.darts.board import CHOSEN, MAX_DARTS, THROWN, Throws, board, four_boards
from bvlab.views.darts.experiment import FourBoards
from bvlab.views.darts.finding import Throw
from bvlab.views.scenario import OnGrid, Scenario
from bvlab.views.settings import Range, Settings, evenly
from bvlab.views.shared import ON_A_PAGE, SEED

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
X2 = X1.replace(name="x2", label="Test input x₂", default=0.2, wording="x₂ = {}")
_SENTENCES = {
    Throw.TOO_FEW: "Each dart is the pair of predictions from one training set. Throw a few.",
    Throw.ON_TARGET: "<b>On target:</b> at {} the darts land on the bullseye, at this scale.",
    Throw.OFF_THE_MARK: "<b>Off the mark:</b> at {} the darts land together, beside the bullseye: "
    f"more {BIAS2_WORD} than {VARIANCE_WORD}.",
    Throw.SCATTERED: "<b>Scattered:</b> at {} the darts spread around the bullseye: "
    f"more {VARIANCE_WORD} than {BIAS2_WORD}.",
    Throw.BOTH: f"<b>Both:</b> at {{}} the darts miss through "
    f"{BIAS2_WORD} and {VARIANCE_WORD} alike.",
}


def scene(settings: Settings, run: Run) -> Scene:
    fits = OnGrid(Scenario.of(settings, max_values=24), keep=MAX_DARTS)
    corners = FourBoards(settings[SEED])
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
    readings, verdict = _readings(throws), _verdict(plot.axis, throws)
    unused = [each.name for each in VIEW.settings if each is not SEED]
    boards = [chart.ignoring(*unused) for chart in four_boards(run(corners))]
    return Scene(
        "Every dart is a real fit",
        [
            Bar([*buttons, Slider(chosen, "Chosen dart")]),
            Row([_chosen_fit(plot, throws), board(throws).saying(readings, verdict), readings]),
            Bar([plot.axis.slider(start=2)]),
            verdict,
        ],
        [Text([heading], "heading"), Row(boards, "lower")],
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


def _readings(throws: Throws) -> Text:
    terms = throws.result.pointwise
    limits = [
        term[:, throws.queries].sum(axis=1)
        for term in (terms.bias2.value, terms.variance.value, terms.noise)
    ]
    decimals = prose.decimals_for(float(np.min(sum(limits))))
    so_far = throws.bias2, throws.variance, np.full_like(throws.bias2, throws.noise)
    now = Sum([after_blank(term, axis=1) for term in so_far], decimals, COMPLEXITY, THROWN)
    long_run = Sum(limits, decimals, COMPLEXITY)
    rows = zip(
        (*TERMS, ("error", INK)),
        ("arrow length²", "circle radius²", "labels’ spread²", "their sum"),
        (*now.terms, now.total),
        (*long_run.terms, long_run.total),
        strict=True,
    )
    parts: list[Any] = [
        "<table><thead><tr><th>summed over<br>x₁ and x₂</th><th>",
        Pick([prose.counted(n, "<br>dart") for n in range(throws.count + 1)], THROWN),
        "</th><th>long<br>run</th></tr></thead><tbody>",
    ]
    for (name, colour), meaning, on_board, limit in rows:
        parts += [
            f'<tr class="bv-{colour.name}"><th>{name}<small>{meaning}</small></th>',
            *(f'<td data-term="{name}"><b>', on_board, "</b></td><td>", limit, "</td></tr>"),
        ]
    unsettled = throws.result.unsettled_at(throws.queries)
    doubt = where(unsettled, "<small>Rare, extreme fits likely make the long run higher.</small>")
    return Text([*parts, "</tbody></table>", doubt], "panel", "readings")


def _verdict(axis: ComplexityAxis, throws: Throws) -> Text:
    found = finding.throws(throws.bias2, throws.variance, throws.reach())
    which = np.pad(found, ((0, 0), (1, 0))) + len(Throw) * np.arange(len(found))[:, None]
    texts = [_SENTENCES[each].format(escape(label)) for label in axis.labels for each in Throw]
    return Text([Pick(Phrases(texts, which), COMPLEXITY, THROWN)], name="verdict")


VIEW = View("darts", "Darts", (*ON_A_PAGE, X1, X2), scene, saves=True)
PAGE = Page(VIEW.key, VIEW.label, [VIEW], GUIDE)
