"""The terms against closed forms, published values and a slow implementation."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal
from sklearn.base import BaseEstimator
from sklearn.ensemble import BaggingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeRegressor

from bvlab import simulate
from bvlab.learners import KNN, Polynomial, Sklearn, Tree
from bvlab.problems import Regression, cubic, fan, step, wave
from bvlab.simulation import fitting
from bvlab.views.scenario import Scenario


def sine(X):
    return np.sin(np.pi * X[:, 0])


class Fixed(BaseEstimator):
    def __init__(self, f=sine):
        self.f = f

    def fit(self, X, y):
        return self

    def predict(self, X):
        return self.f(X)


def test_the_table_has_the_documented_columns_in_the_callers_order():
    frame = simulate(wave(0.3), KNN([5, 1, 9]), n_datasets=10).to_frame()
    alone = simulate(wave(0.3), KNN([1]), n_datasets=10).to_frame()
    assert " ".join(frame) == (
        "complexity bias2 variance noise error test_error train_error bias2_se variance_se "
        "error_se unsettled"
    )
    assert frame.complexity.tolist() == [5, 1, 9]
    assert_frame_equal(frame[1:2].reset_index(drop=True), alone, rtol=1e-9)
    assert frame.train_error[1] == 0


def test_learning_from_data_values():
    frame = simulate(Regression(sine, noise=0), Polynomial([0, 1]), 2, 40_000).to_frame()
    assert_allclose(frame.bias2, [0.500, 0.2067], atol=0.004)
    assert_allclose(frame.variance, [0.250, 1.6763], rtol=0.02)


def test_knn_variance_is_noise_over_k_on_fixed_inputs():
    ks = np.array([1, 2, 5, 20])
    frame = simulate(Regression(sine, 0.5, inputs="grid"), KNN(ks), 60, 3000).to_frame()
    assert_allclose(frame.variance, 0.25 / ks, rtol=0.04)


def test_least_squares_variance_is_p_noise_over_n_at_the_training_inputs():
    degrees, grid = np.array([0, 3, 9, 19]), np.linspace(-1, 1, 40)
    problem = Regression(sine, 0.5, inputs="grid")
    frame = simulate(problem, Polynomial(degrees), 40, 8000, X_query=grid).to_frame()
    assert_allclose(frame.variance, (degrees + 1) * 0.25 / 40, rtol=0.04)


@pytest.mark.parametrize("n_datasets", [2, 3, 37, 130])
@pytest.mark.parametrize("n_features", [1, 2])
def test_terms_match_a_slow_implementation(n_datasets, n_features):
    def noise(X):
        return 0.2 + 0.1 * X[:, 0]

    problem = Regression(sine, noise, n_features=n_features)
    learner = Sklearn(KNeighborsRegressor(), "n_neighbors", [8])
    X_query = np.random.default_rng(0).uniform(-1, 1, (7, n_features))
    result = simulate(problem, learner, 20, n_datasets, 5, X_query, keep=n_datasets)
    data = list(zip(result.X_train, result.y_train, strict=True))
    models = [KNeighborsRegressor(8).fit(X, y) for X, y in data]
    fits = np.array([model.predict(X_query) for model in models])
    variance = fits.var(axis=0, ddof=1)
    bias2 = (fits.mean(axis=0) - sine(X_query)) ** 2 - variance / n_datasets
    train = [np.mean((m.predict(X) - y) ** 2) for m, (X, y) in zip(models, data, strict=True)]
    row, points = result.to_frame().iloc[0], result.pointwise_frame()
    assert_allclose(result.predictions[0], fits)
    assert_allclose(points.variance, variance)
    assert_allclose(points.bias2, bias2.clip(0))
    assert_allclose(
        row[["bias2", "variance", "noise", "test_error", "train_error"]].astype(float),
        [
            max(bias2.mean(), 0),
            variance.mean(),
            np.mean(noise(X_query) ** 2),
            np.mean((fits - result.y_query) ** 2),
            np.mean(train),
        ],
    )


@pytest.mark.parametrize("seed", range(5))
def test_no_false_bias_at_high_degree(seed):
    result = simulate(Regression(sine, 0.3), Polynomial([3, 15]), 50, 200, seed)
    assert result.terms.bias2.value[1] < 1e-12
    assert_allclose(result.mean_prediction[1], result.truth, atol=1e-6)
    assert result.unsettled.tolist() == [False, True]
    assert result.choice.tied.tolist() == [True, False]


def test_evenly_spaced_inputs_are_settled():
    result = simulate(Regression(sine, 0.3, inputs="grid"), Polynomial(range(16)), 50)
    assert not result.unsettled.any()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("problem", "learner", "n_train"),
    [
        (fan(0.5), KNN([1, 8, 25]), 50),
        (wave(0.5), Tree([1, 3]), 50),
        (wave(0.5), KNN([1]), 400),
        (wave(0.3), Polynomial([1, 3]), 60),
        (Regression(sine, 0.3, n_features=3), KNN([2, 15]), 30),
    ],
)
def test_two_standard_errors_hold_the_long_run_value(problem, learner, n_train):
    runs = [simulate(problem, learner, n_train, 50, seed).terms for seed in range(400)]
    for name in ("bias2", "variance", "error"):
        values = np.array([getattr(run, name).value for run in runs])
        ses = np.array([getattr(run, name).se for run in runs])
        coverage = (np.abs(values - values.mean(axis=0)) <= 2 * ses).mean(axis=0)
        assert (coverage >= 0.88).all(), (name, coverage)
        # The typical bar must not be merely wide. Bias² at its floor has no spread to match.
        clear_of_zero = values.mean(axis=0) > 3 * ses.mean(axis=0)
        ratio = np.median(ses, axis=0)[clear_of_zero] / values.std(axis=0)[clear_of_zero]
        assert_allclose(ratio, 1, atol=0.2, err_msg=name)


def test_standard_errors_at_a_point_match_the_spread_over_seeds():
    problem, grid = Regression(sine, 0.5, inputs="grid"), np.linspace(-1, 1, 50)
    runs = [simulate(problem, KNN([1]), 50, 400, seed, grid).pointwise for seed in range(40)]
    values, ses = (np.array([getattr(r.variance, name) for r in runs]) for name in ("value", "se"))
    # 1-NN repeats one noisy target there, so its variance is σ².
    assert np.mean(np.abs(values - 0.25) <= 2 * ses) == pytest.approx(0.955, abs=0.015)
    assert ses.mean() == pytest.approx(values.std(), rel=0.1)


def test_an_ordered_result_is_that_of_ordered_values():
    shuffled = simulate(wave(0.5), KNN([5, 1, 30, 9]), n_datasets=20).ordered()
    ordered = simulate(wave(0.5), KNN([30, 9, 5, 1]), n_datasets=20)
    assert_frame_equal(shuffled.to_frame(), ordered.to_frame())
    assert_frame_equal(shuffled.pointwise_frame(), ordered.pointwise_frame())
    assert_allclose(shuffled.predictions, ordered.predictions)
    assert shuffled.best == ordered.best
    assert_array_equal(shuffled.choice.tied, ordered.choice.tied)


@pytest.mark.parametrize("learner", [KNN([1, 30]), Tree([1, 6]), Polynomial([1, 6])])
def test_test_error_agrees_with_the_sum_without_being_it(learner):
    frame = simulate(fan(0.5), learner, 80, 1000).to_frame()
    assert_allclose(frame.test_error, frame.error, rtol=0.025)
    assert (frame.test_error != frame.error).all()


def test_a_perfect_model_has_only_noise():
    row = simulate(Regression(sine, 0.5), Sklearn(Fixed()), 10, 100).to_frame().iloc[0]
    assert (row.bias2, row.variance, row.noise, row.error) == (0, 0, 0.25, 0.25)


def test_integer_targets_keep_fractional_predictions():
    problem = Regression(lambda X: (X[:, 0] > 0).astype(int), noise=0, inputs="grid")
    assert_allclose(simulate(problem, KNN([5]), 5, 2).predictions, 0.4)


def test_a_problem_far_from_zero_gives_the_same_terms():
    far = Regression(lambda X: 1e6 + sine(X - 1e6), 0.3, low=1e6 - 1, high=1e6 + 1)
    frames = [simulate(p, Polynomial(range(9))).to_frame() for p in (far, Regression(sine, 0.3))]
    assert_frame_equal(*frames, rtol=1e-4, atol=1e-9)


def test_dataset_i_is_the_same_whatever_else_changes():
    base = simulate(Regression(sine, 0.2), KNN([1]), 30, 40, seed=3)
    other = simulate(Regression(sine, 0.6, n_features=2), Tree([2]), 70, 200, seed=3)
    assert_array_equal(other.X_train[:40, :30, :1], base.X_train)
    truth = np.sin(np.pi * base.X_train[..., 0])
    assert_allclose(other.y_train[:40, :30] - truth, 3 * (base.y_train - truth), atol=1e-12)
    assert not np.isin(simulate(wave(0.2), KNN([1]), 30, 40, seed=4).X_train, base.X_train).any()


def test_batch_size_changes_nothing(monkeypatch):
    def run():
        return simulate(Regression(sine, n_features=2), Tree([2, 8]), 30, 60).to_frame()

    whole = run()
    monkeypatch.setattr(fitting, "_NUMBERS_PER_BATCH", 7000)
    assert_frame_equal(run(), whole, rtol=1e-9)


def test_normal_inputs_give_the_least_squares_closed_form():
    problem = Regression(lambda X: X.sum(axis=1), 1.0, n_features=5, inputs="normal")
    row = (
        simulate(problem, Sklearn(LinearRegression(fit_intercept=False)), 30, 600)
        .to_frame()
        .iloc[0]
    )
    assert abs(row.variance - 5 / (30 - 5 - 1)) < 3 * row.variance_se < 0.03


def test_an_estimator_is_seeded_and_left_unchanged():
    pipeline = make_pipeline(StandardScaler(), BaggingRegressor(n_estimators=2))
    before = repr(pipeline)
    learner = Sklearn(pipeline, "baggingregressor__max_samples", [0.5, 1.0])
    problem = Regression(sine, 0, inputs="grid")
    first, second = (simulate(problem, learner, 20, 4).to_frame() for _ in range(2))
    assert_frame_equal(first, second)
    assert (first.variance > 0).all()
    assert repr(pipeline) == before
    assert not hasattr(pipeline[0], "mean_")


def test_an_estimators_flexible_end_is_found_from_its_training_error():
    knn = simulate(wave(0.3), Sklearn(KNeighborsRegressor(), "n_neighbors", [1, 9, 4]), 20, 3)
    tree = simulate(wave(0.3), Sklearn(DecisionTreeRegressor(), "max_depth", [1, 3, None]), 20, 3)
    assert (knn.order.tolist(), tree.order.tolist()) == ([1, 2, 0], [0, 1, 2])


def test_without_noise_the_simplest_exact_model_is_best():
    result = simulate(cubic(0), Polynomial(range(8)))
    assert result.best == 3
    assert not result.unsettled[3:].any()


@pytest.mark.parametrize(("problem", "winner"), [(step, "tree"), (cubic, "polynomial")])
def test_the_problems_teach_what_they_claim(problem, winner):
    lowest = {
        key: Scenario(problem=problem.key, learner=key).run().terms.error.value.min()
        for key in ("knn", "tree", "polynomial")
    }
    assert min(lowest, key=lowest.get) == winner


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("learner", ["knn", "tree", "polynomial"])
def test_the_default_settings_show_a_u(learner, seed):
    result = Scenario(learner=learner, seed=seed).run()
    frame = result.to_frame().iloc[result.order]
    simple, flexible, lowest = frame.iloc[0], frame.iloc[-1], frame.error.min()
    assert min(simple.error, flexible.error) > 1.35 * lowest
    assert min(simple.bias2, flexible.variance) > 0.4 * lowest


def test_a_tie_reaches_two_standard_errors_of_the_paired_difference():
    """Checked against the plain standard error of the datasets' own differences."""
    grid = np.linspace(-1, 1, 50)
    gaps = []
    for seed in range(30):
        result = simulate(wave(0.5), Tree([3, 4]), 100, 25, seed, grid, keep=25)
        errors = ((result.predictions - result.truth) ** 2).mean(axis=2)
        gap = errors[1] - errors[0]
        gaps.append((abs(gap.mean()) / (gap.std(ddof=1) / 5), result.choice.tied.all()))
    assert {tied for size, tied in gaps if size < 1.7} == {True}
    assert {tied for size, tied in gaps if 2.3 < size < 4} == {False}


def test_the_table_says_which_values_are_unsettled():
    result = simulate(wave(0.5), Polynomial([1, 12]), 20)
    assert result.to_frame().unsettled.tolist() == [False, True]
    assert "unsettled" in result._repr_html_()
