"""Ridge and lasso, against scikit-learn, closed forms and the conditions for a minimum."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn import linear_model
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from bvlab.learners import Lasso, Ridge
from tests.learners.test_paths import make_batch, plain_path

PEERS = {
    Ridge: lambda alpha: linear_model.Ridge(alpha, solver="svd"),
    Lasso: lambda alpha: linear_model.Lasso(alpha, tol=1e-13, max_iter=10**6, precompute=True),
}


@pytest.mark.parametrize("kind", PEERS)
@pytest.mark.parametrize(
    ("n_rows", "n_features", "degree"),
    [
        (40, 1, 1),
        (40, 1, 9),
        (8, 1, 12),
        (200, 2, 3),
        (300, 4, 3),
        (30, 5, None),
        (25, 60, None),
        (200, 90, None),
    ],
)
def test_they_equal_scikit_learn_s(kind, n_rows, n_features, degree):
    def peer(alpha):
        terms = [PolynomialFeatures(degree, include_bias=False), StandardScaler()] if degree else []
        return make_pipeline(*terms, PEERS[kind](alpha))

    batch, penalties = make_batch(n_rows, n_features, 2), (0.03, 0.001, 1.0)
    expected, learner = plain_path(peer, penalties, batch), kind(penalties, degree)
    assert_allclose(learner.predict_path(batch, penalties)[:, :, 0], expected, atol=1e-6)
    for penalty, fits in zip(penalties, expected, strict=True):
        model = learner.fit(batch.X[0], batch.y[0, 0], penalty)
        assert_allclose(model.predict(batch.X_new[0]), fits[0], atol=1e-6)


@pytest.mark.parametrize("penalty", [0.1, 0.6, 1.5, 4])
def test_on_orthonormal_inputs_they_shrink_as_in_the_elements_table_3_4(penalty):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(50, 4))
    X, y = np.linalg.qr(X - X.mean(axis=0))[0], rng.normal(size=50)
    plain = X.T @ y
    assert_allclose(Ridge().fit(X, y, penalty).coefficients[1:], plain / (1 + penalty))
    moved = np.sign(plain) * np.maximum(np.abs(plain) - penalty, 0)
    assert_allclose(Lasso().fit(X, y, penalty / 50).coefficients[1:], moved, rtol=1e-10)


@given(st.integers(1, 30), st.integers(2, 45), st.sampled_from([None, 2, 3]), st.integers(0, 99))
def test_lasso_reaches_a_minimum_with_ties_copies_and_more_terms_than_rows(n, width, levels, seed):
    batch = make_batch(n, width, 1, seed, levels)
    X, y = batch.X[0], batch.y[0, 0].round(1 if levels else 9)
    X[:, -1] = X[:, 0]
    for penalty in (1e-4, 0.003, 0.05):
        model = Lasso().fit(X, y, penalty)
        weights, pull = model.coefficients[1:], X.T @ (y - model.predict(X)) / n
        used = np.abs(weights) > 1e-9
        assert_allclose(pull[used], penalty * np.sign(weights[used]), rtol=1e-4)
        assert np.abs(pull).max() <= penalty * (1 + 1e-4)


def test_lasso_with_no_penalty_is_least_squares():
    batch = make_batch(60, 5, 1)
    X, y = batch.X[0], batch.y[0, 0]
    plain = linear_model.LinearRegression().fit(X, y)
    assert_allclose(Lasso().fit(X, y, 0).coefficients, [plain.intercept_, *plain.coef_], rtol=1e-8)


@pytest.mark.parametrize("kind", PEERS)
def test_a_degree_is_checked(kind):
    with pytest.raises(ValueError, match="degree must be a whole number from 1 to 50"):
        kind([1], 0)
    with pytest.raises(ValueError, match="give one of them"):
        kind([1], 3, bumps=True)
    with pytest.raises(ValueError, match="degree 9 in 30 feature"):
        kind([1], 9).fit(np.ones((5, 30)), np.ones(5))
