"""Several results, or several fitted models, on one chart."""

from collections.abc import Mapping
from html import escape
from itertools import cycle
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.figures.complexity import ComplexityAxis
from bvlab.figures.curves import calm_top
from bvlab.figures.one_fit import FitFrame, OneFit
from bvlab.learners.fitted import FittedModel
from bvlab.resampling.cross_validation import Validation
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.marks import Dots, EndLabels, Line, Mark
from bvlab.scene.model import Chart
from bvlab.scene.palette import CLASSES, INK, MEAN, NOISE, TRUTH
from bvlab.simulation.results import Simulation
from bvlab.stats.losses import LOSSES

#: None of them is a term's colour.
_COLOURS = (CLASSES[1], CLASSES[2], CLASSES[0], TRUTH, MEAN, NOISE)


def _loss(result: Any) -> Floats:
    if isinstance(result, Validation):
        return result.loss
    return (result.terms if isinstance(result, Simulation) else result).error.value


def results_chart(named: Mapping[str, Any], log: bool) -> Chart:
    """Each result's loss. They share an axis if they vary one thing, or else each is stretched."""
    results = [each.ordered() for each in named.values()]
    if len(losses := {each.loss_name for each in results}) > 1:
        raise ValueError(f"The results must have one loss; got {' and '.join(sorted(losses))}.")
    own_axes = [ComplexityAxis(each.learner, each.values) for each in results]
    first = own_axes[0]
    kinds = {
        (each.learner.axis, each.values[0] > each.values[-1]) for each in own_axes if each.numeric
    }
    if len(kinds) == 1 and all(each.numeric for each in own_axes):
        values = {value for each in results for value in each.values}
        shared = ComplexityAxis(first.learner, sorted(values, reverse=kinds.pop()[1]))
        places, x_axis = [shared.place(each.values) for each in results], shared.axis()
    else:
        places = [each.scale.share(each.places) for each in own_axes]
        x_axis = Scale(0, 1).axis("each from its simplest model to its most flexible", ticks={})
    curves = [_loss(each) for each in results]
    top = max(calm_top(curve, 30 if log else 1.15) for curve in curves)
    lowest = min(curve.min() for curve in curves)
    scale = Scale.logarithmic(lowest, top) if log else Scale.up_to(1.1 * top)
    marks: list[Mark] = []
    ends = []
    for name, x, curve, axis, colour in zip(named, places, curves, own_axes, cycle(_COLOURS)):
        texts, y = prose.numbers(curve, prose.decimals_for(lowest)), scale.clip(curve)
        readings, best = (
            list(map(" at ".join, zip(texts, axis.labels, strict=True))),
            curve.argmin(),
        )
        star = Dots(escape(f"{name} best"), x[[best]], y[[best]], colour, size=17, symbol="star")
        marks += [
            Line(escape(name), x, y, colour).reads(name, colour, readings),
            star.reads(name, colour, [readings[best]]),
        ]
        ends.append((escape(f"{name}: ★ {texts[best]}"), colour, curve[-1]))
    y_axis = scale.axis(LOSSES[losses.pop()].title)
    return Chart(
        "error", "The error of each, and its lowest", [*marks, EndLabels.of(ends)], x_axis, y_axis
    )


def models_chart(named: Mapping[str, FittedModel]) -> Chart:
    """Each model's fit, over the rows of them all."""
    models = list(named.values())
    if any(model.X.shape[1] != 1 or model.labels for model in models):
        raise ValueError("Several models can be drawn together only in regression on one feature.")
    x, y = np.unique(np.hstack([[model.X[:, 0], model.y] for model in models]), axis=1)
    frame = FitFrame.around(x, y, (models[0].feature_names[0], "target"))
    marks: list[Mark] = [Dots("dataset", x, y, INK)]
    ends = []
    for (name, model), colour in zip(named.items(), cycle(_COLOURS)):
        fit = OneFit([model], frame)
        curve = frame.y.clip(fit.curves[0])
        marks.append(Line(escape(name), fit.places, curve, colour).reads(name, colour))
        ends.append((escape(name), colour, curve[-1]))
    return Chart(
        "fit", "The fits", [*marks, EndLabels.of(ends)], frame.x_axis(), frame.y.axis("target")
    )
