"""Dates as people and spreadsheets write them."""

from typing import TypeAlias

import pandas as pd

Cells: TypeAlias = "pd.Series[str]"

_TIME = r"(?:[ T]\d{1,2}:\d\d.*)?"
_YEAR_FIRST = rf"\d{{4}}[-/.]\d{{1,2}}[-/.]\d{{1,2}}{_TIME}|\d{{4}}-\d\d"
_YEAR_LAST = rf"\d{{1,2}}[-/.]\d{{1,2}}[-/.](?:\d\d|\d{{4}}){_TIME}"
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[.]?"
_NAMED = (
    rf"(?:[a-z]+day, )?(?:\d{{1,2}}[- ]{_MONTH}|{_MONTH} \d{{1,2}}),?[- ](?:\d\d|\d{{4}}){_TIME}"
    rf"|{_MONTH} \d{{4}}"
)
DATE = f"{_YEAR_FIRST}|{_YEAR_LAST}|{_NAMED}"


def parse_dates(name: str, cells: Cells, day_first: bool | None) -> "pd.Series[pd.Timestamp]":
    """`cells` have no missing values, and all look like dates."""
    year_last = cells.str.fullmatch(_YEAR_LAST)
    if year_last.any():
        unclear = cells[year_last]
        parts = r"^(\d+)[-/.](\d+)[-/.]"
        first, second = (
            unclear.str.replace(f"{parts}.*", rf"\{i}", regex=True).astype(int) for i in (1, 2)
        )
        if day_first is None:
            day_first = _day_comes_first(name, unclear, first, second)
        impossible = (second if day_first else first) > 12
        if impossible.any():
            raise _not_a_date(name, unclear[impossible])
        cells = cells.mask(
            year_last, unclear.str.replace(parts, r"\2/\1/" if day_first else r"\1/\2/", regex=True)
        )
    dates = pd.to_datetime(cells, format="mixed", errors="coerce", utc=True)
    if dates.isna().any():
        raise _not_a_date(name, cells[dates.isna()])
    return dates.dt.tz_localize(None)


def _day_comes_first(
    name: str, cells: Cells, first: "pd.Series[int]", second: "pd.Series[int]"
) -> bool:
    if first.max() > 12 or second.max() > 12:
        return bool((first > 12).sum() >= (second > 12).sum())
    # Where dates are written with dots, the day comes first.
    if cells.str.match(r"\d+\.").all() or (first == second).all():
        return True
    example = cells[first != second]
    raise ValueError(
        f"Column {name!r}, row {example.index[0]}: {example.iloc[0]!r} could be day/month or "
        "month/day, and no other date settles it. Set the date order."
    )


def _not_a_date(name: str, cells: Cells) -> ValueError:
    return ValueError(
        f"Column {name!r}, row {cells.index[0]}: {cells.iloc[0]!r} is not a date like the others."
    )
