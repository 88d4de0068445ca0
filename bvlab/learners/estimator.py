"""Any estimator or function, refitted for each value of one parameter."""

import inspect
from collections.abc import Callable, Iterable, Iterator
from copy import copy, deepcopy
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bvlab._core.arrays import Bools, Floats, label_array
from bvlab.learners.base import Axis, Learner
from bvlab.learners.batches import Batch, Stage, Training
from bvlab.learners.fitted import FittedModel, training_set
from bvlab.learners.plain import PlainFunction, PlainObject
from bvlab.learners.predicting import whole_path


class ModelError(ValueError):
    """The caller's own model failed. Its exception, with its traceback, is the cause."""


@dataclass(frozen=True, eq=False, repr=False)
class FittedEstimator(FittedModel):
    estimator: Any

    def predict(self, X: Any) -> NDArray[Any]:
        return np.asarray(self.estimator.predict(X))

    def predict_proba(self, X: Any) -> Floats:
        return np.asarray(self.estimator.predict_proba(X))

    def outputs(self, X: Floats) -> Floats:
        if self.data.names:
            import pandas as pd

            return self._outputs(pd.DataFrame(X, columns=self.data.names))
        return self._outputs(X)

    def _outputs(self, X: Any) -> Floats:
        if self.labels is None:
            return self.predict(X).reshape(1, -1)
        return (label_array(self.labels)[:, None] == self.predict(X)).astype(float)


