"""Text files to a grid of cells."""

import codecs
import csv
import io
import re
from collections import Counter, defaultdict
from contextlib import suppress
from itertools import islice
from typing import Any

import chardet
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow

from bvlab._core.arrays import Ints
from bvlab.tables import limits
from bvlab.tables.conventions import Conventions
from bvlab.tables.grid import Grid, characters, trimmed

SPACES = " "
#: The earlier one wins where two fit equally well.
SEPARATORS = ("\t", ";", "|", ",", SPACES)
_NUMBER = re.compile(r"[-+]?[\d.,' ]*\d[.]?([eE][-+]?\d+)?")
_QUOTED = '"(?:[^"]|"")*"'
_SAMPLED = 100_000
#: No detector tells the other code pages apart on a few words, so the caller has to name those.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")


def read_grid(content: bytes, encoding: str | None, conventions: Conventions) -> Grid:
    """Reads the cells, and sets the separator in `conventions`."""
    content = _in_utf8(content, encoding, conventions).removeprefix(codecs.BOM_UTF8)
    if b"\r" in content:
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\0" in (sample := content[:_SAMPLED]):
        raise ValueError("The file is not CSV or other text in this encoding, Excel or Parquet.")
    if re.match(rb"(?i)(\s*%.*\n)*\s*@relation\s", sample):
        raise ValueError("The file is in Weka's ARFF format, which is not read. Save it as CSV.")
    if declared := re.match(rb'(?im)"?sep=([ -~\t])"?[,;]*$', sample):
        separator, content = declared[1].decode(), content[declared.end() :]
    else:
        separator = max(SEPARATORS, key=lambda each: _fit(sample, each))
    conventions.separator, content = separator, _without_padding(content, separator)
    widths = Counter(map(len, _first_rows(content[:_SAMPLED], separator)))
    content += b"" if content.endswith(b"\n") else b"\n"
    return _parsed(content, separator, max(widths, key=widths.__getitem__, default=1))


def _in_utf8(content: bytes, encoding: str | None, conventions: Conventions) -> bytes:
    examined = _SAMPLED if content.isascii() else len(content) + 1
    options: Any = {"max_bytes": examined, "include_encodings": _ENCODINGS}
    if not (name := encoding or chardet.detect(content, **options)["encoding"]):
        raise ValueError("The file is not CSV, TSV or other text, Excel or Parquet.")
    if not encoding and not name.lower().startswith("utf") and not content.isascii():
        text = content.decode(errors="replace")
        if len(text) - len(text.encode("ascii", "ignore")) >= 2 * text.count("\ufffd"):
            line = text.count("\n", 0, text.find("\ufffd")) + 1
            raise ValueError(f"Line {line} has a damaged letter in a UTF-8 file. Type it again.")
        said = f"The file is not UTF-8, so it is read as {name}."
        conventions.remarks.append(f"{said} If its letters look wrong, set the encoding.")
    try:
        return content if name == "utf-8" and not encoding else content.decode(name).encode()
    except UnicodeError:
        raise ValueError(
            f"The file cannot be read as {name} text. Set its encoding, such as cp1250, cp1251, "
            "shift_jis or gbk, or save it as UTF-8."
        ) from None


def _without_padding(content: bytes, separator: str) -> bytes:
    """Arrow takes each space for a separator, or for the start of a cell that is not quoted."""
    if separator == SPACES:
        content = content.replace(b"\t", b" ")
        while b"  " in content:
            content = content.replace(b"  ", b" ")
        return content.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")
    start = f"[{re.escape(separator)}\n]"
    if not re.search(f'{start} +"[^"]'.encode(), content[:_SAMPLED]):
        return content
    return pc.replace_substring_regex(content, f"(^|{start}) *({_QUOTED})", r"\1\2").as_py()


