"""What every learner is: a complexity axis, and a fit of the whole path along it."""

import inspect
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np

from bvlab._core import checks
from bvlab._core.arrays import Floats, Ints
from bvlab.learners.batches import Batch, Stage, Training
from bvlab.learners.fitted import FittedModel, training_set

MAX_VALUES = 2000
#: With fewer, NumPy's calls cost more than their work. With more, arrays outgrow the cache.
_ROWS_AT_ONCE = 25_000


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

    def in_order(self, values: Sequence[Any]) -> tuple[Any, ...]:
        """From simple to flexible, if the direction is known. Only numbers are sorted."""
        ranked = sorted(values) if all(isinstance(each, Real) for each in values) else values
        return tuple(ranked[::-1] if self.falling else ranked)

    def simple_to_flexible(self, values: tuple[Any, ...], train_error: Floats) -> Ints:
        """Indices of the values in the order in which they are drawn."""
        numeric = all(isinstance(value, Real) for value in values)
        order = np.argsort(values) if numeric else np.arange(len(values))
        falling = self.falling
        if falling is None:
            falling = train_error[order[-1]] > train_error[order[0]]
        return order[::-1] if falling else order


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
    extrapolates: bool = True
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

    def options(self) -> list[str]:
        """Its keywords that differ from their defaults, such as "degree=9"."""
        _, *keywords = inspect.signature(type(self)).parameters.values()
        return [
            f"{each.name}={getattr(self, each.name)!r}"
            for each in keywords
            if getattr(self, each.name, each.default) != each.default
        ]

    def __repr__(self) -> str:
        values = [] if self.values is None else [repr(list(self.values))]
        return f"{type(self).__name__}({', '.join([*values, *self.options()])})"

    def values_for(self, n_rows: int, n_features: int) -> tuple[Any, ...]:
        """The complexities to fit on training sets of this shape."""
        if self.values is None:
            return tuple(self.default_values(n_rows, n_features))
        self.check_fits(self.values, n_rows, n_features)
        return self.values

    def ordered_values(self, n_rows: int, n_features: int) -> tuple[Any, ...]:
        """The values from simple to flexible, for a learner whose axis knows its direction."""
        return self.axis.in_order(self.values_for(n_rows, n_features))

    @abstractmethod
    def default_values(self, n_rows: int, n_features: int) -> Iterable[Any]:
        """A range that runs from underfitting to overfitting."""

    @abstractmethod
    def predict_path(self, batch: Batch, values: tuple[Any, ...]) -> Floats:
        """(values, datasets, outputs, points) predictions. `values` come in any order."""

    def fit(
        self, X: Any, y: Any, complexity: Any = None, *, seed: int = 0, task: str | None = None
    ) -> FittedModel:
        """Fit one model, which can be looked into and drawn with `bvlab.plot`.

        Parameters
        ----------
        X : array-like of shape (n_rows, n_features) or (n_rows,)
            Numbers, which are used as they are.
        y : array-like of shape (n_rows,)
        complexity : optional
            Its k, depth, degree, penalty or count. It may be left out if the learner has one value.
        seed : int, default=0
            Decides what is random, as it does for the first dataset of `simulate`.
        task : {"regression", "classification"}, optional
            By default a learner that can classify takes as classes text, booleans, 0 and 1, and
            the codes 0 to at most 9 if there are three rows for each.

        Returns
        -------
        FittedModel
            It has `predict`, and `coefficients`, `nodes` or `members` where they apply.

        Examples
        --------
        >>> from bvlab import learners
        >>> model = learners.Polynomial().fit([0, 1, 2], [1, 2, 5], 2)
        >>> model.coefficients.round(6).tolist(), model.predict([3]).round(6).tolist()
        ([1.0, 0.0, 1.0], [10.0])
        """
        one = training_set(X, y, seed, task or self.only_task())
        self.check_task(classification=one.labels is not None)
        try:
            values = (self._one_value(complexity),)
            self.check_fits(values, *one.X.shape)
            chosen = self.with_values(values)
            chosen.suggested = False
            return chosen.fit_path(one, values)[0]
        except ValueError as error:
            # The checks speak of `values`, which this caller knows as `complexity`.
            said = re.sub("^Each .* in values|^values(?= holds)", "complexity", str(error))
            raise ValueError(said) from None

    def _one_value(self, complexity: Any) -> Any:
        if complexity is not None:
            return self.check_value(complexity)
        if self.values is None or len(self.values) > 1:
            raise ValueError(f"complexity must be given: the {self.axis.title} of the one model.")
        return self.values[0]

    def fit_path(self, one: Training, values: tuple[Any, ...]) -> list[FittedModel]:
        """A model for each value. A learner overrides this to show what it has learned."""
        return [FittedModel(self, value, one) for value in values]

    def is_large(self, X: Floats, n_outputs: int, batched: bool) -> bool:
        """Whether `predict_large` is quicker here. In a batch, only X's shape may decide."""
        return False

    def predict_large(self, one: Training, values: tuple[Any, ...]) -> Iterator[Stage]:
        """The path on one training set for which `is_large` holds, always in the same order."""
        raise NotImplementedError

    def leave_one_out(self, batch: Batch, values: tuple[Any, ...]) -> Floats:
        """(values, datasets, outputs, rows): each row, predicted from all the others."""
        n_datasets, n_outputs, n_rows = batch.y.shape
        rows = np.arange(n_rows)
        splits = [(np.delete(rows, row), rows[row, None]) for row in rows]
        step = max(_ROWS_AT_ONCE // n_rows**2, 1)
        paths = [
            self.predict_path(batch.part(slice(start, start + step)).folds(splits), values)
            for start in range(0, n_datasets, step)
        ]
        whole = np.concatenate(paths, axis=1).reshape(len(values), n_datasets, n_rows, n_outputs)
        return whole.swapaxes(2, 3)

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
