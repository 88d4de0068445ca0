"""What every learner is: a complexity axis, and a fit of the whole path along it."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from bvlab._core import checks
from bvlab._core.arrays import Floats, Ints

MAX_VALUES = 2000


@dataclass(frozen=True)
class Axis:
    """How a learner's complexity is named and drawn."""

    name: str
    title: str
    log: bool = False
    #: Whether a larger value is a simpler model. None leaves it to the training error.
    falling: bool | None = False
    #: Whether its ends are underfitting and overfitting.
    overfits: bool = True
    #: The name of its slider.
    label: str = "Complexity"

    def labelled(self, value: Any) -> str:
        return f"{self.name} = {short(value)}"

    def simple_to_flexible(self, values: tuple[Any, ...], train_error: Floats) -> Ints:
        """Indices of the values in the order in which they are drawn."""
        numeric = all(isinstance(value, Real) for value in values)
        order = np.argsort(values) if numeric else np.arange(len(values))
        falling = self.falling
        if falling is None:
            falling = train_error[order[-1]] > train_error[order[0]]
        return order[::-1] if falling else order


@dataclass(frozen=True)
class Batch:
    """Training sets of one size, and the inputs at which their fits are wanted."""

    #: (datasets, rows, features)
    X: Floats
    #: (datasets, outputs, rows)
    y: Floats
    #: (datasets, points, features)
    X_new: Floats
    #: (datasets,), for a learner that draws random numbers
    seeds: Ints
    #: In classification, the class of each output. `y` is then one-hot.
    labels: tuple[Any, ...] | None = None
    #: The last points of `X_new` are the training rows, which a learner may save work on.
    ends_with_rows: bool = False

    def part(self, datasets: slice | list[int]) -> "Batch":
        arrays = {name: getattr(self, name)[datasets] for name in ("X", "y", "X_new", "seeds")}
        return replace(self, **arrays)

    def split(self, train: Ints, held: Ints) -> "Batch":
        return replace(
            self,
            X=self.X[:, train],
            y=self.y[..., train],
            X_new=self.X[:, held],
            ends_with_rows=False,
        )

    def empty_path(self, n_values: int) -> Floats:
        return np.empty((n_values, *self.y.shape[:2], self.X_new.shape[1]))


@dataclass(frozen=True)
class Training:
    """One training set, as one dataset of a `Batch` or, for an estimator, as its user gave it."""

    X: Any
    y: Floats
    X_new: Any
    seed: int = 0
    labels: tuple[Any, ...] | None = None
    #: Arguments for an estimator's `fit`.
    params: Mapping[str, Any] = field(default_factory=dict)
    #: Whether a classifier that has no probabilities should give its decision function.
    wants_margins: bool = False

    def batch(self) -> Batch:
        return Batch(
            self.X[None], self.y[None], self.X_new[None], np.array([self.seed]), self.labels
        )


class Stage(NamedTuple):
    """Part of a path. With many classes and rows, the whole of one would not fit in memory."""

    #: Indices of values, and the predictions at them: (values, ..., outputs, points).
    steps: Ints | slice
    predictions: Floats
    #: The one-hot labels that it gives, if they need not be the likeliest ones.
    votes: Floats | None = None
    #: A classifier's decision function for each class, if that was asked for.
    margins: Floats | None = None