def _parsed(content: bytes, separator: str, width: int) -> Grid:
    # Rows may be empty or span lines, so only a file far past a limit is refused unread.
    lines = np.arange(1, min(content.count(b"\n"), 9 * limits.MAX_ROWS) + 1)
    limits.check(len(lines) // 8, limits.MAX_ROWS, "rows")
    if len(content) > 2 * limits.MAX_CELLS:
        limits.check(content.count(separator.encode()) // 2, limits.MAX_CELLS, "cells")
    table, lengths = _table(content, separator, width)
    if len(table) < len(lines):
        ends = np.flatnonzero(np.frombuffer(content, np.uint8) == ord("\n"))
        lines = lines[np.diff(ends, prepend=-1) > 1]
    if len(table) < len(lines):
        _check_quotes(content, separator)
        broken = (cells for cells in table if b"\n" in characters(cells.combine_chunks()))
        spans = np.ones(len(table), int)
        spans += sum(pc.count_substring_regex(c, "\n+").fill_null(0).to_numpy() for c in broken)
        lines = lines[np.cumsum(spans) - spans]
    return Grid([trimmed(column.combine_chunks()) for column in table], lines, lengths)


def _table(content: bytes, separator: str, width: int) -> tuple[Any, Ints]:
    """The cells, and each row's number of them. Arrow reads rows of one length at a time."""
    limits.check_shape(0, width)
    names, uneven = list(map(str, range(width))), defaultdict[int, dict[int, str]](dict)

    def keep(row: Any) -> str:
        uneven[row.actual_columns][row.number - 1] = row.text
        return "skip"

    def read(handler: Any) -> Any:
        block, texts = len(content) // 2 + 1, dict.fromkeys(names, pa.string())
        # Only on one thread does Arrow tell the handler where a row stood.
        reading = arrow.ReadOptions(column_names=names, use_threads=not handler, block_size=block)
        parsing = arrow.ParseOptions(
            delimiter=separator, newlines_in_values=True, invalid_row_handler=handler
        )
        cells = arrow.ConvertOptions(column_types=texts, null_values=[""], strings_can_be_null=True)
        return arrow.read_csv(pa.BufferReader(content), reading, parsing, cells)

    with suppress(pa.ArrowInvalid):
        return (table := read(None)), np.full(len(table), width)
    table = read(keep)
    lengths, parts = np.full(len(table) + sum(map(len, uneven.values())), width), {width: table}
    limits.check(len(lengths) * max(uneven, default=0) // 2, limits.MAX_CELLS, "cells")
    for length, rows in uneven.items():
        lengths[list(rows)] = length
        parts[length] = _table("\n".join([*rows.values(), ""]).encode(), separator, length)[0]
    table = pa.concat_tables([parts[each] for each in sorted(parts)], promote_options="default")
    return table.take(lengths.argsort(kind="stable").argsort(kind="stable")), lengths


def _check_quotes(content: bytes, separator: str) -> None:
    """Arrow would let a stray quotation mark swallow the lines after it."""
    end = f"{re.escape(separator)}\n"
    cells = f'^(?:(?:{_QUOTED} *|[^"{end}][^{end}]*)?[{end}])*'
    if not pc.match_substring_regex(content, f"{cells}$").as_py():
        rest = pc.replace_substring_regex(content, cells, "", max_replacements=1).as_py()
        line = content.count(b"\n") - rest.count(b"\n") + 1
        raise ValueError(f"Line {line} has a quotation mark that is not closed.")


def _first_rows(sample: bytes, separator: str) -> list[list[str]]:
    lines = io.StringIO(_without_padding(sample, separator).decode(errors="ignore"))
    return list(filter(any, islice(csv.reader(lines, delimiter=separator), 200)))


def _fit(sample: bytes, separator: str) -> tuple[float, float]:
    """How evenly a separator cuts the first lines, and how many of the cells are then numbers.

    Sniffers are misled by titles, decimal commas and runs of spaces; this is not.
    """
    rows = _first_rows(sample, separator)
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if not widths:
        # One column fits better than a separator that most lines lack.
        return 0.3, 0
    width, count = widths.most_common(1)[0]
    cells = [cell.strip() for row in rows if len(row) == width for cell in row if cell.strip()]
    numbers = sum(bool(_NUMBER.fullmatch(cell)) for cell in cells if len(cell) < 40)
    # Lines above the first even one may be a title, or a header that this separator fails to cut.
    first = next(index for index, row in enumerate(rows) if len(row) == width)
    # "Ann Lee" and "Room 12" are one cell each. Columns with spaces are aligned, or have numbers.
    phrases = (not numbers and b"  " not in sample) or (width, first) == (2, 1)
    if separator == SPACES and phrases:
        return 0, 0
    evenness = count / (len(rows) - first * (first < count))
    return round(evenness, 1) - 0.01 * (first > 0), numbers / max(len(cells), 1)
