"""The error and the variance in the parts of a table that one column marks out."""

from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

_BINS, _MAX_CATEGORIES = 5, 12
#: Smaller categories are pooled, so that a report gives no single row away.
_MIN_ROWS = 5
_COLUMNS_TRIED, _ROWS_TRIED = 100, 20_000
MISSING, OTHER = "(missing)", "(other)"


def by_segment(by_row: pd.DataFrame, column: "pd.Series[Any]") -> pd.DataFrame:
    """`column` is matched with the rows by position."""
    scored = by_row.error.notna().to_numpy()
    segments = pd.CategoricalIndex(_segments(column[scored]))
    groups = by_row[scored].groupby(segments, observed=True)
    table = pd.DataFrame(
        {
            "rows": groups.size(),
            "error": groups.error.mean(),
            "error_se": groups.error.sem(),
            "variance": groups.variance.mean(),
            "share": groups.error.sum() / (by_row.error.sum() or 1),
        }
    )
    return table.set_axis(pd.Index(list(table.index), name=column.name))


def _segments(column: "pd.Series[Any]") -> pd.Categorical:
    """Ranges of a number or a date, or else the values themselves."""
    ordered = types.is_numeric_dtype(column) or types.is_datetime64_any_dtype(column)
    if ordered and column.nunique() > _MAX_CATEGORIES:
        segments = _ranges(column)
    else:
        counts = column.value_counts().head(_MAX_CATEGORIES)
        kept = counts.index[counts >= _MIN_ROWS]
        kept = kept.sort_values() if ordered else kept
        codes = kept.get_indexer(pd.Index(column))
        codes[(codes < 0) & column.notna().to_numpy()] = len(kept)
        segments = list(kept), codes
    names, codes = segments
    names = [*names, OTHER, MISSING]
    places = pd.factorize(pd.Series(names, dtype=object))
    return pd.Categorical.from_codes(places[0][codes], places[1])


def _ranges(column: "pd.Series[Any]") -> tuple[list[Any], Any]:
    known = column.dropna()
    edges = known.quantile(np.arange(1, _BINS) / _BINS, interpolation="higher").drop_duplicates()
    if types.is_numeric_dtype(column):
        span = float(edges.max() - edges.min()) or abs(float(edges.max())) or 1
        decimals = max(2 - int(np.floor(np.log10(span))), 0)
        edges = edges.astype(float).round(decimals).drop_duplicates()
        texts = [f"{edge:z,.10g}" for edge in edges]
    else:
        daily = edges.dt.floor("D").is_unique
        edges = edges.dt.floor("D" if daily else "s").drop_duplicates()
        texts = list(edges.dt.strftime("%Y-%m-%d" if daily else "%Y-%m-%d %X"))
    names = [f"up to {texts[0]}", *(f"{a} to {b}" for a, b in pairwise(texts)), f"over {texts[-1]}"]
    codes = np.full(len(column), -1)
    codes[column.notna().to_numpy()] = pd.Index(edges).searchsorted(known)
    return names, codes


def most_uneven(by_row: pd.DataFrame, columns: pd.DataFrame) -> Any:
    """The name of the column whose segments differ most in error, or None."""
    rows = np.flatnonzero(by_row.error.notna())
    rows = rows[:: len(rows) // _ROWS_TRIED + 1]
    # Ranks, so that one huge miss does not decide.
    ranks = by_row.error.iloc[rows].rank(pct=True).to_numpy()
    ranks = ranks - ranks.mean()

    def unevenness(column: "pd.Series[Any]") -> float:
        codes = pd.factorize(_segments(column))[0]
        counts = np.bincount(codes)
        chi2 = 12 * (np.bincount(codes, ranks) ** 2 / counts).sum()
        return (chi2 - len(counts)) / len(counts) ** 0.5 if len(counts) > 1 else -np.inf

    tried = columns.iloc[rows, :_COLUMNS_TRIED].items()
    scores = {name: unevenness(column) for name, column in tried}
    return max((n for n in scores if scores[n] > -np.inf), key=scores.__getitem__, default=None)
