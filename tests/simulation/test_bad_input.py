import tracemalloc

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsRegressor
from sklearn.svm import SVR

from bvlab import plot, simulate
from bvlab.learners import KNN, Polynomial, Sklearn, Tree
from bvlab.problems import Regression, fan, wave
from tests.simulation.test_regression import Fixed, sine

WAVE = wave(0.3)
PLANE = Regression(sine, n_features=2)

CASES = {
    "largest k is 10": lambda: simulate(WAVE, KNN([11]), 10),
    "largest degree is 9": lambda: simulate(WAVE, Polynomial([10]), 10),
    "largest degree is 3": lambda: simulate(PLANE, Polynomial([4]), 10),
    "n_datasets must be a whole number from 2": lambda: simulate(WAVE, KNN(), n_datasets=1),
    "n_datasets .* to 1,000,000": lambda: simulate(WAVE, KNN(), n_datasets=10**12),
    "n_train must be a whole number": lambda: simulate(WAVE, KNN(), n_train=10.5),
    "n_train .* got True": lambda: simulate(WAVE, KNN(), n_train=True),
    "seed must": lambda: simulate(WAVE, KNN(), seed=-1),
    "X_query must hold finite": lambda: simulate(WAVE, KNN(), X_query=[[np.nan]]),
    "X_query must hold numbers": lambda: simulate(WAVE, KNN(), X_query=[["left"]]),
    r"X_query must have the shape \(queries, 2\)": lambda: simulate(PLANE, KNN(), X_query=[[1]]),
    "at least one row": lambda: simulate(WAVE, KNN(), X_query=[]),
    "X_query must be at most": lambda: simulate(WAVE, KNN(), X_query=np.zeros(10**5)),
    "result of f must hold finite": lambda: simulate(Regression(lambda X: X[:, 0] * np.nan), KNN()),
    "f must return one number a row": lambda: simulate(Regression(np.sin, n_features=2), KNN()),
    "f must be a function": lambda: Regression("sin"),
    "noise must be a finite number of at least 0": lambda: Regression(sine, noise=np.nan),
    "noise must be .* got -1": lambda: fan(-1),
    "noise must return": lambda: simulate(Regression(sine, lambda X: X[:, 0]), KNN()),
    "low must be less than high": lambda: Regression(sine, low=1, high=1),
    "inputs must be one of": lambda: Regression(sine, inputs="gaussian"),
    "such as 9; got 10": lambda: simulate(Regression(sine, n_features=2, inputs="grid"), KNN(), 10),
    "Each k in values": lambda: KNN([0]),
    "Each depth in values": lambda: Tree([2.5]),
    "values must be a list": lambda: KNN(5),
    "values must hold from 1": lambda: KNN([]),
    "to 2,000 entries": lambda: KNN(range(1, 10**12)),
    "learner must be a scikit-learn estimator, or": lambda: simulate(WAVE, "knn"),
    "problem must come from": lambda: simulate(sine, KNN()),
    "estimator must be an instance": lambda: Sklearn(SVR),
    "param must be one of C": lambda: Sklearn(SVR(), "k", [1]),
    "param and values": lambda: Sklearn(SVR(), "C"),
    "KNeighborsRegressor with n_neighbors=50 failed": lambda: simulate(
        WAVE, Sklearn(KNeighborsRegressor(), "n_neighbors", [50]), 10
    ),
    "predictions of the estimator Fixed": lambda: simulate(
        WAVE, Sklearn(Fixed(lambda X: X[:, 0] * np.nan))
    ),
    "kind must be one of": lambda: plot(simulate(WAVE, KNN([1])), "pie"),
    "complexity must be one of": lambda: plot(simulate(WAVE, KNN([1])), complexity=2),
    "needs a problem with one feature": lambda: plot(simulate(PLANE, KNN([1]), 9, 2), "fits"),
}


@pytest.mark.parametrize("message", CASES)
def test_bad_input_is_refused_with_its_cause(message):
    with pytest.raises(ValueError, match=message):
        CASES[message]()


def test_what_would_not_fit_in_memory_is_refused_before_any_fit():
    with pytest.raises(ValueError, match=r"keep must be at most [\d,]+ at these sizes"):
        simulate(wave(), KNN(), n_datasets=1_000_000, keep=1_000_000)
    with pytest.raises(ValueError, match="the largest degree is 249"):
        simulate(wave(), Polynomial([1999]), n_train=1_000_000)


def test_memory_stays_bounded_for_very_many_queries():
    tracemalloc.start()
    simulate(wave(), KNN(range(1, 11)), n_datasets=30, X_query=np.linspace(-1, 1, 100_000), keep=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 800e6
