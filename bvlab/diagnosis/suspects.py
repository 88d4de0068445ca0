"""What else makes an error misleading: groups or an order that nobody named, and extreme rows."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types

from bvlab._core.arrays import Floats, Ints
from bvlab.diagnosis.leaks import rises_in_whole_steps
from bvlab.diagnosis.probe import probe_errors
from bvlab.resampling.dataset import Dataset
from bvlab.resampling.splits import shuffled_splits

_MIN_ROWS, _MIN_GROUPS, _ROWS_REFITTED, _COLUMNS_REFITTED = 20, 10, 2000, 2
#: A row is extreme past this many times the usual loss. One in 5,000 Gaussian residuals is.
_EXTREME = 15
_EXTREME_SHARE = 0.3


class HiddenGroups(NamedTuple):
    column: Any
    #: A small forest's squared error on new groups, over that on new rows of known ones.
    ratio: float


def hidden_groups(
    columns: pd.DataFrame, features: pd.DataFrame, data: Dataset
) -> HiddenGroups | None:
    """A column whose repeated values let a model recognise rows, as a person's id does."""
    codes = {name: found for name, each in columns.items() if (found := _ids(each)) is not None}
    likeness = {name: _likeness(each, data) for name, each in codes.items()}
    for name in sorted(likeness, key=likeness.__getitem__, reverse=True)[:_COLUMNS_REFITTED]:
        ratio = _cost_of_new_groups(codes[name], features, data) if likeness[name] > 0.1 else 1
        if ratio > 1.15:
            return HiddenGroups(name, ratio)
    return None


def _ids(column: "pd.Series[Any]") -> Ints | None:
    """The ranks of a column's values, if they could name many small groups."""
    if types.is_float_dtype(column) and (column.dropna() % 1).any():
        return None
    numeric = types.is_numeric_dtype(column)
    codes = pd.factorize(column, sort=numeric, use_na_sentinel=False)[0]
    counts = np.bincount(codes)
    many_and_small = max(_MIN_GROUPS, (len(codes) / 3) ** 0.5) <= len(counts) <= 0.7 * len(codes)
    return codes if many_and_small and counts.max() <= 0.15 * len(codes) else None


def _likeness(codes: Ints, data: Dataset) -> float:
    """How much closer the targets of one value are than those of neighbouring values."""
    rows = np.random.default_rng(0).permutation(len(codes))
    # Copies are alike anyway.
    rows = rows[~pd.Series(data.groups[rows]).duplicated().to_numpy()]
    rows = rows[codes[rows].argsort(kind="stable")]
    gaps, same = (np.diff(data.targets[:, rows]) ** 2).sum(axis=0), np.diff(codes[rows]) == 0
    if same.all() or not same.any() or not gaps[~same].any():
        return 0
    return float(1 - gaps[same].mean() / gaps[~same].mean())


def _cost_of_new_groups(codes: Ints, features: pd.DataFrame, data: Dataset) -> float:
    """The ratio of the two errors, or 1 where they do not clearly differ."""
    rng = np.random.default_rng(0)
    rows = rng.permutation(codes.max() + 1)[codes].argsort(kind="stable")[:_ROWS_REFITTED]
    errors = []
    for units in data.groups, codes:
        numbers = np.unique(units[rows], return_inverse=True)[1]
        if numbers.max() < 3:
            return 1
        splits = shuffled_splits(numbers, None, 4, rng)
        errors.append(probe_errors(features.iloc[rows], data.targets[:, rows], splits))
    excess = np.bincount(np.unique(codes[rows], return_inverse=True)[1], errors[1] - errors[0])
    clear = excess.mean() > 2.5 * excess.std(ddof=1) / len(excess) ** 0.5
    return float(errors[1].mean() / max(errors[0].mean(), 1e-300)) if clear else 1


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


def telling_order(features: pd.DataFrame, targets: Floats) -> Any:
    """A feature that counts up along the rows, where the target goes with their order; or None."""
    alike = (np.diff(targets) ** 2).mean() < targets.var(axis=1).mean()
    if not alike or features.shape[1] < 2 or len(features) < 2 * _MIN_ROWS:
        return None
    return next((name for name, column in features.items() if rises_in_whole_steps(column)), None)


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
