"""Gives each column of text its type: numbers, dates or categories."""

import re
from collections import Counter, defaultdict
from functools import cached_property
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bvlab._core.arrays import Bools
from bvlab.tables.conventions import MISSING, MISSING_AMONG_NUMBERS, Conventions, listed
from bvlab.tables.dates import DATE, parse_dates
from bvlab.tables.grid import Grid
from bvlab.tables.numbers import Numerals


def typed(names: list[str], grid: Grid, conventions: Conventions) -> dict[str, Any]:
    """An array for each name. All that is not read as it is written gets a remark."""
    return _Typing(names, grid, conventions).columns()


class _Typing:
    """Columns go by their index. Masks are (rows, columns), or (rows,) within one column."""

    def __init__(self, names: list[str], grid: Grid, conventions: Conventions) -> None:
        self.names, self.grid, self.conventions = names, grid, conventions
        self.numerals = Numerals.of(grid)
        self.numeric, self.filled = self.numerals.numeric, grid.filled()
        self.present = conventions.present(grid, *MISSING)
        self.measured = conventions.present(grid, *MISSING, *MISSING_AMONG_NUMBERS)
        self.read_as_missing: Counter[str] = Counter()

    @cached_property
    def dated(self) -> Bools:
        return self.grid.matching(DATE)

    @cached_property
    def verbatim(self) -> Bools:
        return self.conventions.present(self.grid)

    def columns(self) -> dict[str, Any]:
        types = [
            self.conventions.types.get(name) or self._guess(column)
            for column, name in enumerate(self.names)
        ]
        numbers = [column for column, kind in enumerate(types) if kind == "number"]
        marks = {column: self._marks(column) for column in numbers}
        shown = {each[0] for each in marks.values() if len(each) == 1}
        result = {}
        for column, (name, kind) in enumerate(zip(self.names, types, strict=True)):
            if kind == "number":
                result[name] = self._numbers(column, self._mark(column, marks[column], shown))
            elif kind == "date":
                result[name] = self._dates(column)
            else:
                result[name] = self._categories(column, kind)
        if self.read_as_missing:
            spellings = listed(text for text, _ in self.read_as_missing.most_common())
            self._remark(
                f"{self.read_as_missing.total():,} cell(s) are read as missing: {spellings}."
            )
        return result

    def _remark(self, text: str) -> None:
        self.conventions.remarks.append(text)

    def _cells(self, column: int, rows: Bools) -> Any:
        return self.grid.column(column).filter(np.ascontiguousarray(rows))

    def _first(self, column: int, rows: Bools) -> str:
        row = int(rows.argmax())
        text = self.grid.column(column)[row].as_py()[:40]
        return f"Column {self.names[column]!r}, row {self.grid.lines[row]}: {text!r}"

    def _keeping(self, column: int, rows: Bools) -> Bools:
        """Notes the cells that hold something, and yet become missing values."""
        if (dropped := self.filled[:, column] & ~rows).any():
            self.read_as_missing.update(self._cells(column, dropped).to_pylist())
        return rows

    def _guess(self, column: int) -> str:
        rows = self.measured[:, column]
        numbers, strays = rows & self.numeric[:, column], rows & ~self.numeric[:, column]
        if numbers.any() and not strays.any():
            return "category" if self._is_a_code(column, rows) else "number"
        if numbers.sum() >= max(strays.sum(), 1):
            distinct, kinds = (
                len(self._cells(column, each).unique()) for each in (numbers, strays)
            )
            stray = f"{self._first(column, strays)} is not a number"
            continuous = distinct > min(10, numbers.sum() / 2)
            if continuous and (numbers.sum() >= 0.9 * rows.sum() or kinds <= 3):
                raise ValueError(
                    f"{stray}, but the rest are. Correct it, list it as a missing value, "
                    "or set the column's type."
                )
            self._remark(f"{stray}, so the column is read as categories.")
            return "category"
        strays = rows & ~self.dated[:, column]
        if rows.any() and not strays.any():
            return "date"
        if strays.sum() < rows.sum() / 2:
            self._remark(
                f"{self._first(column, strays)} is not a date, so the column is read as text."
            )
        return "category"

    def _is_a_code(self, column: int, rows: Bools) -> bool:
        padded = self.numerals.padded[:, column]
        if not padded.any() or (self.numerals.punctuated[:, column] & rows).any():
            return False
        self._remark(
            f"{self._first(column, padded)} starts with 0, so the column is read as codes."
        )
        return True

    def _marks(self, column: int) -> list[str]:
        """The decimal marks under which every number in the column can be read."""
        rows = self.measured[:, column] & self.numeric[:, column]
        return [mark for mark, fits in self.numerals.fits.items() if fits[rows, column].all()]

    def _mark(self, column: int, possible: list[str], shown: set[str]) -> str:
        """`shown` are the marks that the file's other columns leave no doubt about."""
        unclear = (
            self.numerals.punctuated[:, column] & self.numeric[:, column] & self.measured[:, column]
        )
        if self.conventions.decimal or len(possible) < 2 or not unclear.any():
            return self.conventions.decimal or max(possible or ".")
        if len(shown) == 1:
            return min(shown)
        separator = self.conventions.separator
        commas = pc.any(pc.match_substring(self._cells(column, unclear), ",")).as_py()
        if separator == "," or (separator != ";" and not commas):
            return "."
        raise ValueError(
            f"{self._first(column, unclear)} could have a decimal mark or a thousands separator, "
            "and no other number settles it. Set the decimal mark."
        )

    def _numbers(self, column: int, mark: str) -> Any:
        rows = self.measured[:, column] & self.numeric[:, column]
        if (misfits := rows & ~self.numerals.fits[mark][:, column]).any():
            raise ValueError(
                f"{self._first(column, misfits)} does not have the decimal mark {mark!r}. "
                "Use one decimal mark in a column."
            )
        values = np.full(len(rows), np.nan)
        values[rows] = self.numerals.values(column, rows, mark)
        if np.isinf(values).any():
            raise ValueError(f"{self._first(column, np.isinf(values))} is too large a number.")
        rows = self._keeping(column, rows & ~np.isin(values, self.conventions.missing_numbers()))
        values[~rows] = np.nan
        if 0 < (percent := self.numerals.percent[:, column] & rows).sum() < rows.sum():
            self._remark(
                f"{self._first(column, percent)} is divided by 100, unlike the cells without a %."
            )
        if not (values % 1 == 0).all() or np.abs(values).max() >= 1e18:
            return values
        # Long identifiers have more digits than a float.
        texts = self.numerals.texts(column, rows)
        exact = np.abs(values).max() > 2**53 and pc.all(pc.utf8_is_digit(texts)).as_py()
        return texts.cast(pa.int64()).to_numpy() if exact else values.astype(np.int64)

    def _dates(self, column: int) -> Any:
        rows = self._keeping(column, self.measured[:, column] & self.dated[:, column])
        cells = pd.Series(self._cells(column, rows), self.grid.lines[rows], dtype="str")
        dates = parse_dates(self.names[column], cells, self.conventions.day_first)
        return dates.reindex(self.grid.lines).array

    def _categories(self, column: int, kind: str) -> Any:
        rows = self._keeping(column, (self.verbatim if kind == "text" else self.present)[:, column])
        # Not if_else, which garbles a slice of text in pyarrow 18.
        cells = self.grid.column(column).take(pa.array(np.arange(len(rows)), mask=~rows))
        if self.names[column] in self.conventions.types:
            return pd.Categorical(cells.to_pandas())
        if merged := _merged_spellings(cells):
            example = " is ".join(map(repr, next(iter(merged.items()))))
            self._remark(
                f"Column {self.names[column]!r}: spellings that differ only in case or spaces "
                f"are merged, so {example}."
            )
            cells = pa.array([merged.get(cell, cell) for cell in cells.to_pylist()])
        texts = cells.to_pandas()
        return texts.where(texts.notna()).array


