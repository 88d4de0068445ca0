"""The kinds of table on which a learning curve misleads."""

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import KFold

import bvlab
from bvlab import validate
from bvlab.learners import KNN, Forest, RandomFeatures, Ridge
from tests.diagnosis.tables import diagnose, linear, nearly_linear

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def test_with_a_trend_older_rows_hurt_and_today_is_what_was_measured():
    X, y = linear(1600, 1)
    day = np.arange(1600)
    found = diagnose(
        LinearRegression(), X.assign(day=day), 100 + 0.1 * day + 2 * X.x0 + y, time="day"
    )
    assert (found.more_rows_help, found.limited_by) == ("no", "bias")
    assert found.error == found.learning_curve.error.iloc[-1]
    # The miss is the trend over half of the history, and over half of the stretch ahead.
    truth = 1 - ((6400 + 107) / (1600 + 107)) ** 2
    assert found.forecast.gain_low[4] < truth < found.forecast.gain_high[4] < 0
    assert "older rows hurt: train on only the latest 133" in found.verdict
    assert "'day' orders the rows, and is no longer a feature" in " ".join(found.remarks)


def test_a_long_steady_history_does_help():
    X, y = linear(3000, 5)
    assert diagnose(KNN([10]), X, 3 * np.sin(y - X.x0), time=np.arange(3000)).forecast.gain[4] > 0
    assert diagnose(KNN([10]), X, X.sum(axis=1), time=np.arange(3000)).more_rows_help == "yes"


@pytest.mark.parametrize("seed", range(6))
def test_a_handful_of_a_class_is_never_a_no(seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(250, 8))
    y = rng.random(250) < np.where((X[:, 0] > 1) & (X[:, 1] > 0.9), 0.85, 0.005)
    found = diagnose(Forest([10]), X, y)
    assert (
        found.more_rows_help == "yes" or f"only {y.sum()} rows are of class True" in found.verdict
    )
    assert found.forecast.gain_high[4] > 0.25


def test_one_row_of_a_class_cannot_tell():
    found = diagnose(LogisticRegression(), linear(300, 3)[0], np.arange(300) == 7)
    assert (found.more_rows_help, found.limited_by) == ("unsure", "unsure")
    assert "only 1 row is of class True" in found.verdict


@pytest.mark.slow
def test_the_answer_is_about_the_model_that_is_best_with_more_rows():
    models = {"line": LinearRegression(), "boosting": HistGradientBoostingRegressor()}
    X, y = nearly_linear(150)
    found = diagnose(models, X, y)
    assert (found.model, found.more_rows_help) == ("line", "yes")
    assert "More rows would help, with boosting" in found.verdict
    assert found.next_steps.step[0] == "Collect four times as many rows, and switch to boosting"
    drawn = {trace.name: trace for trace in bvlab.plot(found).data}
    assert 120 < np.exp(drawn["crossing"].x[0]) < 600
    assert {"boosting", "held out", "training error"} <= set(drawn)
    alone = diagnose(models, X, y, about="line")
    assert (alone.more_rows_help, alone.better_later) == ("no", "boosting")
    assert diagnose(models, *nearly_linear(200)).more_rows_help == "yes"


def test_one_stiff_model_is_told_of_a_more_flexible_one():
    found = bvlab.diagnose(LinearRegression(), *nearly_linear(200))
    assert (found.more_rows_help, found.limited_by) == ("no", "bias")
    assert "A more flexible model would gain far more" in found.verdict


@pytest.mark.parametrize("width", [100, 200, 300, 360])
def test_least_squares_near_its_peak_follows_the_closed_form(width):
    rng = np.random.default_rng(width)
    found = diagnose(LinearRegression(), rng.normal(size=(400, width)), rng.normal(size=400))
    today, later = ((1 + 1 / n) * (n - 2) / (n - width - 2) for n in (400, 1600))
    ahead = found.forecast.loc[4]
    assert ahead.gain == pytest.approx(1 - later / today, abs=0.06)
    assert ahead.gain_low < 1 - later / today < ahead.gain_high
    assert (found.more_rows_help, found.limited_by) == ("yes", "variance")
    assert found.terms.shares().variance == pytest.approx(1 - 1 / today, abs=0.06)


