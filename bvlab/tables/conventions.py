"""How one file writes things, and what the reader has to say about it."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from bvlab._core.arrays import Bools
from bvlab.tables.grid import Grid

TYPES = ("number", "date", "category", "text")
MISSING = ("?", "na", "n/a", "n.a.", "nan", "null", "#n/a", "<na>", "\\n")
#: Among categories these may well be meant.
MISSING_AMONG_NUMBERS = (
    *("-", "--", "–", "—", ".", "..", "none", "nil", "missing", "unknown"),
    *("#div/0!", "#value!", "#num!", "#ref!"),
)


@dataclass
class Conventions:
    """How a file writes its values, as far as the caller or the file itself has said."""

    decimal: str | None
    day_first: bool | None
    missing: Collection[str]
    types: Mapping[str, str]
    #: The separator of a text file, which hints at its decimal mark.
    separator: str = ","
    remarks: list[str] = field(default_factory=list)

    def present(self, grid: Grid, *further: str) -> Bools:
        """The cells that are not empty, nor among the caller's missing values or `further` ones."""
        spellings = "|".join(re.escape(text) for text in (*self.missing, *further))
        return grid.filled() & ~grid.matching(spellings)

    def missing_numbers(self) -> list[float]:
        plain = (text.replace(",", ".").replace("−", "-") for text in self.missing)
        return [float(text) for text in plain if re.fullmatch(r"[-+]?\d+\.?\d*", text)]


def listed(texts: Iterable[object], most: int = 6) -> str:
    quoted = [repr(str(text)[:40]) for text in texts]
    more = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + more
