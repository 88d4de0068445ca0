"""Any scikit-learn estimator, refitted for each value of one parameter."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from bvlab._core import checks
from bvlab._core.arrays import Floats, label_array
from bvlab.learners.base import Axis, Batch, Learner


class Sklearn(Learner):
    """Any scikit-learn estimator or pipeline, refitted for each value of one parameter.

    Parameters
    ----------
    estimator : estimator
        It is never changed. Each fit gets a clone, in which every unset `random_state` is seeded.
    param : str, optional
        The parameter that takes each of `values`. Without it there is one model.
    values : iterable, optional
        The settings of `param` to try.

    Examples
    --------
    >>> from sklearn.svm import SVR
    >>> from bvlab import learners, problems, simulate
    >>> learner = learners.Sklearn(SVR(), "kernel", ["linear", "rbf"])
    >>> simulate(problems.wave(), learner, n_datasets=10).best
    'rbf'
    """

    key = "sklearn"
    explanation = "A scikit-learn estimator, refitted for each value."
    takes_tables = True
    # Unknown, so assume the worst: small batches spread over workers and report progress often.
    cost = 1000
    vectorised = False

    def __init__(
        self, estimator: Any, param: str | None = None, values: Iterable[Any] | None = None
    ) -> None:
        # Imported here because it takes a second, which the built-in learners need not pay.
        from sklearn.base import clone

        needed = ("fit", "predict", "get_params")
        if isinstance(estimator, type) or not all(hasattr(estimator, name) for name in needed):
            raise ValueError(
                f"estimator must be an instance with {', '.join(needed)}; got {estimator!r}."
            )
        if (param is None) != (values is None):
            raise ValueError("param and values must be given together, or both left out.")
        if param is not None and param not in estimator.get_params():
            names = ", ".join(estimator.get_params())
            raise ValueError(f"param must be one of {names}; got {param!r}.")
        self.estimator = clone(estimator)
        self.param = param
        self.label = type(estimator).__name__
        self.axis = Axis((param or "model").split("__")[-1], param or "model", falling=None)
        super().__init__(values)

    def __repr__(self) -> str:
        sweep = f", {self.param!r}, {list(self.values)}" if self.values else ""
        return f"Sklearn({self.estimator!r}{sweep})"

    def check_value(self, value: Any) -> Any:
        return value.item() if isinstance(value, np.generic) else value

    def default_values(self, n_rows: int, n_features: int) -> Iterable[int]:
        return [1]

    def only_task(self) -> str | None:
        from sklearn.base import is_classifier, is_regressor

        if not hasattr(self.estimator, "__sklearn_tags__"):
            return None
        if is_classifier(self.estimator):
            return "classification"
        return "regression" if is_regressor(self.estimator) else None

    def check_task(self, classification: bool) -> None:
        if self.only_task() == ("regression" if classification else "classification"):
            needed = "classifier" if classification else "regressor"
            raise ValueError(f"estimator must be a {needed} for this target; got {self.label}.")

    def predict_path(self, batch: Batch, values: tuple[Any, ...]) -> Floats:
        datasets = zip(batch.X, batch.y, batch.X_new, batch.seeds.tolist(), strict=True)
        paths = [
            self.predict_one(X, y, new, values, seed, batch.labels) for X, y, new, seed in datasets
        ]
        return np.stack(paths, axis=1)

    def predict_one(
        self,
        X: Any,
        y: Floats,
        X_new: Any,
        values: tuple[Any, ...],
        seed: int = 0,
        labels: tuple[Any, ...] | None = None,
    ) -> Floats:
        return np.array([self._predict(value, seed, X, y, X_new, labels) for value in values])

    def _predict(
        self, value: Any, seed: int, X: Any, y: Floats, X_new: Any, labels: tuple[Any, ...] | None
    ) -> Floats:
        setting = self.label + (f" with {self.param}={value!r}" if self.param else "")
        try:
            # Copies, since an estimator may be set to work in place.
            model, X, X_new = self._clone(value, seed), X.copy(), X_new.copy()
            if labels is None:
                model.fit(X, y[0].copy())
                predictions = np.reshape(model.predict(X_new), (1, len(X_new)))
            else:
                predictions = _class_probabilities(model, X, y, X_new, labels)
        except Exception as error:
            raise ValueError(f"The estimator {setting} failed: {error}") from error
        return checks.finite_array(f"The predictions of the estimator {setting}", predictions)

    def _clone(self, value: Any, seed: int) -> Any:
        from sklearn.base import clone

        model = clone(self.estimator)
        if self.param is not None:
            model.set_params(**{self.param: clone(value, safe=False)})
        unseeded = [
            name
            for name, state in model.get_params().items()
            if name.rpartition("__")[2] == "random_state" and state is None
        ]
        return model.set_params(**{name: (seed + i) % 2**32 for i, name in enumerate(unseeded)})


def _class_probabilities(
    model: Any, X: Any, one_hot: Floats, X_new: Any, labels: tuple[Any, ...]
) -> Floats:
    """(classes, points). A class that the training set lacks gets probability 0."""
    if one_hot.all(axis=1).any():
        # Many classifiers refuse a single class.
        return one_hot[:, :1].repeat(len(X_new), axis=1)
    # The real labels where scikit-learn takes them, since settings such as class_weight name them.
    names = label_array(labels)
    if names.dtype == object:
        names = np.arange(len(labels))
    model.fit(X, names[one_hot.argmax(axis=0)])
    if not hasattr(model, "predict_proba"):
        return (names[:, None] == model.predict(X_new)).astype(float)
    return (names[:, None] == model.classes_) @ model.predict_proba(X_new).T
