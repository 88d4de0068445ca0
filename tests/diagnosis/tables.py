"""Tables and estimators that the tests of the diagnosis share."""

from functools import partial

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin

import bvlab

#: Most tests are not about the remedies, which take most of the time.
diagnose = partial(bvlab.diagnose, remedies=False)


def linear(n_rows, n_features, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n_rows, n_features))).add_prefix("x")
    return X, (X.sum(axis=1) + rng.normal(size=n_rows)).rename("y")


def nearly_linear(n_rows, seed=0):
    """A line is best on 100 rows, and boosting has 44% less error on 800."""
    rng = np.random.default_rng(seed)
    X = rng.uniform(-1, 1, (n_rows, 5))
    bends = 0.9 * ((X[:, 0] > 0) & (X[:, 1] > 0)) - 0.9 * abs(X[:, 2])
    return X, X @ [2, 1.5, 1, 0.5, 0.5] + bends + 0.2 * rng.normal(size=n_rows)


class Spy(RegressorMixin, BaseEstimator):
    """Its first column is the row's number. It notes each fit's rows, and the others scored."""

    calls = None

    def __init__(self, level=0, alpha=1):
        self.level, self.alpha = level, alpha

    def fit(self, X, y):
        self.rows_ = np.asarray(X)[:, 0].astype(int)
        return self

    def predict(self, X):
        Spy.calls.append((self.rows_, np.setdiff1d(np.asarray(X)[:, 0].astype(int), self.rows_)))
        return np.full(len(X), float(self.level))


def spied(n_rows, model=None, **options):
    Spy.calls = []
    y = np.random.default_rng(0).normal(size=n_rows)
    diagnose(model or Spy(), np.arange(n_rows)[:, None], y, **options)
    return Spy.calls
