"""What makes an error misleading: a leak, an order, or a few extreme rows."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from bvlab._core.arrays import Floats, Ints

_MIN_ROWS, _ROWS_TRIED = 20, 5000
#: A row is extreme past this many times the usual loss. One in 5,000 Gaussian residuals is.
_EXTREME = 15
_EXTREME_SHARE = 0.3


def leaks(columns: pd.DataFrame, targets: Floats, classes: bool, time: Ints | None) -> list[Any]:
    """The columns that alone give the target almost exactly. `targets` is (outputs, rows)."""
    if len(columns) < _MIN_ROWS:
        return []
    # Shuffled, or equal values in a table that is sorted by its target would seem to know it.
    rows = np.random.default_rng(0).permutation(len(columns))[: None if classes else _ROWS_TRIED]
    y = targets.argmax(axis=0)[rows] if classes else targets[0, rows]
    gives_away = _separates if classes else _follows
    found = [name for name, column in columns.items() if gives_away(column.iloc[rows], y)]
    order = np.arange(len(columns)) if time is None else time
    return [
        name for name in found if classes or not _shares_a_trend(columns[name], targets[0], order)
    ]


def _shares_a_trend(column: "pd.Series[Any]", y: Floats, order: Ints) -> bool:
    """Any two series that only rise have the same ranks. A copy has the same shape, too."""
    if not types.is_numeric_dtype(column):
        return False
    both = pd.DataFrame({"x": column.to_numpy(float, na_value=np.nan), "y": y, "order": order})
    return bool(
        abs(both.x.corr(both.order, "spearman")) > 0.99 and both.x.corr(both.y) ** 2 < 0.999
    )


def ordering_column(columns: pd.DataFrame) -> Any:
    """A column of dates or groups that the rows are in order of, or None."""
    for name, column in columns.items():
        codes = pd.factorize(column)[0]
        count, dates = codes.max() + 1, types.is_datetime64_any_dtype(column)
        in_runs = count >= 10 and np.count_nonzero(np.diff(codes)) == count - 1
        in_order = dates and (column.is_monotonic_increasing or column.is_monotonic_decreasing)
        if in_runs and (in_order or count <= len(column) / 3):
            return name
    return None


def _separates(column: "pd.Series[Any]", classes: Any) -> bool:
    """In the column's order, the class hardly ever changes."""
    values = (
        column.to_numpy(float, na_value=np.nan)
        if types.is_numeric_dtype(column)
        else _codes(column)
    )
    changes = np.count_nonzero(np.diff(classes[values.argsort(kind="stable")]))
    counts = np.bincount(classes)
    by_chance = len(classes) - (counts**2).sum() / len(classes)
    return by_chance >= _MIN_ROWS / 2 and changes - (len(counts) - 1) <= 0.05 * by_chance


def _follows(column: "pd.Series[Any]", y: Any) -> bool:
    """It orders the rows as the target does, as far as its own ties allow."""
    targets = pd.Series(y)
    if types.is_numeric_dtype(column):
        values = pd.Series(column.to_numpy(float, na_value=np.nan)).dropna()
    elif (codes := _codes(column)).max() < len(y) / 5 and not types.is_datetime64_any_dtype(column):
        values = targets.groupby(codes).transform("mean")
    else:
        return False
    targets = targets[values.index]
    if len(values) < max(len(y) / 2, _MIN_ROWS) or min(values.nunique(), targets.nunique()) < 2:
        return False
    correlation = values.rank().corr(targets.rank())
    (first, last), (own_first, own_last) = (
        (each.rank(method="min"), each.rank(method="max"))
        for each in (np.sign(correlation) * values, targets)
    )
    apart = np.maximum(first - own_last, own_first - last) / len(values)
    # A few rows may be wrong in the copy, and they shift the others' ranks a little.
    return bool(correlation**2 >= 0.6 and (apart <= 0.02).mean() >= 0.97)


def _codes(column: "pd.Series[Any]") -> Ints:
    return pd.factorize(column.astype(str))[0]


def extreme_rows(losses: Floats) -> Ints:
    """The few rows that carry much of the error, worst first, if there are such rows."""
    known = np.flatnonzero(~np.isnan(losses))
    worst, most = known[np.argsort(-losses[known], kind="stable")], max(len(known) // 100, 3)
    if len(known) < _MIN_ROWS:
        return worst[:0]
    extreme = worst[:most][losses[worst[:most]] > _EXTREME * losses[worst[most:]].mean()]
    carried = losses[extreme].cumsum()
    if not len(extreme) or carried[-1] < _EXTREME_SHARE * losses[known].sum():
        return worst[:0]
    # Beside one huge miss, the others do not matter.
    return extreme[: 1 + np.searchsorted(carried, 0.9 * carried[-1])]
