"""Dates as people and spreadsheets write them."""

from typing import TypeAlias

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from bvlab._core.arrays import Ints
from bvlab.tables.conventions import Conventions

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
_PARTS = r"(?s)^(?P<first>\d+)\D(?P<second>\d+)\D(?P<year>\d+)(?P<time>.*)"
_LAST_CENTURY_FROM, _UTC = 69, pd.DatetimeTZDtype("us", "UTC")


def parse_dates(name: str, cells: Cells, conventions: Conventions) -> "pd.Series[pd.Timestamp]":
    """`cells` all look like dates, and their index is their row."""
    texts, year_last = cells.copy(), cells.str.fullmatch(_YEAR_LAST)
    if year_last.any():
        parts = pc.extract_regex(pa.array(cells[year_last]), _PARTS).flatten()
        first, second, year = (part.cast(pa.int64()).to_numpy() for part in parts[:3])
        day_first = conventions.day_first
        if day_first is None:
            day_first = _day_comes_first(name, cells[year_last], first, second)
        year = year + np.select([year < _LAST_CENTURY_FROM, year < 100], [2000, 1900])
        month, day = (each.cast(pa.string()) for each in parts[:2][:: -1 if day_first else 1])
        date = pc.binary_join_element_wise(pa.array(year).cast(pa.string()), month, day, "-")
        time = parts[3].cast(pa.string())
        texts[year_last] = pc.binary_join_element_wise(date, time, "").to_pandas().array
    dates = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True).astype(_UTC)
    # The slow parser would also swap a day and a month that do not fit.
    other = dates.isna() & ~texts.str.match(r"\d{4}\D(1[3-9]|[2-9]\d)")
    if other.any():
        dates[other] = pd.to_datetime(texts[other], format="mixed", errors="coerce", utc=True)
    if dates.isna().any():
        raise ValueError(f"{_first(name, cells[dates.isna()])} is not a date like the others.")
    if (short := ~cells.str.contains(r"\d{4}")).any():
        conventions.remarks.append(
            f"{_first(name, cells[short])} has no century, so {dates[short].iloc[0].year} is a "
            "guess. If that is wrong, write the years in full."
        )
    return dates.dt.tz_localize(None)


def _day_comes_first(name: str, cells: Cells, first: Ints, second: Ints) -> bool:
    if first.max() > 12 or second.max() > 12:
        return bool((first > 12).sum() >= (second > 12).sum())
    # Where dates are written with dots, the day comes first.
    if cells.str.match(r"\d+\.").all() or (first == second).all():
        return True
    raise ValueError(
        f"{_first(name, cells[first != second])} could be day/month or month/day, and no other "
        "date settles it. Set the date order."
    )


def _first(name: str, cells: Cells) -> str:
    return f"Column {name!r}, row {cells.index[0]}: {cells.iloc[0]!r}"
