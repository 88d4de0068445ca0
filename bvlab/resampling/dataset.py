"""One real table, checked and ready to be split."""

import warnings
from collections.abc import Iterator, Mapping
from copy import copy
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types
from sklearn.utils import _safe_indexing, indexable

from bvlab._core import checks
from bvlab._core.arrays import Floats, Ints
from bvlab.learners import Learner, Sklearn
from bvlab.learners.batches import Stage, Training
from bvlab.learners.estimator import n_rows_of
from bvlab.learners.predicting import stages
from bvlab.resampling.columns import Columns, as_frame, check_cells
from bvlab.resampling.copies import copies, identifiers
from bvlab.resampling.cross_validation import Split, shuffled
from bvlab.resampling.preparation import Encoder, informative

TASKS = ("regression", "classification")
MAX_CLASSES = 100
#: The fewest rows that `estimate` and `diagnose` take.
MIN_ROWS = 12
_MAX_CODED_CLASSES = 10


class Dataset:
    """Rows are matched by position; a DataFrame's index plays no part. X stays as it was given."""

    def __init__(
        self,
        X: Any,
        y: Any,
        task: str | None = None,
        groups: Any = None,
        time: Any = None,
        scale: bool = True,
        params: Mapping[str, Any] | None = None,
        usual_task: str | None = None,
    ) -> None:
        """`usual_task` is the learner's own, which decides for numbers if `task` does not."""
        self.X, self.scale = _features(X), scale
        if not isinstance(params, Mapping | None):
            raise ValueError(
                f"params must map the names of fit's arguments to values; got {params!r}."
            )
        self.params = params or {}
        #: What may change a result, and what only says how the table was read.
        self.warnings: list[str] = []
        self.notes: list[str] = []
        #: Whether columns of X were taken out of it, to serve as the target, groups or time.
        self.lost_columns = any(isinstance(each, str) for each in (y, groups, time))
        if isinstance(time, str):
            self.notes.append(
                f"Column {time!r} orders the rows, and is no longer a feature. "
                f"To keep it as one, give time=X[{time!r}]."
            )
        self._identifiers: list[Any] = []
        groups, time = self._take_column("groups", groups), self._take_column("time", time)
        several = np.ndim(y) == 2 and np.shape(y)[1] > 1
        outputs = [column for _, column in as_frame(y).items()] if several else [y]
        ys = [column for each in outputs if (column := self._take_column("y", each)) is not None]
        if not ys or 0 in getattr(self.X, "shape", ()):
            raise ValueError("X must have at least one feature column, and y one target a row.")
        self.y = ys[0]
        if task not in (None, *TASKS):
            raise ValueError(f"task must be regression or classification; got {task!r}.")
        numbers = types.is_numeric_dtype(self.y)
        self.task = (
            task or (usual_task if numbers else None) or (TASKS[0] if several else self._guessed())
        )
        if several and self.task == TASKS[1]:
            raise ValueError(f"For classification, y must have one column; got {len(ys)}.")
        self.labels: tuple[Any, ...] | None = None
        #: (outputs, rows): the targets, or one-hot classes in order of first appearance.
        self.targets = (
            self._classes(self.y)
            if self.task == TASKS[1]
            else checks.finite_array("For regression, y", [each.to_numpy() for each in ys])
        )
        #: The names of the columns that have those roles, where they have names.
        self.group_name, self.time_name = (getattr(each, "name", None) for each in (groups, time))
        self.given_groups = None if groups is None else pd.factorize(groups)[0]
        #: Each row's rank in time, equal for equal times.
        self.time = None if time is None else _ranks_in_time(time)
        #: Rows with the same number stay on one side of every split that is made here.
        self.groups: Ints = self._copies(ys) if self.given_groups is None else self.given_groups

    def __len__(self) -> int:
        return n_rows_of(self.X)

    @cached_property
    def columns(self) -> Columns:
        return Columns.of(self.X)

    @cached_property
    def classes(self) -> Ints | None:
        """Each row's place in `labels`."""
        return None if self.labels is None else self.targets.argmax(axis=0)

    @property
    def is_table(self) -> bool:
        """Whether X has rows of plain values; not sparse ones, documents or images."""
        if isinstance(self.X, list):
            return isinstance(self.X[0], list | tuple)
        return len(getattr(self.X, "shape", ())) == 2 and not hasattr(self.X, "toarray")

    def remarks(self, learner: Learner, splits: list[Split] | None = None) -> tuple[str, ...]:
        """All that is worth a warning, and then the notes."""
        said = [*self.warnings, *([] if learner.takes_tables else self.columns.remarks)]
        if self.given_groups is None and (count := len(self) - self.groups.max() - 1):
            parted = any(
                np.isin(self.groups[held], self.groups[train]).any() for train, held in splits or ()
            )
            ids = " and ".join(map(repr, self._identifiers))
            said.append(
                f"{count:,} row(s) are exact copies of others{ids and f', apart from {ids}'}. "
                + (
                    "These splits put copies on both sides, so the losses are too low. "
                    "Give cv a number to keep them together."
                    if parted
                    else "Copies stay on one side of every split."
                )
            )
        return (*said, *self.notes)

    def warn(self, remarks: tuple[str, ...]) -> None:
        for remark in remarks:
            if remark not in self.notes:
                warnings.warn(remark, stacklevel=3)

    def without_params(self) -> "Dataset":
        """The dataset without the arguments for `fit`, which suit only the user's own model."""
        other = copy(self) if self.params else self
        other.params = {}
        return other

    def width_for(self, learner: Learner) -> int:
        """The most columns that it gets, or 1 if it prepares them itself."""
        return 1 if learner.takes_tables else self.prepared_width

    @cached_property
    def prepared_width(self) -> int:
        return self.columns.width(len(self._informative))

    def values_for(self, learner: Learner, n_rows: int) -> tuple[Any, ...]:
        """The learner's values for this table. Refuses a table that it cannot take."""
        learner.check_task(classification=self.labels is not None)
        if self.params and not isinstance(learner, Sklearn):
            raise ValueError(f"params are for an estimator's fit; {learner.label} takes none.")
        width = self.width_for(learner)
        check_cells(len(self), width)
        return learner.values_for(n_rows, width)

    def predict(
        self,
        learner: Learner,
        values: tuple[Any, ...],
        train: Ints,
        new: Ints,
        seed: int,
        margins: bool = False,
    ) -> Iterator[Stage]:
        """The path at the new rows, from fits to the training rows."""
        if isinstance(learner, Sklearn) and learner.takes_tables:
            X, X_new = (_safe_indexing(self.X, rows) for rows in (train, new))
            if learner.pairwise:
                if np.shape(self.X)[1:] != (len(self),):
                    raise ValueError(
                        f"X must be a square matrix for this estimator; got {np.shape(self.X)}."
                    )
                X, X_new = (_safe_indexing(each, train, axis=1) for each in (X, X_new))
        else:
            train = shuffled(train, seed)
            encoder, columns = Encoder(self.scale), self.columns
            targets = self._informative[:, train]
            X = encoder.fit_transform(columns.take(train), targets, columns.has_gaps)
            X_new = encoder.transform(columns.take(new))
        params = of_rows(self.params, train, len(self))
        one = Training(X, self.targets[:, train], X_new, seed, self.labels, params, margins)
        return stages(learner.for_tables(), one, values)

    @property
    def _informative(self) -> Floats:
        return informative(self.targets, self.labels is not None)

    def _take_column(self, name: str, given: Any) -> "pd.Series[Any] | None":
        """One value a row. Text names a column of X, which then stops being a feature."""
        if given is None:
            return None
        if isinstance(given, str):
            if given not in getattr(self.X, "columns", ()):
                raise ValueError(
                    f"{name} must be a column of X, or one value a row; got {given!r}."
                )
            given, self.X = (
                self.X[given],
                self.X[[each for each in self.X.columns if each != given]],
            )
        given = given.to_pandas() if hasattr(given, "to_pandas") else given
        if np.ndim(given) == 2 and np.shape(given)[1] == 1:
            given = pd.DataFrame(given).iloc[:, 0]
        if np.shape(given) != (len(self),):
            raise ValueError(
                f"{name} must have one value for each of the {len(self)} rows of X; "
                f"got the shape {np.shape(given)}."
            )
        column = pd.Series(given).reset_index(drop=True).infer_objects()
        if column.isna().any():
            raise ValueError(f"{name} must have no missing values; got {column.isna().sum()}.")
        return column

    def _guessed(self) -> str:
        task, distinct = guess_task(self.y), self.y.nunique()
        numbers = types.is_numeric_dtype(self.y)
        few = numbers and 2 < distinct <= min(MAX_CLASSES, len(self) / 3) and not (self.y % 1).any()
        (self.warnings if few else self.notes).append(
            f"The target has {distinct:,} distinct {'numbers' if numbers else 'values'}, and is "
            f"read as {task}. Set the task if that is wrong."
        )
        return task

    def _classes(self, y: "pd.Series[Any]") -> Floats:
        codes, labels = pd.factorize(y)
        if not 2 <= len(labels) <= MAX_CLASSES:
            raise ValueError(
                f"For classification, y must have from 2 to {MAX_CLASSES} classes; "
                + (f"got {len(labels):,}." if len(labels) > 1 else "got 1: it is constant.")
            )
        check_cells(len(y), len(labels), "classes")
        self.labels = tuple(labels.tolist())
        for label in labels[np.bincount(codes) == 1].tolist():
            self.warnings.append(
                f"Class {label!r} has one row, so no fit can both learn it and be scored on it."
            )
        return (codes == np.arange(len(labels))[:, None]).astype(float)

    def _copies(self, ys: "list[pd.Series[Any]]") -> Ints:
        if self.y.is_unique or not self.is_table:
            return np.arange(len(self))
        frame = (
            pd.DataFrame(self.X, copy=False)
            if isinstance(self.X, np.ndarray) and self.X.dtype != object
            else as_frame(self.X)
        )
        try:
            # A copy often gets a fresh id.
            self._identifiers = identifiers(frame)
            frame = frame.drop(columns=self._identifiers) if self._identifiers else frame
            parts = [frame.reset_index(drop=True), *(y.to_frame() for y in ys)]
            return copies(pd.concat(parts, axis=1, ignore_index=True))
        except TypeError:  # Cells that hold lists or the like.
            return np.arange(len(self))


