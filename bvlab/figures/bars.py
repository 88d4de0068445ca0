"""Named horizontal bars."""

from collections.abc import Sequence

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.scene.axes import ChartAxis, Scale
from bvlab.scene.marks import Label, Line, Mark, boxes
from bvlab.scene.model import Chart
from bvlab.scene.palette import INK, Colour


def rows_axis(names: Sequence[str]) -> ChartAxis:
    return Scale(len(names) - 0.4, -0.6).axis(ticks=dict(enumerate(names)))


def bar_chart(
    name: str,
    title: str,
    names: Sequence[str],
    lengths: Floats,
    texts: Sequence[str],
    colours: Sequence[Colour],
    *,
    margins: Floats | None = None,
    scale: Scale | None = None,
) -> Chart:
    """`margins` are drawn as whiskers each way."""
    rows = np.arange(len(names))
    ends = lengths[:, None] + (0 if margins is None else margins[:, None]) * np.array([-1, 1])
    low, high = min(ends.min(), 0), max(ends.max(), 0)
    scale = scale or Scale(1.1 * low, high + 0.3 * (high - low) or 1)
    marks: list[Mark] = [
        boxes("bar", 0, scale.clip(lengths[[row]]), [row], colour, half_height=0.32, opacity=0.6)
        for row, colour in zip(rows, colours, strict=True)
    ]
    if margins is not None:
        marks.append(Line("±2 standard errors", ends, rows[:, None].repeat(2, axis=1), INK))
    x, labels = ends[:, 1].clip(0, scale.at(0.85)), [f"\u00a0{text}" for text in texts]
    marks.append(Label("values", x, rows, labels, INK, side="middle right"))
    return Chart(name, title, marks, scale.axis(max_ticks=5), rows_axis(names))
