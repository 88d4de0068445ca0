"""Finds columns that give the target away: a fit to one alone does far better than all the rest."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api import types

from bvlab._core.arrays import Floats, Ints
from bvlab.diagnosis.probe import probe_errors
from bvlab.resampling.dataset import Dataset
from bvlab.resampling.splits import shuffled_splits

_MIN_ROWS, _ROWS_TRIED, _ROWS_REFITTED = 20, 5000, 2000
#: Shares of the target's variance that a fit leaves: for a number, and for classes.
_EXACT, _EXACT_SUM, _NEARLY_EXACT = 1e-6, 1e-4, 0.004
_EXACT_CLASS, _NEARLY_EXACT_CLASS, _ONE_SIDED_CLASS = 0.02, 0.12, 0.3
_MOST_TERMS, _BINS = 4, 20


class Leak(NamedTuple):
    columns: list[Any]
    #: "alone", "together", or "counter" for the row's number in a table sorted by its target.
    how: str


def find_leak(columns: pd.DataFrame, data: Dataset) -> Leak | None:
    rows = _independent_rows(data)
    if len(rows) < _MIN_ROWS or columns.empty:
        return None
    table = columns.iloc[rows]
    if data.classes is None:
        y = data.targets[0, rows]
        found = _leaks_of_number(table, y)
        found = [name for name in found if not _is_only_time(columns[name], data)]
        if not found and (terms := _terms_of_sum(table, y)):
            return Leak(terms, "together")
    else:
        found = _leaks_of_class(table, data.classes[rows])
    if len(found) == 1 and _counts_rows(columns[found[0]]):
        return Leak(found, "counter")
    return Leak(found, "alone") if found else None


def rises_in_whole_steps(column: "pd.Series[Any]") -> bool:
    """Whether the values count upwards, as a row's number, a year or a day does."""
    if (x := _numbers(column)) is None:
        return False
    return bool((np.diff(x) > 0).all() and not (x % 1).any())


def _counts_rows(column: "pd.Series[Any]") -> bool:
    return rises_in_whole_steps(column) and bool((column.diff() == 1).mean() >= 0.8)


