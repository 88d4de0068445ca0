import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from scipy.stats import norm
from sklearn.linear_model import LinearRegression, LogisticRegression, RidgeClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

from bvlab import simulate
from bvlab.learners import KNN, Batch, Polynomial, Sklearn, Tree
from bvlab.problems import CLASSIFICATION_PROBLEMS, Classification, blobs, moons, pinwheel, wave
from bvlab.stats.zero_one import split_at_points, winners


def slope(X):
    return (X[:, 0] + 1) / 2


@pytest.mark.parametrize(
    ("truth", "shares", "expected"),
    [
        ([0.6, 0.3, 0.1], [0.3, 0.5, 0.2], [0.40, 0.30, -0.05]),
        ([1, 0], [0.25, 0.75], [0, 1, -0.25]),
    ],
)
def test_zero_one_loss_at_one_point(truth, shares, expected):
    assert_allclose(np.ravel(split_at_points(np.c_[shares], np.c_[truth])), expected)


def test_a_tie_shares_its_vote():
    assert_array_equal(winners(np.c_[[0.4, 0.2, 0.4]]).ravel(), [0.5, 0, 0.5])


def test_both_splits_match_a_slow_implementation():
    result = simulate(pinwheel(0.8), KNN([1]), 30, 41, keep=41)
    data = zip(result.X_train, result.y_train, strict=True)
    guesses = np.array([KNeighborsClassifier(1).fit(X, y).predict(result.X_query) for X, y in data])
    one_hot, truth = np.eye(3)[guesses], result.truth
    counts = one_hot.sum(axis=0)
    main = counts == counts.max(axis=1, keepdims=True)
    main_error = 1 - ((main * truth).sum(axis=1) / main.sum(axis=1)).mean()
    error, bayes = 1 - (one_hot * truth).sum(axis=2).mean(), 1 - truth.max(axis=1).mean()
    row = result.to_frame().iloc[0]
    assert_array_equal(result.predictions[0], one_hot)
    assert_allclose(
        [row.error_rate, row.bayes_error, row.bias_effect, row.variance_effect, row.disagreement],
        [error, bayes, main_error - bayes, error - main_error, 1 - counts.max(axis=1).mean() / 41],
    )
    assert row.test_error_rate == pytest.approx(np.mean(guesses != result.y_query))
    assert row.variance == pytest.approx(one_hot.var(axis=0, ddof=1).sum(axis=1).mean())
    # A prediction of 0s and 1s scores 2 when it is wrong.
    assert row.error == pytest.approx(2 * error)


def test_the_bayes_error_of_two_blobs_has_a_closed_form():
    bayes = [simulate(blobs(0.5), Tree([0]), 5, 2, seed).zero_one.bayes_error for seed in range(20)]
    assert np.mean(bayes) == pytest.approx(norm.cdf(-np.hypot(0.3, 0.2) / 0.35), abs=0.003)


def test_one_neighbour_approaches_its_limit():
    row = simulate(Classification(slope, n_features=1), KNN([1]), 500, 200).to_frame().iloc[0]
    assert (row.error_rate, row.bayes_error) == pytest.approx((1 / 3, 1 / 4), abs=0.006)


@pytest.mark.parametrize("preset", CLASSIFICATION_PROBLEMS.values())
def test_terms_add_up_and_agree_with_fresh_labels(preset):
    frame = simulate(preset(0.6), KNN([1, 4, 25]), 60, 100).to_frame()
    assert_allclose(frame.bayes_error + frame.bias_effect + frame.variance_effect, frame.error_rate)
    assert_allclose(frame.test_error_rate, frame.error_rate, atol=0.01)
    assert_allclose(frame.test_error, frame.error, atol=0.02)
    less = simulate(preset(0.3), KNN([1]), 5, 2).zero_one.bayes_error[0]
    assert less < 0.7 * frame.bayes_error[0]


def test_knn_probabilities_match_scikit_learn():
    ours = simulate(pinwheel(0.5), KNN([1, 4, 9]), 12, 8)
    theirs = simulate(
        pinwheel(0.5), Sklearn(KNeighborsClassifier(), "n_neighbors", [1, 4, 9]), 12, 8
    )
    assert_allclose(ours.predictions, theirs.predictions)


def test_trees_match_scikit_learn_in_their_statistics():
    learners = Tree([1, 3, 12]), Sklearn(DecisionTreeClassifier(), "max_depth", [1, 3, 12])
    ours, theirs = (simulate(pinwheel(0.6), each, 80, 100).to_frame() for each in learners)
    columns = ["bias2", "variance", "error_rate", "train_error"]
    assert_allclose(ours[columns], theirs[columns], atol=0.004)


@pytest.mark.parametrize("labels", [("yes", "no"), (False, True), (-1, 1), (0.5, None)])
@pytest.mark.parametrize("learner", [KNN([2, 5]), Tree([2]), Sklearn(LogisticRegression())])
def test_labels_of_any_type_give_the_same_numbers(labels, learner):
    named, plain = (
        simulate(Classification(slope, each), learner, 20, 6) for each in (labels, None)
    )
    assert_frame_equal(named.to_frame(), plain.to_frame())
    assert named.y_train[0].tolist() == [labels[index] for index in plain.y_train[0]]


@pytest.mark.parametrize(("learner", "values"), [(KNN(), (2, 4)), (Tree(), (1, 3, 9))])
def test_swapping_the_labels_swaps_the_answer(learner, values):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 5, (30, 20, 2)).astype(float)
    y = np.eye(3)[rng.integers(0, 3, (30, 20))].swapaxes(1, 2)
    forward, backward = (
        winners(learner.predict_path(Batch(X, each, X, np.arange(30)), values))
        for each in (y, y[:, ::-1])
    )
    assert_array_equal(forward, backward[:, :, ::-1])


@pytest.mark.parametrize(
    "learner", [KNN([1, 3]), Tree([2]), Sklearn(LogisticRegression()), Sklearn(RidgeClassifier())]
)
def test_a_class_absent_from_a_training_set_gives_no_nan(learner):
    problem = Classification(lambda X: np.tile([0.05, 0.7, 0.25], (len(X), 1)), labels="cab")
    result = simulate(problem, learner, 4, 30)
    assert {len(set(labels)) for labels in result.y_train} >= {1, 2}
    assert np.isfinite(result.to_frame().to_numpy(float)).all()
    assert_allclose(result.predictions.sum(axis=-1), 1)
    lacking = ["c" not in labels for labels in result.y_train]
    assert not result.predictions[:, lacking, :, 0].any()


def test_the_error_rates_bars_cover():
    runs = [
        simulate(moons(0.6), KNN([1, 15]), 40, 30, seed).zero_one.error_rate for seed in range(150)
    ]
    values, ses = np.array([run.value for run in runs]), np.array([run.se for run in runs])
    assert ((np.abs(values - values.mean(axis=0)) < 2 * ses).mean(axis=0) > 0.89).all()
    assert_allclose(np.median(ses, axis=0) / values.std(axis=0), 1, atol=0.2)


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("able to classify", lambda: simulate(moons(0.5), Polynomial())),
        ("must be a classifier", lambda: simulate(moons(0.5), Sklearn(LinearRegression()))),
        ("must be a regressor", lambda: simulate(wave(0.5), Sklearn(LogisticRegression()))),
        ("from 0 to 1", lambda: Classification(lambda X: 2 * X[:, 0])),
        ("2 distinct values", lambda: Classification(slope, ["a", "a"])),
    ],
)
def test_bad_input_is_refused(message, call):
    with pytest.raises(ValueError, match=message):
        call()
