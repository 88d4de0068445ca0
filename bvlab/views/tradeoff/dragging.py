"""The chart of the fits, in which a point of the first dataset can be dragged."""

from dataclasses import replace

import numpy as np

from bvlab.figures.complexity import COMPLEXITY
from bvlab.figures.fits import FunctionPlot, fits_chart
from bvlab.scene.frames import Pick
from bvlab.scene.marks import Dots, Line, Mark, note
from bvlab.scene.model import Chart, Handle
from bvlab.scene.palette import INK, NOISE
from bvlab.scene.prose import decimals_for, numbers
from bvlab.simulation.results import Simulation
from bvlab.views.tradeoff.refit import Refit


def draggable_fits(result: Simulation, setting: str, refit: Refit | None) -> Chart:
    """A drag changes `setting`. `refit` is what has come of that so far."""
    plot = FunctionPlot(result)
    if refit:
        x, y, row = refit.x, refit.y, refit.row
        chart = fits_chart(result, (x, y), refit.after[:, -1])
        chart = replace(chart, marks=[*chart.marks, *_refit_marks(plot, refit)])
    else:
        x, y, chart = result.X_train[0, :, 0], result.y_train[0], fits_chart(result)
        # At first the handle is on a point that stands clear of the curves, near the middle.
        clear = y - np.interp(x, plot.x, plot.truth) - 10 * np.abs(x).clip(0.5) * np.ptp(y)
        row = int(np.where(y < plot.y_scale.at(0.9), clear, -np.inf).argmax())
    return replace(chart, handle=Handle(setting, "Drag a point", x, y, row))


def _refit_marks(plot: FunctionPlot, refit: Refit) -> list[Mark]:
    before, after = (plot.heights(fits, COMPLEXITY) for fits in (refit.before, refit.after))
    x, y = refit.x[[refit.row]], refit.y[[refit.row]]
    old_x, old_y = plot.result.X_train[0, refit.row, 0], plot.result.y_train[0, refit.row]
    shifts = np.abs(refit.after - refit.before).max(axis=1)
    decimals = decimals_for(plot.y_scale.high - plot.y_scale.low) - 1
    texts = [[f"its fit moved by up to {text}"] for text in numbers(shifts, max(decimals, 0))]
    return [
        Line("fit before", refit.grid, before, INK, width=1.5, dash="dot").reads(
            "its fit before", INK
        ),
        Line("refit", refit.grid, after, INK, width=3.5).reads("its fit", INK),
        Line("trail", [old_x, x[0]], [old_y, y[0]], NOISE, width=1.5, dash="dot"),
        Dots("moved", x, y, INK, size=13),
        note("shift", Pick(texts, COMPLEXITY), y=0.04),
    ]
