"""The latest tree of a bag, on its resample, and of boosting, on what was left to fit."""

from typing import cast

import numpy as np

from bvlab._core.arrays import Bools, Floats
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
from bvlab.learners.tree_models import FittedBag, FittedBoosting
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Coarse, FirstN, Phrases, Pick, after_blank
from bvlab.scene.marks import Area, Dots, Line, Mark, across, there_and_back
from bvlab.scene.model import Chart, Click
from bvlab.scene.palette import INK, NOISE, VARIANCE

#: How many points of the trees' curves, laid end to end, are drawn.
_SO_FAR = "points of the trees"
_MOST_DRAWN = 50


def latest_resample(fit: OneFit) -> Inside:
    frame, bag, n_rows = fit.frame, cast(FittedBag, fit.models[-1]), len(fit.x)
    latest, x = np.array(fit.axis.values) - 1, frame.grid[::2]
    trees = np.concatenate([member.outputs(frame.inputs(x)) for member in bag.members])
    draws = np.array([np.bincount(rows, minlength=n_rows) for rows in bag.samples[latest]])
    size = fit.dot_size

    def drawn(which: Bools) -> tuple[Floats, Pick]:
        return fit.x, Pick(np.where(which, fit.y, np.nan), COMPLEXITY)

    times = [
        "this point was left out",
        *(f"drawn {prose.counted(n, 'time')}" for n in range(1, draws.max() + 1)),
    ]
    whole = [
        f"tree {n + 1} saw {count} of {n_rows} points"
        for n, count in zip(latest, (draws > 0).sum(axis=1), strict=True)
    ]
    said = Phrases([*times, *whole], np.c_[len(times) + np.arange(len(whole)), draws][..., None])
    tree = frame.heights(trees[latest], COMPLEXITY)
    marks: list[Mark] = [
        Line("tree", x, tree, VARIANCE, width=2.5),
        Dots("left out", *drawn(draws == 0), NOISE, size=size, symbol="circle-open"),
        Dots("drawn once", *drawn(draws == 1), INK, size=size),
        Dots("drawn again", *drawn(draws > 1), INK, size=1.6 * size),
        pointed_row(fit),
        remark(Pick(said, COMPLEXITY, PART)),
    ]
    title = (
        f"The latest {prose.coloured('tree', VARIANCE)}, on its resample"
        "<small>Large: drawn repeatedly. Hollow: left out</small>"
    )
    hover = Click(PART, fit.x, fit.y, first=1)
    chart = Chart(INSIDE, title, marks, frame.x_axis(), frame.y.axis(), hover=hover)

    # Each curve is followed by a break.
    curves = np.pad(trees[:_MOST_DRAWN], ((0, 0), (0, 1)), constant_values=np.nan)
    all_x = Coarse(np.tile(np.r_[x, np.nan], len(curves)))
    so_far = FirstN(Coarse(curves.ravel(), frame.y), _SO_FAR)
    return Inside(
        chart,
        one_of(n_rows, "rows"),
        under=[Line("trees", all_x, so_far, NOISE, width=1, opacity=0.45)],
        key="The fit is the average of the grey trees",
        over=[Line("latest tree", x, tree, INK, width=2.5, only_with=PART), pointed_row(fit)],
        derived={_SO_FAR: ((latest + 1) * curves.shape[1]).tolist()},
    )


def latest_round(fit: OneFit) -> Inside:
    frame, model = fit.frame, cast(FittedBoosting, fit.models[-1])
    members = [model.members[count - 1] for count in fit.axis.values]
    left = np.array([member.y for member in members])
    trees = np.concatenate([member.outputs(frame.inputs(frame.grid)) for member in members])
    reach = (frame.y.high - frame.y.low) / 2
    scale, heights = Scale(-reach, reach), Pick(left, COMPLEXITY)
    lit = Pick(after_blank(left, axis=1)[..., None], COMPLEXITY, PART)
    notes = [[f"round {n} adds {model.rate:.0%} of this tree"] for n in fit.axis.values]
    marks: list[Mark] = [
        across("zero", 0, NOISE, width=1),
        Line(
            "misses",
            stems(fit.x, fit.x),
            Pick(Coarse(stems(left), scale), COMPLEXITY),
            NOISE,
            width=1,
        ),
        Line("tree", frame.grid, Pick(Coarse(trees, scale), COMPLEXITY), VARIANCE),
        Dots("residuals", fit.x, heights, INK, size=fit.dot_size),
        ring(pointed(fit.x[:, None]), lit),
        remark(Pick(notes, COMPLEXITY)),
    ]
    title = f"The misses so far, and the next {prose.coloured('tree', VARIANCE)}"
    title += "<small>Each round fits a small tree to the misses</small>"
    axes = frame.x_axis(), scale.axis("miss")
    chart = Chart(INSIDE, title, marks, *axes, hover=Click(PART, fit.x, heights, first=1))

    before = fit.on_grid - model.rate * trees
    added = frame.heights(there_and_back(fit.on_grid, before), COMPLEXITY)
    miss = frame.heights(after_blank(stems(fit.y, fit.y - left), axis=1), COMPLEXITY, PART)
    earlier = Line(
        "fit before", frame.grid, frame.heights(before, COMPLEXITY), INK, width=1.5, dash="dot"
    )
    return Inside(
        chart,
        one_of(len(fit.x), "rows"),
        under=[
            Area("added", there_and_back(frame.grid, frame.grid), added, VARIANCE, opacity=0.3),
            earlier.reads("before this round", INK),
        ],
        key="Shaded: what the latest round added",
        over=[Line("its miss", pointed(stems(fit.x, fit.x)), miss, INK), pointed_row(fit)],
    )