class Learner(ABC):
    """An author writes `default_values` and `predict_path`. All the rest is optional."""

    #: The learner's name in links and on the command line.
    key: ClassVar[str]
    label: str
    explanation: ClassVar[str]
    axis: Axis
    #: Predictions are linear in the targets, so noise-free targets give the same mean fit.
    linear: ClassVar[bool] = False
    #: Fitted to one-hot targets, it gives class probabilities.
    classifies: ClassVar[bool] = False
    #: Past the last row, its fits can run far outside the range of the targets.
    extrapolates: ClassVar[bool] = True
    #: Whether the learner prepares a table's columns itself.
    takes_tables: bool = False
    #: Whether it fits the datasets of a batch together, and so gains from large batches.
    vectorised: ClassVar[bool] = True
    #: Whether it has a shortcut for `leave_one_out`.
    leaves_out_quickly: ClassVar[bool] = False
    #: The time of its default path, where a tree's is 1. The app keeps its sliders within a budget.
    cost: ClassVar[float] = 1
    smallest_value: ClassVar[int] = 1

    def __init__(self, values: Iterable[Any] | None = None) -> None:
        self.values = None if values is None else self._checked(values)
        #: The values are not the caller's own.
        self.suggested = values is None

    def __repr__(self) -> str:
        _, *options = inspect.signature(type(self)).parameters.values()
        given = [] if self.values is None else [repr(list(self.values))]
        given += [
            f"{each.name}={getattr(self, each.name)!r}"
            for each in options
            if getattr(self, each.name, each.default) != each.default
        ]
        return f"{type(self).__name__}({', '.join(given)})"

    def values_for(self, n_rows: int, n_features: int) -> tuple[Any, ...]:
        """The complexities to fit on training sets of this shape."""
        if self.values is None:
            return tuple(self.default_values(n_rows, n_features))
        self.check_fits(self.values, n_rows, n_features)
        return self.values

    def ordered_values(self, n_rows: int, n_features: int) -> tuple[Any, ...]:
        """The values from simple to flexible, for a learner whose axis knows its direction."""
        return tuple(sorted(self.values_for(n_rows, n_features), reverse=bool(self.axis.falling)))

    @abstractmethod
    def default_values(self, n_rows: int, n_features: int) -> Iterable[Any]:
        """A range that runs from underfitting to overfitting."""

    @abstractmethod
    def predict_path(self, batch: Batch, values: tuple[Any, ...]) -> Floats:
        """(values, datasets, outputs, points) predictions. `values` come in any order."""

    def is_large(self, X: Floats, n_outputs: int, batched: bool) -> bool:
        """Whether `predict_large` is quicker here. In a batch, only X's shape may decide."""
        return False

    def predict_large(self, one: Training, values: tuple[Any, ...]) -> Iterator[Stage]:
        """The path on one training set for which `is_large` holds, always in the same order."""
        raise NotImplementedError

    def leave_one_out(self, batch: Batch, values: tuple[Any, ...]) -> Floats:
        """(values, datasets, outputs, rows): each row, predicted from all the others."""
        rows = np.arange(batch.X.shape[1])
        others = np.array([np.delete(rows, row) for row in rows])
        paths = []
        for X, y, seed in zip(batch.X, batch.y, batch.seeds, strict=True):
            folds = Batch(X[others], y[:, others].swapaxes(0, 1), X[:, None], seed.repeat(len(X)))
            paths.append(self.predict_path(folds, values)[..., 0].swapaxes(1, 2))
        return np.stack(paths, axis=1)

    @property
    def gives_probabilities(self) -> bool:
        return True

    def only_task(self) -> str | None:
        """The task that the learner is meant for, whatever numbers the targets are."""
        return None if self.classifies else "regression"

    def for_tables(self) -> Self:
        """The learner as it is fitted to a user's table, where that differs from a simulation."""
        return self

    def with_values(self, values: Iterable[Any]) -> Self:
        other = copy(self)
        other.values = tuple(values)
        return other

    def check_fits(self, values: tuple[Any, ...], n_rows: int, n_features: int) -> None:  # noqa: B027
        """Raise ValueError if training sets of this shape are too small for a value."""

    def check_task(self, classification: bool) -> None:
        if classification and not self.classifies:
            raise ValueError(
                f"learner must be able to classify, as KNN() or Tree() can; got {self.label}."
            )

    def check_value(self, value: Any) -> Any:
        name = f"Each {self.axis.name} in values"
        return checks.whole_number(name, value, self.smallest_value)

    def _checked(self, values: Iterable[Any]) -> tuple[Any, ...]:
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise ValueError(f"values must be a list or a range, such as [{values!r}].")
        first = [value for value, _ in zip(values, range(MAX_VALUES + 1), strict=False)]
        if not 1 <= len(first) <= MAX_VALUES:
            raise ValueError(f"values must hold from 1 to {MAX_VALUES:,} entries.")
        return tuple(self.check_value(value) for value in first)


def short(value: Any) -> str:
    return f"{float(f'{value:.3g}'):g}" if isinstance(value, float) else str(value)


def ladder(largest: int, most: int) -> list[int]:
    """At most `most` whole numbers from 1 to `largest`: all the small ones, then equal ratios."""
    steps = [1]
    while steps[-1] < largest:
        ratio = (largest / steps[-1]) ** (1 / (most - len(steps)))
        steps.append(max(steps[-1] + 1, round(steps[-1] * ratio)))
    return steps


def thinned(learner: Learner, n_rows: int, n_features: int, most: int) -> Learner:
    """The learner with at most `most` of its values, spread over their range."""
    values = learner.values_for(n_rows, n_features)
    most = min(most, len(values))
    whole_and_log = learner.axis.log and isinstance(values[0], int)
    counts = ladder(len(values), most) if whole_and_log else np.linspace(1, len(values), most)
    return learner.with_values(values[round(count) - 1] for count in counts)


def staged(values: tuple[Any, ...], value: Any, predictions: Floats) -> Iterator[Stage]:
    """One value's (outputs, points), once for each time that it is among the values."""
    for step in (step for step, each in enumerate(values) if each == value):
        yield Stage(np.array([step]), predictions[None])
