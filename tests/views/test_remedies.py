"""Ridge, the ensembles and random features, and what the last two pages claim of them."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn import ensemble, linear_model
from sklearn.tree import DecisionTreeRegressor

from bvlab import simulate
from bvlab.learners import (
    BaggedTrees,
    Boosting,
    Forest,
    Learner,
    RandomFeatures,
    Ridge,
    Sklearn,
    Tree,
)
from bvlab.learners.bagging import bootstrap_samples
from bvlab.learners.bases import Bumps
from bvlab.learners.random_features import Waves, least_norm
from bvlab.problems import Regression
from bvlab.views.double_descent.experiment import DoubleDescent
from bvlab.views.remedies import PAGE
from bvlab.views.remedies.experiments import MoreRows, TreatmentRun, UselessFeatures
from bvlab.views.scenario import Scenario
from tests.learners.test_paths import make_batch, path, plain_path


@pytest.mark.parametrize(("n_rows", "n_features"), [(40, 1), (40, 5), (8, 20)])
def test_ridge_matches_scikit_learn(n_rows, n_features):
    batch, penalties = make_batch(n_rows, n_features), (1e-4, 30.0, 0.5)
    basis = Bumps(batch.X) if n_features == 1 else np.asarray
    expanded = type(batch)(basis(batch.X), batch.y, basis(batch.X_new), batch.seeds)
    expected = plain_path(linear_model.Ridge, penalties, expanded)
    assert_allclose(path(Ridge, penalties, batch), expected, atol=1e-8)


def test_ridge_without_a_penalty_is_least_squares():
    batch = make_batch(40, 3)
    assert_allclose(
        path(Ridge, [0], batch), plain_path(lambda _: linear_model.LinearRegression(), [0], batch)
    )


@pytest.mark.parametrize(("levels", "depth"), [(None, None), (8, None), (None, 2)])
def test_bagging_is_the_mean_of_scikit_learns_trees(levels, depth, monkeypatch):
    monkeypatch.setattr("bvlab.learners.bagging._CELLS_AT_ONCE", 300)
    batch = make_batch(40, 1, 2, levels=levels)
    ours = BaggedTrees(depth=depth).predict_path(batch, (7, 1, 3))[:, :, 0]
    for dataset, (X, (y,), X_new) in enumerate(zip(batch.X, batch.y, batch.X_new, strict=True)):
        samples = bootstrap_samples(dataset, 7, 40)
        trees = [
            DecisionTreeRegressor(max_depth=depth).fit(X[r], y[r]).predict(X_new) for r in samples
        ]
        assert_allclose(ours[:, dataset], [np.mean(trees[:count], axis=0) for count in (7, 1, 3)])


@pytest.mark.parametrize(("learner", "tried"), [(Forest, 2), (BaggedTrees, 6)])
def test_forests_match_scikit_learn_in_their_statistics(learner, tried):
    problem = Regression(lambda X: 2 * X[:, 0] + np.sin(3 * X[:, 1]), 0.2, n_features=6)
    peer = Sklearn(ensemble.RandomForestRegressor(max_features=tried), "n_estimators", [6])
    ours, theirs = (simulate(problem, each, 60, 100).to_frame() for each in (learner([6]), peer))
    columns = ["bias2", "variance", "train_error"]
    assert_allclose(ours[columns], theirs[columns], rtol=0.08)


@pytest.mark.parametrize("n_features", [1, 3])
def test_boosting_matches_scikit_learn(n_features):
    def peer(rounds):
        return ensemble.GradientBoostingRegressor(
            n_estimators=rounds, learning_rate=0.3, max_depth=2
        )

    batch, rounds = make_batch(120, n_features), (30, 1, 5)
    # With several features, tied splits agree on the training rows only.
    points = slice(0 if n_features == 1 else 30, None)
    ours, theirs = path(Boosting, rounds, batch), plain_path(peer, rounds, batch)
    assert_allclose(ours[..., points], theirs[..., points], atol=1e-9)


@pytest.mark.parametrize("penalty", [0, 0.1])
def test_random_features_match_the_pseudoinverse_or_ridge(penalty):
    batch, learner, counts = make_batch(25, 2, 1), RandomFeatures(penalty=penalty), (4, 20, 40, 200)
    (X,), ((y,),), (X_new,) = batch.X, batch.y, batch.X_new
    for count, ours in zip(counts, learner.predict_path(batch, counts)[:, 0, 0], strict=True):
        design, new = map(Waves.of(X, count, 0), (X, X_new))
        weights = np.linalg.pinv(design) @ (y - y.mean())
        if penalty:
            ridge = linear_model.Ridge(penalty * count, fit_intercept=False)
            weights = ridge.fit(design, y - y.mean()).coef_
        assert_allclose(ours, new @ weights + y.mean(), atol=1e-6)


@pytest.mark.parametrize("spread", [0.05, 0.3, 1, 30])
def test_waves_that_are_interpolated_along_a_line_keep_their_digits(spread):
    waves = Waves.of(spread * np.array([[-1.0], [0.2], [1]]), 600, seed=3)
    for line in (np.linspace(-1, 1, 201), np.full(50, 0.3)):
        assert_allclose(waves.sums(np.eye(600), line[:, None]), waves(line[:, None]).T, atol=1e-12)


def test_scikit_learns_bagging_example():
    def bumps(X):
        return np.exp(-(X[:, 0] ** 2)) + 1.5 * np.exp(-((X[:, 0] - 2) ** 2))

    problem = Regression(bumps, 0.1, low=-5, high=5)
    frames = [
        simulate(problem, each, 50, 3000).to_frame() for each in (Tree([99]), BaggedTrees([10]))
    ]
    assert_allclose([frame.bias2[0] for frame in frames], [0.0001, 0.0004], atol=0.00006)
    assert_allclose([frame.variance[0] for frame in frames], [0.0146, 0.0091], atol=0.0003)


class LeastNorm(Learner):
    key, label, axis, linear = "", "", RandomFeatures.axis, True

    def default_values(self, n_rows, n_features):
        return [1]

    def predict_path(self, batch, values):
        datasets = zip(batch.X, batch.y, batch.X_new, strict=True)
        return np.array([[least_norm(X[None], y[None])[0] @ X_new.T for X, y, X_new in datasets]])


@pytest.mark.parametrize(("p", "bias2", "variance"), [(50, 0, 1.0204), (200, 0.25, 1.26)])
def test_minimum_norm_values(p, bias2, variance):
    problem = Regression(lambda X: X.sum(axis=1) / p**0.5, 1.0, n_features=p, inputs="normal")
    row = simulate(problem, LeastNorm(), 100, 300).to_frame().iloc[0]
    assert row.bias2 == pytest.approx(bias2, abs=2.5 * row.bias2_se + 1e-12)
    assert row.variance == pytest.approx(variance, abs=2.5 * row.variance_se)
    assert max(row.bias2_se, row.variance_se) < 0.03


def test_two_trees_predict_the_variance_of_fifty():
    scene = PAGE.view("bagging").show({})
    drawn = {mark.name: mark.y for mark in scene.parts()["floor"].marks}
    assert_allclose(drawn["predicted"], drawn["measured"], rtol=0.07)
    assert drawn["measured"][-1] < 0.6 * drawn["measured"][0]


@pytest.mark.parametrize(
    ("kind", "cures_overfit"), [("penalty", True), ("bagging", True), ("boosting", False)]
)
def test_each_remedy_helps_most_with_its_own_ailment(kind, cures_overfit):
    for overfit in (True, False):
        t = TreatmentRun(Scenario(datasets=50), kind, overfit).run()
        before, after = (
            r.terms.error.value[r.order[step]]
            for r, step in ((t.before, t.before_step), (t.after, t.after_step))
        )
        assert (after < 0.85 * before) == (overfit == cures_overfit)


def test_more_rows_cut_variance_but_not_a_lines_bias():
    small, *_, large = (r.terms for r in MoreRows(Scenario(learner="polynomial")).run())
    assert large.variance.value[1] == pytest.approx(small.variance.value[1] / 16, rel=0.25)
    assert large.bias2.value[1] == pytest.approx(small.bias2.value[1], rel=0.01)


def test_useless_features_hurt_knn_more_than_a_tree():
    results = UselessFeatures(Scenario(datasets=30)).run()
    knn, tree = ([r.terms.error.value.min() for r in series] for series in results)
    assert knn[0] < tree[0]
    assert knn[-1] > 1.25 * tree[-1]


def test_the_peak_is_at_as_many_features_as_rows_and_a_penalty_removes_it():
    free, held = (DoubleDescent(Scenario(n=20), penalty).run() for penalty in (0, 0.1))
    error, at_n = free.terms.error.value, free.values.index(20)
    assert abs(free.values[error.argmax()] - 20) <= 2
    assert error[at_n] > 100 * error[-1]
    assert error[-1] < error[0]
    assert free.unsettled[at_n]
    assert not free.unsettled[-1]
    assert held.terms.error.value[at_n] < held.terms.error.value[0]
