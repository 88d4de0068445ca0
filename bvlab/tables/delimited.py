"""Text files to a grid of cells."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any

import chardet

from bvlab.tables import limits
from bvlab.tables.conventions import Conventions
from bvlab.tables.grid import Grid

SPACES = " "
#: The earlier one wins where two fit equally well.
SEPARATORS = ("\t", ";", "|", ",", SPACES)
_NUMBER = re.compile(r"[-+]?[\d.,' ]*\d[.]?([eE][-+]?\d+)?")
_CELLS_AT_ONCE = 200_000
_SAMPLED = 500_000
#: No detector tells the other code pages apart on a few words, so the caller has to name those.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")


def read_grid(content: bytes, encoding: str | None, conventions: Conventions) -> Grid:
    """Reads the cells, and sets the separator in `conventions`."""
    name = (
        encoding
        or chardet.detect(content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS)[
            "encoding"
        ]
    )
    if not name:
        raise ValueError("The file is not CSV, TSV or other text, Excel or Parquet.")
    try:
        grid = _grid(content, name, conventions)
    except UnicodeError:
        raise ValueError(
            f"The file cannot be read as {name} text. Set its encoding, such as cp1250, cp1251, "
            "shift_jis or gbk, or save it as UTF-8."
        ) from None
    if not encoding and not name.lower().startswith("utf") and not content.isascii():
        conventions.remarks.append(
            f"The file is not UTF-8, so it is read as {name}. "
            "If its letters look wrong, set the encoding."
        )
    return grid


def _grid(content: bytes, encoding: str, conventions: Conventions) -> Grid:
    def lines() -> IO[str]:
        return io.TextIOWrapper(io.BytesIO(content), encoding)

    sample = lines().read(_SAMPLED).removeprefix("\ufeff")
    if "\0" in sample:
        raise ValueError(
            "The file is not CSV or other text in this encoding, nor Excel or Parquet."
        )
    if re.match(r"(\s*%.*\n)*\s*@relation\s", sample, re.IGNORECASE):
        raise ValueError("The file is in Weka's ARFF format, which is not read. Save it as CSV.")
    declared = re.match(r'"?sep=(.)"?[,;]*\n', sample, re.IGNORECASE)
    separator = declared[1] if declared else max(SEPARATORS, key=lambda each: _fit(sample, each))
    conventions.separator = separator

    def rows() -> Iterator[tuple[list[str], int]]:
        text = lines()
        first = text.readline().removeprefix("\ufeff")
        return _checked_rows(_reader(chain(["" if declared else first], text), separator, True))

    # A file that may be past a limit is counted first, before any of it is kept.
    n_lines = max(content.count(b"\n"), content.count(b"\r"))
    if (
        n_lines > limits.MAX_ROWS
        or len(content) > limits.MAX_CELLS < content.count(separator.encode()) + n_lines
    ):
        deque(rows(), 0)
    parts, rest = [], rows()
    width = max(sample.count(separator) // (sample.count("\n") + 1), 1)
    while some := list(islice(rest, max(_CELLS_AT_ONCE // width, 1))):
        parts.append(Grid.of(*zip(*some, strict=True)))
    return Grid.stacked(parts or [Grid.of([], [])])


def _checked_rows(reader: Any) -> Iterator[tuple[list[str], int]]:
    """Each row that is not empty, with its line number."""
    width = 0
    try:
        for count, row in enumerate(filter(any, reader)):
            if len(row) > width or not count % 1000:
                limits.check_shape(count, width := max(width, len(row)), limits.SPARE_ROWS)
            yield row, reader.line_num
    except csv.Error as error:
        raise ValueError(
            f"Line {reader.line_num} cannot be read ({error}). Look there and above it for a "
            "quotation mark that is not closed."
        ) from error


def _reader(lines: Iterable[str], separator: str, strict: bool) -> Any:
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    else:
        # The csv module allows spaces before a quoted cell, but not after it.
        spaces = re.compile(f'(?<!")" +(?={re.escape(separator)}|$)')
        lines = (spaces.sub('"', line) if '" ' in line else line for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _fit(text: str, separator: str) -> tuple[float, float]:
    """How evenly a separator cuts the first lines, and how many of the cells are then numbers.

    Sniffers are misled by titles, decimal commas and runs of spaces; this is not.
    """
    try:
        rows = [
            row for row in islice(_reader(io.StringIO(text), separator, False), 200) if any(row)
        ]
    except csv.Error:
        return 0, 0
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        # One column fits better than a separator that most lines lack.
        return 0.3, 0
    width, count = widths.most_common(1)[0]
    cells = [cell.strip() for row in rows if len(row) == width for cell in row if cell.strip()]
    numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in cells if len(cell) < 40)
    # Lines above the first even one may be a title, or a header that this separator fails to cut.
    first = next(index for index, row in enumerate(rows) if len(row) == width)
    evenness = count / (len(rows) - first * (first < count))
    return round(evenness, 1) - 0.01 * (first > 0), numbers / max(len(cells), 1)
