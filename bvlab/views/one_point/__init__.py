"""One point: the loop of fit, predict and score at one input, and why the terms add up."""

from bvlab.scene.model import Locate, Scene, Text
from bvlab.views.base import Page, Run, View
from bvlab.views.one_point.derivation import derivation_blocks, guess_blocks
from bvlab.views.one_point.draws import Point, loop_blocks, settling_blocks
from bvlab.views.scenario import OnGrid, Scenario
from bvlab.views.settings import Range, Settings, evenly
from bvlab.views.shared import DATASETS, ON_A_PAGE

GUIDE = """
Each draw takes a fresh training set, fits it, predicts at x, and scores that prediction against a
fresh target. Predictions pile up on the left of the second chart, and targets on the right.

The numbers for "these draws" are the plain moments of what is on screen, so they add up exactly.
The long-run numbers are corrected estimates from all the datasets. Raise the number of datasets
to keep drawing.
"""

X = Range("x", "Query x", 0.2, evenly(-1, 1, 0.02), precision=0.02, wording="x = {}", rare=True)


def scene(settings: Settings, run: Run) -> Scene:
    result = run(OnGrid(Scenario.of(settings, max_values=20), keep=settings[DATASETS]))
    point = Point(result, settings[X])
    return Scene(
        "The expected loss at one point",
        loop_blocks(point, Locate([X.name], hint="Click to move x")),
        [
            Text(["The mean loss settles on the sum"], "heading"),
            *settling_blocks(point),
            Text(["No guess beats E[t | x], and even that pays the Bayes error"], "heading"),
            *guess_blocks(point),
            Text(["Why the terms add up"], "heading"),
            *derivation_blocks(point),
        ],
        in_lectures=("stages", "function", "distributions", "loss", "sum so far"),
    )


VIEW = View("one_point", "One point", (*ON_A_PAGE, X), scene)
PAGE = Page(VIEW.key, VIEW.label, [VIEW], GUIDE)
