"""Still charts of one fitted model, with any number of features, or of classes."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from html import escape

import numpy as np

from bvlab.figures.bars import bar_chart
from bvlab.figures.boundaries import class_dots, grid_over, traced
from bvlab.figures.complexity import COMPLEXITY
from bvlab.figures.inside import inside
from bvlab.figures.inside.parts import PART
from bvlab.figures.inside.tree import tree_chart
from bvlab.figures.one_fit import FitFrame, OneFit
from bvlab.learners.fitted import FittedModel
from bvlab.learners.linear_model import LinearModel
from bvlab.learners.tree_models import FittedTree
from bvlab.scene.axes import Scale
from bvlab.scene.marks import Dots, Label, Line, Mark
from bvlab.scene.model import Chart
from bvlab.scene.palette import INK, NOISE, VARIANCE

#: A chart, and the positions of the controls that it follows.
Still = tuple[Chart, dict[str, int]]
_MOST_BARS = 20


def model_charts(model: FittedModel) -> dict[str, Callable[[], Still]]:
    """By kind. The first is the one to draw by default."""
    if model.X.shape[1] == 1 and model.labels is None:
        return {kind: partial(_along_x, model, kind) for kind in ("fit", "inside")}
    fit = _against_targets if model.labels is None else _confusion
    if model.labels and model.X.shape[1] == 2:
        fit = _regions
    charts: dict[str, Callable[[], Still]] = {"fit": lambda: (fit(model), {})}
    if isinstance(model, FittedTree):
        charts["inside"] = lambda: (tree_chart(model), {COMPLEXITY: 0, PART: 0})
    elif isinstance(model, LinearModel) and model.labels is None and len(model.coefficients) > 1:
        charts["inside"] = lambda: (_largest_weights(model), {})
    return charts


def _along_x(model: FittedModel, kind: str) -> Still:
    frame = FitFrame.around(model.X[:, 0], model.y, (model.feature_names[0], "target"))
    fit = OneFit([model], frame)
    if kind == "fit":
        return fit.chart(f"The fit to {len(model.X):,} rows"), {COMPLEXITY: 0}
    parts = inside(fit)
    derived = {name: table[0] for name, table in parts.derived.items()}
    return parts.chart, {COMPLEXITY: 0, PART: parts.part.start, **derived}


def _against_targets(model: FittedModel) -> Chart:
    predictions = model.outputs(model.X)[0]
    scale = Scale.around([model.y, predictions])
    ends = [scale.low, scale.high]
    marks: list[Mark] = [
        Line("exact", ends, ends, NOISE, width=1.5, dash="dash"),
        Dots("rows", predictions, model.y, VARIANCE, opacity=0.6).reads("row", VARIANCE),
    ]
    title = "Its predictions for the rows that it was fitted to"
    return Chart("fit", title, marks, scale.axis("prediction"), scale.axis("target"))


def _confusion(model: FittedModel) -> Chart:
    labels = model.labels or ()
    pairs = Counter(
        zip(model.outputs(model.X).argmax(axis=0), map(labels.index, model.y), strict=True)
    )
    (x, y), counts = np.array(list(pairs)).T, [f"{count:,}" for count in pairs.values()]
    colours = [INK if said == true else VARIANCE for said, true in pairs]
    scale = Scale(-0.5, len(labels) - 0.5)
    ticks = {float(place): escape(str(label)) for place, label in enumerate(labels)}
    axes = scale.axis("predicted class", ticks=ticks), scale.axis("true class", ticks=ticks)
    title = "Its labels for the rows that it was fitted to"
    return Chart("fit", title, [Label("counts", x, y, counts, colours)], *axes)


def _regions(model: FittedModel) -> Chart:
    scales = [Scale.around(column) for column in model.X.T]
    low, high = np.array([(each.low, each.high) for each in scales]).T
    boundary = Line("boundary", *traced(model.outputs(grid_over(low, high)), low, high), VARIANCE)
    marks = [*class_dots(model.X, model.y, model.labels or ()), boundary]
    x, y = (
        scale.axis(escape(name)) for scale, name in zip(scales, model.feature_names, strict=True)
    )
    return Chart("fit", "Its boundary", marks, x, y)


def _largest_weights(model: LinearModel) -> Chart:
    weights, names = model.coefficients[1:], model.term_names[1:]
    kept = np.sort(np.argsort(-np.abs(weights), kind="stable")[:_MOST_BARS])
    title = (
        "Its weights"
        if len(kept) == len(names)
        else f"The {len(kept)} largest of its {len(names)} weights"
    )
    texts = [f"{weight:z.3g}".replace("-", "−") for weight in weights[kept]]
    named = [escape(names[index][:30]) for index in kept]
    return bar_chart("inside", title, named, weights[kept], texts, [VARIANCE] * len(kept))
