"""The code for one large table gives what the batched code gives."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bvlab import learners
from bvlab.learners.batches import Training


def training(n_rows, n_features, n_classes=0, levels=None):
    rng = np.random.default_rng(0)
    X = (
        rng.integers(levels, size=(n_rows, n_features))
        if levels
        else rng.normal(size=(n_rows, n_features))
    )
    y = np.sin(X[:, 0]) + X[:, -1] + rng.normal(0, 0.3, n_rows)
    if not n_classes:
        return Training(X + 1e4, y[None] + 1e4, X + 1e4)
    # The first class has no rows.
    classes = 1 + y.argsort().argsort() * (n_classes - 1) // n_rows
    return Training(X, np.eye(n_classes)[classes].T, X, 0, tuple(range(n_classes)))


@pytest.mark.parametrize(
    ("learner", "one"),
    [
        (learners.KNN([7, 1, 30, 7]), training(200, 3, 9)),
        (learners.Tree([3, 0, 1, 3]), training(500, 3)),
        (learners.Tree([2, 0, 40]), training(500, 3, 6)),
        (learners.BaggedTrees([3, 1], depth=2), training(500, 3, levels=9)),
        (learners.BaggedTrees([4], depth=0), training(100, 2, 3)),
        (learners.Boosting([9, 2]), training(300, 3, levels=40)),
        (learners.Ridge([10, 0, 1e-3]), training(300, 6)),
        (learners.Ridge([0]), training(300, 60, levels=1)),
        (learners.Ridge([1]), training(300, 1)),
        (learners.Polynomial([3, 0, 1]), training(300, 5)),
        (learners.Polynomial([2]), training(300, 6, levels=2)),
        (learners.RandomFeatures([40, 3]), training(300, 2)),
        (learners.RandomFeatures([40], penalty=0.1), training(300, 2)),
    ],
    ids=lambda each: repr(each) if isinstance(each, learners.Learner) else "",
)
def test_the_large_way_equals_the_batched_one(learner, one):
    expected = learner.predict_path(one.batch(), learner.values)[:, 0]
    found = np.full_like(expected, np.nan)
    for stage in learner.predict_large(one, learner.values):
        found[stage.steps] = stage.predictions
    assert_allclose(found, expected, rtol=0, atol=1e-5)


def test_a_k_d_tree_finds_the_same_neighbours():
    one = training(3000, 2)
    near, also_far = (learners.KNN().predict_path(one.batch(), ks)[0] for ks in ((3,), (3, 500)))
    assert_allclose(near, also_far)


@pytest.mark.parametrize("n_rows", [1251, 6000])
@pytest.mark.parametrize(
    "learner",
    [
        learners.Boosting([100]),
        # Deeper trees have nodes of two rows, where either feature will do.
        learners.Tree([4]),
        learners.BaggedTrees([10]),
        learners.Ridge([1]),
        learners.Polynomial([5]),
        learners.RandomFeatures([60]),
    ],
    ids=repr,
)
def test_no_learner_becomes_another_model_with_size(learner, n_rows):
    """On normal inputs, whose tails are where binning once tripled boosting's error."""
    rng, errors = np.random.default_rng(1), np.zeros(2)
    for seed in range(3):
        X, X_new = rng.normal(size=(n_rows, 2)), rng.normal(size=(4000, 2))
        truth, fresh = (np.sin(2 * each[:, 0]) + each[:, 1] ** 3 for each in (X, X_new))
        one = Training(X, truth[None] + rng.normal(0, 0.3, n_rows), X_new, seed)
        (large,) = learner.predict_large(one, learner.values)
        fits = learner.predict_path(one.batch(), learner.values), large.predictions
        errors += [0.09 + np.mean((fit - fresh) ** 2) for fit in fits]
    assert errors[1] == pytest.approx(errors[0], rel=0.05)
