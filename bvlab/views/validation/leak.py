"""How selecting features before the split fools validation."""

import numpy as np

from bvlab.scene import prose
from bvlab.scene.marks import Line, boxes
from bvlab.scene.model import Row, Scene, Text
from bvlab.scene.palette import INK, NOISE, TRUTH, VARIANCE
from bvlab.views import shared
from bvlab.views.base import Run, View
from bvlab.views.settings import Settings
from bvlab.views.shared import SEED
from bvlab.views.validation import leak_experiment as leak
from bvlab.views.validation.diagram import FoldDiagram
from bvlab.views.validation.folds import TITLE
from bvlab.views.validation.replay_experiment import mean_over_datasets

DATASETS = shared.DATASETS.up_to(100).replace(default=20, family="leak")


def scene(settings: Settings, run: Run) -> Scene:
    result = run(leak.LeakRun(settings[SEED], settings[DATASETS]))
    diagram = FoldDiagram(np.full(leak.N_FOLDS, 1 / leak.N_FOLDS), test_set=False)
    half = 0.42 * diagram.pitch
    ways = [
        (
            "before",
            "Wrong: select features, then split",
            result.before,
            boxes("selection", 0, 1, diagram.y, INK, half_height=half, opacity=0),
        ),
        (
            "inside",
            "Right: select inside each turn",
            result.inside,
            diagram.training_blocks("selection", INK, half, opacity=0),
        ),
    ]
    charts, totals = [], []
    for name, title, errors, seen in ways:
        column = diagram.column(
            0, "error", [f"{e:.0%}" for e in errors[0]], [f"{errors[0].mean():.0%}"]
        )
        outline = Line("selection", seen.x, seen.y, VARIANCE, width=3.5)
        caption = (
            f"{title}<small>The first dataset. The selection sees the "
            f"{prose.coloured('outlined', VARIANCE)} rows</small>"
        )
        charts.append(diagram.chart(name, caption, [column], [outline], live=False))
        mean = mean_over_datasets(errors.mean(axis=1)[None])
        totals.append(
            [
                *prose.term(f"selected {name}", f"{mean.value[0]:.1%}"),
                *prose.aside(f"± {2 * mean.se[0]:.1%}"),
            ]
        )
    truth = prose.term("truth", "50%", TRUTH)
    story = (
        f"{leak.N_ROWS} rows, and {leak.N_FEATURES:,} features that are pure "
        f"{prose.coloured('noise', NOISE)}. "
        f"Keep the {leak.N_KEPT} most correlated with the label, and validate 1-NN."
    )
    over = prose.aside(f"Mean error over all {len(result.before)} datasets:")
    errors_text = Text([*over, " ", *totals[0], "&emsp;", *totals[1], "&emsp;", *truth], "equation")
    row = Row([chart.ignoring(DATASETS.name).saying(errors_text) for chart in charts])
    return Scene(TITLE, [Text([story], "line"), row, errors_text])


VIEW = View("leak", "Leak", (DATASETS, SEED), scene, seconds_each=lambda settings: 0.007)
