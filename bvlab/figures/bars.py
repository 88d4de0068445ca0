"""Named horizontal bars."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.scene import marks
from bvlab.scene.marks import Scale
from bvlab.scene.model import Chart, Trace
from bvlab.scene.palette import INK, Colour


def rows_layout(x: dict[str, Any], names: Sequence[str]) -> dict[str, Any]:
    rows = list(range(len(names)))
    y = Scale(len(names) - 0.4, -0.6).axis(tickvals=rows, ticktext=list(names), ticks="")
    layout = marks.layout(x, y)
    layout["margin"]["l"] = marks.room_for(names)
    return layout


def bar_chart(
    name: str,
    title: str,
    names: Sequence[str],
    lengths: Floats,
    texts: Sequence[str],
    colours: Sequence[Colour],
    margins: Floats | None = None,
    scale: Scale | None = None,
) -> Chart:
    """`margins` are drawn as whiskers each way."""
    rows = np.arange(len(names))
    ends = lengths[:, None] + (0 if margins is None else margins[:, None]) * np.array([-1, 1])
    low, high = min(ends.min(), 0), max(ends.max(), 0)
    scale = scale or Scale(1.1 * low, high + 0.3 * (high - low) or 1)
    traces: list[Trace] = [
        marks.boxes("bar", 0, scale.clip(lengths[[row]]), [row], 0.32, colour, 0.6)
        for row, colour in zip(rows, colours, strict=True)
    ]
    if margins is not None:
        traces.append(marks.line("±2 standard errors", ends, rows[:, None].repeat(2, axis=1), INK))
    labels = [f"\u00a0{text}" for text in texts]
    traces.append(marks.words("values", ends[:, 1].clip(0, scale.at(0.85)), rows, labels, INK))
    return Chart(name, title, traces, rows_layout(scale.axis(nticks=5), names))
