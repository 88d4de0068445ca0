"""What a learner is given, and what it gives back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from bvlab._core.arrays import Floats, Ints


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

    def folds(self, splits: Sequence[tuple[Ints, Ints]]) -> "Batch":
        """Each dataset's folds in turn, as datasets of their own. They must have one size."""
        train, held = (np.array(rows) for rows in zip(*splits, strict=True))
        X, X_new = (
            self.X[:, rows].reshape(-1, rows.shape[1], self.X.shape[2]) for rows in (train, held)
        )
        y = self.y[..., train].swapaxes(1, 2).reshape(len(X), -1, train.shape[1])
        return Batch(X, y, X_new, self.seeds.repeat(len(splits)), self.labels)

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
    #: The names of the features, if they have any.
    names: tuple[Any, ...] = ()

    def at(self, X_new: Floats) -> "Training":
        return replace(self, X_new=X_new)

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