class Sklearn(Learner):
    """Any scikit-learn estimator or pipeline, refitted for each value of one parameter.

    Parameters
    ----------
    estimator : estimator
        Or any object with `fit` and `predict`, whose attributes are then its parameters. It is
        never changed. Each fit gets a clone, in which every unset `random_state` is seeded.
    param : str, optional
        The parameter that takes each of `values`. Without it there is one model.
    values : iterable, optional
        The settings of `param` to try.
    prepare : bool, default=False
        Whether a table's columns are filled, scaled and encoded for it, as for a built-in learner.

    Examples
    --------
    >>> from sklearn.svm import SVR
    >>> from bvlab import learners, problems, simulate
    >>> learner = learners.Sklearn(SVR(), "kernel", ["linear", "rbf"])
    >>> simulate(problems.wave(), learner, n_datasets=10).best
    'rbf'
    """

    key = "sklearn"
    explanation = "Your own model, refitted for each value."
    #: What an error message calls it.
    _noun = "the estimator"
    # Unknown, so assume the worst: small batches spread over workers and report progress often.
    cost = 1000
    vectorised = False

    def __init__(
        self,
        estimator: Any,
        param: str | None = None,
        values: Iterable[Any] | None = None,
        prepare: bool = False,
    ) -> None:
        # Imported here because it takes a second, which the built-in learners need not pay.
        from sklearn.base import clone

        needed = ("fit", "predict")
        if isinstance(estimator, type) or not all(hasattr(estimator, name) for name in needed):
            raise ValueError(f"estimator must be an instance with fit, predict; got {estimator!r}.")
        last = estimator.steps[-1][1] if hasattr(estimator, "named_steps") else estimator
        if not hasattr(estimator, "get_params"):
            estimator = PlainObject(estimator)
        if (param is None) != (values is None):
            raise ValueError("param and values must be given together, or both left out.")
        if param is not None and not _takes(estimator, param):
            names = ", ".join(estimator.get_params())
            raise ValueError(f"param must be one of {names}; got {param!r}.")
        self.estimator = clone(estimator)
        self.param = param
        self.takes_tables = not prepare
        self.label = type(last).__name__
        self.axis = Axis((param or "model").split("__")[-1], param or "model", falling=None)
        super().__init__(values)

    def __repr__(self) -> str:
        sweep = f", {self.param!r}, {list(self.values)}" if self.values else ""
        return f"Sklearn({self.estimator!r}{sweep}{'' if self.takes_tables else ', prepare=True'})"

    def options(self) -> list[str]:
        return []

    def unseeded(self) -> "Sklearn":
        """A copy, with the random states that its user had fixed left to each fit's seed."""
        other = copy(self)
        other.estimator = deepcopy(self.estimator)
        names = [name for name in self.estimator.get_params() if _is_random_state(name)]
        other.estimator.set_params(**dict.fromkeys(names))
        return other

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

    @property
    def gives_probabilities(self) -> bool:
        return hasattr(self.estimator, "predict_proba")

    @property
    def pairwise(self) -> bool:
        """Whether X holds a number for each pair of rows, as a precomputed kernel does."""
        from sklearn.utils import get_tags

        return (
            hasattr(self.estimator, "__sklearn_tags__")
            and get_tags(self.estimator).input_tags.pairwise
        )

    def check_task(self, classification: bool) -> None:
        if self.only_task() == ("regression" if classification else "classification"):
            needed = "classifier" if classification else "regressor"
            raise ValueError(f"estimator must be a {needed} for this target; got {self.label}.")

    def is_large(self, X: Floats, n_outputs: int, batched: bool) -> bool:
        return True

    def predict_path(self, batch: Batch, values: tuple[Any, ...]) -> Floats:
        return whole_path(self, batch, values).predictions

    def predict_large(self, one: Training, values: tuple[Any, ...]) -> Iterator[Stage]:
        for step, value in enumerate(values):
            whose = f"{self._noun} {self.label}"
            whose += f" with {self.param}={value!r}" if self.param else ""
            # Copies, since an estimator may be set to work in place.
            X, X_new = (
                each.copy() if hasattr(each, "copy") else each for each in (one.X, one.X_new)
            )
            predict = _numbers if one.labels is None else _classes
            try:
                predictions, *more = predict(
                    self.configured(value, one.seed), replace(one, X=X, X_new=X_new)
                )
            except Exception as error:
                reason = str(error) or repr(error)
                raise ModelError(f"{whose[0].upper()}{whose[1:]} failed: {reason}") from error
            if not np.isfinite(predictions).all():
                raise ModelError(f"The predictions of {whose} must be finite numbers.")
            yield Stage(np.array([step]), predictions[None], *(each[None] for each in more))

    def fit(
        self, X: Any, y: Any, complexity: Any = None, *, seed: int = 0, task: str | None = None
    ) -> FittedModel:
        """As any learner's `fit`. The model also has the fitted `estimator`."""
        one = training_set(X, y, seed, task or self.only_task())
        value = None if self.param is None else self._one_value(complexity)
        return FittedEstimator(self, value, one, self.configured(value, one.seed).fit(X, y))

    def configured(self, value: Any, seed: int | None = None) -> Any:
        """A clone with that value of `param`. A seed fills its unset random states."""
        from sklearn.base import clone

        model = clone(self.estimator)
        if self.param is not None:
            model.set_params(**{self.param: clone(value, safe=False)})
        if seed is not None:
            _seed(model, count(seed))
        return model


class Function(Sklearn):
    """A learner from a plain function.

    Parameters
    ----------
    fit_predict : callable
        `fit_predict(X, y, X_new, value)` fits a model to X, of shape (n_rows, n_features), and y.
        It returns a prediction, or a class, for each row of `X_new`.
    values : iterable, optional
        The complexities to try. Without them there is one model, and `value` may be left out.

    Examples
    --------
    >>> import numpy as np
    >>> from bvlab import learners, problems, simulate
    >>> def polynomial(X, y, X_new, degree):
    ...     return np.polyval(np.polyfit(X[:, 0], y, degree), X_new[:, 0])
    >>> simulate(problems.cubic(), learners.Function(polynomial, range(6))).best
    3
    """

    _noun = "your function"

    def __init__(
        self, fit_predict: Callable[..., Any], values: Iterable[Any] | None = None
    ) -> None:
        model = PlainFunction(fit_predict, has_values=values is not None)
        super().__init__(model, None if values is None else model.param, values)
        self.label = getattr(fit_predict, "__name__", type(fit_predict).__name__)

    def __repr__(self) -> str:
        return f"Function({self.label}{f', {list(self.values)}' if self.values else ''})"


