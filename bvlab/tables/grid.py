"""A file's cells as text. All are examined at once, which keeps wide files quick."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bvlab._core.arrays import Bools, Ints


@dataclass(frozen=True)
class Grid:
    #: An Arrow array, column after column. A cell is null past the end of its line.
    cells: Any
    #: Each row's number in the file.
    lines: Ints

    @classmethod
    def of(cls, rows: Iterable[Iterable[str]], lines: Iterable[int]) -> "Grid":
        cells = pa.array([cell for column in zip_longest(*rows) for cell in column], pa.string())
        return cls(pc.utf8_trim_whitespace(cells), np.fromiter(lines, np.int64))

    @classmethod
    def stacked(cls, parts: list["Grid"]) -> "Grid":
        pieces = [
            part.column(index) if index < part.width else pa.nulls(len(part), pa.string())
            for index in range(max(part.width for part in parts))
            for part in parts
        ]
        cells = pa.concat_arrays(pieces or [parts[0].cells])
        return cls(cells, np.concatenate([part.lines for part in parts]))

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def width(self) -> int:
        return len(self.cells) // max(len(self), 1)

    def column(self, index: int) -> Any:
        return self.cells.slice(index * len(self), len(self))

    def row(self, index: int) -> list[str]:
        places = index % len(self) + len(self) * np.arange(self.width)
        return [cell or "" for cell in self.cells.take(places).to_pylist()]

    def rows(self, which: slice | Bools) -> "Grid":
        kept = np.zeros(len(self), bool)
        kept[which] = True
        if kept.all():
            return self
        return Grid(self.cells.filter(np.tile(kept, self.width)), self.lines[kept])

    def changed(self, change: Callable[[Any], Any]) -> "Grid":
        return Grid(change(self.cells), self.lines)

    def where(self, test: Callable[[Any], Any]) -> Bools:
        """(rows, columns): the cells for which an Arrow function is true."""
        flags = test(self.cells).fill_null(False).to_numpy(zero_copy_only=False)
        return np.asarray(flags).reshape(self.width, len(self)).T

    def matching(self, pattern: str) -> Bools:
        """Whole cells, in any letter case."""
        return self.where(lambda cells: pc.match_substring_regex(cells, f"(?is)^(?:{pattern})$"))

    def filled(self) -> Bools:
        return self.where(lambda cells: pc.not_equal(cells, ""))

    def lengths(self) -> Ints:
        """How many cells each line has."""
        return np.asarray(self.where(pc.is_valid).sum(axis=1))
