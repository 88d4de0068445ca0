"""Excel workbooks and Parquet files. Their size is checked before they are unpacked."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

import pandas as pd
from python_calamine import CalamineWorkbook, SheetVisibleEnum

from bvlab.tables import limits
from bvlab.tables.grid import Grid

XLSX, XLS, PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"


@contextmanager
def _opening(kind: str) -> Iterator[None]:
    try:
        yield
    except limits.TooLargeError:
        raise
    except Exception as error:
        raise ValueError(
            f"The file cannot be opened as {kind}. Is it damaged or locked?"
        ) from error


def sheet_names(content: bytes) -> list[str]:
    """The names of a workbook's sheets. Any other file has none."""
    if not content.startswith((XLSX, XLS)):
        return []
    with _opening("an Excel workbook"):
        return list(_workbook(content).sheet_names)


def _workbook(content: bytes) -> CalamineWorkbook:
    if content.startswith(XLSX):
        _check_workbook(content)
    return CalamineWorkbook.from_filelike(io.BytesIO(content))


def read_sheets(content: bytes, named: str | None) -> dict[str, Grid]:
    """The visible sheets, and the one that is named even if it is hidden."""
    with _opening("an Excel workbook"):
        workbook, grids = _workbook(content), {}
        for about in workbook.sheets_metadata:
            if (name := about.name) != named and about.visible != SheetVisibleEnum.Visible:
                continue
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
            rows = sheet.to_python(skip_empty_area=False) if sheet.height else []
            # A cell that is merged downwards holds for each of its rows. Across, it is a title.
            for (top, left), (bottom, right) in sheet.merged_cell_ranges:
                for row in rows[top + 1 : bottom + 1] if left == right else ():
                    row[left : left + 1] = rows[top][left : left + 1]
            grids[name] = Grid.of([list(map(cell_text, row)) for row in rows])
        return grids


def cell_text(cell: object) -> str:
    if isinstance(cell, float):
        # A trailing zero keeps 1.234 from ever being taken for a thousand and more.
        return str(int(cell)) if cell.is_integer() else re.sub(r"(\.\d{3})$", r"\g<1>0", repr(cell))
    return str(cell)


def _check_workbook(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        archive.getinfo("xl/workbook.xml")
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.check(unpacked, limits.MAX_UNPACKED_BYTES, "bytes once unpacked")
        # A sheet is held as a full rectangle, so one far-off cell could fill the memory.
        cells = 0
        for member in archive.infolist():
            xml = archive.read(member)
            letters = {found[1] for found in re.finditer(rb"""r=["']([A-Z]{1,3})\d""", xml)}
            numbers = (int(found[1]) for found in re.finditer(rb"""r=["'][A-Z]*(\d{1,9})""", xml))
            if letters:
                last = max(letters, key=lambda name: (len(name), name))
                n_columns = sum(26**i * (letter - 64) for i, letter in enumerate(reversed(last)))
                n_rows = max(numbers)
                limits.check_shape(n_rows, n_columns, limits.SPARE_ROWS)
                cells += n_rows * n_columns
        limits.check(cells, limits.MAX_CELLS, "cells")


def read_parquet(content: bytes) -> pd.DataFrame:
    import pyarrow.parquet as pq

    with _opening("Parquet"):
        header = pq.read_metadata(io.BytesIO(content))
        limits.check_shape(header.num_rows, header.num_columns)
        groups = [header.row_group(index) for index in range(header.num_row_groups)]
        limits.check(
            sum(g.total_byte_size for g in groups),
            limits.MAX_UNPACKED_BYTES,
            "bytes once unpacked",
        )
        values = sum(g.column(index).num_values for g in groups for index in range(g.num_columns))
        limits.check(values, limits.MAX_CELLS, "cells")
        # As dictionaries, a long text that repeats is held once.
        frame = (
            pq.ParquetFile(io.BytesIO(content), read_dictionary=header.schema.names)
            .read()
            .to_pandas(date_as_object=False)
        )
    return frame.reset_index(drop=not any(frame.index.names), allow_duplicates=True)
