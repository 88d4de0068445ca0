"""What limits a model, and the remedies that are tried on it."""

import pickle

import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMRegressor
from scipy import sparse
from sklearn import ensemble, linear_model, preprocessing
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor, make_column_transformer
from sklearn.datasets import make_friedman1
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeRegressor
from sklearn.utils.validation import check_is_fitted
from xgboost import XGBClassifier, XGBRegressor

from bvlab import diagnose, learners
from bvlab.diagnosis.main_setting import stepped
from bvlab.learners.estimator import as_learner
from bvlab.resampling.dataset import Dataset
from bvlab.resampling.nested import outer_splits
from bvlab.resampling.preparation import Preparation
from tests.diagnosis.tables import Spy, linear, spied

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def one_neighbour():
    return diagnose(KNeighborsRegressor(1), *linear(400, 2))


def seeded(model):
    """A step comes back unseeded, and a test must give the same result every time."""
    names = [name for name in model.get_params() if name.endswith("random_state")]
    return clone(model).set_params(**dict.fromkeys(names, 0))


def test_the_steps_are_ranked_and_their_gains_are_scikit_learns_on_the_same_folds(one_neighbour):
    X, y = linear(400, 2)
    steps, splits = one_neighbour.next_steps, outer_splits(Dataset(X, y), 0)[:5]
    assert list(steps) == ["step", "kind", "gain", "gain_low", "gain_high", "estimator"]
    assert set(steps.kind) == {"simpler", "average", "other_model", "more_rows"}
    assert steps.gain.is_monotonic_decreasing
    assert steps.gain.between(steps.gain_low, steps.gain_high).all()
    assert steps.estimator.isna().tolist() == (steps.kind == "more_rows").tolist()

    def error(model):
        model = seeded(model)
        return -cross_val_score(model, X, y, cv=splits, scoring="neg_mean_squared_error").mean()

    for step in steps.dropna().itertuples():
        with pytest.raises(NotFittedError):
            check_is_fitted(step.estimator)
        gain = 1 - error(step.estimator) / error(KNeighborsRegressor(1))
        is_random = "rees" in step.step or step.kind == "average"
        assert step.gain == pytest.approx(gain, abs=0.04 if is_random else 1e-6)
    assert steps.step[0] in one_neighbour.verdict


def test_one_neighbour_has_the_noise_as_its_variance(one_neighbour):
    variance, bias2, noise = one_neighbour.terms
    assert one_neighbour.limited_by == "variance"
    assert variance + bias2 + noise == pytest.approx(one_neighbour.error)
    assert (variance, noise) == pytest.approx((1, 1), abs=0.2)


def test_a_line_through_a_curve_is_limited_by_bias_and_the_noise_is_bounded_from_above():
    found = diagnose(LinearRegression(), *make_friedman1(600, 5, noise=1, random_state=0))
    assert found.limited_by == "bias"
    assert 1 <= found.terms.noise < 3
    assert found.terms.variance == pytest.approx(6 / 600 * found.error, rel=0.4)
    assert "No setting is known" in " ".join(found.remarks)


def test_the_right_model_is_limited_by_noise_and_nothing_is_recommended():
    X, y = linear(500, 3)
    found = diagnose(linear_model.Ridge(), X, y)
    assert (found.limited_by, len(found.helpful_steps)) == ("noise", 0)
    assert "Nothing that was tried helps" in found.verdict
    without = diagnose(linear_model.Ridge(), X, y, remedies=False)
    assert (without.limited_by, without.next_steps.kind.tolist()) == ("unsure", ["more_rows"])
    pd.testing.assert_frame_equal(without.forecast, found.forecast)


