"""Values that follow a control, or the axes, in the browser.

Every frame is computed in Python, in advance. The browser only looks frames up, in
`web/scripts/charts/frames.js`; `resolve` below does the same for a still figure. One set of
fixtures, `tests/scene/fixtures.py`, holds the two together.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from bvlab._core.arrays import Floats, Ints
from bvlab.scene.axes import Scale


@dataclass(frozen=True)
class Coarse:
    """Numbers that are only drawn, never read, so a thousandth of their axis is enough."""

    array: Floats
    #: By default, the range of the numbers.
    scale: Scale | None = None


@dataclass(frozen=True)
class Phrases:
    """A table of texts, many of them alike: `texts[index]` for each of `indices`."""

    texts: Sequence[str]
    indices: Ints


class Pick:
    """`table[i][j]...`, where i, j, ... are the positions of the named controls."""

    def __init__(self, table: Any, *by: str) -> None:
        self.table = table
        self.by = by


@dataclass(frozen=True)
class FirstN:
    """As many of the numbers as the control's position says; the rest are missing."""

    numbers: "Values"
    control: str


@dataclass(frozen=True)
class Placed:
    """`shape * scale + shift`, which spares sending a whole outline for every frame."""

    shape: Floats | Pick
    scale: float | Pick
    shift: float | Pick


@dataclass(frozen=True)
class Share:
    """Places along whichever axis is on screen, from 0 to 1."""

    shares: "Values"


Values: TypeAlias = ArrayLike | Coarse | Pick | FirstN | Placed | Share
Texts: TypeAlias = Sequence[str] | Pick


def resolve(value: Any, positions: Mapping[str, int], scale: Scale | None = None) -> Any:
    """`value`, with all that is live in it fixed at the given positions of the controls."""
    match value:
        case Pick(table=Phrases(texts, indices)):
            return resolve(Phrases(texts, resolve(Pick(indices, *value.by), positions)), positions)
        case Pick():
            table = value.table.array if isinstance(value.table, Coarse) else value.table
            for name in value.by:
                table = table[positions[name]]
            return resolve(table, positions, scale)
        case Phrases():
            return np.array(value.texts)[value.indices].tolist()
        case FirstN():
            numbers = resolve(value.numbers, positions)
            return np.where(np.arange(len(numbers)) < positions[value.control], numbers, np.nan)
        case Placed():
            shape, size, shift = resolve([value.shape, value.scale, value.shift], positions)
            return shape * size + shift
        case Share():
            assert scale is not None
            return scale.at(resolve(value.shares, positions))
        case Coarse():
            return value.array
        case list() | tuple():
            return [resolve(item, positions, scale) for item in value]
    return value


def every_frame(value: Pick) -> Any:
    return resolve(value.table, {})


def joined(x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
    """Coordinates with a row for each line, as one line with breaks."""
    across, up = np.asarray(x, float), np.asarray(y, float)
    if max(across.ndim, up.ndim) == 2:
        across, up = (
            np.pad(rows, ((0, 0), (0, 1)), constant_values=np.nan).ravel()
            for rows in np.broadcast_arrays(across, up)
        )
    return across, up


def spread(wanted: Floats, spacing: float) -> Floats:
    """Shares of an axis in the same order as `wanted`, near them, and at least `spacing` apart."""
    order = wanted.argsort(kind="stable")[: np.isfinite(wanted).sum()]
    steps = np.arange(len(order)) * min(spacing, 0.96 / len(wanted))
    slack = wanted.clip(0, 1)[order] - steps
    pushed_up, pushed_down = np.maximum.accumulate(slack), np.minimum.accumulate(slack[::-1])[::-1]
    placed = wanted.copy()
    placed[order] = ((pushed_up + pushed_down) / 2).clip(0.02, 0.98 - steps.max(initial=0)) + steps
    return placed


def demands(value: Any) -> Iterator[tuple[str, int | None]]:
    """Each control that a value follows, with the number of frames that it has for it, if any."""
    match value:
        case Pick():
            table = value.table
            table = table.array if isinstance(table, Coarse) else table
            rows = [table.indices if isinstance(table, Phrases) else table]
            for name in value.by:
                lengths = {len(row) if hasattr(row, "__len__") else 0 for row in rows}
                yield from ((name, length) for length in lengths)
                # An array's rows are all alike, but a list's need not be.
                rows = [
                    inner
                    for row in rows
                    if isinstance(row, np.ndarray | list | tuple)
                    for inner in (row[:1] if isinstance(row, np.ndarray) else row)
                ]
        case FirstN():
            yield value.control, None
            yield from demands(value.numbers)
        case Placed() | Share():
            yield from demands(list(vars(value).values()))
        case list() | tuple():
            for item in value:
                yield from demands(item)


def after_blank(table: Floats, axis: int = 0) -> Floats:
    """The table with an empty frame in front, for a control whose position 0 shows nothing."""
    shape = [1 if index == axis else length for index, length in enumerate(table.shape)]
    return np.concatenate([np.full(shape, np.nan), table], axis=axis)


def padded(rows: Sequence[Floats]) -> Floats:
    """Arrays whose last axes differ in length, stacked with missing values at their ends."""
    table = np.full((len(rows), *rows[0].shape[:-1], max(row.shape[-1] for row in rows)), np.nan)
    for index, row in enumerate(rows):
        table[index, ..., : row.shape[-1]] = row
    return table
