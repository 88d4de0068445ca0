"""One model, fitted to one training set."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bvlab._core import checks
from bvlab._core.arrays import Floats, label_array
from bvlab._core.randomness import learner_seeds
from bvlab.learners.batches import Training

_MAX_CODED_CLASSES, _MAX_CLASSES = 10, 100


@dataclass(frozen=True, eq=False, repr=False)
class FittedModel:
    """One fitted model, as a learner's `fit` returns it. `bvlab.plot` draws it.

    Attributes
    ----------
    learner, complexity
        What was fitted.
    X : ndarray of shape (n_rows, n_features)
    y : ndarray of shape (n_rows,)
        What it was fitted to.
    labels : tuple or None
        The classes, in the order of `predict_proba`'s columns.
    """

    learner: Any
    complexity: Any
    data: Training

    @property
    def X(self) -> Floats:
        return self.data.X

    @property
    def y(self) -> NDArray[Any]:
        return self._targets(self.data.y)

    @property
    def labels(self) -> tuple[Any, ...] | None:
        return self.data.labels

    @property
    def feature_names(self) -> list[str]:
        count = self.X.shape[1]
        usual = ["x"] if count == 1 else [f"x{number}" for number in range(count)]
        return [str(name) for name in self.data.names] or usual

    def predict(self, X: Any) -> NDArray[Any]:
        """A number, or a label, for each row of X."""
        return self._targets(self.outputs(self._inputs(X)))

    def predict_proba(self, X: Any) -> Floats:
        """The probability of each class, with a row for each row of X."""
        if self.labels is None:
            raise ValueError('predict_proba needs classes. Fit with task="classification".')
        return self.outputs(self._inputs(X)).T

    def outputs(self, X: Floats) -> Floats:
        """(outputs, points). A model that keeps nothing but its rows asks its learner."""
        one, values = self.data.at(X), (self.complexity,)
        if self.learner.is_large(one.X, len(one.y), batched=False):
            return next(self.learner.predict_large(one, values)).predictions[0]
        return self.learner.predict_path(one.batch(), values)[0, 0]

    def _inputs(self, X: Any) -> Floats:
        names, given = list(self.data.names), _column_names(X)
        if names and given:
            if missing := [name for name in names if name not in given]:
                raise ValueError(f"X must have the columns that were fitted; it lacks {missing}.")
            X = X[names]
        inputs = _as_rows(X)
        if inputs.shape[1] != self.X.shape[1]:
            raise ValueError(
                f"X must have the shape (rows, {self.X.shape[1]}), as in fit; got {np.shape(X)}."
            )
        return inputs

    def _targets(self, outputs: Floats) -> NDArray[Any]:
        return outputs[0] if self.labels is None else label_array(self.labels)[outputs.argmax(0)]

    @property
    def name(self) -> str:
        setting = [] if self.complexity is None else [self.learner.axis.labelled(self.complexity)]
        return ", ".join([self.learner.label, *self.learner.options(), *setting])

    def __repr__(self) -> str:
        return f"<{self.name}, fitted to {len(self.X):,} rows>"


def _column_names(X: Any) -> tuple[Any, ...]:
    return tuple(getattr(X, "columns", ()))


def _as_rows(X: Any) -> Floats:
    array = checks.finite_array("X", X)
    if array.ndim > 2 or not array.size:
        raise ValueError(f"X must have the shape (rows, features), with a row; got {array.shape}.")
    return array if array.ndim == 2 else array.reshape(-1, 1)


def training_set(X: Any, y: Any, seed: int, task: str | None) -> Training:
    """A caller's rows, checked and copied."""
    if task not in (None, "regression", "classification"):
        raise ValueError(f'task must be "regression" or "classification"; got {task!r}.')
    inputs, targets = _as_rows(X).copy(), np.asarray(y)
    if targets.shape not in ((len(inputs),), (len(inputs), 1)):
        raise ValueError(
            f"y must have one value for each row of X, {len(inputs)}; got shape {targets.shape}."
        )
    targets, labels = targets.ravel(), None
    if task == "classification" or (task is None and _are_classes(targets)):
        labels = _classes(targets)
        outputs = (label_array(labels)[:, None] == targets).astype(float)
    else:
        outputs = checks.finite_array("y", targets)[None].copy()
    (own_seed,) = learner_seeds(checks.whole_number("seed", seed, 0), range(1)).tolist()
    return Training(inputs, outputs, inputs[:0], own_seed, labels, names=_column_names(X))


def _are_classes(y: NDArray[Any]) -> bool:
    if y.dtype.kind not in "iu":
        return y.dtype.kind != "f"
    codes = np.unique(y).tolist()
    # As in `validate`: a few small numbers, each met once or twice, are more likely amounts.
    most = max(min(_MAX_CODED_CLASSES, len(y) // 3), 2)
    return 1 < len(codes) <= most and codes == list(range(len(codes)))


def _classes(y: NDArray[Any]) -> tuple[Any, ...]:
    distinct = set(y.tolist())
    try:
        # A missing value is not equal to itself, or cannot be compared at all.
        if all(each == each and each is not None for each in distinct):
            if len(distinct) > _MAX_CLASSES:
                raise ValueError(f"y may have {_MAX_CLASSES} classes; got {len(distinct):,}.")
            return tuple(sorted(distinct))
    except TypeError:
        pass
    raise ValueError("y must hold labels of one type, with none missing.")