def _merged_spellings(cells: Any) -> dict[str, str]:
    """From each rarer spelling of a word to its commonest, unless the case carries a meaning."""
    counts = cells.drop_null().value_counts()
    spellings = counts.field("values")
    composed = pa.array([normalize("NFC", each) for each in spellings.to_pylist()], pa.string())
    folded = pc.replace_substring_regex(pc.utf8_lower(composed), r"[\s\x{a0}]+", " ")
    if len(folded.unique()) == len(folded):
        return {}
    groups, order = defaultdict(list), (-counts.field("counts").to_numpy()).argsort(kind="stable")
    for key, spelling in zip(
        folded.take(order).to_pylist(), spellings.take(order).to_pylist(), strict=True
    ):
        groups[key].append(spelling)
    alike = {key: group for key, group in groups.items() if len(group) > 1}
    # Genotypes, such as Aa and AaBb, and codes such as x7Kq, are no typing slips.
    genotypes = any(re.fullmatch(r"(([a-z])/?\2)+", key) for key in alike)
    usual = all(
        any(
            each in (each.lower(), each.upper(), each.title(), each.capitalize())
            for each in group[1:]
        )
        for group in alike.values()
    )
    return (
        {}
        if genotypes or not usual
        else {each: group[0] for group in alike.values() for each in group[1:]}
    )
