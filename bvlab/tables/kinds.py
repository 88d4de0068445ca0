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

from bvlab._core.arrays import Bools, Ints
from bvlab.tables.conventions import MISSING, MISSING_AMONG_NUMBERS, Conventions, listed
from bvlab.tables.dates import DATE, parse_dates
from bvlab.tables.grid import Grid, cast, flags, keeping, matching
from bvlab.tables.numbers import CURRENCIES, Numerals, are_numbers

_SAMPLED = 500
#: With more different texts than this a column holds names or prose, which are left as they are.
_MOST_CATEGORIES = 5000


def typed(names: list[str], grid: Grid, conventions: Conventions) -> dict[str, Any]:
    """An array for each name. All that is not read as it is written gets a remark."""
    pairs = zip(names, grid.columns, strict=True)
    columns = [_Column(name, cells, grid.lines, conventions) for name, cells in pairs]
    kinds = {each: conventions.types.get(each.name) or each.guess() for each in columns}
    numbers = {each: each.numerals for each, kind in kinds.items() if kind == "number"}
    commas = conventions.decimal == "," or conventions.separator == ";"
    open_to_doubt = commas or any(each.has(",") for each in numbers.values())
    marks = {each: n.marks() if open_to_doubt else ["."] for each, n in numbers.items()}
    shown = {possible[0] for possible in marks.values() if len(possible) == 1}
    arrays = {}
    for each, kind in kinds.items():
        if kind == "number":
            arrays[each.name] = each.numbers(each.decimal_mark(marks[each], shown))
        else:
            arrays[each.name] = each.dates() if kind == "date" else each.categories(kind)
        if each.name in conventions.types and pd.isna(arrays[each.name]).all() and each.dropped:
            raise ValueError(f"Column {each.name!r} holds no {kind}: {listed(each.dropped, 3)}.")
    if dropped := sum((each.dropped for each in columns), Counter[str]()):
        spellings = listed(text for text, _ in dropped.most_common())
        conventions.remarks.append(f"{dropped.total():,} cell(s) are read as missing: {spellings}.")
    return arrays