def test_a_rise_with_no_known_cause_cannot_tell():
    found = diagnose(RandomFeatures([170]), *linear(200, 3))
    assert found.more_rows_help == "unsure"
    assert "the error rose at the largest size" in found.verdict


@pytest.mark.slow
def test_of_two_equal_models_on_three_groups_one_is_seldom_called_worse():
    from sklearn.compose import make_column_transformer
    from sklearn.pipeline import make_pipeline

    models = {
        name: make_pipeline(make_column_transformer(("passthrough", [name])), LinearRegression())
        for name in ("x0", "x1")
    }
    calls = [
        diagnose(models, *linear(90, 2, seed), groups=np.arange(90) % 3).comparison.call.iloc[1]
        for seed in range(100)
    ]
    assert calls.count("worse") <= 7


def test_subjects_that_have_one_class_each_are_held_out_in_balance():
    subject = np.arange(180) // 30
    X = linear(180, 3)[0].add(subject % 2, axis=0)
    found = diagnose(LogisticRegression(), X, subject % 2, groups=subject)
    assert found.baseline_error == pytest.approx(0.25)
    assert found.more_rows_help == "unsure"
    assert "6 groups are too few to tell" in found.verdict


def test_groups_that_run_through_time_give_folds_that_use_the_rows():
    X, y = linear(400, 10)
    year, firm = np.arange(400) // 40, np.arange(400) % 40
    result = validate(LinearRegression(), X, y, groups=firm, time=year)
    for train, held in result.splits:
        assert len(train) > 180
        assert year[train].max() < year[held].min()
        assert not set(firm[train]) & set(firm[held])
    assert result.loss[0] == pytest.approx(1.06, abs=0.2)
    assert "groups run through the whole time" in " ".join(result.remarks)
    assert (
        diagnose(LinearRegression(), X, y, groups=firm, time=year).learning_curve.rows.max() > 180
    )


def test_on_a_table_ridge_is_a_line_unless_bumps_are_asked_for():
    X, y = linear(300, 1)
    y += 99 * X.x0
    assert diagnose(Ridge(), X, y).forecast.gain[4] < 0.03
    line = validate(LinearRegression(), X, y).loss
    assert validate(Ridge([0]), X, y).loss == pytest.approx(line)
    assert validate(Ridge([1], bumps=True), X, y).loss > 2 * line


def test_boosting_that_stops_early_does_so_at_every_size():
    stopped = []

    class Watched(HistGradientBoostingRegressor):
        def fit(self, X, y):
            stopped.append(super().fit(X, y).do_early_stopping_)
            return self

    found = diagnose(Watched(max_iter=2), *linear(14_000, 1), budget=45_000)
    assert set(stopped) == {True}
    assert "stops early" in " ".join(found.remarks)


def test_the_seed_decides_a_splitters_shuffle():
    X, y = linear(60, 2)
    splitter = KFold(shuffle=True)
    first, again, other = (validate(KNN([3]), X, y, splitter, seed).losses for seed in (0, 0, 1))
    assert (first == again).all()
    assert (first != other).any()
    assert splitter.random_state is None


def test_rows_for_inverts_the_forecast():
    found = diagnose(KNN([5]), *linear(500, 6))
    for factor in (2, 4, 10):
        rows, low, high = found.rows_for(found.forecast.error[factor])
        assert low < rows == pytest.approx(500 * factor, rel=0.01)
        assert rows < high
    assert found.rows_for(found.learning_curve.error[2])[0] == pytest.approx(200, abs=1)
    assert found.rows_for(0.01) == (np.inf, np.inf, np.inf)
    with pytest.raises(ValueError, match="error must be a finite number"):
        found.rows_for(pd.NA)
