"""The terms against the size of the training set."""

from collections.abc import Sequence

import numpy as np

from bvlab._core.arrays import Floats, Ints
from bvlab.figures.complexity import COMPLEXITY
from bvlab.scene.axes import Axis, Scale, room_for
from bvlab.scene.frames import Pick
from bvlab.scene.marks import Dots, EndLabels, Line, Mark
from bvlab.scene.model import Chart
from bvlab.scene.palette import HELD_OUT, INK, Colour


def count_axis(counts: Ints, title: str) -> tuple[Floats, Axis]:
    """Places for counts on a log scale, and the axis that labels them."""
    places = np.log(np.maximum(counts, 0.5))
    ticks = {place: f"{count:,}" for place, count in zip(places.tolist(), counts, strict=True)}
    return places, Scale.around(places, 0.03).axis(title, ticks=ticks)


def against_size(
    name: str,
    title: str,
    sizes: Ints,
    curves: Sequence[tuple[str, Colour, Floats]],
    scale: Scale,
    further: tuple[str, int, float] | None = None,
) -> Chart:
    """Each curve is (steps, sizes), with NaN where a training set is too small for the step.

    `further` is one more point: its name, its size and its error.
    """
    places, x = count_axis(np.r_[sizes, further[1]] if further else sizes, "rows in a training set")
    ends = [(label, colour, np.nan_to_num(table[:, -1])) for label, colour, table in curves]
    marks: list[Mark] = []
    if further:
        marks.append(Dots("further", places[-1:], [further[2]], HELD_OUT, size=19, symbol="star"))
        ends.append((further[0], HELD_OUT, np.full(len(ends[0][2]), further[2])))
    places = places[: len(sizes)]
    for label, colour, table in curves:
        heights = Pick(scale.clip(table), COMPLEXITY)
        marks += [
            Line(label, places, heights, colour, width=4.5 if colour == INK else 3).reads(
                label, colour
            ),
            Dots(f"{label} points", places, heights, colour, size=9),
        ]
    marks.append(EndLabels.of(ends, by=[COMPLEXITY]))
    return Chart(name, title, marks, x, scale.axis(), right=room_for(end[0] for end in ends))
