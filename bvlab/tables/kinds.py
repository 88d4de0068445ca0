"""Gives each column of text its kind: numbers, dates or categories."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from bvlab.tables.dates import look_like_dates, parse_dates
from bvlab.tables.numbers import Cells, Numerals

MISSING = ("", "?", "na", "n/a", "n.a.", "nan", "null", "#n/a", "<na>", "\\n")
#: Among categories these may well be meant.
MISSING_AMONG_NUMBERS = (
    *("-", "--", "–", "—", ".", "..", "none", "nil", "missing", "unknown"),
    *("#div/0!", "#value!", "#num!", "#ref!"),
)


@dataclass
class Conventions:
    """How one file writes things, as far as the caller or the file itself has said."""

    decimal: str | None
    day_first: bool | None
    missing: Collection[str]
    #: The separator of a text file, which hints at its decimal mark.
    separator: str = ","
    remarks: list[str] = field(default_factory=list)

    def present(self, cells: Cells, among_numbers: bool = False) -> Cells:
        spellings = [*MISSING, *(text.strip().lower() for text in self.missing)]
        spellings += MISSING_AMONG_NUMBERS if among_numbers else []
        return cells[cells.notna() & ~cells.str.lower().isin(spellings)]


def typed(columns: dict[str, Cells], conventions: Conventions) -> dict[str, "pd.Series[Any]"]:
    """The columns as numbers, dates or categories. Missing values are left out of the index."""
    result, undecided, marks = {}, {}, set()
    for name, cells in columns.items():
        numerals = _numerals(name, cells, conventions)
        if numerals is None:
            result[name] = _dates_or_categories(name, cells, conventions)
        elif (
            conventions.decimal is None
            and len(numerals.marks()) == 2
            and len(numerals.punctuated())
        ):
            undecided[name] = numerals
        else:
            mark = conventions.decimal or max(numerals.marks() or ".")
            result[name] = _numbers(name, numerals, mark)
            if len(numerals.marks()) == 1:
                marks.add(mark)
    for name, numerals in undecided.items():
        mark = min(marks) if len(marks) == 1 else _usual_mark(name, numerals, conventions.separator)
        result[name] = _numbers(name, numerals, mark)
    return {name: result[name] for name in columns}


def _numerals(name: str, cells: Cells, conventions: Conventions) -> Numerals | None:
    """None unless the column is one of numbers."""
    cells = conventions.present(cells, among_numbers=True)
    numerals = Numerals.of(cells)
    strays, numbers = cells[~numerals.numeric], cells[numerals.numeric]
    if len(numbers) and not len(strays):
        return numerals
    if len(numbers) < max(len(strays), 1):
        return None
    where = f"Column {name!r}, row {strays.index[0]}: {strays.iloc[0][:40]!r} is not a number"
    measured = numbers.nunique() > min(10, len(numbers) / 2)
    if measured and (len(numbers) >= 0.9 * len(cells) or strays.nunique() <= 3):
        raise ValueError(f"{where}, but the rest are. Correct it, or list it as a missing value.")
    conventions.remarks.append(f"{where}, so the column is read as categories.")
    return None


def _usual_mark(name: str, numerals: Numerals, separator: str) -> str:
    """For numbers such as 1,234 or 1.234, when no other column shows the file's decimal mark."""
    unclear = numerals.punctuated()
    if separator == "," or (separator != ";" and not unclear.str.contains(",").any()):
        return "."
    raise ValueError(
        f"Column {name!r}, row {unclear.index[0]}: {unclear.iloc[0]!r} could have a decimal mark "
        "or a thousands separator, and no other number settles it. Set the decimal mark."
    )


def _numbers(name: str, numerals: Numerals, mark: str) -> "pd.Series[Any]":
    misfits = numerals.bare[~numerals.fits[mark]]
    if len(misfits):
        raise ValueError(
            f"Column {name!r}, row {misfits.index[0]}: {misfits.iloc[0]!r} does not have the "
            f"decimal mark {mark!r}. Use one decimal mark in a column."
        )
    values = numerals.values(mark)
    if not (values % 1 == 0).all() or values.abs().max() >= 1e18:
        return values
    # Long identifiers have more digits than a float.
    digits_only = values.abs().max() > 2**53 and numerals.bare.str.isdigit().all()
    return (numerals.bare if digits_only else values).astype("int64")


def _dates_or_categories(name: str, cells: Cells, conventions: Conventions) -> "pd.Series[Any]":
    filled = conventions.present(cells, among_numbers=True)
    dates = look_like_dates(filled)
    if len(filled) and dates.all():
        return parse_dates(name, filled, conventions.day_first)
    if dates.mean() > 0.5:
        row, stray = next(iter(filled[~dates].items()))
        conventions.remarks.append(
            f"Column {name!r}, row {row}: {stray[:40]!r} is not a date, so the column is "
            "read as text."
        )
    cells = conventions.present(cells)
    spellings = cells.value_counts(sort=False).sort_values(ascending=False, kind="stable").index
    folded = spellings.str.lower().str.replace(r"\s+", " ", regex=True).str.normalize("NFC")
    if folded.is_unique:
        return cells
    conventions.remarks.append(f"Column {name!r}: spellings that differ only in case are merged.")
    commonest = pd.Series(spellings).groupby(folded.to_numpy()).transform("first")
    return cells.map(pd.Series(commonest.to_numpy(), index=spellings))
