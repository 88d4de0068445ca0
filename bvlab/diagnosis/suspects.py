"""What makes an error mean something other than it seems: a leak, or a few extreme rows."""

from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from bvlab._core.arrays import Floats, Ints

_MIN_ROWS, _ROWS_TRIED = 20, 5000
#: A row is extreme past this many times the usual loss. One in 5,000 Gaussian residuals is.
_EXTREME = 15
_EXTREME_SHARE = 0.3


def leaks(columns: pd.DataFrame, targets: Floats, classes: bool) -> list[Any]:
    """The columns that alone give the target almost exactly. `targets` is (outputs, rows)."""
    if len(columns) < _MIN_ROWS:
        return []
    # Shuffled, or equal values in a table that is sorted by its target would seem to know it.
    rows = np.random.default_rng(0).permutation(len(columns))[: None if classes else _ROWS_TRIED]
    y = targets.argmax(axis=0)[rows] if classes else targets[0, rows]
    gives_away = _separates if classes else _follows
    return [name for name, column in columns.items() if gives_away(column.iloc[rows], y)]


def _separates(column: "pd.Series[Any]", classes: Any) -> bool:
    """In the column's order, the class hardly ever changes."""
    values = column.to_numpy(float, na_value=np.nan) if _numeric(column) else _codes(column)
    changes = np.count_nonzero(np.diff(classes[values.argsort(kind="stable")]))
    counts = np.bincount(classes)
    by_chance = len(classes) - (counts**2).sum() / len(classes)
    return by_chance >= _MIN_ROWS / 2 and changes - (len(counts) - 1) <= 0.02 * by_chance


def _follows(column: "pd.Series[Any]", y: Any) -> bool:
    """It orders the rows as the target does, as far as its own ties allow."""
    targets = pd.Series(y)
    if _numeric(column):
        values = pd.Series(column.to_numpy(float, na_value=np.nan)).dropna()
    elif (codes := _codes(column)).max() < len(y) / 5 and not types.is_datetime64_any_dtype(column):
        values = targets.groupby(codes).transform("mean")
    else:
        return False
    ranks, own = values.rank().to_numpy(), targets[values.index].rank().to_numpy()
    if len(ranks) < max(len(y) / 2, _MIN_ROWS) or not ranks.std() * own.std():
        return False
    found = np.corrcoef(ranks, own)[0, 1]
    most = np.corrcoef(np.sort(ranks * np.sign(found or 1)), np.sort(own))[0, 1]
    return bool(abs(found) >= 0.997 * most and found**2 >= 0.6)


def _numeric(column: "pd.Series[Any]") -> bool:
    return types.is_numeric_dtype(column)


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
