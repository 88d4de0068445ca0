"""The terms against the size of the training set."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats, Ints
from bvlab.figures.complexity import COMPLEXITY
from bvlab.figures.fold_diagram import HELD_OUT
from bvlab.scene import marks
from bvlab.scene.frames import Pick
from bvlab.scene.marks import Scale
from bvlab.scene.model import Chart
from bvlab.scene.palette import INK, Colour


def count_axis(counts: Ints, title: str) -> tuple[Floats, dict[str, Any]]:
    """Places for counts on a log scale, and the axis that labels them."""
    places = np.log(np.maximum(counts, 0.5))
    room = 0.14 * np.ptp(places)
    ticks = [len(places) - 1]
    for index in reversed(range(len(places) - 1)):
        if places[ticks[-1]] - places[index] > room:
            ticks.append(index)
    labels = [f"{count:,}" for count in counts[ticks]]
    return places, Scale.around(places, 0.04).axis(
        title, tickvals=places[ticks].tolist(), ticktext=labels
    )


def against_size(
    name: str,
    title: str,
    sizes: Ints,
    curves: Sequence[tuple[str, Colour, Floats]],
    scale: Scale,
    further: tuple[str, int, float] | None = None,
) -> Chart:
    """Each curve is (steps, sizes), with gaps where a training set is too small for the step.

    `further` is one more point: its name, its size and its error.
    """
    places, x = count_axis(np.r_[sizes, further[1]] if further else sizes, "rows in a training set")
    traces = []
    if further:
        traces.append(marks.dots("further", places[-1:], [further[2]], HELD_OUT, 19, "star"))
    places = places[: len(sizes)]
    for label, colour, table in curves:
        heights = Pick(scale.clip(table, beyond=3), COMPLEXITY)
        traces += [
            marks.line(label, places, heights, colour, 4.5 if colour == INK else 3),
            marks.dots(f"{label} points", places, heights, colour, 9),
        ]
    ends = [(label, colour, np.nan_to_num(table[:, -1])) for label, colour, table in curves]
    if further:
        ends.append((further[0], HELD_OUT, np.full(len(ends[0][2]), further[2])))
    traces.append(marks.end_labels(x["range"][1], scale, ends, by=[COMPLEXITY]))
    room = marks.room_for(curve[0] for curve in curves)
    return Chart(name, title, traces, marks.layout(x, scale.axis(), room))