@pytest.mark.parametrize(
    ("model", "simpler", "flexible"),
    [
        (KNeighborsRegressor(5), "n_neighbors = 15", "n_neighbors = 2"),
        (KNeighborsRegressor(1), "n_neighbors = 3", None),
        (DecisionTreeRegressor(max_depth=3), "max_depth = 2", "max_depth = 5"),
        (DecisionTreeRegressor(), "min_samples_leaf = 6", None),
        (ensemble.RandomForestClassifier(), "min_samples_leaf = 3", "max_features = 0.7"),
        (ensemble.HistGradientBoostingRegressor(), "max_leaf_nodes = 10", "max_leaf_nodes = 93"),
        (ensemble.GradientBoostingRegressor(n_estimators=5), "max_depth = 2", "n_estimators = 20"),
        (LGBMRegressor(), "num_leaves = 10", "num_leaves = 93"),
        (XGBRegressor(), "max_depth = 4", "max_depth = 8"),
        (make_pipeline(preprocessing.StandardScaler(), SVC()), "C = 0.1", "C = 10"),
        (TransformedTargetRegressor(linear_model.Lasso(0.2)), "alpha = 2", "alpha = 0.02"),
        (
            make_pipeline(preprocessing.PolynomialFeatures(2), linear_model.Ridge()),
            "degree = 1",
            "degree = 4",
        ),
        (LinearRegression(), None, None),
        (GridSearchCV(linear_model.Ridge(), {"alpha": [1, 2]}), None, None),
        (learners.KNN([9]), "k = 28", "k = 3"),
        (learners.Tree([4]), "depth = 2", "depth = 6"),
        (learners.Forest([10]), "depth = 9", None),
    ],
    ids=lambda each: type(each).__name__,
)
def test_the_main_setting_is_found_by_name(model, simpler, flexible):
    changes = [stepped(as_learner(model), steps, 1000, 3) for steps in (-1, 1)]
    assert [each and each.setting for each in changes] == [simpler, flexible]


def messy(n_rows, seed):
    X, y = linear(n_rows, 2, seed)
    rng = np.random.default_rng(seed)
    shop = rng.integers(25, size=n_rows)
    X = X.assign(
        x1=X.x1.mask(rng.random(n_rows) < 0.1),
        colour=rng.choice(["red", "blue", None], n_rows),
        shop=[f"s{each + seed}" for each in shop],
        day=pd.Timestamp("2024-01-01") + pd.to_timedelta(rng.integers(99, size=n_rows), "D"),
    )
    return X, y + (shop + seed) % 2


@pytest.mark.slow
@pytest.mark.parametrize("classes", [False, True])
@pytest.mark.parametrize(
    "model", [learners.KNN([3]), learners.Forest([5]), learners.Tree()], ids=repr
)
def test_every_estimator_takes_the_users_table_as_it_is(model, classes):
    (X, y), (X_new, y_new) = messy(200, 0), messy(300, 1)
    if classes:
        y, y_new = (np.where(each > 0.5, "high", "low") for each in (y, y_new))
    table = X.assign(y=y, person=np.arange(200) // 2)
    for estimator in diagnose(model, table, "y", groups="person").next_steps.estimator.dropna():
        fitted = pickle.loads(pickle.dumps(seeded(estimator).fit(table, y)))
        predicted = fitted.predict(X_new[X_new.columns[::-1]])
        skill = np.mean(predicted == y_new) if classes else np.corrcoef(predicted, y_new)[0, 1]
        assert skill > (0.6 if classes else 0.4)


def test_the_preparation_is_what_scikit_learns_encoders_give():
    X, y = messy(200, 0)
    prepared = Preparation().fit(X[["x1", "shop"]], y).transform(X[["x1", "shop"]])
    shop = preprocessing.TargetEncoder().fit(X[["shop"]], y).transform(X[["shop"]])[:, 0]
    filled = X.x1.fillna(X.x1.median())
    assert prepared[:, 0] == pytest.approx((filled - filled.mean()) / filled.std(ddof=0))
    assert np.corrcoef(prepared[:, 1], shop)[0, 1] == pytest.approx(1, abs=1e-12)


def test_other_models_stand_behind_the_pipelines_own_choice_of_columns():
    X, y = linear(200, 2)
    chooser = make_column_transformer(("passthrough", ["x0"]))
    found = diagnose(make_pipeline(chooser, LinearRegression()), X.assign(copy=y), y)
    assert (found.next_steps.kind == "other_model").sum() == 4
    assert found.helpful_steps.empty


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["documents", "sparse", "xgboost", "weights", "time", "kernel"])
def test_the_remedies_work_for_other_kinds_of_estimator_and_table(kind):
    X, y = linear(150, 2)
    labels = (y > 0).astype(int)
    texts = [f"word{round(2 * each)} other{place % 7}" for place, each in enumerate(X.x0)]
    weights = {"sample_weight": np.arange(150) % 3 + 1}
    model, table, options = {
        "documents": (make_pipeline(TfidfVectorizer(), MultinomialNB()), texts, {}),
        "sparse": (SVC(), sparse.csr_matrix(X), {"scoring": "roc_auc"}),
        "xgboost": (XGBClassifier(n_estimators=20, n_jobs=1), X, {}),
        "weights": (LogisticRegression(), X, {"params": weights}),
        "time": (LogisticRegression(), X, {"time": np.arange(150), "scoring": "f1"}),
        "kernel": (SVC(kernel="precomputed"), X.to_numpy() @ X.to_numpy().T, {}),
    }[kind]
    found = diagnose(model, table, labels, **options)
    tried = {"simpler", "more_flexible"} | (
        set() if kind == "kernel" else {"average", "other_model"}
    )
    assert set(found.next_steps.kind) == {*tried, "more_rows"}
    assert "could not be tried" not in " ".join(found.remarks)
    estimators = found.next_steps.estimator.dropna()
    hits = [
        np.mean(seeded(each).fit(table, labels).predict(table) == labels) for each in estimators
    ]
    # A much simpler setting may predict one class only.
    assert min(hits) > 0.5
    assert np.median(hits) > 0.65


