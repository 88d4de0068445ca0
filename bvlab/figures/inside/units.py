"""A network's hidden units, each as what it adds to the fit."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from bvlab.figures.complexity import COMPLEXITY
from bvlab.figures.inside.parts import INSIDE, PART, Inside, one_of, remark
from bvlab.figures.one_fit import OneFit
from bvlab.learners.network import FittedNetwork
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Coarse, Pick, Placed, after_blank
from bvlab.scene.marks import Line, Mark, across
from bvlab.scene.model import Chart, Click
from bvlab.scene.palette import INK, NOISE, VARIANCE


def units(fit: OneFit) -> Inside:
    frame, x = fit.frame, fit.frame.grid[::3]
    models = cast(Sequence[FittedNetwork], fit.models)
    # (steps, units, points). Each is drawn from zero on the left, so that it reads as a step.
    adds = np.array([(each.basis(frame.inputs(x)) * each.coefficients[1:]).T for each in models])
    adds -= adds[..., :1]
    count, scale = adds.shape[1], Scale.up_to(1.3 * np.quantile(np.abs(adds).max(axis=(1, 2)), 0.8))
    scale = Scale(-scale.high, scale.high)
    curves = Pick(Coarse(adds, scale), COMPLEXITY)
    lit = Pick(Coarse(after_blank(adds, axis=1), scale), COMPLEXITY, PART)
    notes = [f"the fit adds up these {count}" if count > 1 else "", *models[0].term_names[1:]]
    marks: list[Mark] = [
        across("zero", 0, NOISE, width=1),
        Line("units", x, curves, VARIANCE, width=2, opacity=0.75),
        Line("pointed at", x, lit, INK, width=4.5),
        remark(Pick([[text] for text in notes], PART)),
    ]
    hover = Click(PART, np.tile(x, count), curves, first=1, each=len(x))
    title = f"Its {prose.coloured('units', VARIANCE)}: each is a smooth step"
    chart = Chart(INSIDE, title, marks, frame.x_axis(), scale.axis("what it adds"), hover=hover)
    level = float(fit.y.mean())
    over = [
        across("level", level, NOISE, width=1, only_with=PART),
        Line("its step", x, Placed(lit, 1, level), INK),
    ]
    return Inside(chart, one_of(count, "units"), over=over)
