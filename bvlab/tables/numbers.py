"""Numbers as people and spreadsheets write them."""

from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bvlab._core.arrays import Bools, Floats
from bvlab.tables.grid import cast, characters, flags, keeping, matching

CURRENCIES = "$€£¥₹"
_GROUPING = "[ '’\u00a0\u202f]"


def _pattern(point: str, comma: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:{comma}\d{{3}})+|[1-9]\d?(?:{comma}\d\d)+{comma}\d{{3}}"
    spaced = rf"[1-9]\d{{0,2}}(?:{_GROUPING}\d{{3}})+"
    digits = rf"(?:\d+|{grouped}|{spaced})(?:{point}\d*)?|{point}\d+"
    return rf"[-+]?(?:(?:{digits})(?:e[-+]?\d{{1,3}})?|inf(?:inity)?)"


_PATTERNS = {".": _pattern(r"\.", ","), ",": _pattern(",", r"\.")}
#: The signs that call for each rewriting. A minus comes last only in money: 2- is a grade.
_UNITS = (
    # Excel's accounting format writes zero as a dash.
    (CURRENCIES, f"^(?:[{CURRENCIES}] *-|- *[{CURRENCIES}])$", "0"),
    (f"{CURRENCIES}%", f"[ \u00a0]?(?:[{CURRENCIES}]|%$)[ \u00a0]?", ""),
    ("−", "−", "-"),
    ("(", r"^\((.+)\)$", r"-\1"),
    ("-", r"^(\d.*[.,]\d\d)-$", r"-\1"),
)


def are_numbers(cells: Any) -> Bools:
    return Numerals(cells.combine_chunks() if hasattr(cells, "chunks") else cells).numeric


class Numerals:
    """Cells that may be numbers. Patterns are slow, so only what Arrow cannot cast meets them."""

    def __init__(self, cells: Any) -> None:
        self.cells, self.filled = cells, flags(cells.is_valid())
        #: All its characters but the digits.
        self.signs = characters(cells).translate(None, b"0123456789").decode()

    def has(self, signs: str) -> bool:
        return any(sign in self.signs for sign in signs)

    @cached_property
    def cast(self) -> Floats | None:
        """The values, if each cell is written as a program would, with either decimal mark."""
        if self.signs.encode().translate(None, b"+-eE," if self.has(",") else b"+-eE."):
            return None
        values = cast(_with_points(self.cells) if self.has(",") else self.cells, pa.float64())
        return None if values is None else _floats(values)

    @cached_property
    def bare(self) -> Any:
        cells = self.cells
        for signs, pattern, plain in _UNITS if self.cast is None else ():
            cells = pc.replace_substring_regex(cells, pattern, plain) if self.has(signs) else cells
        return cells

    @cached_property
    def numeric(self) -> Bools:
        either = "|".join(_PATTERNS.values())
        return matching(self.bare, either) if self.cast is None else self.filled

    def _is_cast_with(self, mark: str) -> bool:
        return self.cast is not None and not self.has("," if mark == "." else ".")

    def misfits(self, mark: str, first: int | None = None) -> Bools:
        """The numbers that cannot be read with this decimal mark."""
        if self._is_cast_with(mark):
            return np.zeros(1, bool)
        return self.numeric[:first] & ~matching(self.bare[:first], _PATTERNS[mark])

    def marks(self) -> list[str]:
        """The decimal marks under which every number can be read."""
        return [m for m in _PATTERNS if not (self.misfits(m, 99).any() or self.misfits(m).any())]

    def values(self, mark: str) -> Floats:
        if self.cast is not None and self._is_cast_with(mark):
            return self.cast
        cells = pc.replace_substring(
            keeping(self.bare, self.numeric), "." if mark == "," else ",", ""
        )
        if self.has(_GROUPING[1:-1]):
            cells = pc.replace_substring_regex(cells, _GROUPING, "")
        return _floats(_with_points(cells)) / np.where(flags(pc.ends_with(self.cells, "%")), 100, 1)


def _with_points(cells: Any) -> Any:
    return pc.replace_substring(cells, ",", ".")


def _floats(cells: Any) -> Floats:
    return np.asarray(cells.cast(pa.float64()).to_numpy(zero_copy_only=False))
