"""Looks inside models that keep their rows: a point's neighbours, or else what a fit misses."""

import numpy as np

from bvlab.figures.complexity import COMPLEXITY
from bvlab.figures.inside.parts import (
    INSIDE,
    PART,
    Inside,
    one_of,
    pointed,
    pointed_row,
    remark,
    ring,
    stems,
)
from bvlab.figures.one_fit import OneFit
from bvlab.learners import Batch
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Coarse, FirstN, Pick, Share, after_blank
from bvlab.scene.marks import Dots, Line, Mark, across
from bvlab.scene.model import Chart, Click, Control
from bvlab.scene.palette import INK, NOISE, VARIANCE

#: Telling apart equally near rows costs the square of their number.
_MOST_UNTIED = 1000
_K = "neighbours"
#: Every this many points of the grid can be asked about.
_QUERIES = slice(3, None, 7)


def neighbours(fit: OneFit) -> Inside:
    frame, ks, n_rows = fit.frame, fit.axis.values, len(fit.x)
    queries, predictions = frame.grid[_QUERIES], fit.on_grid[:, _QUERIES, None]
    distances = np.abs(fit.x - queries[:, None])
    order = distances.argsort(axis=1)
    if len(np.unique(fit.x)) < n_rows <= _MOST_UNTIED:
        # Among equally near rows, the learner itself says which it takes first.
        X, at = fit.models[0].X[None], frame.inputs(queries)[None]
        each_row = Batch(X, np.eye(n_rows)[None], at, np.zeros(1, int))
        uses = (fit.learner.predict_path(each_row, tuple(ks))[:, 0] > 1e-9).sum(axis=0).T
        order = np.lexsort((distances, -uses))
    away, x, y = (
        Pick(Coarse(table), PART)
        for table in (np.take_along_axis(distances, order, axis=1), fit.x[order], fit.y[order])
    )
    size, decimals = fit.dot_size, prose.decimals_to_read(frame.y.high - frame.y.low)
    mean = Pick(predictions.repeat(2, axis=-1), COMPLEXITY, PART)
    marks: list[Mark] = [
        Dots("others", away, y, NOISE, size=size, opacity=0.6),
        Line("prediction", Share([0, 1]), mean, VARIANCE),
        Dots("neighbours", FirstN(away, _K), y, VARIANCE, size=size + 4),
        remark(prose.live(predictions, decimals, COMPLEXITY, PART, before="their mean is ")),
    ]
    title = f"The {prose.coloured('neighbours', VARIANCE)} of one x <i>Point at the fit</i>"
    axes = Scale(0, frame.x.high - frame.x.low).axis("distance from that x"), frame.y.axis()
    here = Pick(queries[:, None], PART)
    return Inside(
        Chart(INSIDE, title, marks, *axes),
        Control.counting(PART, len(queries) - 1, start=len(queries) * 3 // 5, scope="queries"),
        under=[
            Line(
                "query",
                Pick(stems(queries, queries), PART),
                Share([0, 1]),
                INK,
                width=1.5,
                dash="dot",
            )
        ],
        over=[
            Dots("neighbours", FirstN(x, _K), y, VARIANCE, size=size + 4),
            Dots(
                "prediction",
                here,
                Pick(predictions, COMPLEXITY, PART),
                INK,
                size=15,
                symbol="diamond",
            ),
        ],
        hover=Click(PART, queries),
        derived={_K: ks},
    )


def residuals(fit: OneFit) -> Inside:
    misses, reach = fit.y - fit.at_rows, (fit.frame.y.high - fit.frame.y.low) / 2
    scale, columns = Scale(-reach, reach), stems(fit.x, fit.x)
    heights = Pick(scale.clip(misses), COMPLEXITY)
    lit = Pick(Coarse(after_blank(misses, axis=1)[..., None], scale), COMPLEXITY, PART)
    marks: list[Mark] = [
        across("zero", 0, VARIANCE),
        Line("misses", columns, Pick(Coarse(stems(misses), scale), COMPLEXITY), NOISE, width=1.5),
        Dots("residuals", fit.x, heights, INK, size=fit.dot_size),
        ring(pointed(fit.x[:, None]), lit),
    ]
    axes = fit.frame.x_axis(), scale.axis("miss")
    hover = Click(PART, fit.x, heights, first=1)
    chart = Chart(INSIDE, "What it misses at each point", marks, *axes, hover=hover)
    return Inside(chart, one_of(len(fit.x), "rows"), over=[pointed_row(fit)])
