"""Finds the table in a grid of cells: under any title, above any notes."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from bvlab._core.arrays import Bools
from bvlab.tables import limits
from bvlab.tables.conventions import MISSING, MISSING_AMONG_NUMBERS, Conventions, listed
from bvlab.tables.dates import DATE
from bvlab.tables.delimited import SPACES
from bvlab.tables.grid import Grid, flags, matching
from bvlab.tables.numbers import are_numbers

_TOP = 200
_MAX_SUBHEADERS = 2


def find_table(
    grid: Grid, header: bool | int | None, conventions: Conventions
) -> tuple[list[str], Grid]:
    """The names of the columns, and the rows under them. `header` is as in `read_table`."""
    grid = grid.rows(np.asarray(grid.filled().any(axis=1)))
    limits.check_shape(len(grid), len(grid.columns), limits.SPARE_ROWS)
    if len(grid) < 2:
        raise ValueError("The file holds no table: it needs a header and at least one row.")
    remark = conventions.remarks.append
    if header is None or isinstance(header, bool):
        first, has_header = _Top(grid, conventions).start()
        has_header = has_header if header is None else header
    elif header in grid.lines:
        first, has_header = int(grid.lines.searchsorted(header)), True
    else:
        raise ValueError(f"header names row {header}, which is empty or past the end of the file.")
    if first:
        remark(f"{first} line(s) above the table are skipped, starting with {_quoted(grid, 0)}.")
    names, length = grid.row(first), grid.lengths[first]
    body = _without_notes(grid.rows(slice(first + has_header, None)), conventions)
    if has_header and _has_row_labels(length, body, conventions):
        names, length = ["", *names[:length]], length + 1
        remark("Each row has one cell more than the header, so its first is read as its label.")
    if has_header:
        _check_one_table(names, body, conventions)
        names, body = _without_further_headers(names, body, conventions)
    elif header is None:
        remark(
            "The first row looks like data, so the columns are numbered. "
            "Set the header if that is wrong."
        )
    if not len(body):
        raise ValueError("The file holds a header, but no rows under it.")
    _check_lengths(length, body, conventions)
    pairs = zip(names if has_header else [""] * len(names), body.columns, strict=True)
    used = [(name, cells) for name, cells in pairs if name or cells.null_count < len(cells)]
    return unique_names(name for name, _ in used), replace(body, columns=[c for _, c in used])


def unique_names(names: Iterable[object]) -> list[str]:
    unique: dict[str, None] = {}
    for number, given in enumerate(names, start=1):
        name = base = re.sub(r"\s+", " ", str(given)).strip() or f"column {number}"
        copy = 1
        while name in unique:
            copy += 1
            name = f"{base} ({copy})"
        unique[name] = None
    return list(unique)


def column_named(names: Sequence[str], name: str, role: str) -> str:
    """The table's own spelling of a name that may differ in case or spaces."""
    alike = [each for each in names if each.casefold() == str(name).strip().casefold()]
    if name in names or len(alike) == 1:
        return name if name in names else alike[0]
    raise ValueError(f"The {role} must be one of the columns {listed(names, 30)}; got {name!r}.")


def _quoted(grid: Grid, row: int) -> str:
    return listed(filter(None, grid.row(row)), most=3)


