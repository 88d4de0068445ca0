"""The learning curve and its forecast, on tables whose answer is known."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import sparse, stats
from sklearn.datasets import load_breast_cancer, load_diabetes, make_friedman1
from sklearn.dummy import DummyRegressor
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import bvlab
from bvlab.learners import KNN, Forest, Polynomial, Ridge, Sklearn, Tree
from bvlab.resampling.dataset import Dataset
from bvlab.resampling.nested import outer_splits
from bvlab.stats.curve_shapes import Evidence, MeasuredCurve
from bvlab.stats.forecast import forecast
from tests.diagnosis.tables import Spy, diagnose, linear, spied

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def least_squares_error(n_rows, p):
    """With Gaussian inputs, an intercept and unit noise."""
    return (1 + 1 / n_rows) * (n_rows - 2) / (n_rows - p - 2)


@pytest.mark.slow
def test_the_curve_its_split_and_the_forecast_match_the_closed_form():
    runs = [diagnose(Polynomial([1]), *linear(400, 12, seed), seed) for seed in range(40)]
    curve = sum(run.learning_curve for run in runs) / len(runs)
    assert curve.rows.tolist() == [40, 80, 160, 320]
    truth = least_squares_error(curve.rows, 12)
    assert_allclose(curve.error, truth, rtol=0.03)
    assert_allclose(curve.variance[:3], truth[:3] - 1, rtol=0.06)
    assert np.isnan(curve.variance[3])
    assert_allclose(curve.train_error, 1 - 13 / curve.rows, rtol=0.03)
    held = [abs(run.learning_curve.error - truth) < 2 * run.learning_curve.error_se for run in runs]
    assert np.mean(held) > 0.9
    today, later = least_squares_error(np.array([400, 1600]), 12)
    assert np.mean([run.error for run in runs]) == pytest.approx(today, rel=0.03)
    ahead = pd.DataFrame([run.forecast.loc[4] for run in runs])
    assert ahead.gain.mean() == pytest.approx(1 - later / today, abs=0.01)
    assert (
        (ahead.gain_low < 1 - later / today) & (ahead.gain_high > 1 - later / today)
    ).mean() > 0.85
    assert {run.more_rows_help for run in runs} == {"no"}


@pytest.mark.parametrize(("floor", "exponent"), [(0, 0.3), (1, 1), (0.5, 0.5)])
def test_an_exact_power_law_is_carried_on(floor, exponent):
    def law(n):
        return floor + (n / 100) ** -exponent

    sizes, factors = np.array([100.0, 200, 400, 800]), np.array([1, 2, 4, 10])
    errors, none = law(sizes), np.zeros(4)
    curve = MeasuredCurve(sizes, errors, none, none, errors, none, errors - floor, none[1:])
    found = forecast(curve, Evidence(1000), factors)
    gain, low, high = found.gain
    truth = 1 - law(1000 * factors) / law(1000)
    assert found.error == pytest.approx(law(1000), rel=0.02)
    assert_allclose(gain, truth, rtol=0.3)
    assert ((low <= truth) & (truth <= high)).all()
    assert (np.diff(high - low) > 0).all()


def test_the_largest_size_is_scikit_learns_score_and_differences_are_nadeau_and_bengios():
    X, y = load_diabetes(return_X_y=True)
    X, y = X[:440], y[:440]
    models = {"knn": KNeighborsRegressor(20), "line": LinearRegression(), "mean": DummyRegressor()}
    found, splits = diagnose(models, X, y, 3), outer_splits(Dataset(X, y), 3)
    scoring = {"cv": splits, "scoring": "neg_mean_squared_error"}
    losses = {name: -cross_val_score(each, X, y, **scoring) for name, each in models.items()}
    table, gaps = found.comparison, losses["knn"] - losses["line"]
    assert (found.model, list(table.index)) == ("line", ["line", "knn", "mean"])
    assert_allclose(table.error, [losses[name].mean() for name in table.index])
    assert found.learning_curve.error.iloc[-1] == pytest.approx(found.by_row.error.mean())
    assert found.baseline_error == pytest.approx(losses["mean"].mean())
    interval = stats.t.interval(0.95, 14, gaps.mean(), gaps.std(ddof=1) * (1 / 15 + 1 / 4) ** 0.5)
    assert_allclose([table.difference_low["knn"], table.difference_high["knn"]], interval)
    assert table.call["mean"] == "worse"
    assert f"misses the target by {found.error**0.5:.1f}" in found.verdict


def test_rivals_change_nothing_about_a_model_and_near_twins_are_too_close_to_call():
    X, y = linear(200, 5)
    alone = diagnose(Ridge(), X, y)
    beside = diagnose(
        {"a": Tree(), "b": Ridge(), "c": Ridge([0.1])}, X, y, about="b", budget={"a": 300}
    )
    for name in ("learning_curve", "forecast", "by_row"):
        pd.testing.assert_frame_equal(getattr(alone, name), getattr(beside, name))
    assert sorted(beside.comparison.call) == ["best", "too close to call", "worse"]
    assert "a is fitted to a sample" in beside.remarks[-1]


@pytest.mark.parametrize(("n_rows", "passes"), [(203, 50), (30_000, 20)])
@pytest.mark.parametrize("order", [None, "groups", "time"])
def test_the_rows_fitted_stay_within_the_budget_and_apart_from_those_scored(n_rows, passes, order):
    units = np.arange(n_rows) // (7 if order == "groups" else 1)
    calls = spied(n_rows, **({order: units} if order else {}))
    assert sum(len(train) for train, _ in calls) <= passes * n_rows
    assert not any(np.isin(units[held], units[train]).any() for train, held in calls)
    assert len({row for _, held in calls for row in held}) >= n_rows // 3 - 1
    if order == "time":
        assert all(train.max() < held.min() for train, held in calls)
        # Four sizes end where each of the five stretches begins.
        ending = [(held.min(), len(train)) for train, held in calls if np.ptp(train) < len(train)]
        assert len(set(ending)) == 20
        assert all(t.max() + 1 == h.min() for t, h in calls if np.ptp(t) < len(t))


@pytest.mark.slow
def test_a_path_is_tuned_within_the_budget_and_without_the_held_out_rows():
    calls = spied(200, Sklearn(Spy(), "level", [0, 1]))
    assert sum(len(train) for train, _ in calls) <= 2 * 50 * 200
    # On pure noise, the best of many settings looks good only if it is chosen on the rows scored.
    rng, runs, ratios = np.random.default_rng(0), [], []
    for seed in range(12):
        X, y = rng.normal(size=(60, 3)), rng.normal(size=60)
        runs.append(diagnose(KNN(range(8, 13)), X, y, seed))
        each_alone = diagnose({k: KNN([k]) for k in range(8, 13)}, X, y, seed).comparison.error
        ratios.append(runs[-1].learning_curve.error.iloc[-1] / each_alone.min())
    assert np.mean(ratios) > 1.02
    assert not any(run.beats_baseline for run in runs)
    assert "No clear signal" in runs[0].verdict


def test_a_sample_keeps_a_rare_class_and_the_forecast_starts_at_the_real_size():
    y = np.arange(50_000) < 100
    X, counts = np.random.default_rng(0).normal(size=(len(y), 2)), []

    class Counting(LogisticRegression):
        def fit(self, X, y):
            counts.append(y.sum() / len(y))
            return super().fit(X, y)

    found = diagnose(Counting(), X + 2 * y[:, None], y, budget=32_000)
    assert_allclose(counts, 0.002, rtol=0.1)
    assert (found.loss_name, found.forecast.rows[1]) == ("brier", 50_000)
    assert found.learning_curve.rows.max() == 8000


def test_the_seeds_part_of_the_variance_is_what_averaging_removes():
    X, y = make_friedman1(1500, 5, noise=1, random_state=0)
    one, many = (diagnose(Forest([count]), X, y) for count in (1, 20))
    whole, left = (each.learning_curve.variance[2] for each in (one, many))
    assert one.seed_variance == pytest.approx((whole - left) * 20 / 19, rel=0.15)
    assert "own seed" in one.verdict
    assert diagnose(ExtraTreesRegressor(1, random_state=0), X, y).seed_share > 0.5
    assert diagnose(LinearRegression(), X, y).seed_share == 0


@pytest.mark.parametrize("n_rows", [4000, 16_000])
def test_a_trend_in_time_is_no_benefit_of_more_rows(n_rows):
    rng, time = np.random.default_rng(0), np.linspace(0, 1, n_rows)
    X = np.c_[time, rng.normal(size=n_rows)]
    y = 20 * time + X[:, 1] + rng.normal(size=n_rows)
    assert diagnose(KNN(range(1, 30)), X, y, time=time).more_rows_help == "no"
    found = diagnose(Tree(), X, y, time=time)
    assert found.forecast.gain[4] < 0.04
    assert found.by_row.error.isna().mean() == pytest.approx(2 / 3, abs=0.01)


def test_another_seed_does_not_turn_the_answer_round():
    X, y = load_breast_cancer(return_X_y=True)
    assert not {"yes", "no"} <= {diagnose(KNN(), X, y, seed).more_rows_help for seed in range(5)}


def test_segments_add_up_and_the_noisy_one_is_found():
    X, y = linear(600, 2)
    X["site"] = np.resize(["north", "south", None], 600)
    X["day"] = pd.date_range("2024-01-01", periods=600)
    found = diagnose(
        Ridge(), X, y + 3 * (X.site == "south") * np.random.default_rng(1).normal(size=600)
    )
    sites = found.by("site")
    assert (found.uneven_column, sites.error.idxmax()) == ("site", "south")
    assert_allclose(sites.error["(missing)"], found.by_row.error[X.site.isna()].mean())
    for column in ("x0", "day", np.arange(600) % 2):
        table = found.by(column)
        assert (table.rows.sum(), table.share.sum()) == (600, pytest.approx(1))
        assert table.rows.min() > 100
    with pytest.raises(ValueError, match="be one of 'x0'"):
        found.by("nothing")


def test_documents_sparse_rows_and_models_without_probabilities():
    rng = np.random.default_rng(0)
    y = rng.choice(["spam", "ham"], 90)
    texts = [f"{label if rng.random() < 0.7 else 'hello'} word{rng.integers(9)}" for label in y]
    assert diagnose(make_pipeline(CountVectorizer(), MultinomialNB()), texts, y).beats_baseline
    found = diagnose(SVC(), sparse.csr_array(CountVectorizer().fit_transform(texts)), y)
    assert (found.loss_name, found.error) == ("error_rate", pytest.approx(0.15, abs=0.08))
    assert "its error rate is" in found.to_html()


def test_a_model_that_needs_more_rows_than_the_small_sets_have_keeps_the_others():
    X, y = linear(100, 2)
    assert diagnose(KNeighborsRegressor(30), X, y).learning_curve.rows.tolist() == [40, 80]
    found = diagnose(KNN([60]), X, y)
    assert (found.more_rows_help, len(found.learning_curve)) == ("unsure", 1)
    assert "Cannot tell" in found.to_html()


@pytest.mark.parametrize("n_rows", [12, 13, 39])
@pytest.mark.parametrize("order", [None, "groups", "time"])
def test_a_tiny_table_cannot_tell(n_rows, order):
    options = {order: np.arange(n_rows) % 3} if order else {}
    found = diagnose({"k": KNN(), "t": Tree()}, *linear(n_rows, 2), **options)
    assert found.more_rows_help == "unsure"
    assert "Cannot tell" in found.to_html()


def test_an_exact_fit_has_nothing_left_to_gain():
    X, _ = linear(60, 2)
    assert "no error is left" in diagnose(LinearRegression(), X, X.x0 - X.x1).to_html()


@pytest.mark.slow
def test_workers_change_nothing_and_progress_runs_to_the_end():
    shares, models = [], {"forest": Forest([3]), "k-NN": KNN()}
    one, two = (
        bvlab.diagnose(models, *linear(80, 2), n_jobs=n, progress=shares.append) for n in (None, 2)
    )
    assert str(one) == str(two)
    first = shares[: len(shares) // 2]
    assert (first, first[-1]) == (sorted(first), pytest.approx(1))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"model": {}}, "model must hold"),
        ({"model": "forest"}, "model must be"),
        ({"loss": "log"}, "loss must be one of squared, absolute"),
        ({"about": "b"}, "must name one of"),
        ({"budget": 0}, "budget must be"),
        ({"remedies": "no"}, "remedies must be True or False"),
        ({"scoring": "auc"}, "scoring must be a scikit-learn scorer or its name"),
        ({"scoring": "roc_auc"}, "scoring must be one for regression"),
        ({"scoring": "r2", "loss": "squared"}, "either loss or scoring"),
        ({"other_columns": [1]}, "other_columns must be a DataFrame of 50 rows"),
        ({"y": np.full(50, 3.5)}, "it is constant, 3.5 in every row"),
        ({"y": np.full(50, "a"), "model": KNN()}, "it is constant"),
        ({"y": np.random.default_rng(0).normal(size=(50, 2))}, "y must have one column; got 2"),
        ({"groups": np.arange(50) % 2}, "3 values in groups"),
        ({"X": np.eye(5), "y": np.arange(5) / 2}, "at least 12 rows"),
    ],
)
def test_bad_arguments_are_named(arguments, message):
    X, y = linear(50, 2)
    with pytest.raises(ValueError, match=message):
        diagnose(**{"model": Ridge(), "X": X, "y": y} | arguments)


def test_skewed_probabilities_are_not_called_no_signal():
    X, y = linear(600, 1)
    found = diagnose(LogisticRegression(class_weight="balanced"), X, y > 2)
    assert "Worse than ignoring the features" in found.verdict
    assert "Class weights" in found.verdict
