import numpy as np
import pandas as pd
import pytest
from joblib import parallel_config
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.ensemble import ExtraTreesRegressor

from bvlab import estimate, simulate, validate
from bvlab.learners import KNN, Polynomial, Sklearn, Tree
from bvlab.problems import Regression, moons, wave
from bvlab.views.your_data.bootstrap import MethodsRun

SINE = Regression(lambda X: np.sin(np.pi * X[:, 0]), 0.5)


def tables(problem, n_rows, count):
    data = simulate(problem, Tree([0]), n_rows, max(count, 2), keep=count)
    return list(zip(data.X_train, data.y_train, strict=True))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("problem", "learner"),
    [(SINE, KNN([1, 5, 20])), (SINE, Polynomial([1, 3])), (moons(0.7), KNN([1, 7]))],
)
def test_terms_and_error_bars_against_a_known_truth(problem, learner):
    runs = [
        estimate(learner, X, y, i, scale=False, cuts=12)
        for i, (X, y) in enumerate(tables(problem, 240, 80))
    ]
    assert {run.n_train for run in runs} == {60}
    known = simulate(problem, learner, 60, 1500, X_query=tables(problem, 3000, 1)[0][0]).to_frame()
    truths = {
        "bias2_noise": known.bias2 + known.noise,
        "variance": known.variance,
        "error": known.error,
    }
    if problem.labels:
        truths["error_rate"] = known.error_rate
    for name, truth in truths.items():
        values, ses = (
            np.array([getattr(getattr(r, name), part) for r in runs]) for part in ("value", "se")
        )
        assert_allclose(values.mean(axis=0), truth, rtol=0.07, err_msg=name)
        assert ((np.abs(values - truth.to_numpy()) < 2 * ses).mean(axis=0) >= 0.85).all(), name
        assert_allclose(np.median(ses, axis=0) / values.std(axis=0), 1.1, atol=0.35, err_msg=name)


def test_more_cuts_do_not_shrink_the_standard_error_to_nothing():
    X, y = tables(SINE, 240, 1)[0]
    few, many = (estimate(KNN([5]), X, y, cuts=cuts).variance.se[0] for cuts in (20, 300))
    assert many > 0.6 * few


def test_the_bootstrap_halves_the_variance_and_we_do_not():
    methods = MethodsRun(0).run()
    assert_allclose(methods.truth, [0.25, 0.25], atol=0.01)
    assert_allclose(methods.disjoint.mean(axis=1), [0.25, 0.25], atol=0.02)
    assert_allclose(methods.bootstrap.mean(axis=1), [0.368, 0.131], atol=0.025)


def watch(frame, **options):
    """The (training, scored) frames of every fit."""
    seen = []

    class Spy(RegressorMixin, BaseEstimator):
        def fit(self, X, y):
            self.rows = X
            return self

        def predict(self, X):
            seen.append((self.rows, X))
            return np.zeros(len(X))

    return estimate(Sklearn(Spy()), frame, frame.index * 0.37, cuts=3, **options), seen


FRAME = pd.DataFrame(
    {"site": np.arange(200) % 31, "day": np.arange(200)[::-1] // 3, "note": "text"}
)


def test_training_sets_are_disjoint_and_a_pipeline_gets_the_frame_untouched():
    result, seen = watch(FRAME)
    for train, scored in seen:
        assert_frame_equal(train, FRAME.loc[train.index])
        assert len(train) == result.n_train
        assert not set(train.index) & set(scored.index)
    assert pd.concat([train for train, _ in seen[:4]]).index.is_unique


def test_groups_and_time_are_respected():
    for train, scored in watch(FRAME, groups="site")[1]:
        assert "site" not in train
        assert not set(FRAME.site[train.index]) & set(FRAME.site[scored.index])
    for train, scored in watch(FRAME, time="day")[1]:
        assert FRAME.day[train.index].max() < FRAME.day[scored.index].min()


@pytest.mark.parametrize("n_rows", [12, 13, 23, 47])
@pytest.mark.parametrize("timed", [False, True])
def test_small_tables_give_finite_terms(n_rows, timed):
    X, y = tables(SINE, n_rows, 1)[0]
    frame = estimate(KNN(), X, y, time=np.arange(n_rows) if timed else None).to_frame()
    assert (
        " ".join(frame)
        == "complexity bias2_noise variance error bias2_noise_se variance_se error_se"
    )
    assert np.isfinite(frame.to_numpy()).all()
    assert (frame.variance > 0).all()


def test_the_terms_of_the_mean_match_their_closed_forms():
    # On pure noise, the mean of m targets has variance s² / m, and the rest of its error is s².
    y = np.random.default_rng(0).normal(size=48)
    result = estimate(Tree([0]), np.arange(48), y, cuts=400)
    assert result.n_train == 12
    assert_allclose(result.variance.value, y.var(ddof=1) / 12, rtol=0.2)
    assert_allclose(result.bias2_noise.value, y.var(ddof=1), rtol=0.03)


def test_too_few_rows_or_too_large_a_k_is_refused():
    X, y = tables(SINE, 48, 1)[0]
    with pytest.raises(ValueError, match="at least 12 rows"):
        estimate(KNN(), X[:5], y[:5])
    with pytest.raises(ValueError, match="largest k is 12"):
        estimate(KNN([13]), X, y)


def all_three(**options):
    learner = Sklearn(ExtraTreesRegressor(2), "max_depth", [1, 4])
    X, y = tables(SINE, 48, 1)[0]
    return [
        simulate(wave(0.3), learner, 20, 9, **options).to_frame(),
        validate(learner, X, y, **options).to_frame(),
        estimate(learner, X, y, cuts=3, **options).to_frame(),
    ]


def assert_same(frames, others):
    for frame, other in zip(frames, others, strict=True):
        assert_frame_equal(frame, other, check_exact=True)


@pytest.mark.slow
def test_any_number_of_workers_gives_the_same_numbers(capsys):
    shares = []
    assert_same(all_three(progress=shares.append), all_three(n_jobs=2, progress=True))
    assert shares.count(1) == 3
    assert capsys.readouterr().err.count("  0%|") >= 3


@pytest.mark.slow
def test_a_dask_cluster_gives_the_same_numbers():
    from distributed import Client, LocalCluster

    cluster = LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    )
    with cluster, Client(cluster) as client:
        with parallel_config(backend="dask"):
            spread = all_three(n_jobs=-1)
        assert all(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    assert_same(spread, all_three())


@pytest.mark.slow
@pytest.mark.parametrize("case", ["four groups", "log-normal noise"])
def test_error_bars_hold_with_few_groups_or_a_heavy_tail(case):
    rng, heavy = np.random.default_rng(0), case == "log-normal noise"
    groups, runs = None if heavy else np.arange(240) % 4, []
    for seed in range(300):
        x = rng.uniform(-1, 1, 240)
        noise = (
            rng.lognormal(size=240) / (np.e * (np.e - 1)) ** 0.5 if heavy else rng.normal(size=240)
        )
        runs.append(estimate(Polynomial([1]), x, x + noise, seed, groups=groups, cuts=8))
    # A line through 60 rows has a variance of about 2 / 60 of the noise.
    for name, truth in {"bias2_noise": 1, "variance": 2.04 / 60, "error": 1 + 2.04 / 60}.items():
        terms = [getattr(run, name) for run in runs]
        assert np.mean([abs(term.value - truth) < 2 * term.se for term in terms]) >= 0.85, name
