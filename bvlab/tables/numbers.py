"""Numbers as people and spreadsheets write them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bvlab._core.arrays import Bools, Floats
from bvlab.tables.grid import Grid

_CURRENCY = "[$€£¥₹]"
_GROUPING = "[ '’\u00a0\u202f]"


def _pattern(point: str, comma: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:{comma}\d{{3}})+|[1-9]\d?(?:{comma}\d\d)+{comma}\d{{3}}"
    spaced = rf"[1-9]\d{{0,2}}(?:{_GROUPING}\d{{3}})+"
    return rf"[-+]?(?:(?:\d+|{grouped}|{spaced})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d{{1,3}})?"


_PATTERNS = {".": _pattern(r"\.", ","), ",": _pattern(",", r"\.")}


_UNITS = (
    (f"[ \u00a0]?(?:{_CURRENCY}|%$)[ \u00a0]?", ""),
    ("−", "-"),
    (r"^\((.+)\)$", r"-\1"),
    (r"^(\d.*)-$", r"-\1"),
)


@dataclass(frozen=True)
class Numerals:
    """A grid without its units, and which of its cells are numbers under each decimal mark."""

    bare: Grid
    fits: dict[str, Bools]
    percent: Bools
    #: The numbers whose value depends on the decimal mark, and those that are written as 0123.
    punctuated: Bools
    padded: Bools

    @classmethod
    def of(cls, grid: Grid) -> "Numerals":
        percent = grid.where(lambda cells: pc.ends_with(cells, "%"))
        if pc.any(pc.match_substring_regex(grid.cells, f"{_CURRENCY}|[%−(]|.-$")).as_py():
            for pattern, plain in _UNITS:
                grid = Grid(pc.replace_substring_regex(grid.cells, pattern, plain), grid.lines)
        fits = {mark: grid.matching(pattern) for mark, pattern in _PATTERNS.items()}
        marked = grid.where(lambda cells: pc.match_substring_regex(cells, "[.,]"))
        return cls(grid, fits, percent, marked, grid.matching(r"0\d{3,}"))

    @property
    def numeric(self) -> Bools:
        return self.fits["."] | self.fits[","]

    def texts(self, column: int, rows: Bools) -> Any:
        return self.bare.column(column).filter(np.ascontiguousarray(rows))

    def values(self, column: int, rows: Bools, mark: str) -> Floats:
        thousands = "," if mark == "." else r"\."
        plain = pc.replace_substring_regex(self.texts(column, rows), f"{thousands}|{_GROUPING}", "")
        numbers = pc.replace_substring(plain, ",", ".").cast(pa.float64()).to_numpy()
        return np.asarray(numbers / np.where(self.percent[rows, column], 100, 1))
