"""Each whole-path fit against a plain one, and what every registered learner must do."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.polynomial import legendre
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.neighbors import KNeighborsRegressor
from sklearn.tree import DecisionTreeRegressor

from bvlab.learners import KNN, LEARNERS, BaggedTrees, Batch, Polynomial, Tree
from bvlab.learners.base import Learner, ladder
from bvlab.learners.predicting import can_fit


def make_batch(n_rows=40, n_features=1, n_datasets=4, seed=0, levels=None):
    """`levels` makes inputs repeat. All are exact in float32, as scikit-learn's trees need."""
    rng = np.random.default_rng(seed)
    X = rng.integers(0, levels or 2**20, (n_datasets, n_rows, n_features)) / (levels or 2**20)
    X = X.astype(np.float32).astype(float)
    y = np.sin(6 * X.sum(axis=2)) + rng.normal(0, 0.3, (n_datasets, n_rows))
    fresh = rng.uniform(-0.1, 1.1, (n_datasets, 30, n_features)).astype(np.float32)
    return Batch(X, y[:, None], np.concatenate([fresh, X], axis=1), np.arange(n_datasets))


def plain_path(make_model, values, batch):
    return np.array(
        [
            [
                make_model(value).fit(X, y[0]).predict(X_new)
                for X, y, X_new in zip(batch.X, batch.y, batch.X_new, strict=True)
            ]
            for value in values
        ]
    )


def path(learner, values, batch):
    return learner().predict_path(batch, tuple(values))[:, :, 0]


@given(st.data(), st.integers(1, 70), st.sampled_from([1, 1, 2, 6]), st.integers(0, 99))
def test_knn_matches_scikit_learn(data, n_rows, n_features, seed):
    ks = data.draw(st.lists(st.integers(1, n_rows), min_size=1, max_size=5))
    batch = make_batch(n_rows, n_features, 2, seed)
    # Off the lattice, where two rows can be exactly as far from a point.
    batch = Batch(np.cbrt(batch.X), batch.y, np.cbrt(batch.X_new), batch.seeds)
    assert_allclose(path(KNN, ks, batch), plain_path(KNeighborsRegressor, ks, batch), atol=1e-12)


@pytest.mark.parametrize("n_features", [1, 2])
def test_knn_with_repeated_inputs_averages_a_true_set_of_nearest_rows(n_features):
    batch = make_batch(12, n_features, levels=4)
    ks = range(1, 13)
    for k, layer in zip(ks, path(KNN, ks, batch), strict=True):
        for X, (y,), X_new, predictions in zip(batch.X, batch.y, batch.X_new, layer, strict=True):
            for point, prediction in zip(X_new, predictions, strict=True):
                distance = ((X - point) ** 2).sum(axis=1)
                edge = np.sort(distance)[k - 1]
                sure, tied = y[distance < edge], y[distance == edge]
                means = [(sure.sum() + sum(some)) / k for some in combinations(tied, k - len(sure))]
                assert np.abs(np.array(means) - prediction).min() < 1e-12


@given(st.integers(1, 80), st.sampled_from([None, 4, 16]), st.integers(0, 99))
def test_tree_matches_scikit_learn_with_one_feature(n_rows, levels, seed):
    batch, depths = make_batch(n_rows, 1, 2, seed, levels), (7, 1, 2, 3, 40)
    expected = plain_path(lambda depth: DecisionTreeRegressor(max_depth=depth), depths, batch)
    assert_allclose(path(Tree, depths, batch), expected, atol=1e-12)


@pytest.mark.parametrize("levels", [None, 8])
def test_tree_matches_scikit_learn_with_several_features(levels):
    batch = make_batch(300, 3, levels=levels)
    depths = (1, 2, 3, 6, 10, 40)
    ours = path(Tree, depths, batch)
    theirs = plain_path(lambda depth: DecisionTreeRegressor(max_depth=depth), depths, batch)
    # Tied splits part the training rows alike, but not the space between them.
    assert_allclose(ours[..., 30:], theirs[..., 30:], atol=1e-12)
    assert_allclose(ours[:2], theirs[:2], atol=1e-12)


def test_tree_breaks_ties_between_features_evenly():
    X = np.tile([[0.0, 0.0], [1.0, 1.0]], (1000, 1, 1))
    batch = Batch(X, X[:, None, :, 0], np.tile([[1.0, 0.0]], (1000, 1, 1)), np.arange(1000))
    assert path(Tree, [1], batch).mean() == pytest.approx(0.5, abs=0.05)


def test_tree_splits_without_gain_to_solve_xor():
    X = np.array([[[0.0, 0], [0, 1], [1, 0], [1, 1]]])
    y = np.array([[[0.0, 1, 1, 0]]])
    assert_array_equal(
        path(Tree, [0, 2], Batch(X, y, X, np.zeros(1, int)))[:, 0], [[0.5] * 4, y[0, 0]]
    )


