"""A table's columns as numbers, prepared for the built-in learners inside each training split."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold
from sklearn.preprocessing import OneHotEncoder, TargetEncoder

from bvlab._core import checks
from bvlab._core.arrays import Floats, Ints

#: A column with more categories is replaced by their mean targets, not by a column for each.
MAX_CATEGORIES = 20
#: Rows × prepared columns. As numbers they take 1.6 GB.
MAX_CELLS = 200_000_000


@dataclass(frozen=True)
class Columns:
    """Nothing here is learned from the rows, so holding them together leaks nothing."""

    #: (rows, numeric columns), with NaN for missing values.
    numbers: Floats
    #: (rows, columns) of codes, with -1 for missing values: those with few categories, and many.
    few: Ints
    many: Ints
    remarks: list[str]

    @classmethod
    def of(cls, X: Any) -> "Columns":
        if len(X.shape if hasattr(X, "shape") else np.shape(X[:1])) > 2:
            raise ValueError(
                "For a built-in learner, X must have rows and columns and no more axes."
            )
        if hasattr(X, "toarray"):
            check_cells(*X.shape)
            X = X.toarray()
        if isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype.kind in "fiub":
            none = np.empty((len(X), 0), np.int64)
            return cls(_finite("X", np.asarray(X, float)), none, none, [])
        frame, numbers, remarks = as_frame(X), [], []
        few: list[Ints] = []
        many: list[Ints] = []
        for name, given in frame.items():
            column = _retyped(given)
            if types.is_datetime64_any_dtype(column) or types.is_timedelta64_dtype(column):
                column = (column - column.min()).dt.total_seconds()
            if types.is_numeric_dtype(column):
                numbers.append(
                    _finite(f"Column {name!r} of X", column.to_numpy(float, na_value=np.nan))
                )
                if types.infer_dtype(given) == "string":
                    remarks.append(
                        f"Column {name!r} is text, and is read as numbers or dates. "
                        "Make it categorical if that is wrong."
                    )
                continue
            codes, categories = pd.factorize(column)
            (few if len(categories) <= MAX_CATEGORIES else many).append(codes)
            if len(categories) > MAX_CATEGORIES:
                remarks.append(
                    f"Column {name!r} has {len(categories):,} categories, so each is replaced "
                    "by its mean target in other training rows."
                )
        few_codes, many_codes = (
            np.array(each, np.int64).reshape(-1, len(frame)).T for each in (few, many)
        )
        return cls(np.reshape(numbers, (-1, len(frame))).T, few_codes, many_codes, remarks)

    def width(self, n_outputs: int = 1) -> int:
        """The most columns that preparation can give."""
        one_hot = sum(len(np.unique(column)) for column in self.few.T)
        return self.numbers.shape[1] + one_hot + self.many.shape[1] * n_outputs

    def prepared(
        self, train: Ints, new: Ints, targets: Floats | None, scale: bool
    ) -> tuple[Floats, Floats]:
        """The training rows and the new rows, by what is learned from the training rows alone.

        `targets` are the training rows', (outputs, rows), if any column has many categories.
        """
        rows, n_train = np.concatenate([train, new]), len(train)
        both = self.numbers[rows]
        if np.isnan(both.sum()):
            both = _transformed(
                SimpleImputer(strategy="median", keep_empty_features=True), both, n_train
            )
        if targets is not None:
            both = np.hstack([both, *(_mean_targets(self.many[rows], y) for y in targets)])
        if scale:
            _standardise(both, n_train)
        if self.few.size:
            encoder = OneHotEncoder(sparse_output=False, handle_unknown="ignore")
            both = np.hstack([both, _transformed(encoder, self.few[rows], n_train)])
        return both[:n_train], both[n_train:]


def as_frame(X: Any) -> pd.DataFrame:
    """From pandas, polars, Arrow, an array or a list of rows."""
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


def _standardise(both: Floats, n_train: int) -> None:
    """In place, since a table can be most of the memory."""
    both -= both[0].copy()
    both -= both[:n_train].mean(axis=0)
    spread = np.sqrt(np.einsum("rc,rc->c", both[:n_train], both[:n_train]) / n_train)
    both /= np.where(spread > 0, spread, 1)


def _transformed(transformer: Any, both: Any, n_train: int) -> Floats:
    return transformer.set_output(transform="default").fit(both[:n_train]).transform(both)


def _mean_targets(codes: Ints, y: Floats) -> Floats:
    """A training row's own target is kept out of its code, by cross-fitting."""
    encoder = TargetEncoder(target_type="continuous").set_output(transform="default")
    means, rows = np.empty(codes.shape), np.arange(len(y))
    folds = KFold(min(5, len(y))).split(rows) if len(y) > 1 else [(rows, rows)]
    for fitted, coded in (*folds, (rows, np.arange(len(y), len(codes)))):
        means[coded] = encoder.fit(codes[fitted], y[fitted]).transform(codes[coded])
    return means
