"""Functions and plain objects as learners."""

import traceback

import numpy as np
import pandas as pd
import pytest

import bvlab
from bvlab import learners, problems
from bvlab.learners import Function, Sklearn


def neighbours(X, y, X_new, k):
    return y[np.argsort(np.abs(X_new - X.T), axis=1)[:, :k]].mean(axis=1)


class Neighbours:
    def __init__(self):
        self.k = 1

    def fit(self, X, y):
        self.rows = X, y

    def predict(self, X):
        return neighbours(*self.rows, X, self.k)


@pytest.mark.parametrize("own", [Function(neighbours, [1, 7]), Sklearn(Neighbours(), "k", [1, 7])])
def test_a_hand_written_learner_measures_as_the_built_in_one(own):
    found, known = (
        bvlab.simulate(problems.wave(), each, 30, 20) for each in (own, learners.KNN([1, 7]))
    )
    assert found.predictions == pytest.approx(known.predictions)
    X, y = known.X_train[0], known.y_train[0]
    assert bvlab.validate(own, X, y).loss == pytest.approx(
        bvlab.validate(learners.KNN([1, 7]), X, y).loss
    )
    assert own.fit(X, y, 7).predict(X) == pytest.approx(neighbours(X, y, X, 7))
    assert own.axis.name == "k"


def test_a_line_through_the_origin_has_the_published_terms():
    """Abu-Mostafa, Learning From Data: two points on sin(πx) give 0.27 and 0.24."""

    def through_origin(X, y, X_new):
        return X_new[:, 0] * (X[:, 0] @ y) / (X[:, 0] @ X[:, 0])

    row = bvlab.simulate(problems.formula("sin(pi*x)", 0), through_origin, 2, 3000).to_frame()
    assert [row.bias2[0], row.variance[0]] == pytest.approx([0.27, 0.24], abs=0.015)


def test_a_plain_object_is_left_unfitted_and_takes_a_table_or_classes():
    class Commonest:
        def fit(self, X, y):
            self.label = pd.Series(y).mode()[0]

        def predict(self, X):
            return [self.label] * len(X)

    X, y = pd.DataFrame({"a": range(40)}), ["no"] * 30 + ["yes"] * 10
    assert bvlab.validate(model := Commonest(), X, y).loss == pytest.approx([0.25])
    assert not hasattr(model, "label")


def test_its_error_is_reported_as_theirs_with_its_traceback():
    def broken(X, y, X_new, depth):
        return {}["missing"]

    with pytest.raises(ValueError, match="Your function broken with depth=2 failed") as raised:
        bvlab.simulate(problems.wave(), Function(broken, [2]))
    assert 'return {}["missing"]' in "".join(traceback.format_exception(raised.value))


@pytest.mark.parametrize(
    ("function", "problem", "message"),
    [
        (lambda X, y, new: None, problems.wave(), "one for each new row; got None"),
        (lambda X, y, new: new * y, problems.wave(), r"got the shape \(\d+, 100\)"),
        (lambda X, y, new: new + np.nan, problems.wave(), "must be finite numbers"),
        (lambda X, y, new: new[:, 0], problems.moons(), "must be one of the classes"),
        (lambda X, y: y, problems.wave(), r"fit_predict must be a function of \(X, y, X_new\)"),
    ],
)
def test_the_usual_slips_are_named(function, problem, message):
    with pytest.raises(ValueError, match=message):
        bvlab.simulate(problem, function)
