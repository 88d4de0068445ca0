"""Values that follow a control in the browser.

Every frame is computed here, in advance. The browser only looks frames up, in `resolve` of
`ui/static/data.js`; `resolve` below does the same for a still figure.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats


@dataclass(frozen=True)
class Coarse:
    """Numbers that are only drawn, never read, so a thousandth of their range is enough."""

    array: Floats


class Pick:
    """`table[i][j]...`, where i, j, ... are the positions of the named controls."""

    def __init__(self, table: Any, *by: str) -> None:
        self.table = table
        self.by = by


@dataclass(frozen=True)
class Head:
    """As many of the numbers as the control's position says; the rest are gaps."""

    numbers: Any
    control: str


@dataclass(frozen=True)
class Placed:
    """`shape * scale + shift`, which spares sending a whole outline for every frame."""

    shape: Floats
    scale: Any
    shift: Any


def resolve(value: Any, positions: Mapping[str, int]) -> Any:
    """`value`, with all that is live in it fixed at the given positions of the controls."""
    match value:
        case Pick():
            table = resolve(value.table, positions)
            for name in value.by:
                table = table[positions[name]]
            return table
        case Head():
            numbers = resolve(value.numbers, positions)
            return np.where(np.arange(len(numbers)) < positions[value.control], numbers, np.nan)
        case Placed():
            return value.shape * resolve(value.scale, positions) + resolve(value.shift, positions)
        case Coarse():
            return value.array
        case dict():
            return {key: resolve(item, positions) for key, item in value.items()}
        case list() | tuple():
            return [resolve(item, positions) for item in value]
    return value


def joined(trace: dict[str, Any]) -> dict[str, Any]:
    """A trace whose x or y has a row for each line, as one line with gaps."""
    if max(np.ndim(trace["x"]), np.ndim(trace["y"])) < 2:
        return trace
    x, y = (
        np.pad(rows.astype(float), ((0, 0), (0, 1)), constant_values=np.nan).ravel()
        for rows in np.broadcast_arrays(trace["x"], trace["y"])
    )
    return trace | {"x": x, "y": y}


def after_blank(table: Floats, axis: int = 0) -> Floats:
    """The table with a frame of gaps in front, for a control whose position 0 shows nothing."""
    widths = [(int(index == axis), 0) for index in range(table.ndim)]
    return np.pad(table.astype(float), widths, constant_values=np.nan)


def padded(rows: list[Floats]) -> Floats:
    """Arrays whose last axes differ in length, stacked with gaps at their ends."""
    table = np.full((len(rows), *rows[0].shape[:-1], max(row.shape[-1] for row in rows)), np.nan)
    for index, row in enumerate(rows):
        table[index, ..., : row.shape[-1]] = row
    return table
