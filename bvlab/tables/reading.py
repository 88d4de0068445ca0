"""A file as its user saved it, to a DataFrame."""

import os
from collections.abc import Collection
from decimal import Decimal
from typing import IO, Any

import pandas as pd
from pandas.api import types

from bvlab.tables import delimited, limits, packed
from bvlab.tables.kinds import Conventions, typed
from bvlab.tables.layout import find_table, unique_names


def read_table(
    path_or_file: str | os.PathLike[str] | IO[Any],
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
    missing: Collection[str] = (),
) -> pd.DataFrame:
    """Read CSV, TSV, whitespace-separated text, Excel or Parquet, whatever the file is called.

    Parameters
    ----------
    path_or_file : str, path or file object
    sheet : str, optional
        A workbook's sheet. By default, the largest.
    decimal : {".", ","}, optional
        The decimal mark, where the file leaves it open.
    day_first : bool, optional
        Whether 01/02/2024 is in February, where the file leaves it open.
    missing : collection of str, default=()
        Further spellings of a missing value.

    Returns
    -------
    DataFrame of shape (n_rows, n_columns)
        What was skipped or merged is told in `.attrs["remarks"]`.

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
    content = _content(path_or_file)
    conventions = Conventions(
        decimal, day_first, [missing] if isinstance(missing, str) else missing
    )
    if content.startswith(packed.PARQUET):
        frame = _from_typed(packed.read_parquet(content), conventions)
    else:
        if content.startswith((packed.XLSX, packed.XLS)):
            sheets = packed.read_sheets(content)
            grid = sheets[_chosen_sheet(sheets, sheet, conventions)]
        else:
            grid, conventions.separator = delimited.read_grid(content)
        columns = find_table(grid, conventions)
        frame = pd.DataFrame(typed(columns, conventions), next(iter(columns.values())).index)
    limits.check_shape(*frame.shape)
    empty = frame.columns[frame.isna().all()]
    if len(empty):
        conventions.remarks.append(f"Empty, and skipped: column(s) {', '.join(map(repr, empty))}.")
    frame = frame.drop(columns=empty).dropna(how="all").reset_index(drop=True)
    if frame.empty:
        raise ValueError("The file holds no values.")
    frame.attrs = {"remarks": conventions.remarks}
    return frame


def _content(source: str | os.PathLike[str] | IO[Any]) -> bytes:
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
    return content.encode() if isinstance(content, str) else bytes(content)


def _chosen_sheet(
    sheets: dict[str, pd.DataFrame], sheet: str | None, conventions: Conventions
) -> str:
    names = ", ".join(map(repr, sheets))
    if sheet is not None and sheet not in sheets:
        raise ValueError(f"sheet must be one of {names}; got {sheet!r}.")
    sizes = {name: int((grid != "").to_numpy().sum()) for name, grid in sheets.items()}
    if sheet is None:
        sheet = max(sizes, key=sizes.__getitem__)
        if sum(map(bool, sizes.values())) > 1:
            conventions.remarks.append(f"Of the sheets {names}, the largest is read: {sheet!r}.")
    return sheet


def _from_typed(frame: pd.DataFrame, conventions: Conventions) -> pd.DataFrame:
    """Parquet has types of its own, but its text columns need the same care as any others."""
    frame = frame.set_axis(unique_names(frame.columns), axis=1).set_axis(frame.index + 1)
    texts, unpacked = {}, 0
    for name, column in frame.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            counts = column.value_counts()
            unpacked += sum(len(str(value)) * count for value, count in counts.items())
            limits.check(unpacked, limits.MAX_UNPACKED_BYTES, "bytes once unpacked")
        if not (types.is_numeric_dtype(column) or types.is_datetime64_any_dtype(column)):
            texts[str(name)] = column.map(_text, na_action="ignore").astype("str").str.strip()
    for name, values in typed(texts, conventions).items():
        frame[name] = values
    return frame


def _text(value: object) -> str:
    return f"{value:f}" if isinstance(value, Decimal) else str(value)
