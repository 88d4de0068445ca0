"""Finds the table in a grid of cells: under any title, above any notes."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow.compute as pc

from bvlab._core.arrays import Bools
from bvlab.tables.conventions import MISSING, MISSING_AMONG_NUMBERS, Conventions, listed
from bvlab.tables.dates import DATE
from bvlab.tables.delimited import SPACES
from bvlab.tables.grid import Grid
from bvlab.tables.numbers import Numerals

_TOP = 200
_MAX_SUBHEADERS = 2


def find_table(
    grid: Grid, header: bool | int | None, conventions: Conventions
) -> tuple[list[str], Grid]:
    """The names of the columns, and the rows under them. `header` is as in `read_table`."""
    grid = grid.rows(grid.filled().sum(axis=1) > 0)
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
    names, length = grid.row(first), grid.rows(slice(first, first + 1)).lengths()[0]
    body = _without_notes(grid.rows(slice(first + has_header, None)), conventions)
    if has_header:
        names, body = _without_further_headers(names, body, conventions)
    elif header is None:
        remark(
            "The first row looks like data, so the columns are numbered. "
            "Set the header if that is wrong."
        )
    if not len(body):
        raise ValueError("The file holds a header, but no rows under it.")
    _check_lengths(length, body, conventions.separator)
    used = body.filled().sum(axis=0) + [has_header and bool(name) for name in names] > 0
    body = body.changed(lambda cells: cells if used.all() else cells.filter(used.repeat(len(body))))
    return unique_names(
        name * has_header for name, kept in zip(names, used, strict=True) if kept
    ), body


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
        self.numeric = Numerals.of(self.grid).numeric
        self.words = (
            conventions.present(self.grid, *MISSING, *MISSING_AMONG_NUMBERS) & ~self.numeric
        )
        lower = slice(len(self.grid) // 2, None)
        self.of_numbers = self.numeric[lower].sum(axis=0) > self.words[lower].sum(axis=0)

    def recurring(self, row: int) -> Bools:
        """(columns,): whether a row's cell comes again in its column, copies of the row aside."""
        cells = self.grid.cells.take(
            row + len(self.grid) * np.arange(self.grid.width).repeat(len(self.grid))
        )
        same = self.grid.where(lambda others: pc.equal(others.fill_null(""), cells.fill_null("")))
        return np.asarray(same[~same.all(axis=1)].any(axis=0) & self.words[row])

    def start(self) -> tuple[int, bool]:
        """The table's first row, and whether that is a header."""
        top, words, of_numbers = self.grid, self.words, self.of_numbers
        filled, lengths = top.filled(), top.lengths()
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
        # Consecutive whole numbers, such as years, are names too.
        run = [
            int(cell) if cell.isdecimal() else -1 for cell in np.array(top.row(data))[of_numbers]
        ]
        if len(run) >= 3 and min(run) >= 0 and set(np.diff(run)) == {1} and not full[:data].any():
            return data, True
        above = np.flatnonzero((full & words[:, of_numbers].any(axis=1))[:data])
        if len(above):
            # Of several rows of words, the first full one names the columns.
            return int(max(above, key=lambda row: (even[row], counts[row], -row))), True
        if data > 0 and even[0] and words[0, of_numbers].any() and not filled[0, 0]:
            return 0, True
        return int((full & even).argmax()), False

    def is_a_header(self, row: int) -> bool:
        """Whether the row has words where the others have numbers, and nothing that they have."""
        like_data = self.numeric[row] | self.grid.matching(DATE)[row] | self.recurring(row)
        return bool(self.words[row, self.of_numbers].any() and not like_data.any())


def _without_further_headers(
    names: list[str], body: Grid, conventions: Conventions
) -> tuple[list[str], Grid]:
    # Files that were joined end to end repeat their header.
    alike = pc.equal(body.column(0).fill_null(""), names[0]).to_numpy(zero_copy_only=False)
    for column in range(1, body.width):
        if alike.any():
            alike &= pc.equal(body.column(column).fill_null(""), names[column]).to_numpy(
                zero_copy_only=False
            )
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
    leading = Grid(last.column(column).fill_null(""), last.lines)
    numeric, lengths = Numerals.of(leading).numeric[:, 0], pc.utf8_length(leading.cells).to_numpy()
    like_a_note = (numeric.mean() > 0.5) | (lengths > 2 * np.median(lengths))
    like_a_note |= leading.matching("[-=*_`#]+")[:, 0]
    notes = (counts == 1) & (lengths > 0) & ~numeric & (np.median(counts) > 1) & like_a_note
    labelled = last.matching("(grand )?totals?:?|sum")
    # The word may stand further right, if the row is mostly empty and no column uses it as a value.
    stray = (labelled & (labelled.sum(axis=0) == 1)).any(axis=1) & (counts < np.median(counts))
    totals = labelled[:, column] | stray
    if count := int((notes | totals)[::-1].cumprod().sum()):
        conventions.remarks.append(
            f"{count} line(s) of totals or notes below the table are skipped, "
            f"starting with {_quoted(last, -count)}."
        )
    return body.rows(slice(len(body) - count))


def _check_lengths(length: int, body: Grid, separator: str) -> None:
    wrong = body.filled()[:, length:].any(axis=1)
    if separator == SPACES:
        # With spaces between cells, there is no telling which one a short row lacks.
        wrong |= body.lengths() < length
    if wrong.any():
        row = wrong.argmax()
        raise ValueError(
            f"Row {body.lines[row]} has {body.lengths()[row]} cells, "
            f"but the first row has {length}. "
            "Put quotation marks around cells that hold the separator, "
            "and write NA for a missing value."
        )
