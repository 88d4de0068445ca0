"""Finds rows that were copied. A copy in the training set would give away its twin."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from bvlab._core.arrays import Ints
from bvlab._core.randomness import scramble

_CONTINUOUS = 20
_COLUMNS_TRIED_FIRST = 16


def identifiers(frame: pd.DataFrame) -> list[Any]:
    """The columns of whole numbers or text in which no value repeats, unless all are like that."""

    def identifies(column: "pd.Series[Any]") -> bool:
        if pd.api.types.is_float_dtype(column) and (column.head(100) % 1).any():
            return False
        return not pd.api.types.is_datetime64_any_dtype(column) and column.is_unique

    found = [name for name, column in frame.items() if identifies(column)]
    return found if len(found) < frame.shape[1] else []


def copies(frame: pd.DataFrame) -> Ints:
    """A number for each row, which only copies share. Rows that match by chance are left apart."""
    apart, n_rows = np.arange(len(frame)), len(frame)
    tried = np.unique(np.linspace(0, frame.shape[1] - 1, _COLUMNS_TRIED_FIRST).astype(int))
    if any(frame.iloc[:, column].is_unique for column in tried[[-1, 0]]):
        return apart
    if pd.util.hash_pandas_object(frame.iloc[:, tried], index=False).is_unique:
        return apart
    hashes, by_chance, continuous = np.zeros(n_rows, np.uint64), float(n_rows), False
    for place, (_, column) in enumerate(frame.items()):
        codes = pd.factorize(column)[0] + 1
        hashes += scramble(place, codes)
        counts = np.bincount(codes)
        # The twins that a row would have by chance, were the columns independent.
        by_chance *= (counts * (counts - 1)).sum() / (n_rows * (n_rows - 1))
        continuous |= len(counts) > _CONTINUOUS + 1 and pd.api.types.is_numeric_dtype(column)
    rows = pd.factorize(hashes)[0]
    if rows.max() + 1 == n_rows or by_chance > 0.05:
        return apart
    return rows if continuous or _stand_out(frame, hashes) else apart


def _stand_out(frame: pd.DataFrame, hashes: NDArray[np.uint64]) -> bool:
    """Columns that hang together make rows match by chance too, but then also nearly match."""
    distinct, first, counts = np.unique(hashes, return_index=True, return_counts=True)
    near = np.zeros(len(distinct), bool)
    for place, (_, column) in enumerate(frame.items()):
        others = distinct - scramble(place, pd.factorize(column)[0][first] + 1)
        near |= pd.Series(others).duplicated(keep=False).to_numpy()
    return bool(near[counts > 1].mean() < 0.25)
