"""Numbers as people and spreadsheets write them."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import pandas as pd

Cells: TypeAlias = "pd.Series[str]"

_CURRENCY = "[$€£¥₹]"
_GROUPING = "[ '’\u00a0\u202f]"


def _pattern(point: str, comma: str) -> str:
    grouped = rf"[1-9]\d{{0,2}}(?:{comma}\d{{3}})+|[1-9]\d?(?:{comma}\d\d)+{comma}\d{{3}}"
    spaced = rf"[1-9]\d{{0,2}}(?:{_GROUPING}\d{{3}})+"
    return rf"[-+]?(?:(?:\d+|{grouped}|{spaced})(?:{point}\d*)?|{point}\d+)(?:[eE][-+]?\d{{1,2}})?"


_PATTERNS = {".": _pattern(r"\.", ","), ",": _pattern(",", r"\.")}


@dataclass(frozen=True)
class Numerals:
    """Cells without their units, and which are numbers under each decimal mark."""

    bare: Cells
    percent: "pd.Series[bool]"
    fits: dict[str, "pd.Series[bool]"]

    @classmethod
    def of(cls, cells: Cells) -> "Numerals":
        percent = cells.str.endswith("%")
        if cells.str.contains(f"{_CURRENCY}|[%−(]|.-$").any():
            cells = cells.str.replace(f"[ \u00a0]?(?:{_CURRENCY}|%$)[ \u00a0]?", "", regex=True)
            cells = cells.str.replace("−", "-").str.replace(r"^\((.+)\)$", r"-\1", regex=True)
            cells = cells.str.replace(r"^(\d.*)-$", r"-\1", regex=True)
        return cls(cells, percent, {mark: cells.str.fullmatch(p) for mark, p in _PATTERNS.items()})

    @property
    def numeric(self) -> "pd.Series[bool]":
        return self.fits["."] | self.fits[","]

    def marks(self) -> set[str]:
        """The decimal marks under which every number here can be read."""
        return {mark for mark, fits in self.fits.items() if (fits == self.numeric).all()}

    def punctuated(self) -> Cells:
        """The numbers whose value depends on the decimal mark."""
        return self.bare[self.numeric & self.bare.str.contains("[.,]")]

    def values(self, mark: str) -> "pd.Series[float]":
        thousands = "," if mark == "." else r"\."
        plain = self.bare.str.replace(f"{thousands}|{_GROUPING}", "", regex=True).str.replace(
            ",", "."
        )
        numbers = plain.astype("float64[pyarrow]").astype(float)
        return numbers / np.where(self.percent, 100, 1)
