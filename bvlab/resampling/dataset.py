"""One real table, checked and ready to be split."""

import warnings
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from bvlab._core import checks
from bvlab._core.arrays import Floats, Ints
from bvlab.learners import Learner
from bvlab.learners.base import check_learner
from bvlab.resampling.columns import Columns
from bvlab.resampling.cross_validation import shuffled

TASKS = ("regression", "classification")
MAX_CLASSES = 100
_MAX_CODED_CLASSES = 10
_MIN_CONTINUOUS = 20


class Dataset:
    """Rows are matched by position; a DataFrame's index plays no part."""

    def __init__(
        self,
        X: Any,
        y: Any,
        task: str | None = None,
        groups: Any = None,
        time: Any = None,
        scale: bool = True,
    ) -> None:
        self.X = _features(X)
        self.scale = scale
        self.remarks: list[str] = []
        groups, time = self._take_column("groups", groups), self._take_column("time", time)
        target = self._take_column("y", y)
        if target is None or self.X.shape[1] == 0:
            raise ValueError("X must have at least one feature column, and y one target a row.")
        self.y = target
        if task not in (None, *TASKS):
            raise ValueError(f"task must be regression or classification; got {task!r}.")
        self.task = task or guess_task(self.y)
        self.labels: tuple[Any, ...] | None = None
        #: (outputs, rows): the targets, or one-hot classes in order of first appearance.
        self.targets = self._classes(self.y) if self.task == TASKS[1] else self._numbers(self.y)
        if (
            task is None
            and types.is_numeric_dtype(self.y)
            and 2 < self.y.nunique() <= _MAX_CODED_CLASSES
        ):
            self.remarks.append(
                f"The target has {self.y.nunique()} distinct numbers, and is read as {self.task}. "
                "Set the task if that is wrong."
            )
        self.given_groups = None if groups is None else pd.factorize(groups)[0]
        #: Each row's rank in time, equal for equal times.
        self.time = None if time is None else _ranks_in_time(time)
        #: Rows with the same number always stay on one side of a split.
        self.groups: Ints = self._copies() if self.given_groups is None else self.given_groups

    def __len__(self) -> int:
        return len(self.X)

    @cached_property
    def columns(self) -> Columns:
        return Columns.of(self.X)

    def warn(self) -> None:
        for remark in self.remarks:
            warnings.warn(remark, stacklevel=3)

    def values_for(
        self, learner: Learner, n_rows: int, drop_unfit: bool = False
    ) -> tuple[Any, ...]:
        learner.check_task(classification=self.labels is not None)
        width = self.X.shape[1] if learner.takes_tables else self.columns.width
        if drop_unfit:
            return tuple(v for v in learner.values or () if learner.fits(v, n_rows, width))
        return learner.values_for(n_rows, width)

    def predict(
        self, learner: Learner, values: tuple[Any, ...], train: Ints, new: Ints, seed: int
    ) -> Floats:
        """(values, outputs, new rows), from fits to the training rows."""
        if learner.takes_tables:
            rows = self.X.iloc if isinstance(self.X, pd.DataFrame) else self.X
            X, X_new = rows[train], rows[new]
        else:
            train = shuffled(train, seed)
            X, X_new = self.columns.prepared(train, new, self.scale)
        return learner.predict_one(X, self.targets[:, train], X_new, values, seed, self.labels)

    def _take_column(self, name: str, given: Any) -> "pd.Series[Any] | None":
        """One value a row. Text names a column of X, which then stops being a feature."""
        if given is None:
            return None
        if isinstance(given, str):
            if given not in getattr(self.X, "columns", ()):
                raise ValueError(
                    f"{name} must be a column of X, or one value a row; got {given!r}."
                )
            given, self.X = self.X[given], self.X.drop(columns=given)
        if np.ndim(given) == 2 and np.shape(given)[1] == 1:
            given = pd.DataFrame(given).iloc[:, 0]
        if np.shape(given) != (len(self.X),):
            raise ValueError(
                f"{name} must have one value for each of the {len(self.X)} rows of X; "
                f"got the shape {np.shape(given)}."
            )
        column = pd.Series(given).reset_index(drop=True).infer_objects()
        if column.isna().any():
            raise ValueError(f"{name} must have no missing values; got {column.isna().sum()}.")
        return column

    def _numbers(self, y: "pd.Series[Any]") -> Floats:
        return checks.finite_array("For regression, y", y.to_numpy())[None]

    def _classes(self, y: "pd.Series[Any]") -> Floats:
        codes, labels = pd.factorize(y)
        if not 2 <= len(labels) <= MAX_CLASSES:
            raise ValueError(
                f"For classification, y must have from 2 to {MAX_CLASSES} classes; "
                f"got {len(labels):,}."
            )
        self.labels = tuple(labels.tolist())
        for label in labels[np.bincount(codes) == 1].tolist():
            self.remarks.append(
                f"Class {label!r} has one row, so no fit can both learn it and be scored on it."
            )
        return (codes == np.arange(len(labels))[:, None]).astype(float)

    def _copies(self) -> Ints:
        """A copy in the training set would give away its twin. Chance matches are left alone."""
        frame = pd.DataFrame(self.X).set_axis(range(self.X.shape[1]), axis=1).reset_index(drop=True)
        numeric = frame.infer_objects().select_dtypes("number")
        if not any(column.nunique() > _MIN_CONTINUOUS for _, column in numeric.items()):
            return np.arange(len(self))
        frame[-1] = self.y
        rows = pd.factorize(pd.util.hash_pandas_object(frame, index=False))[0]
        n_distinct = int(rows.max()) + 1
        if n_distinct == len(self):
            return rows
        counts = (column.value_counts(dropna=False) for _, column in frame.items())
        matching = [(c * (c - 1)).sum() / (len(self) * (len(self) - 1)) for c in counts]
        # The twins that a row would have by chance, were the columns independent.
        if len(self) * np.prod(matching) > 0.05:
            return np.arange(len(self))
        self.remarks.append(
            f"{len(self) - n_distinct:,} row(s) are exact copies of others. "
            "Copies stay on one side of every split."
        )
        return rows