def of_rows(params: Mapping[str, Any], rows: Ints, n_rows: int) -> dict[str, Any]:
    """An argument with an entry for each row, such as sample weights, is split with them."""

    def split(value: Any) -> Any:
        sized = getattr(value, "shape", ()) or isinstance(value, list | tuple)
        return _safe_indexing(value, rows) if sized and n_rows_of(value) == n_rows else value

    return {name: split(value) for name, value in params.items()}


def guess_task(y: "pd.Series[Any]") -> str:
    """Classes are anything but numbers, any two values, or the codes 0, 1, ... of a few classes."""
    if not types.is_numeric_dtype(y):
        return "classification"
    distinct = set(y.unique().tolist())
    coded = 2 < len(distinct) <= min(_MAX_CODED_CLASSES, len(y) // 3)
    if len(distinct) == 2 or (coded and distinct == set(range(len(distinct)))):
        return "classification"
    return "regression"


def _features(X: Any) -> Any:
    """X as it was given, except that a plain run of numbers is one column."""
    if (
        isinstance(X, str | bytes | Mapping)
        or not hasattr(X, "__len__")
        or getattr(X, "shape", None) == ()
        or n_rows_of(X) < 2
    ):
        raise ValueError(
            "X must be a DataFrame, an array, a sparse matrix or a list, with at least 2 rows."
        )
    (X,) = indexable(list(X) if isinstance(X, range | tuple) else X)
    flat = len(X.shape) == 1 if hasattr(X, "shape") else isinstance(X[0], Real)
    if not flat or isinstance(next(iter(X)), str | Mapping | list):
        return X
    return X.to_frame() if hasattr(X, "to_frame") else np.asarray(X)[:, None]


def _ranks_in_time(time: "pd.Series[Any]") -> Ints:
    if types.is_string_dtype(time):
        raise ValueError("time must hold dates or numbers; text would be sorted by its spelling.")
    return pd.factorize(time, sort=True)[0]