@pytest.mark.slow
@pytest.mark.parametrize("n_rows", [300, 6000, 25_000])
def test_the_remedies_at_most_double_the_models_fits(n_rows):
    without, with_them = (spied(n_rows, remedies=each) for each in (False, True))
    assert len(without) < len(with_them) <= 2 * len(without)
    rows = [sum(len(train) for train, _ in calls) for calls in (without, with_them)]
    assert rows[1] <= 2 * rows[0]


@pytest.mark.parametrize("budget", [1000, 6000, 15_000])
@pytest.mark.parametrize("timed", [False, True])
def test_a_budget_bounds_the_references_too(budget, timed, monkeypatch):
    from bvlab.diagnosis import references

    spies = dict.fromkeys(["line", references.TREES, references.BOOSTING], Spy())
    monkeypatch.setattr(references, "references", lambda *_: spies)
    calls = spied(400, remedies=True, budget=budget, time=np.arange(400) if timed else None)
    assert 0.5 * budget < sum(len(train) for train, _ in calls) <= budget


def test_a_better_rival_is_a_step():
    models = {"stiff": learners.KNN([150]), "line": learners.Ridge()}
    steps = diagnose(models, *linear(300, 2), about="stiff", remedies=False).helpful_steps
    assert (steps.step.iloc[0], steps.kind.iloc[0]) == ("Switch to line", "other_model")
    score = steps.estimator.iloc[0].fit(*linear(300, 2)).score(*linear(5000, 2, 1))
    assert score == pytest.approx(2 / 3, abs=0.02)


def test_a_tiny_budget_says_that_it_cannot_tell_and_recommends_nothing():
    found = diagnose(learners.KNN([5]), *linear(600, 3), budget=400)
    assert (found.limited_by, found.more_rows_help) == ("unsure", "unsure")
    assert found.helpful_steps.empty
    assert "the budget allowed fits to only 100 rows" in found.verdict
    assert "with 100 of your 600 rows" in found.verdict
    assert any("No remedy was tried" in remark for remark in found.remarks)


def test_a_line_that_is_offered_for_groups_does_not_run_wild_on_a_new_one():
    X, y = linear(300, 2)
    steps = diagnose(learners.KNN([1]), X, y, groups=np.arange(300) // 25, remedies=True).next_steps
    line = steps.set_index("step").estimator["Switch to ridge regression"].fit(X, y)
    assert np.abs(line.predict(100 * X)).max() < 2 * np.abs(y).max()