class _Top:
    """What the first rows hold. Masks are (rows, columns)."""

    def __init__(self, grid: Grid, conventions: Conventions) -> None:
        self.grid = grid.rows(slice(_TOP))
        self.numeric, missing = self.grid.where(are_numbers), (*MISSING, *MISSING_AMONG_NUMBERS)
        self.words = self.grid.where(lambda c: conventions.present(c, *missing)) & ~self.numeric
        lower = slice(len(self.grid) // 2, None)
        self.of_numbers = self.numeric[lower].sum(axis=0) > self.words[lower].sum(axis=0)

    def recurring(self, row: int) -> Bools:
        """(columns,): whether a row's cell comes again in its column, copies of the row aside."""
        pairs = zip(self.grid.columns, self.grid.row(row), strict=True)
        same = np.array([flags(pc.equal(cells.fill_null(""), cell)) for cells, cell in pairs]).T
        return np.asarray(same[~same.all(axis=1)].any(axis=0) & self.words[row])

    def start(self) -> tuple[int, bool]:
        """The table's first row, and whether that is a header."""
        top, words, of_numbers = self.grid, self.words, self.of_numbers
        filled, lengths = top.filled(), top.lengths
        counts = filled.sum(axis=1)
        usual = np.median(counts[len(top) // 2 :])
        # A title fills fewer cells than a row does, or its line has another length.
        full = (counts > usual / 2) & (counts >= min(usual, 2))
        even = lengths == np.bincount(lengths[len(top) // 2 :]).argmax()
        if not of_numbers.any():
            first = int((full & (counts >= usual)).argmax())
            return first, bool(2 * self.recurring(first).sum() < counts[first])
        is_data = full & (
            self.numeric[:, of_numbers].sum(axis=1) > words[:, of_numbers].sum(axis=1)
        )
        data = int(is_data.argmax())
        if not full[:data].any() and self._has_numbers_as_names(data):
            return data, True
        above = np.flatnonzero((full & words[:, of_numbers].any(axis=1))[:data])
        if len(above):
            # Of several rows of words, the first full one names the columns.
            return int(max(above, key=lambda row: (even[row], counts[row], -row))), True
        if data > 0 and even[0] and words[0, of_numbers].any() and not filled[0, 0]:
            return 0, True
        return int((full & even).argmax()), False

    def _has_numbers_as_names(self, row: int) -> bool:
        """Years in a row, or 0, 1, 2 above fractions, as pandas writes. Other numbers are data."""
        cells = np.array(self.grid.row(row))[self.of_numbers]
        run = [int(cell) if cell.isdecimal() else -1 for cell in cells]
        if len(run) < 3 or min(run) < 0 or set(np.diff(run)) != {1}:
            return False
        fractions = self.grid.where(lambda each: matching(each, r".*[.,]\d+"))[row + 1 :]
        labelled = run[0] == 0 or self.words[row, 0]
        return bool(1500 < run[0] < 2200 or (labelled and 2 * fractions.sum() > fractions.size))

    def is_a_header(self, row: int) -> bool:
        """Whether it has nothing that other rows have, and words above numbers or in a repeat."""
        if self.numeric[row].any() or self.recurring(row).any():
            return False
        if self.grid.where(lambda cells: matching(cells, DATE))[row].any():
            return False
        # Survey tools write "Response" under each question.
        words = np.array(self.grid.row(row))[self.words[row]].tolist()
        repeats = len(set(words)) < len(words) or "Response" in words
        return bool(repeats or self.words[row, self.of_numbers].any())


def _check_one_table(names: list[str], body: Grid, conventions: Conventions) -> None:
    """Another table starts with a row of words, after an empty line or a title."""
    if len(body) < 4:
        return
    titles, gaps = body.filled().sum(axis=1)[:-1] == 1, np.diff(body.lines)
    rows = 1 + np.flatnonzero(titles | (gaps > np.median(gaps)))[:_TOP]
    if not len(rows := rows[rows > _MAX_SUBHEADERS]):
        return
    of_numbers = _Top(body.rows(slice(rows[0] - titles[rows[0] - 1])), conventions).of_numbers
    worded = _Top(body.rows(np.isin(np.arange(len(body)), rows)), conventions).words
    for row, words in zip(rows, worded[:, of_numbers].sum(axis=1), strict=True):
        # The same header with no title comes from files that were joined.
        is_header = 2 * words > of_numbers.sum() and words > 1
        if titles[row - 1] if body.row(row) == names else is_header and row < len(body) - 1:
            raise ValueError(
                f"Row {body.lines[row]} starts a second table, with {_quoted(body, row)}. "
                "Keep one table in the file."
            )


def _without_further_headers(
    names: list[str], body: Grid, conventions: Conventions
) -> tuple[list[str], Grid]:
    # Files that were joined end to end repeat their header.
    alike = np.ones(len(body), bool)
    for cells, name in zip(body.columns, names, strict=True):
        if alike.any():
            alike &= flags(pc.equal(cells, name) if name else cells.is_null())
    if alike.any():
        conventions.remarks.append(f"{alike.sum():,} row(s) that repeat the header are skipped.")
        body = body.rows(~alike)
    for _ in range(_MAX_SUBHEADERS):
        if len(body) < 3 or not _Top(body, conventions).is_a_header(0):
            break
        conventions.remarks.append(
            f"Row {body.lines[0]} is read as part of the header, not as data: {_quoted(body, 0)}."
        )
        # It only names the columns that the first row does not tell apart.
        counts, pairs = Counter(names), zip(names, body.row(0), strict=True)
        names = [
            name if name and counts[name] == 1 else f"{name} {more}".strip() for name, more in pairs
        ]
        body = body.rows(slice(1, None))
    return names, body


def _without_notes(body: Grid, conventions: Conventions) -> Grid:
    if not len(body):
        return body
    last = body.rows(slice(-_TOP, None))
    filled = last.filled()
    counts, column = filled.sum(axis=1), int(filled.any(axis=0).argmax())
    leading = last.columns[column]
    numeric, lengths = are_numbers(leading), pc.utf8_length(leading).fill_null(0).to_numpy()
    like_a_note = (numeric.mean() > 0.5) | (lengths > 2 * np.median(lengths))
    like_a_note |= matching(leading, "[-=*_`#]+")
    notes = (counts == 1) & (lengths > 0) & ~numeric & (np.median(counts) > 1) & like_a_note
    labelled = last.where(lambda cells: matching(cells, "(grand )?totals?:?|sum"))
    # The word may stand further right, if the row is mostly empty and no column uses it as a value.
    stray = (labelled & (labelled.sum(axis=0) == 1)).any(axis=1) & (counts < np.median(counts))
    totals = labelled[:, column] | stray
    if count := int((notes | totals)[::-1].cumprod().sum()):
        conventions.remarks.append(
            f"{count} line(s) of totals or notes below the table are skipped, "
            f"starting with {_quoted(last, -count)}."
        )
    return _without_subtotals(body.rows(slice(len(body) - count)), conventions)


def _without_subtotals(body: Grid, conventions: Conventions) -> Grid:
    """Excel writes "Bonn Total" under the last row of Bonn, and so ends with such a row."""
    for cells, last in zip(body.columns, body.row(-1) if len(body) > 2 else (), strict=False):
        if last.endswith(" Total") and last == f"{cells[-2].as_py()} Total":
            labels = pc.binary_join_element_wise(cells[:-1], "Total", " ")
            subtotals = np.r_[False, flags(pc.equal(cells[1:], labels))]
            conventions.remarks.append(f"{subtotals.sum():,} subtotal(s) are skipped, as {last!r}.")
            return body.rows(~subtotals)
    return body


def _has_row_labels(length: int, body: Grid, conventions: Conventions) -> bool:
    """R's write.table gives them no cell in the header."""
    if conventions.separator not in (SPACES, "\t") or len(body.columns) != length + 1:
        return False
    is_longer = len(body) > 1 and not body.columns[-1].null_count
    return is_longer and len(body.columns[0].unique()) == len(body)


def _check_lengths(length: int, body: Grid, conventions: Conventions) -> None:
    wrong = replace(body, columns=body.columns[length:]).filled().any(axis=1)
    if conventions.separator == SPACES:
        # With spaces between cells, there is no telling which one a short row lacks.
        wrong |= body.lengths < length
    elif (short := body.lengths < min(length, body.lengths.max())).any():
        conventions.remarks.append(
            f"{short.sum():,} row(s) have too few cells, starting with row "
            f"{body.lines[short][0]}. Their last columns are read as missing."
        )
    if wrong.any():
        row = wrong.argmax()
        raise ValueError(
            f"Row {body.lines[row]} has {body.lengths[row]} cells, "
            f"but the first row has {length}. "
            "Put quotation marks around cells that hold the separator, "
            "and write NA for a missing value."
        )
