"""Gives a plain object or function the methods that scikit-learn expects of an estimator."""

import inspect
from collections.abc import Callable
from copy import copy, deepcopy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray


def _one_for_each_row(predictions: Any, X: Any) -> NDArray[Any]:
    array, n_rows = np.asarray(predictions), np.shape(X)[0]
    if array.shape not in ((n_rows,), (n_rows, 1)):
        got = "None" if predictions is None else f"the shape {array.shape}"
        raise ValueError(f"it must return {n_rows} predictions, one for each new row; got {got}.")
    return array.ravel()


class PlainObject:
    """Anything with `fit` and `predict`. Its public attributes are its parameters."""

    def __init__(self, model: Any) -> None:
        self.model = model

    def __sklearn_clone__(self) -> "PlainObject":
        return PlainObject(deepcopy(self.model))

    def __repr__(self) -> str:
        return f"{type(self.model).__name__}()"

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        attributes = getattr(self.model, "__dict__", {})
        return {name: each for name, each in attributes.items() if name == name.strip("_")}

    def set_params(self, **params: Any) -> Self:
        for name, value in params.items():
            setattr(self.model, name, value)
        return self

    def fit(self, X: Any, y: Any, **params: Any) -> Self:
        self.model.fit(X, y, **params)
        self.classes_ = getattr(self.model, "classes_", np.unique(y))
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        return _one_for_each_row(self.model.predict(X), X)

    @property
    def predict_proba(self) -> Any:
        """Raises AttributeError if the model has none, so that `hasattr` tells."""
        return self.model.predict_proba


class PlainFunction:
    """A `fit_predict(X, y, X_new, value)`, which is called when predictions are wanted."""

    def __init__(self, function: Callable[..., Any], has_values: bool) -> None:
        try:
            signature = inspect.signature(function)
            needs_value = has_values or not _accepts(signature, 3)
            signature.bind(*range(3 + needs_value))
        except (TypeError, ValueError):
            wanted = "X, y, X_new, value" if has_values else "X, y, X_new"
            raise ValueError(
                f"fit_predict must be a function of ({wanted}); got {function!r}."
            ) from None
        self.function, self._needs_value, self._value = function, needs_value, None
        #: What the function calls its complexity.
        self.param = [*signature.parameters, *["value"] * 4][3]

    def __sklearn_clone__(self) -> Self:
        return copy(self)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {self.param: self._value}

    def set_params(self, **params: Any) -> Self:
        self._value = params.get(self.param, self._value)
        return self

    def fit(self, X: Any, y: Any) -> Self:
        self._rows = (np.asarray(X) if isinstance(X, list) else X), np.asarray(y)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        X = np.asarray(X) if isinstance(X, list) else X
        value = [self._value] if self._needs_value else []
        return _one_for_each_row(self.function(*self._rows, X, *value), X)


def _accepts(signature: inspect.Signature, count: int) -> bool:
    try:
        signature.bind(*range(count))
    except TypeError:
        return False
    return True
