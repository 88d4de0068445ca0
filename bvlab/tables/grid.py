"""A file's cells as text, in Arrow arrays."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bvlab._core.arrays import Bools, Ints


def flags(answers: Any) -> Bools:
    answers = answers.fill_null(False) if answers.null_count else answers
    return np.asarray(answers.to_numpy(zero_copy_only=False))


def matching(cells: Any, pattern: str) -> Bools:
    """Whole cells, in any letter case."""
    return flags(pc.match_substring_regex(cells, f"(?is)^(?:{pattern})$"))


def keeping(cells: Any, rows: Bools) -> Any:
    """The cells, with nulls in the other rows."""
    if rows.sum() == len(cells) - cells.null_count:
        return cells
    # Not if_else, which garbles a slice of text in pyarrow 18.
    return cells.take(pa.array(np.arange(len(rows)), mask=~rows))


def characters(cells: Any) -> bytes:
    """All the cells' text, end to end."""
    _, offsets, content = cells.buffers()
    start, end = np.frombuffer(offsets, np.int32)[[cells.offset, cells.offset + len(cells)]]
    return bytes((content or b"")[start:end])


def trimmed(cells: Any) -> Any:
    text = characters(cells)
    if b" " in text or b"\t" in text or b"\n" in text or not text.isascii():
        cells = pc.utf8_trim_whitespace(cells)
        return keeping(cells, flags(pc.not_equal(cells, "")))
    return cells


def cast(cells: Any, kind: Any) -> Any:
    """None if a cell is not of that Arrow type. Arrow is slow to fail, so a few go first."""
    try:
        cells[:99].cast(kind)
        return cells.cast(kind)
    except pa.ArrowInvalid:
        return None


@dataclass(frozen=True)
class Grid:
    #: An empty cell is null.
    columns: Sequence[Any]
    #: Each row's number in the file, and how many cells its line has.
    lines: Ints
    lengths: Ints

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]]) -> "Grid":
        columns = [
            trimmed(pa.array([c or None for c in each], "str")) for each in zip(*rows, strict=True)
        ]
        return cls(columns, np.arange(1, len(rows) + 1), np.full(len(rows), len(columns)))

    def __len__(self) -> int:
        return len(self.lines)

    def row(self, index: int) -> list[str]:
        return [column[int(index)].as_py() or "" for column in self.columns]

    def rows(self, which: slice | Bools) -> "Grid":
        if not isinstance(which, slice) and which.all():
            return self
        columns = [c[which] if isinstance(which, slice) else c.filter(which) for c in self.columns]
        return Grid(columns, self.lines[which], self.lengths[which])

    def where(self, test: Callable[[Any], Bools]) -> Bools:
        """(rows, columns). All the cells are tested at once, which keeps wide files quick."""
        cells = pa.chunked_array(self.columns, pa.string())
        return test(cells).reshape(len(self.columns), len(self)).T

    def filled(self) -> Bools:
        return self.where(lambda cells: flags(cells.is_valid()))
