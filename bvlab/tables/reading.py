"""A file as its user saved it, to a DataFrame."""

import io
import os
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import IO, Any

import numpy as np
import pandas as pd
from pandas.api.types import (
    infer_dtype,
    is_bool_dtype,
    is_list_like,
    is_numeric_dtype,
    pandas_dtype,
)

from bvlab.tables import delimited, limits, packed
from bvlab.tables.conventions import TYPES, Conventions, listed
from bvlab.tables.grid import Grid
from bvlab.tables.kinds import typed
from bvlab.tables.layout import column_named, find_table, unique_names


def read_table(
    path_or_file: str | os.PathLike[str] | IO[Any],
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    missing: Collection[str | float] = (),
    encoding: str | None = None,
    header: bool | int | None = None,
    types: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """Read CSV, TSV, whitespace-separated text, Excel or Parquet, whatever the file is called.

    Parameters
    ----------
    path_or_file : str, path or file object
    sheet : str, optional
        A workbook's sheet. By default, the largest that is not hidden.
    decimal : {".", ","}, optional
        The decimal mark, where the file leaves it open.
    day_first : bool, optional
        Whether 01/02/2024 is in February, where the file leaves it open.
    missing : collection of str or float, default=()
        Further missing values, such as "tbd" or -999.
    encoding : str, optional
        A text file's encoding. By default UTF-8, UTF-16 or else Windows-1252.
    header : bool or int, optional
        Whether the table has a header, or the number of its row in the file, counted from 1.
    types : mapping of str to {"number", "date", "category", "text"}, optional
        Types by column name. Cells that are no number, or no date, become missing. A category
        keeps each spelling, and text also keeps "NA" and the like.

    Returns
    -------
    DataFrame of shape (n_rows, n_columns)
        What was skipped, merged or guessed is told in `.attrs["remarks"]`. `.attrs["file"]` is the
        file's name, which a diagnosis puts in its report.

    Examples
    --------
    >>> import io
    >>> import bvlab
    >>> bvlab.read_table(io.BytesIO(b"size;price\\n1,5;20\\n2,5;?\\n"))
       size  price
    0   1.5   20.0
    1   2.5    NaN
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal must be "." or ","; got {decimal!r}.')
    _check_options(encoding, header, types)
    content = _content(path_or_file)
    spellings = [str(each).strip() for each in (missing if is_list_like(missing) else [missing])]
    conventions = Conventions(decimal, day_first, spellings, dict(types or {}))
    if isinstance(content, str):
        content, encoding = content.encode(), "utf-8"
    if re.match(rb'\s*\[?\s*\{\s*"[^"]*"\s*:', content):
        raise ValueError("The file is JSON. Save it as CSV, Excel or Parquet.")
    if content.startswith(packed.PARQUET):
        frame = _from_typed(packed.read_parquet(content), conventions)
    else:
        if content.startswith((packed.XLSX, packed.XLS)):
            sheets = packed.read_sheets(content, sheet)
            grid = sheets[_chosen_sheet(sheets, sheet, conventions)]
        else:
            grid = delimited.read_grid(content, encoding, conventions)
        names, grid = find_table(grid, header, conventions)
        limits.check_shape(len(grid), len(grid.columns))
        frame = pd.DataFrame(typed(names, grid, _with_own_names(conventions, names)))
        if _ends_with_sums(frame):
            conventions.remarks.append(f"Row {grid.lines[-1]} holds the totals, and is skipped.")
            frame = frame.iloc[:-1]
    absent = frame.isna().to_numpy()
    if absent.all():
        raise ValueError("The file holds no values.")
    rows, columns = (np.asarray(absent.all(axis=axis)) for axis in (1, 0))
    if columns.any():
        conventions.remarks.append(
            f"Empty, and skipped: column(s) {listed(frame.columns[columns])}."
        )
    if rows.any():
        conventions.remarks.append(f"{rows.sum():,} row(s) with only missing values are skipped.")
    if rows.any() or columns.any():
        frame = frame.loc[~rows, ~columns].reset_index(drop=True)
    frame.attrs = {"remarks": conventions.remarks}
    path = path_or_file if isinstance(path_or_file, str | os.PathLike) else None
    if isinstance(path := path or getattr(path_or_file, "name", None), str | os.PathLike):
        frame.attrs["file"] = os.path.basename(path)
    return frame


def _ends_with_sums(frame: pd.DataFrame) -> bool:
    """Whatever its label. It must also dwarf the others, or 1, 1, 2, 4, 8 would end in a total."""
    above, last = np.split(frame.tail(20).select_dtypes("number").to_numpy(float), [-1])
    large = np.abs(last[0]) / 3 > np.fmax.reduce(np.abs(above), axis=0, initial=0)
    if len(frame) < 6 or not large.any():
        return False
    columns = frame.select_dtypes("number").loc[:, large].iloc[:-1]
    adding_up = np.isclose(columns.astype(float).sum(), last[0, large], rtol=1e-4, atol=0)
    return bool(2 * adding_up.sum() >= large.sum())


def _check_options(encoding: object, header: object, types: object) -> None:
    try:
        io.TextIOWrapper(io.BytesIO(), str(encoding or "utf-8"))
    except LookupError:
        raise ValueError(
            f"encoding must be a name such as utf-8, cp1250 or shift_jis; got {encoding!r}."
        ) from None
    if not (header is None or isinstance(header, bool) or (isinstance(header, int) and header > 0)):
        raise ValueError(f"header must be True, False or a row's number, from 1; got {header!r}.")
    if types is not None and not (
        isinstance(types, Mapping) and all(each in TYPES for each in types.values())
    ):
        raise ValueError(
            f"types must map column names to one of {', '.join(TYPES)}; got {types!r}."
        )


def _with_own_names(conventions: Conventions, names: list[str]) -> Conventions:
    types = conventions.types.items()
    return replace(
        conventions,
        types={column_named(names, name, "name in types"): kind for name, kind in types},
    )


def _content(source: str | os.PathLike[str] | IO[Any]) -> bytes | str:
    if isinstance(source, str | os.PathLike):
        try:
            with open(source, "rb") as file:
                return _content(file)
        except OSError as error:
            raise ValueError(f"Cannot read {os.fspath(source)!r}: {error.strerror}.") from error
    if not hasattr(source, "read"):
        raise ValueError(
            f"path_or_file must be a path or an open file; got {type(source).__name__}."
        )
    content = source.read(limits.MAX_BYTES + 1)
    limits.check(len(content), limits.MAX_BYTES, "bytes")
    return content if isinstance(content, str) else bytes(content)


def _chosen_sheet(sheets: dict[str, Grid], sheet: str | None, conventions: Conventions) -> str:
    names = ", ".join(map(repr, sheets))
    if sheet is not None and sheet not in sheets:
        raise ValueError(f"sheet must be one of {names}; got {sheet!r}.")
    sizes = {name: int(grid.filled().sum()) for name, grid in sheets.items()}
    if sheet is None:
        sheet = max(sizes, key=sizes.__getitem__)
        if sum(map(bool, sizes.values())) > 1:
            conventions.remarks.append(f"Of the sheets {names}, the largest is read: {sheet!r}.")
    return sheet


def _from_typed(frame: pd.DataFrame, conventions: Conventions) -> pd.DataFrame:
    """Parquet has types of its own, which only the caller changes."""
    frame = frame.set_axis(unique_names(frame.columns), axis=1)
    conventions, unpacked = _with_own_names(conventions, list(frame.columns)), 0
    for name in frame.columns:
        if isinstance(frame[name].dtype, pd.CategoricalDtype):
            counts = frame[name].value_counts()
            unpacked += sum(len(str(value)) * count for value, count in counts.items())
            limits.check(unpacked, limits.MAX_UNPACKED_BYTES, "bytes once unpacked")
            frame[name] = frame[name].astype(object).infer_objects()
        if frame[name].dtype == object:
            kind = "float" if infer_dtype(frame[name]) == "decimal" else "str"
            frame[name] = frame[name].astype(pandas_dtype(kind)).where(frame[name].notna())
        if name in conventions.types:
            texts = [[""] if pd.isna(cell) else [packed.cell_text(cell)] for cell in frame[name]]
            frame[name] = typed([name], Grid.of(texts), conventions)[name]
        elif conventions.missing and (gone := _among(frame[name], conventions)).any():
            conventions.remarks.append(
                f"Column {name!r}: {gone.sum():,} cell(s) are read as missing."
            )
            frame[name] = frame[name].mask(gone)
    return frame


def _among(column: "pd.Series[Any]", conventions: Conventions) -> "pd.Series[bool]":
    """The cells that hold one of the caller's missing values."""
    if is_numeric_dtype(column) and not is_bool_dtype(column):
        return column.isin(conventions.missing_numbers())
    return column.astype("str").str.lower().isin([text.lower() for text in conventions.missing])