def _independent_rows(data: Dataset) -> Ints:
    """Shuffled. Rows that share a group and a target would vouch for each other, so one is kept."""
    rows = np.random.default_rng(0).permutation(len(data))
    y = data.targets[0] if data.classes is None else data.classes
    firsts = rows[~pd.Series(data.groups[rows]).duplicated().to_numpy()]
    if len(pd.DataFrame({"group": data.groups, "y": y}).drop_duplicates()) == len(firsts):
        rows = firsts
    if data.classes is None:
        return rows[:_ROWS_TRIED]
    # A rare class keeps all its rows.
    return rows[: max(_ROWS_TRIED, 200 * len(data) // np.bincount(data.classes).min())]


def _numbers(column: "pd.Series[Any]") -> Floats | None:
    if types.is_numeric_dtype(column):
        return column.to_numpy(float, na_value=np.nan)
    return None


def _means_of_others(codes: Ints, targets: Floats) -> Floats:
    """Each row's mean target of the other rows with its code. `targets` is (rows, outputs)."""
    groups = pd.DataFrame(targets).groupby(codes)
    others = np.bincount(codes)[codes, None] - 1
    means = (groups.transform("sum").to_numpy() - targets) / others.clip(1)
    return np.where(others > 0, means, targets.mean(axis=0))


def _left_by_the_rest(table: pd.DataFrame, suspects: list[Any], targets: Floats) -> float:
    """The share of the variance that a refit without the suspects leaves on held-out rows."""
    rest, targets = table.drop(columns=suspects).iloc[:_ROWS_REFITTED], targets[:, :_ROWS_REFITTED]
    splits = shuffled_splits(np.arange(len(rest)), None, 3, np.random.default_rng(0))
    spread = max(targets.var(axis=1).sum(), 1e-300)
    return 1 if rest.empty else float(probe_errors(rest, targets, splits).mean() / spread)


def _leaks_of_number(table: pd.DataFrame, y: Floats) -> list[Any]:
    left = {name: _left_of_number(column, y) for name, column in table.items()}
    coarse = [name for name, column in table.items() if _follows(column, y)]
    close = [name for name in table if left[name] < 0.05 and _is_a_share(table[name], y)]
    suspects = [name for name in table if left[name] < _NEARLY_EXACT or name in (*coarse, *close)]
    if not suspects or table.shape[1] == 1:
        return []
    rest = _left_by_the_rest(table, suspects, y[None])
    # A leak comes from the target, so the real causes predict the target too, only far worse.
    # Beside a strong feature that is the cause, the other columns predict next to nothing.
    return [
        name
        for name in suspects
        if left[name] < _EXACT
        or (name in coarse and table[name].nunique() > len(y) / 5)
        or (rest < 0.9 and (name in coarse or rest > 8 * left[name]))
    ]


def _left_of_number(column: "pd.Series[Any]", y: Floats) -> float:
    """The share of the variance that a fit to this column leaves, each row left out in turn."""
    codes, x = pd.factorize(column)[0] + 1, _numbers(column)
    if x is None or codes.max() < len(y) / 5:
        squares = (_means_of_others(codes, y[:, None])[:, 0] - y) ** 2
    else:
        order = x.argsort(kind="stable")[: np.isfinite(x).sum()]
        if len(order) < max(len(y) / 2, _MIN_ROWS):
            return 1
        x, y = x[order], y[order]
        # The line between a row's two neighbours. Their own noise is taken back out of the miss.
        span = x[2:] - x[:-2]
        along = np.divide(x[1:-1] - x[:-2], span, out=np.full(len(span), 0.5), where=span > 0)
        misses = (1 - along) * y[:-2] + along * y[2:] - y[1:-1]
        squares = misses**2 / (1 + along**2 + (1 - along) ** 2)
    if not squares.mean() < 0.5 * y.var():
        return 1
    # A few rows may be wrong in a copy.
    own, whole = (np.sort(each)[: -len(y) // 25].mean() for each in (squares, (y - y.mean()) ** 2))
    return float(own / whole)


def _is_a_share(column: "pd.Series[Any]", y: Floats) -> bool:
    """Whether the column is one multiple of the target in most rows, within 2%, as a tax is."""
    if (x := _numbers(column)) is None or (y == 0).mean() > 0.5:
        return False
    ratios = (x[y != 0] / y[y != 0])[np.isfinite(x[y != 0])]
    return bool((np.abs(ratios - np.median(ratios)) < 0.02 * abs(np.median(ratios))).mean() > 0.9)


def _follows(column: "pd.Series[Any]", y: Floats) -> bool:
    """Whether the column orders the rows as the target does, as its rank or a band of it would."""
    targets, x, codes = pd.Series(y), _numbers(column), pd.factorize(column)[0]
    few_values = codes.max() < len(y) / 5
    if x is None and not few_values:
        return False
    values = targets.groupby(codes).transform("mean") if x is None else pd.Series(x).dropna()
    targets = targets[values.index]
    if len(values) < max(len(y) / 2, _MIN_ROWS) or min(values.nunique(), targets.nunique()) < 2:
        return False
    correlation = values.rank().corr(targets.rank())
    if correlation**2 < 0.6:
        return False
    (first, last), (own_first, own_last) = (
        (each.rank(method="min"), each.rank(method="max"))
        for each in (np.sign(correlation) * values, targets)
    )
    apart = np.maximum(first - own_last, own_first - last) / len(values)
    # Wrong rows in a rounded copy shift the others' ranks a little.
    return bool((apart <= 0.02).mean() >= 0.97 if few_values else (apart <= 0).all())


def _is_only_time(column: "pd.Series[Any]", data: Dataset) -> bool:
    """A slow series follows from the time, and two that only rise follow each other."""
    if (x := _numbers(column)) is None:
        return False
    time = np.arange(len(x)) if data.time is None else data.time
    both = pd.DataFrame({"x": x, "y": data.targets[0], "time": time})
    if not abs(both.x.corr(both.time, "spearman")) > 0.99:
        return False
    if data.time is None:
        # Unless the table is sorted by its target, `telling_order` names it.
        return rises_in_whole_steps(column) and not _follows(column, data.targets[0])
    # A copy has the same shape, too.
    return bool(both.x.corr(both.time) ** 2 > 0.999 or both.x.corr(both.y) ** 2 < 0.999)


def _terms_of_sum(table: pd.DataFrame, y: Floats) -> list[Any]:
    """A few columns whose weighted sum or product is the target, as its parts would be."""
    numeric = table.select_dtypes("number").astype(float).reset_index(drop=True)
    numeric = numeric.loc[:, numeric.notna().mean() >= 0.9].dropna()
    y = y[numeric.index]
    positive = numeric.loc[:, (numeric > 0).all()] if (y > 0).all() else numeric.iloc[:, :0]
    for terms, target in (numeric, y), (positive.map(np.log), np.log(y.clip(1e-300))):
        terms = terms.loc[:, terms.std() > 0]
        if not 2 <= terms.shape[1] <= min((len(y) - _MIN_ROWS) / 2, 300) or not target.std():
            continue
        X, target = ((terms - terms.mean()) / terms.std()).to_numpy(), target - target.mean()
        weights = np.linalg.lstsq(X, target / target.std())[0]
        needed = np.abs(weights) > 0.01
        left = (target / target.std() - X[:, needed] @ weights[needed]).var()
        if left < _EXACT_SUM and 2 <= needed.sum() <= _MOST_TERMS:
            return list(terms.columns[needed])
    return []


def _leaks_of_class(table: pd.DataFrame, classes: Ints) -> list[Any]:
    targets = pd.get_dummies(classes).to_numpy(float)
    if targets.var(axis=0).sum() * len(classes) < _MIN_ROWS / 2:
        return []
    left = {name: _left_of_class(column, targets) for name, column in table.items()}
    suspects = [name for name, share in left.items() if share < _ONE_SIDED_CLASS]
    if not suspects:
        return []
    rest = _left_by_the_rest(table, suspects, targets.T)
    return [
        name
        for name in suspects
        if rest > max(2.5 * left[name], 0.1)
        or (left[name] < _EXACT_CLASS and table[name].nunique() <= 2 * targets.shape[1])
    ]


def _left_of_class(column: "pd.Series[Any]", targets: Floats) -> float:
    """The share of the error that the column leaves; 1 if an honest feature could do as well."""
    codes, x = pd.factorize(column)[0] + 1, _numbers(column)
    counts, spread = np.bincount(codes), targets.var(axis=0).sum()
    if x is not None and len(counts) > _BINS:
        if counts.max() < 0.2 * len(codes):
            # A measurement must part the classes almost cleanly: in its order they hardly change.
            changes = np.count_nonzero(np.diff(targets.argmax(axis=1)[x.argsort(kind="stable")]))
            share = max(changes - targets.shape[1] + 1, 0) / (spread * len(codes))
            return share if share <= 0.05 else 1
        ranges = pd.Series(x).rank(method="min", pct=True).fillna(2).to_numpy() * _BINS
        codes = np.where(codes == counts.argmax(), 0, 1 + ranges.astype(int))
    chances = _means_of_others(codes, targets)
    share = ((chances - targets) ** 2).sum(axis=1).mean() / spread
    # A fee that only leavers have proves the class of those who have it.
    proved = (1 - chances <= 0.03 * (1 - targets.mean(axis=0))) * targets
    one_sided = (proved.sum(axis=0) / targets.sum(axis=0)).max() >= 0.7
    return float(share) if share < _NEARLY_EXACT_CLASS or one_sided else 1