def as_learner(learner: Any, argument: str = "learner") -> Learner:
    """A bare estimator or function serves wherever a learner does."""
    if isinstance(learner, Learner):
        return learner
    if hasattr(learner, "fit"):
        return Sklearn(learner)
    if callable(learner):
        return Function(learner)
    raise ValueError(
        f"{argument} must be a scikit-learn estimator, or come from bvlab.learners, as KNN(), or "
        f"be a function or an object with fit and predict; got {learner!r}."
    )


def n_rows_of(X: Any) -> int:
    return int(X.shape[0]) if hasattr(X, "shape") else len(X)


def _takes(estimator: Any, param: str) -> bool:
    """LightGBM and XGBoost also take keywords that `get_params` does not list."""
    owner, _, _ = param.rpartition("__")
    params = estimator.get_params()
    holder = params.get(owner) if owner else estimator
    takes_keywords = (
        hasattr(holder, "get_params") and inspect.getfullargspec(type(holder).__init__).varkw
    )
    return param in params or bool(takes_keywords)


def _is_random_state(name: str) -> bool:
    return name.rpartition("__")[2] in ("random_state", "random_seed")


def _seed(model: Any, seeds: Iterator[int]) -> None:
    """Sets every random state that is None: also a splitter's, and those in a search's grid."""
    params = model.get_params()
    unset = [name for name, state in params.items() if _is_random_state(name) and state is None]
    model.set_params(**{name: next(seeds) % 2**32 for name in unset})

    def visit(held: Any) -> None:
        if isinstance(held, dict | list | tuple):
            for each in held.values() if isinstance(held, dict) else held:
                if hasattr(each, "get_params") and not isinstance(each, type):
                    _seed(each, seeds)
                else:
                    visit(each)
        elif hasattr(held, "split") and getattr(held, "random_state", 0) is None:
            held.random_state = next(seeds) % 2**32

    for each in model.get_params().values():
        visit(each)


def _numbers(model: Any, one: Training) -> tuple[Floats, ...]:
    model.fit(one.X, (one.y[0] if len(one.y) == 1 else one.y.T).copy(), **one.params)
    predictions = np.asarray(model.predict(one.X_new), float)
    return (predictions.reshape(n_rows_of(one.X_new), len(one.y)).T,)


def _classes(model: Any, one: Training) -> tuple[Floats, ...]:
    """Probabilities, votes and perhaps margins, each (classes, points).

    A class that the rows lack gets no probability and no vote.
    """
    seen = one.y.sum(axis=1) > 0
    if seen.sum() == 1:
        # Many classifiers refuse a single class.
        only = one.y[:, :1].repeat(n_rows_of(one.X_new), axis=1)
        return only, only
    names = _names_for(model, one.labels or (), seen)
    model.fit(one.X, names[one.y.argmax(axis=0)], **one.params)
    # Its own labels, since a threshold or a calibration can make them differ from the likeliest.
    votes = (names[:, None] == np.ravel(model.predict(one.X_new))).astype(float)
    if not votes.any(axis=0).all():
        raise ValueError(f"each prediction must be one of the classes, {names[seen].tolist()[:9]}.")
    if hasattr(model, "predict_proba"):
        probabilities = np.asarray(model.predict_proba(one.X_new)).T
        return (names[:, None] == model.classes_) @ probabilities, votes
    if not (one.wants_margins and hasattr(model, "decision_function")):
        return votes, votes
    margins = np.asarray(model.decision_function(one.X_new)).T
    margins = np.array([-margins, margins]) if margins.ndim == 1 else margins
    return votes, votes, (names[:, None] == model.classes_) @ margins


def _names_for(model: Any, labels: tuple[Any, ...], seen: Bools) -> NDArray[Any]:
    """The real labels where the model takes them, since settings like class_weight use them."""
    names = label_array(labels)
    parts = model, *model.get_params().values()
    # XGBoost takes only 0, 1, ..., with none left out.
    counts = any(
        kind.__module__.startswith("xgboost.") for part in parts for kind in type(part).__mro__
    )
    if not (counts or names.dtype == object or (names.dtype == float and (names % 1).any())):
        return names
    order = np.arange(len(names)) if names.dtype == object else names.argsort()
    codes = np.full(len(names), -1)
    codes[order[seen[order]]] = np.arange(seen.sum())
    return codes
