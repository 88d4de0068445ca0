"""The terms against the size of the training set."""

from collections.abc import Sequence

import numpy as np

from bvlab._core.arrays import Floats, Ints
from bvlab.figures.complexity import COMPLEXITY
from bvlab.scene.axes import ChartAxis, Scale
from bvlab.scene.frames import Pick
from bvlab.scene.marks import Dots, EndLabels, Line, Mark
from bvlab.scene.model import Chart
from bvlab.scene.palette import INK, Colour


def count_axis(counts: Ints, title: str, reach: Ints | None = None) -> tuple[Floats, ChartAxis]:
    """Places for counts on a log scale, and an axis that labels them and also holds `reach`."""
    places = np.log(np.maximum(counts, 0.5))
    ticks = {place: f"{count:,}" for place, count in zip(places.tolist(), counts, strict=True)}
    return places, Scale.around(places if reach is None else np.log(reach), 0.03).axis(
        title, ticks=ticks
    )


def against_size(
    name: str,
    title: str,
    sizes: Ints,
    curves: Sequence[tuple[str, Colour, Floats]],
    scale: Scale,
) -> Chart:
    """Each curve is (steps, sizes), with NaN where a training set is too small for the step."""
    places, x = count_axis(sizes, "rows in a training set")
    ends = [(label, colour, np.nan_to_num(table[:, -1])) for label, colour, table in curves]
    marks: list[Mark] = []
    for label, colour, table in curves:
        heights = Pick(scale.clip(table), COMPLEXITY)
        marks += [
            Line(label, places, heights, colour, width=4.5 if colour == INK else 3).reads(
                label, colour
            ),
            Dots(f"{label} points", places, heights, colour, size=9),
        ]
    marks.append(EndLabels.of(ends, by=[COMPLEXITY]))
    return Chart(name, title, marks, x, scale.axis())
