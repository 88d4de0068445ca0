"""Decision regions, traced on a square grid that runs from −1 to 1."""

from typing import Any

import numpy as np
from contourpy import contour_generator

from bvlab._core.arrays import Floats

SIDE = 41
_TICKS = np.linspace(-1, 1, SIDE)


def leads_of(probabilities: Floats) -> Floats:
    """How far each class is ahead of the best other one. Classes are the last axis but one."""
    others = [
        np.delete(probabilities, index, axis=-2).max(axis=-2)
        for index in range(probabilities.shape[-2])
    ]
    return probabilities - np.stack(others, axis=-2)


def outlines(fields: Floats, closed: bool, shifts: Floats | None = None) -> Floats:
    """(2, points): where each of the (..., grid points) fields turns positive, moved by its shift.

    A closed outline follows the edge. All are traced in one go, on a strip of maps that masked or
    negative rows keep apart.
    """
    maps = fields.reshape(-1, SIDE, SIDE)
    strip = np.full((len(maps), SIDE + 2, SIDE + 2), -1.0 if closed else np.nan)
    strip[:, 1:-1, 1:-1] = maps
    ticks = np.r_[_TICKS[0], _TICKS, _TICKS[-1]]
    offsets = np.zeros((len(maps), 2)) if shifts is None else shifts
    x = np.broadcast_to(ticks + offsets[:, :1, None], strip.shape)
    y = np.broadcast_to(ticks[:, None] + offsets[:, 1:, None], strip.shape)
    flat = (np.reshape(each, (-1, SIDE + 2)) for each in (x, y, strip))
    lines: Any = contour_generator(*flat, line_type="ChunkCombinedNan").lines(1e-6)
    return np.full((2, 1), np.nan) if lines[0][0] is None else lines[0][0].T
