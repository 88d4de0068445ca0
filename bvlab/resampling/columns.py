"""A table's columns as numbers and codes."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from bvlab._core import checks
from bvlab._core.arrays import Floats, Ints

#: A column with more categories is replaced by their mean targets, not by a column for each.
MAX_CATEGORIES = 20
#: Rows × prepared columns. As numbers they take 1.6 GB.
MAX_CELLS = 200_000_000
#: The code of a category that a reader has not met. A missing value's is -1.
UNSEEN = -2


@dataclass(frozen=True)
class Reader:
    """How one column becomes numbers or codes, kept so that later rows are read the same way."""

    name: Any
    #: Dates and durations count in seconds from here.
    origin: Any = None
    categories: "pd.Index[Any] | None" = None

    @classmethod
    def of(cls, name: Any, given: "pd.Series[Any]") -> "Reader":
        column = _retyped(given)
        if types.is_datetime64_any_dtype(column) or types.is_timedelta64_dtype(column):
            return cls(name, origin=column.min())
        if types.is_numeric_dtype(column):
            return cls(name)
        return cls(name, categories=pd.Index(column.dropna().unique(), dtype=object))

    def read(self, given: "pd.Series[Any]") -> Any:
        if self.categories is not None:
            codes, found = pd.factorize(given)
            places = self.categories.get_indexer(pd.Index(found, dtype=object))
            return np.r_[np.where(places < 0, UNSEEN, places), -1][codes]
        if given.isna().all():
            return np.full(len(given), np.nan)
        column = _retyped(given)
        if self.origin is not None:
            column = (column - self.origin).dt.total_seconds()
        return _finite(f"Column {self.name!r} of X", column.to_numpy(float, na_value=np.nan))


@dataclass(frozen=True)
class Columns:
    """Nothing here is learned from the rows, so holding them together leaks nothing."""

    #: (rows, numeric columns), with NaN for missing values.
    numbers: Floats
    #: (rows, columns) of codes: those with few categories, and those with many.
    few: Ints
    many: Ints
    readers: list[Reader]
    remarks: list[str]

    @classmethod
    def of(cls, X: Any, readers: list[Reader] | None = None) -> "Columns":
        """With the `readers` of an earlier table, it is read as that one was."""
        if len(X.shape if hasattr(X, "shape") else np.shape(X[:1])) > 2:
            raise ValueError(
                "For a built-in learner, X must have rows and columns and no more axes."
            )
        if hasattr(X, "toarray"):
            check_cells(*X.shape)
            X = X.toarray()
        if not readers and isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype.kind in "fiub":
            none = np.empty((len(X), 0), np.int64)
            return cls(_finite("X", np.asarray(X, float)), none, none, [], [])
        frame, numbers, remarks = as_frame(X), [], []
        readers = readers or [Reader.of(name, column) for name, column in frame.items()]
        names = [reader.name for reader in readers]
        if frame.columns.is_unique and set(names) <= set(frame.columns):
            frame = frame if names == list(frame.columns) else frame[names]
        few: list[Ints] = []
        many: list[Ints] = []
        for reader, (name, column) in zip(readers, frame.items(), strict=True):
            if reader.categories is None:
                numbers.append(reader.read(column))
                if types.infer_dtype(column) == "string":
                    remarks.append(
                        f"Column {name!r} is text, and is read as numbers or dates. "
                        "Make it categorical if that is wrong."
                    )
            elif len(reader.categories) <= MAX_CATEGORIES:
                few.append(reader.read(column))
            else:
                many.append(reader.read(column))
                remarks.append(
                    f"Column {name!r} has {len(reader.categories):,} categories, so each is "
                    "replaced by its mean target in other training rows."
                )
        few_codes, many_codes = (
            np.array(each, np.int64).reshape(-1, len(frame)).T for each in (few, many)
        )
        return cls(np.reshape(numbers, (-1, len(frame))).T, few_codes, many_codes, readers, remarks)

    @cached_property
    def has_gaps(self) -> bool:
        return bool(np.isnan(self.numbers.sum()))

    def width(self, n_outputs: int = 1) -> int:
        """The most columns that preparation can give."""
        one_hot = sum(len(np.unique(column)) for column in self.few.T)
        return self.numbers.shape[1] + one_hot + self.many.shape[1] * n_outputs

    def take(self, rows: Ints) -> "Columns":
        """A copy of some of the rows."""
        return replace(self, numbers=self.numbers[rows], few=self.few[rows], many=self.many[rows])


def as_frame(X: Any) -> pd.DataFrame:
    """A DataFrame from pandas, polars, Arrow, an array or a list of rows."""
    return pd.DataFrame(X.to_pandas() if hasattr(X, "to_pandas") else X).infer_objects()


def check_cells(n_rows: int, width: int, what: str = "columns") -> None:
    if n_rows * width > MAX_CELLS:
        raise ValueError(
            f"X may have {MAX_CELLS // width:,} rows with {width:,} {what}; got {n_rows:,}."
        )


def _finite(name: str, numbers: Floats) -> Floats:
    checks.finite_array(
        name, [np.fmin.reduce(numbers, None, initial=0), np.fmax.reduce(numbers, None, initial=0)]
    )
    return numbers


def _retyped(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Dates and numbers that are held as objects or as text. A categorical column stays one."""
    kind = types.infer_dtype(column)
    if kind == "period":
        return column.dt.to_timestamp()
    if kind in ("date", "datetime"):
        return pd.to_datetime(column, utc=True)
    if kind == "string" and column.str.match(r"\s*0\d").any():
        return column
    with suppress(ValueError, TypeError):
        if kind in (
            "string",
            "decimal",
            "mixed-integer",
            "mixed-integer-float",
            "integer",
            "floating",
            "mixed",
        ):
            return pd.to_numeric(column)
    with suppress(ValueError):
        if kind == "string":
            return pd.to_datetime(column, format="ISO8601", utc=True)
    return column
