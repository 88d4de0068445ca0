"""The variance, split into the data's part and that of the learner's own seed."""

from collections.abc import Sequence

import numpy as np

from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.sums import printed_terms
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.marks import Area, EndLabels, Line, Mark, there_and_back
from bvlab.scene.model import Chart, Text
from bvlab.scene.palette import INK, VARIANCE
from bvlab.scene.sums import Sum
from bvlab.simulation.results import Simulation


def seed_chart(result: Simulation, unused: Sequence[str] = ()) -> Chart:
    """It has the split as its words, and ignores the `unused` settings."""
    from_seed = result.seed_variance().value
    axis, variance = ComplexityAxis(result.learner, result.values), result.terms.variance.value
    seed, x = np.minimum(from_seed, variance), there_and_back(axis.places, axis.places)
    marks: list[Mark] = [
        Area("seed", x, there_and_back(seed, 0), INK, opacity=0.55).reads("from the seed", INK),
        Area("data", x, there_and_back(variance, seed), VARIANCE, opacity=0.45).reads(
            "from the data", VARIANCE
        ),
        Line("variance", axis.places, variance, VARIANCE).with_ghost(),
        axis.cursor(top=1),
        EndLabels.of([("data", VARIANCE, (variance + seed)[-1] / 2), ("seed", INK, seed[-1] / 2)]),
    ]
    title = (
        f"Where the {prose.VARIANCE_WORD} comes from"
        "<small>The seed decides the weights that training starts from</small>"
    )
    split = Sum([variance - seed, seed], 0, COMPLEXITY, total=printed_terms(result), term=1)
    parts = split.equation(("from the data", VARIANCE), ("from the seed", INK), total="variance")
    axes = axis.axis(ends=False), Scale.up_to(1.05 * variance.max()).axis("variance")
    chart = Chart("seeds", title, marks, *axes, click=axis.click())
    return chart.ignoring(*unused).saying(Text(parts, "equation", "seed sum").ignoring(*unused))