class _Column:
    def __init__(self, name: str, cells: Any, lines: Ints, conventions: Conventions) -> None:
        self.name, self.cells, self.lines, self.conventions = name, cells, lines, conventions
        #: The texts that become missing values.
        self.dropped: Counter[str] = Counter()

    @cached_property
    def measured(self) -> Any:
        return keeping(self.cells, self._present(self.cells, *MISSING_AMONG_NUMBERS))

    @cached_property
    def as_written(self) -> Numerals | None:
        """For a column that holds plain numbers alone."""
        if self.conventions.missing or Numerals(self.cells[:99]).cast is None:
            return None
        return None if (whole := Numerals(self.cells)).cast is None else whole

    @cached_property
    def numerals(self) -> Numerals:
        return self.as_written or Numerals(self.measured)

    @cached_property
    def iso_dates(self) -> Any:
        return cast(self.measured, pa.timestamp("us"))

    @cached_property
    def dated(self) -> Bools:
        distinct = self.measured.dictionary_encode()
        # 20240105 is a date only where the caller says so.
        pattern = DATE + (r"|\d{8}" if self.name in self.conventions.types else "")
        return flags(
            pa.array(matching(distinct.dictionary, pattern), "bool").take(distinct.indices)
        )

    def _present(self, cells: Any, *further: str) -> Bools:
        return self.conventions.present(cells, *MISSING, *further)

    def _first(self, rows: Bools) -> str:
        row = int(rows.argmax())
        return f"Column {self.name!r}, row {self.lines[row]}: {self.cells[row].as_py()[:40]!r}"

    def _remark(self, rows: Bools, text: str) -> None:
        self.conventions.remarks.append(f"{self._first(rows)} {text}")

    def _keep(self, rows: Bools) -> None:
        """Notes the cells that hold something, and yet become missing values."""
        if not rows.all():
            counts = self.cells.filter(~rows).drop_null().value_counts().to_pylist()
            self.dropped.update({each["values"]: each["counts"] for each in counts})

    def guess(self) -> str:
        """A sample says which type is worth trying on the whole column."""
        if self.as_written:
            return self._as_numbers() or "category"
        sample = self.cells.drop_null()
        sample = sample[:: len(sample) // _SAMPLED + 1]
        sample = sample.filter(self._present(sample, *MISSING_AMONG_NUMBERS))
        if 4 * are_numbers(sample).sum() >= len(sample) and (kind := self._as_numbers()):
            return kind
        if 4 * matching(sample, DATE).sum() < max(len(sample), 1):
            return "category"
        rows = flags(self.measured.is_valid())
        if self.iso_dates is not None or not (strays := rows & ~self.dated).any():
            return "date"
        if strays.sum() < rows.sum() / 2:
            self._remark(strays, "is not a date, so the column is read as text.")
        return "category"

    def _as_numbers(self) -> str | None:
        numerals = self.numerals
        numbers, strays = numerals.numeric, numerals.filled & ~numerals.numeric
        if numbers.sum() < max(strays.sum(), 1):
            return None
        if strays.any():
            distinct, kinds = (len(self.cells.filter(each).unique()) for each in (numbers, strays))
            continuous = distinct > min(10, numbers.sum() / 2)
            if continuous and (numbers.sum() >= 9 * strays.sum() or kinds <= 3):
                raise ValueError(
                    f"{self._first(strays)} is not a number, but the rest are. Correct it, list it "
                    "as a missing value, or set the column's type."
                )
            self._remark(strays, "is not a number, so the column is read as categories.")
        elif len(currencies := [sign for sign in CURRENCIES if numerals.has(sign)]) > 1:
            other = flags(pc.match_substring(self.cells, currencies[1]))
            self._remark(other, f"is not in {currencies[0]}, so the column is read as text.")
        elif not numerals.has(".,") and (padded := _padded(numerals.cells)).any():
            self._remark(padded, "starts with 0, so the column is read as codes.")
        elif not numerals.signs and (long := _too_long(numerals.cells)).any():
            self._remark(long, "has too many digits for a number, so the column is read as codes.")
        else:
            return "number"
        return "category"

    def decimal_mark(self, possible: list[str], shown: set[str]) -> str:
        """`shown` are the marks that the file's other columns leave no doubt about."""
        if len(possible) == 1 or not self.numerals.has(".,"):
            return max(possible or ".")
        if self.conventions.decimal or not possible:
            return self.conventions.decimal or "."
        separator = self.conventions.separator
        unclear = self.numerals.numeric & matching(self.cells, ".*[.,].*")
        if shown == {","} and (grouped := unclear & matching(self.cells, r".*\..*")).any():
            advice = "since other columns have decimal commas. If not, set the decimal mark."
            self._remark(grouped, f"is read as having a thousands separator, {advice}")
        if len(shown) == 1:
            return min(shown)
        commas = (unclear & matching(self.cells, ".*,.*")).any()
        if separator == "," or (separator != ";" and not commas) or not unclear.any():
            return "."
        raise ValueError(
            f"{self._first(unclear)} could have a decimal mark or a thousands separator, "
            "and no other number settles it. Set the decimal mark."
        )

    def numbers(self, mark: str) -> Any:
        numerals = self.numerals
        if (misfits := numerals.misfits(mark)).any():
            raise ValueError(
                f"{self._first(misfits)} does not have the decimal mark {mark!r}. "
                "Use one decimal mark in a column."
            )
        values = numerals.values(mark)
        if (
            np.isinf(values).any()
            and (huge := np.isinf(values) & matching(self.cells, r".*\d")).any()
        ):
            raise ValueError(f"{self._first(huge)} is too large a number.")
        if missing := self.conventions.missing_numbers():
            values = np.where(np.isin(values, missing), np.nan, values)
        self._keep(rows := ~np.isnan(values))
        if numerals.has("%") and (percent := matching(self.cells, ".*%") & rows).sum() < rows.sum():
            self._remark(percent, "is divided by 100, unlike the cells without a %.")
        largest = np.abs(values).max()
        if not largest < 1e18 or (values != np.rint(values)).any():
            return values
        # Long identifiers have more digits than a float.
        exact = largest >= 2**53 and not numerals.signs
        return numerals.cells.cast(pa.int64()).to_numpy() if exact else values.astype(np.int64)

    def dates(self) -> Any:
        if self.iso_dates is not None:
            self._keep(flags(self.iso_dates.is_valid()))
            return self.iso_dates.to_pandas().array
        self._keep(self.dated)
        distinct = keeping(self.measured, self.dated).dictionary_encode()
        codes = distinct.indices.fill_null(-1).to_numpy()
        first_rows = self.lines[self.dated][np.unique(codes[self.dated], return_index=True)[1]]
        cells = pd.Series(distinct.dictionary.to_pandas().array, first_rows, "string[pyarrow]")
        return parse_dates(self.name, cells, self.conventions).array.take(codes, allow_fill=True)

    def categories(self, kind: str) -> Any:
        rows = self.conventions.present(self.cells) if kind == "text" else self._present(self.cells)
        self._keep(rows)
        cells = keeping(self.cells, rows)
        if self.name in self.conventions.types:
            return pd.Categorical(cells.to_pandas())
        if len(cells[: 2 * _MOST_CATEGORIES].unique()) <= _MOST_CATEGORIES:
            cells = self._with_one_spelling(cells)
        texts = cells.to_pandas()
        return texts.where(texts.notna()).array

    def _with_one_spelling(self, cells: Any) -> Any:
        """Each word in its commonest spelling, unless the case could carry a meaning."""
        counts, groups = cells.drop_null().value_counts(), defaultdict(list)
        order = (-counts.field("counts").to_numpy()).argsort(kind="stable")
        for spelling in counts.field("values").take(order).to_pylist():
            groups[" ".join(normalize("NFKC", spelling).lower().split())].append(spelling)
        if not (alike := {key: group for key, group in groups.items() if len(group) > 1}):
            return cells
        unclear = [group for key, group in alike.items() if not _is_one_word(key, group)]
        usual, rare, *_ = next(iter(unclear or alike.values()))
        outcome = f"are merged, so {rare!r} is {usual!r}"
        if unclear:
            outcome = f"could mean different things, so {rare!r} is kept apart from {usual!r}"
        self.conventions.remarks.append(
            f"Column {self.name!r}: spellings that differ only in case or spaces {outcome}."
        )
        merged = {each: group[0] for group in alike.values() for each in group if not unclear}
        distinct = cells.dictionary_encode()
        spellings = [merged.get(each, each) for each in distinct.dictionary.to_pylist()]
        return pa.array(spellings, pa.string()).take(distinct.indices)


def _padded(cells: Any) -> Bools:
    """The cells that are written as 0123."""
    return flags(pc.and_(pc.starts_with(cells, "0"), pc.greater(pc.binary_length(cells), 3)))


def _too_long(cells: Any) -> Bools:
    """The whole numbers that a float would round, unless the column fits in integers."""
    long = flags(pc.greater(pc.binary_length(cells), 15))
    return long & bool(long.any() and (cells.null_count or cast(cells, pa.int64()) is None))


def _is_one_word(key: str, spellings: list[str]) -> bool:
    """Units such as mW and Mg, genotypes such as Aabb, and codes such as x7Kq are no slips."""
    if (len(key) == 2 and key != "no") or re.fullmatch(r"(([a-z])/?\2)+", key):
        return False
    styles = (str.lower, str.upper, str.title, str.capitalize)
    # The commonest may have a capital inside, as McLaren does.
    return all(any(each == style(each) for style in styles) for each in spellings[len(key) > 3 :])
