"""What validation does over many datasets: how well it chooses, and how a leak fools it."""

from html import escape

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.experiments import leak
from bvlab.experiments.replay import LEAVE_ONE_OUT, Replay, mean_over_datasets
from bvlab.figures.bars import bar_chart, rows_layout
from bvlab.figures.complexity import ComplexityAxis
from bvlab.figures.fold_diagram import HELD_OUT, FoldDiagram
from bvlab.scene import marks, prose
from bvlab.scene.marks import Scale, boxes
from bvlab.scene.model import Chart, Row, Scene, Text
from bvlab.scene.palette import INK, NOISE, TRUTH, VARIANCE


def replay_scene(replay: Replay) -> Scene:
    right, excess = mean_over_datasets(replay.right), mean_over_datasets(replay.excess)
    decimals = prose.decimals_for(excess.value.max()) - 1
    names = " or ".join(escape(learner.label) for learner in replay.learners)
    sentence = (
        f"Over {replay.right.shape[1]} datasets, hold-out picks the better learner "
        f"{right.value[0]:.0%} of the time and 10-fold {right.value[2]:.0%}, at a cost of "
        f"{prose.number(excess.value[0], decimals)} and {prose.number(excess.value[2], decimals)}."
    )
    if LEAVE_ONE_OUT not in replay.schemes:
        sentence += " Leave-one-out would take too long at these sizes."
    top = [
        _means(
            "right",
            f"How often it picks the truly better one: {names}",
            replay,
            100 * replay.right,
            0,
            "%",
        ),
        _spread(replay),
    ]
    bottom = [
        _means(
            "excess",
            "What the choice costs: risk above the best candidate",
            replay,
            replay.excess,
            decimals,
        ),
        _means(
            "optimism",
            "How far the winner’s score flatters it: risk − score",
            replay,
            replay.optimism,
            decimals,
        ),
    ]
    return Scene([Row(top, "half"), Row(bottom, "half"), Text([sentence])])


def _means(
    name: str, title: str, replay: Replay, outcomes: Floats, decimals: int, unit: str = ""
) -> Chart:
    """Means over the datasets, with two standard errors each way."""
    mean, colours = mean_over_datasets(outcomes), [HELD_OUT] * len(outcomes)
    texts = [text + unit for text in prose.numbers(mean.value, decimals)]
    scale = Scale(0, 119) if unit else None
    return bar_chart(name, title, replay.schemes, mean.value, texts, colours, 2 * mean.se, scale)


def _spread(replay: Replay) -> Chart:
    learner = replay.learners[0]
    values = learner.values or ()
    axis = ComplexityAxis(learner, values, learner.axis.simple_to_flexible(values, np.zeros(0)))
    places = axis.place(values)[np.vstack([replay.chosen, replay.best])]
    traces = []
    for row, chosen in enumerate(places):
        x, counts = np.unique(chosen, return_counts=True)
        colour = HELD_OUT if row < len(replay.schemes) else TRUTH
        dots = marks.dots("choices", x, np.full(len(x), row), colour, opacity=0.75)
        dots["marker"]["size"] = (42 * np.sqrt(counts / len(chosen)).clip(0.08, 0.7)).tolist()
        traces.append(dots)
    x_axis = axis.layout(Scale(0, 1).axis(), 0)["xaxis"] | {
        "title": {"text": ""},
        "range": [-0.06, 1.06],
    }
    title = f"Which {escape(learner.axis.name)} it picks for {learner.label}: a big dot is often"
    return Chart("spread", title, traces, rows_layout(x_axis, [*replay.schemes, "Truly best"]))


def leak_scene(result: leak.Leak) -> Scene:
    diagram = FoldDiagram(np.full(leak.N_FOLDS, 1 / leak.N_FOLDS), leak.N_FOLDS, test_set=False)
    half = 0.42 * diagram.pitch
    ways = [
        (
            "before",
            "Wrong: select features, then split",
            result.before,
            boxes("selection", 0, 1, diagram.y, half, INK, 0),
        ),
        (
            "inside",
            "Right: select inside each turn",
            result.inside,
            diagram.training_blocks("selection", half, INK, 0),
        ),
    ]
    charts, totals = [], []
    for name, title, errors, seen in ways:
        column = diagram.column(
            0, "error", [f"{e:.0%}" for e in errors[0]], [f"{errors[0].mean():.0%}"]
        )
        outline = marks.line("selection", seen["x"], seen["y"], VARIANCE, 3.5)
        caption = (
            f"{title}<small>The selection sees the {prose.coloured('outlined', VARIANCE)} "
            "rows</small>"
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
    over = prose.aside(f"Error over {len(result.before)} datasets:")
    return Scene(
        [
            Text([story], "line"),
            Row(charts),
            Text([*over, " ", *totals[0], "&emsp;", *totals[1], "&emsp;", *truth], "equation"),
        ]
    )
