"""Text files to a grid of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice, zip_longest
from typing import Any

import pandas as pd
from charset_normalizer import from_bytes

from bvlab.tables import limits

SPACES = " "
#: The earlier one wins where two fit equally well.
SEPARATORS = ("\t", ";", "|", ",", SPACES)
_NUMBER = re.compile(r"[-+]?[\d.,' ]*\d[.]?([eE][-+]?\d+)?")
_CELLS_AT_ONCE = 500_000


def read_grid(content: bytes) -> tuple[pd.DataFrame, str]:
    """The cells as text, indexed by line number, and the separator. Short rows are padded."""
    decoded = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=2).best()
    text = str(decoded)
    if decoded is None or "\0" in text:
        raise ValueError("The file is not CSV, TSV or other text, Excel or Parquet.")
    declared = re.match(r'"?sep=(.)"?[,;]*(?=[\r\n])', text, re.IGNORECASE)
    text = text[declared.end() :] if declared else text
    separator = declared[1] if declared else max(SEPARATORS, key=lambda each: _fit(text, each))

    reader, chunks, rows, lines = _reader(text, separator, strict=True), [], [], []
    n_rows = width = 0
    try:
        for row in reader:
            if any(row):
                rows.append(row)
                lines.append(reader.line_num)
                n_rows, width = n_rows + 1, max(width, len(row))
                if width > limits.MAX_COLUMNS or len(rows) * width >= _CELLS_AT_ONCE:
                    limits.check_shape(n_rows, width, limits.SPARE_ROWS)
                    chunks.append(_frame(rows, lines))
                    rows, lines = [], []
    except csv.Error as error:
        raise ValueError(
            f"Line {reader.line_num} cannot be read ({error}). Look there and above it for a "
            "quotation mark that is not closed."
        ) from error
    return pd.concat([*chunks, _frame(rows, lines)]).astype("str"), separator


def _frame(rows: list[list[str]], lines: list[int]) -> pd.DataFrame:
    columns = (pd.array(cells, dtype="str") for cells in zip_longest(*rows))
    return pd.DataFrame(dict(enumerate(columns)), index=pd.Index(lines, dtype=int))


def _reader(text: str, separator: str, strict: bool) -> Any:
    lines: Iterator[str] = io.StringIO(text, newline=None)
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    elif '" ' in text:
        # The csv module allows spaces before a quoted cell, but not after it.
        lines = (re.sub(f'(?<!")" +(?={re.escape(separator)}|$)', '"', line) for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _fit(text: str, separator: str) -> tuple[float, float]:
    """How evenly a separator cuts the first lines, and how many of the cells are then numbers.

    Sniffers are misled by titles, decimal commas and runs of spaces; this is not.
    """
    try:
        rows = [row for row in islice(_reader(text[:500_000], separator, False), 200) if any(row)]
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