def least_squares(X, y, X_new, degree):
    powers = [p for p in product(range(degree + 1), repeat=X.shape[1]) if sum(p) <= degree]

    def design(rows):
        bases = [legendre.legvander(2 * column - 1, degree) for column in rows.T]
        return np.column_stack(
            [
                np.prod([basis[:, p] for basis, p in zip(bases, each, strict=True)], 0)
                for each in powers
            ]
        )

    return design(X_new) @ np.linalg.lstsq(design(X), y)[0]


@pytest.mark.parametrize(
    ("n_features", "highest", "levels"), [(1, 20, None), (1, 7, 8), (2, 6, None), (4, 3, 16)]
)
def test_polynomial_matches_least_squares(n_features, highest, levels):
    batch, degrees = make_batch(150, n_features, levels=levels), range(highest, -1, -1)
    expected = [
        [
            least_squares(*arrays, degree)
            for arrays in zip(batch.X, batch.y[:, 0], batch.X_new, strict=True)
        ]
        for degree in degrees
    ]
    assert_allclose(path(Polynomial, degrees, batch), expected, rtol=1e-7, atol=1e-8)


def test_polynomial_ignores_terms_that_add_nothing():
    batch = make_batch(60, 2, levels=2)
    expected = plain_path(lambda _: DecisionTreeRegressor(), [0], batch)
    assert_allclose(path(Polynomial, [3], batch)[..., 30:], expected[..., 30:], atol=1e-10)


def test_polynomial_refuses_a_degree_that_repeated_inputs_cannot_determine():
    with pytest.raises(ValueError, match="largest degree is 3"):
        Polynomial([4]).predict_path(make_batch(60, levels=4), (4,))


@given(st.integers(1, 5000), st.integers(2, 60))
def test_ladder_rises_to_the_largest_within_its_count(largest, most):
    steps = ladder(largest, most)
    assert (steps[0], steps[-1]) == (1, largest)
    assert steps == sorted(set(steps))
    assert len(steps) == min(largest, most)


@pytest.mark.parametrize(
    ("learner", "n_features"),
    [
        (each, n)
        for each in LEARNERS.values()
        for n in (1, 3)
        if n == 1 or can_fit(each(), 1, 50, n)
    ],
)
class TestEveryLearner:
    def fit(self, learner, batch):
        values = learner().values_for(*batch.X.shape[1:])
        return path(learner, values, batch)

    @pytest.mark.parametrize("n_rows", [2, 10, 33])
    def test_default_values_fit(self, learner, n_features, n_rows):
        assert np.isfinite(self.fit(learner, make_batch(n_rows, n_features))).all()

    def test_a_fit_does_not_depend_on_its_batch(self, learner, n_features):
        batch = make_batch(40, n_features)
        alone = Batch(batch.X[2:3], batch.y[2:3], batch.X_new[2:3], batch.seeds[2:3])
        assert_allclose(self.fit(learner, alone), self.fit(learner, batch)[:, 2:3], atol=1e-7)

    def test_data_far_from_zero_gives_the_same_fit(self, learner, n_features):
        batch = make_batch(40, n_features)
        moved = Batch(batch.X + 2**20, batch.y + 1e6, batch.X_new + 2**20, batch.seeds)
        assert_allclose(
            self.fit(learner, moved) - 1e6, self.fit(learner, batch), rtol=1e-3, atol=1e-3
        )

    def test_leaving_one_out_equals_refitting(self, learner, n_features):
        batch, rows = make_batch(14, n_features, 2), np.arange(14)
        values = learner().values_for(13, n_features)
        turns = [
            learner().predict_path(batch.folds([(np.delete(rows, i), [i])]), values) for i in rows
        ]
        assert_allclose(learner().leave_one_out(batch, values), np.concatenate(turns, 3), atol=1e-6)

    def test_claims_to_be_linear_only_if_it_is(self, learner, n_features):
        batch = make_batch(40, n_features)
        other = np.random.default_rng(1).normal(size=batch.y.shape)
        first, second, both = (
            self.fit(learner, Batch(batch.X, y, batch.X_new, batch.seeds))
            for y in (batch.y, other, batch.y + other)
        )
        # On a line a full tree looks up the nearest row, which is linear; in space it is not.
        by_lookup = n_features == 1 and issubclass(learner, BaggedTrees)
        assert np.allclose(first + second, both, atol=1e-6) == (learner.linear or by_lookup)


@pytest.mark.parametrize("n_rows", [2, 3, 60])
@pytest.mark.parametrize("steps", [False, True])
def test_a_trees_shortcut_for_leaving_one_out_equals_regrowing_it(n_rows, steps):
    batch, depths = make_batch(n_rows, 1, 30), (9, 0, 1, 4, 30)
    if steps:
        batch = Batch(batch.X, batch.y.round(), batch.X_new, batch.seeds)
    regrown = Learner.leave_one_out(Tree(), batch, depths)
    assert_allclose(Tree().leave_one_out(batch, depths), regrown, atol=1e-10)
