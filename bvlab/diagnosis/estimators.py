"""The scikit-learn estimators that a diagnosis hands back, where scikit-learn has none to match."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.utils import Tags, _safe_indexing, indexable
from sklearn.utils.metaestimators import available_if

from bvlab._core.arrays import Floats, Ints
from bvlab.learners import Learner, Sklearn
from bvlab.learners.batches import Training
from bvlab.learners.predicting import stages
from bvlab.resampling.dataset import of_rows


class _Predictor(BaseEstimator):  # type: ignore[misc]
    """A regressor or a classifier, as its settings decide."""

    def _classifies(self) -> bool:
        raise NotImplementedError

    def score(self, X: Any, y: Any) -> float:
        from sklearn.metrics import accuracy_score, r2_score

        return float((accuracy_score if self._classifies() else r2_score)(y, self.predict(X)))

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "classifier" if self._classifies() else "regressor"
        return tags


def _members_have(method: str) -> Callable[["Average"], bool]:
    return lambda average: hasattr(average.estimator, method)


class Average(_Predictor):
    """The mean of fits to random halves of the rows.

    scikit-learn's bagging would turn a DataFrame into an array, which a pipeline may not take.
    """

    def __init__(self, estimator: Any, n_fits: int = 8, random_state: int | None = None) -> None:
        self.estimator, self.n_fits, self.random_state = estimator, n_fits, random_state

    def _classifies(self) -> bool:
        return bool(is_classifier(self.estimator))

    def fit(self, X: Any, y: Any, **params: Any) -> Self:
        (X,), y, rng = indexable(X), np.ravel(y), np.random.default_rng(self.random_state)
        classes = np.zeros(len(y), int)
        if self._classifies():
            self.classes_, classes = np.unique(y, return_inverse=True)
        template = Sklearn(self.estimator).unseeded()
        halves = [half for _ in range(0, self.n_fits, 2) for half in _halves(classes, rng)]
        self.members_ = []
        for rows in halves[: self.n_fits]:
            member = template.configured(None, int(rng.integers(2**31)))
            member.fit(_safe_indexing(X, rows), y[rows], **of_rows(params, rows, len(y)))
            self.members_.append(member)
        return self

    def _mean(self, method: str, X: Any) -> Floats:
        return np.mean([getattr(member, method)(X) for member in self.members_], axis=0)

    def predict(self, X: Any) -> Any:
        if not self._classifies():
            return self._mean("predict", X)
        if hasattr(self, "predict_proba"):
            return self.classes_[self.predict_proba(X).argmax(axis=1)]
        votes = sum(np.ravel(each.predict(X))[:, None] == self.classes_ for each in self.members_)
        return self.classes_[np.argmax(votes, axis=1)]

    @available_if(_members_have("predict_proba"))  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        return self._mean("predict_proba", X)

    @available_if(_members_have("decision_function"))  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Floats:
        return self._mean("decision_function", X)


def _halves(classes: Ints, rng: np.random.Generator) -> list[Ints]:
    """Two halves, each with its share of every class. A class's only row goes into both."""
    deck = rng.permutation(len(classes))
    deck = deck[classes[deck].argsort(kind="stable")]
    lone = np.flatnonzero(np.bincount(classes)[classes] == 1)
    return [np.union1d(deck[start::2], lone) for start in (0, 1)]


class Reweighted(_Predictor):
    """A classifier that predicts rare classes more readily.

    Each class's chance is divided by its share of the rows to the `power`. At 1, all weigh alike.
    """

    def __init__(self, estimator: Any, power: float = 1) -> None:
        self.estimator, self.power = estimator, power

    def _classifies(self) -> bool:
        return True

    def fit(self, X: Any, y: Any, **params: Any) -> Self:
        self.classes_, self.counts_ = np.unique(np.ravel(y), return_counts=True)
        self.estimator_ = clone(self.estimator).fit(X, y, **params)
        return self

    def predict_proba(self, X: Any) -> Any:
        return self.estimator_.predict_proba(X)

    def predict(self, X: Any) -> Any:
        return self.classes_[(self.predict_proba(X) / self.counts_**self.power).argmax(axis=1)]


class LearnerEstimator(_Predictor):
    """One of bvlab's learners, with one value, on numeric columns.

    A learner fits and predicts in one go, so this keeps the training rows until it is asked.
    """

    def __init__(self, learner: Learner, classes: bool = False, random_state: int | None = None):
        self.learner, self.classes, self.random_state = learner, classes, random_state

    def _classifies(self) -> bool:
        return self.classes

    def fit(self, X: Any, y: Any) -> Self:
        # Row order settles ties between neighbours, and tables often come sorted by class.
        rng = np.random.default_rng(self.random_state)
        order, y = rng.permutation(len(y)), np.ravel(y)
        self.X_, self.seed_ = np.asarray(X, float)[order], int(rng.integers(2**31))
        if self.classes:
            self.classes_ = np.unique(y)
            self.targets_ = pd.get_dummies(y[order]).to_numpy(float).T
        else:
            self.targets_ = y[None, order].astype(float)
        return self

    def _outputs(self, X: Any) -> Floats:
        labels = tuple(self.classes_) if self.classes else None
        one = Training(self.X_, self.targets_, np.asarray(X, float), self.seed_, labels)
        values = self.learner.values_for(*self.X_.shape)
        return next(stages(self.learner.for_tables(), one, values[:1])).predictions[0].T

    def predict(self, X: Any) -> Any:
        outputs = self._outputs(X)
        return self.classes_[outputs.argmax(axis=1)] if self.classes else outputs[:, 0]

    @available_if(lambda self: self.classes)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        return self._outputs(X)
