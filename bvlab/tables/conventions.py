"""How one file writes things, and what the reader has to say about it."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from bvlab._core.arrays import Bools
from bvlab.tables.grid import flags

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

    def present(self, cells: Any, *further: str) -> Bools:
        """The cells that are not empty, nor among the caller's missing values or `further` ones."""
        texts = [c for t in (*self.missing, *further) for c in (t, t.lower(), t.upper(), t.title())]
        spellings = pc.ascii_lower(pa.array(texts, pa.string()))
        return flags(cells.is_valid()) & ~flags(pc.is_in(pc.ascii_lower(cells), spellings))

    def missing_numbers(self) -> list[float]:
        plain = (text.replace(",", ".").replace("−", "-") for text in self.missing)
        return [float(text) for text in plain if re.fullmatch(r"[-+]?\d+\.?\d*", text)]


def listed(texts: Iterable[object], most: int = 6) -> str:
    quoted = [repr(str(text)[:40]) for text in texts]
    more = f" and {len(quoted) - most:,} more" if len(quoted) > most else ""
    return ", ".join(quoted[:most]) + more