def guess_task(y: "pd.Series[Any]") -> str:
    """Classes are anything but numbers, any two values, or the codes 0, 1, ... of a few classes."""
    if not types.is_numeric_dtype(y):
        return "classification"
    distinct = set(y.unique().tolist())
    coded = 2 < len(distinct) <= min(_MAX_CODED_CLASSES, len(y) // 3)
    if len(distinct) == 2 or (coded and distinct == set(range(len(distinct)))):
        return "classification"
    return "regression"


def dataset_for(learner: Learner, X: Any, y: Any, task: str | None, **options: Any) -> Dataset:
    check_learner(learner)
    return Dataset(X, y, task or learner.only_task(), **options)


def _features(X: Any) -> Any:
    if isinstance(X, pd.Series):
        return X.to_frame()
    if not isinstance(X, pd.DataFrame):
        # NumPy would turn a list of rows that mix numbers and text into text throughout.
        X = (
            X
            if isinstance(X, np.ndarray) or np.ndim(X) not in (1, 2)
            else pd.DataFrame(X).to_numpy()
        )
        X = X[:, None] if np.ndim(X) == 1 else X
    if np.ndim(X) != 2 or not hasattr(X, "__array__") or len(X) < 2:
        raise ValueError("X must be a DataFrame or a dense array, with at least 2 rows.")
    return X


def _ranks_in_time(time: "pd.Series[Any]") -> Ints:
    if types.is_string_dtype(time):
        raise ValueError("time must hold dates or numbers; text would be sorted by its spelling.")
    return pd.factorize(time, sort=True)[0]
