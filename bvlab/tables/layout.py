"""Finds the table in a grid of cells: under any title, above any notes."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from bvlab.tables.delimited import SPACES
from bvlab.tables.kinds import Conventions
from bvlab.tables.numbers import Cells, Numerals

_TOP = 200


def find_table(grid: pd.DataFrame, conventions: Conventions) -> dict[str, Cells]:
    """The table's columns by name. Their index is the row number in the file."""
    grid = pd.DataFrame({number: cells.str.strip() for number, cells in grid.items()}, grid.index)
    grid = grid[(grid.notna() & (grid != "")).any(axis=1)]
    if len(grid) < 2:
        raise ValueError("The file holds no table: it needs a header and at least one row.")
    first, has_header = _start(grid.iloc[:_TOP], conventions)
    if first:
        conventions.remarks.append(f"{first} line(s) above the table are skipped.")
    if not has_header:
        conventions.remarks.append("The file has no header row, so its columns are numbered.")
    header = grid.iloc[first]
    body = _without_notes(grid.iloc[first + has_header :], conventions)
    if has_header:
        # Files that were joined end to end repeat their header.
        body = body[~(body.fillna("") == header.fillna("")).all(axis=1)]
    if body.empty:
        raise ValueError("The file holds a header, but no rows under it.")
    _check_lengths(header, body, conventions.separator)
    names = header.fillna("").tolist() if has_header else [""] * len(header)
    columns = zip(names, (cells for _, cells in body.items()), strict=True)
    used = [(name, cells) for name, cells in columns if name or (cells.fillna("") != "").any()]
    return dict(zip(unique_names(name for name, _ in used), (c for _, c in used), strict=True))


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


def _start(top: pd.DataFrame, conventions: Conventions) -> tuple[int, bool]:
    """The table's first row, and whether that is a header."""
    cells = pd.Series(top.fillna("").to_numpy().ravel(), dtype="str")
    filled = (cells != "").to_numpy().reshape(top.shape)
    numeric = Numerals.of(cells).numeric.to_numpy().reshape(top.shape)
    present = cells.index.isin(conventions.present(cells, among_numbers=True).index)
    words = present.reshape(top.shape) & ~numeric
    counts, lengths = filled.sum(axis=1), top.notna().sum(axis=1).to_numpy()
    usual = np.median(counts[len(top) // 2 :])
    # A title fills fewer cells than a row does, or its line has another length.
    full = (counts > usual / 2) & (counts >= min(usual, 2))
    even = lengths == np.bincount(lengths[len(top) // 2 :]).argmax()
    lower = slice(len(top) // 2, None)
    of_numbers = numeric[lower].sum(axis=0) > words[lower].sum(axis=0)
    if not of_numbers.any():
        return int((full & (counts >= usual)).argmax()), True
    is_data = full & (numeric[:, of_numbers].sum(axis=1) > words[:, of_numbers].sum(axis=1))
    # Consecutive whole numbers, such as years, are names too.
    run = pd.to_numeric(top.iloc[int(is_data.argmax())][of_numbers], errors="coerce").to_numpy()
    if len(run) >= 3 and (np.diff(run) == 1).all() and not full[: is_data.argmax()].any():
        return int(is_data.argmax()), True
    above = np.flatnonzero((full & words[:, of_numbers].any(axis=1))[: is_data.argmax()])
    if len(above):
        # Of several rows of words, the first full one names the columns.
        return int(max(above, key=lambda row: (even[row], counts[row], -row))), True
    if is_data.argmax() > 0 and even[0] and words[0, of_numbers].any() and not filled[0, 0]:
        return 0, True
    return int((full & even).argmax()), False


def _without_notes(body: pd.DataFrame, conventions: Conventions) -> pd.DataFrame:
    last = body.iloc[-_TOP:].fillna("")
    counts = (last != "").sum(axis=1)
    leading = last.iloc[:, int((last != "").any().to_numpy().argmax())] if len(last) else last[0]
    numeric = Numerals.of(leading).numeric
    like_a_note = numeric.mean() > 0.5 or leading.str.len() > 2 * leading.str.len().median()
    like_a_note = like_a_note | leading.str.fullmatch("[-=*_`#]+")
    notes = (counts == 1) & (leading != "") & ~numeric & (counts.median() > 1) & like_a_note
    totals = leading.str.fullmatch("(grand )?totals?:?|sum", case=False)
    count = int((notes | totals)[::-1].cumprod().sum())
    if count:
        conventions.remarks.append(
            f"{count} line(s) of totals or notes below the table are skipped."
        )
    return body.iloc[: len(body) - count]


def _check_lengths(header: "pd.Series[str]", body: pd.DataFrame, separator: str) -> None:
    length = int(header.notna().sum())
    wrong = (body.iloc[:, length:].fillna("") != "").any(axis=1)
    if separator == SPACES:
        # With spaces between cells, there is no telling which one a short row lacks.
        wrong |= body.iloc[:, :length].isna().any(axis=1)
    if wrong.any():
        line = body.index[wrong][0]
        raise ValueError(
            f"Row {line} has {body.loc[line].notna().sum()} cells, but the first row has {length}. "
            "Put quotation marks around cells that hold the separator, "
            "and write NA for a missing value."
        )
