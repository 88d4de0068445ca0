"""`validate` accepts what `cross_validate` does, and on the same folds gives its numbers."""

import pickle
from datetime import date, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from lightgbm import LGBMClassifier, LGBMRegressor
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn import model_selection as selection
from sklearn.base import is_classifier
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge, RidgeClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler
from sklearn.svm import SVC, SVR
from sklearn.tree import DecisionTreeRegressor
from xgboost import XGBClassifier, XGBRegressor

from bvlab import estimate, learners, problems, simulate, validate
from bvlab.learners import Sklearn

rng = np.random.default_rng(0)
N = 90
X = rng.normal(size=(N, 3))
Y = X[:, 0] + np.sin(2 * X[:, 1]) + rng.normal(0, 0.7, N)
TWO, THREE = (np.argsort(Y).argsort() * count // N for count in (2, 3))
FOLDS = list(selection.KFold(3, shuffle=True, random_state=0).split(X))
GROUPS, WEIGHTS = np.arange(N) // 5, rng.random(N) ** 4
FRAME = pd.DataFrame(X, rng.permutation(N), list("abc")).assign(kind=rng.choice(list("pq"), N))
DOCUMENTS = [f"{'high' if y > 0 else 'low'} w{rng.integers(9)}" for y in Y + rng.normal(size=N)]

TABLES = {"numpy": X, "pandas": FRAME[list("abc")], "polars": pl.DataFrame(X), "list": X.tolist()}
SPARSE = {"csr": sparse.csr_matrix(X), "coo": sparse.coo_array(X)}
NAMED = {"pandas": FRAME, "polars": pl.from_pandas(FRAME)}
TEXTS = {
    "list": DOCUMENTS,
    "series": pd.Series(DOCUMENTS),
    "array": np.array(DOCUMENTS),
    "polars": pl.Series(DOCUMENTS),
}
BY_NAME = make_column_transformer((StandardScaler(), ["b", "a"]), (OneHotEncoder(), ["kind"]))
SMALL = {"n_estimators": 5, "n_jobs": 1}
ESTIMATORS = {
    "ridge": (Ridge(), TABLES | SPARSE, {}),
    "weights": (
        make_pipeline(StandardScaler(), Ridge()),
        TABLES,
        {"ridge__sample_weight": WEIGHTS},
    ),
    "columns": (make_pipeline(BY_NAME, LogisticRegression()), NAMED, {}),
    "class weights": (LogisticRegression(class_weight="balanced"), TABLES | SPARSE, {}),
    "no probabilities": (RidgeClassifier(), {"numpy": X}, {}),
    "threshold": (
        selection.FixedThresholdClassifier(LogisticRegression(), threshold=0.1),
        {"numpy": X},
        {},
    ),
    "search": (
        selection.GridSearchCV(Ridge(), {"alpha": [0.1, 30]}, cv=selection.GroupKFold(2)),
        {"pandas": TABLES["pandas"]},
        {"groups": GROUPS},
    ),
    "text": (make_pipeline(TfidfVectorizer(), LogisticRegression()), TEXTS, {}),
    "dictionaries": (
        make_pipeline(DictVectorizer(), Ridge()),
        {"list": FRAME.to_dict("records")},
        {},
    ),
    "images": (
        make_pipeline(FunctionTransformer(lambda each: each[..., 0]), Ridge()),
        {"numpy": X[..., None]},
        {},
    ),
    "kernel": (SVR(kernel="precomputed"), {"numpy": X @ X.T}, {}),
    "class kernel": (SVC(kernel="precomputed"), {"numpy": X @ X.T}, {}),
    "xgboost": (XGBRegressor(**SMALL), {"pandas": TABLES["pandas"], "csr": SPARSE["csr"]}, {}),
    "xgboost classes": (XGBClassifier(**SMALL), {"numpy": X}, {"sample_weight": WEIGHTS}),
    "lightgbm": (
        LGBMClassifier(**SMALL, min_child_samples=3, verbose=-1),
        {"categories": FRAME.astype({"kind": "category"})},
        {},
    ),
}
SCORERS = {
    "squared": "neg_mean_squared_error",
    "absolute": "neg_mean_absolute_error",
    "error_rate": "accuracy",
    "brier": "neg_brier_score",
    "log": "neg_log_loss",
}


def check_against_scikit_learn(model, X, y, params=None):
    losses = ["squared", "absolute"]
    if is_classifier(model):
        losses = ["error_rate", *["brier", "log"] * hasattr(model, "predict_proba")]
    # scikit-learn's Brier scorer cannot tell which of two named classes is the positive one.
    named = len(np.unique(y)) == 2 and not set(y) <= {0, 1, -1}
    # Before version 1.7 it took no more than two.
    if named or (len(np.unique(y)) > 2 and sklearn.__version__.startswith("1.6")):
        losses = [loss for loss in losses if loss != "brier"]
    scoring = {loss: SCORERS[loss] for loss in losses}
    theirs = selection.cross_validate(
        model, X, y, cv=FOLDS, scoring=scoring, params=params, error_score="raise"
    )
    for loss in losses:
        ours = validate(model, X, y, FOLDS, loss=loss, params=params)
        assert ours.loss_name == loss
        assert_allclose(ours.losses[0], (loss == "error_rate") - theirs[f"test_{loss}"], rtol=1e-5)


@pytest.mark.parametrize(
    ("name", "container"), [(name, each) for name, case in ESTIMATORS.items() for each in case[1]]
)
def test_every_estimator_on_every_container(name, container):
    model, containers, params = ESTIMATORS[name]
    y = TWO if is_classifier(model) else Y
    check_against_scikit_learn(model, containers[container], y, params)
    assert np.isfinite(estimate(model, containers[container], y, cuts=2, params=params).error.value)


@pytest.mark.parametrize("holder", [np.array, list, pd.Series, pl.Series, pd.Categorical])
@pytest.mark.parametrize(
    "names", [(0.0, 1.0), (True, False), (1, -1), ("b", "a"), (3, 1, 2), ("z", "x", "y")], ids=str
)
def test_every_kind_of_label(names, holder):
    y = holder([names[code] for code in (TWO if len(names) == 2 else THREE)])
    check_against_scikit_learn(
        LogisticRegression(class_weight=dict.fromkeys(names, 1) | {names[1]: 10}), X, y
    )


def test_several_targets():
    check_against_scikit_learn(Ridge(), X, np.c_[Y, X[:, 1] ** 2])


def test_xgboost_takes_any_labels_even_if_a_split_lacks_one():
    model = XGBClassifier(**SMALL)
    expected = validate(model, X, THREE, FOLDS, loss="log").losses
    assert_array_equal(validate(model, X, THREE + 1, FOLDS, loss="log").losses, expected)
    lacking = [(np.flatnonzero(THREE != 1), np.flatnonzero(THREE == 1))]
    assert validate(model, X, THREE, lacking).loss == 1


def test_a_keyword_that_lightgbm_does_not_list_can_be_swept():
    model = LGBMRegressor(**SMALL, min_child_samples=3, verbose=-1)
    swept = validate(Sklearn(model, "max_bin", [2, 50]), X, Y, FOLDS).losses
    assert_array_equal(swept[0], validate(model.set_params(max_bin=2), X, Y, FOLDS).losses[0])
    assert not np.allclose(*swept)


def test_a_threshold_counts_in_simulate_and_estimate_too():
    learner = Sklearn(
        selection.FixedThresholdClassifier(LogisticRegression()), "threshold", [0.5, 0.02]
    )
    simulated = simulate(problems.blobs(), learner, 40, 5).zero_one.error_rate.value
    for usual, extreme in (simulated, estimate(learner, X, TWO, cuts=2).error_rate.value):
        assert extreme > usual + 0.1


def test_a_shuffled_splitter_inside_a_search_is_seeded():
    grid = {"max_depth": range(1, 9)}
    search = selection.GridSearchCV(
        DecisionTreeRegressor(), grid, cv=selection.KFold(2, shuffle=True)
    )
    assert len({validate(search, X, Y, 3).losses.tobytes() for _ in range(3)}) == 1
    assert search.cv.random_state is None


@pytest.mark.slow
def test_scikit_learns_configuration_reaches_the_workers():
    model = make_pipeline(
        StandardScaler(), make_column_transformer(("passthrough", ["a"])), Ridge()
    )
    with sklearn.config_context(transform_output="pandas"):
        for learner, table in ((model, TABLES["pandas"]), (learners.KNN([3]), FRAME)):
            assert_array_equal(*(validate(learner, table, Y, n_jobs=n).losses for n in (1, 2)))


@pytest.mark.filterwarnings("ignore:Column 'x' is text")
def test_dates_and_numbers_are_so_however_they_are_held():
    days = rng.permutation(N)
    y, dates = days / 9 + rng.normal(size=N), [date(2020, 1, 1) + timedelta(int(d)) for d in days]
    expected = validate(learners.Polynomial([1]), days, y).losses
    for column in (dates, [str(each) for each in dates], [str(day / 2) for day in days]):
        for frame in (pd.DataFrame, pl.DataFrame):
            assert_allclose(
                validate(learners.Polynomial([1]), frame({"x": column}), y).losses, expected
            )


@pytest.mark.parametrize("key", ["knn", "tree", "ridge"])
def test_a_category_with_many_levels_keeps_its_signal_and_leaks_none(key):
    level, effect = rng.integers(200, size=5000), rng.normal(size=200)
    table, noise = pd.DataFrame({"shop": [f"s{each}" for each in level]}), rng.normal(0, 0.3, 5000)
    with pytest.warns(UserWarning, match="200 categories"):
        signal, none = (
            validate(learners.LEARNERS[key](), table, y) for y in (effect[level] + noise, noise)
        )
    assert (signal.loss.min(), none.loss.min()) == pytest.approx((0.1, 0.09), rel=0.1)


def test_what_is_said_of_copies_is_true():
    doubled = np.r_[X, X], np.r_[Y, Y]
    for cv, remark in ((5, "stay on one side"), (selection.KFold(5, shuffle=True), "both sides")):
        with pytest.warns(UserWarning, match=f"90 row.*{remark}"):
            result = validate(learners.KNN([1]), *doubled, cv)
        assert (result.loss[0] > 0.8) == (cv == 5)


@pytest.mark.parametrize("noise", [rng.normal(0, 2**0.5, 300), rng.integers(2, size=300)])
def test_copied_answers_to_a_survey_stay_together(noise):
    answers = rng.integers(1, 6, (300, 10)).repeat(3, axis=0)
    with pytest.warns(UserWarning, match="600 row"):
        assert validate(learners.KNN([1]), answers, noise.repeat(3)).loss[0] > 0.4


def test_answers_that_match_because_they_hang_together_are_no_copies():
    mood = rng.integers(1, 6, (600, 1))
    answers = np.where(rng.random((600, 10)) < 0.9, mood, rng.integers(1, 6, (600, 10)))
    assert "copies" not in str(validate(learners.KNN([1]), answers, mood[:, 0] > 2).remarks)


def test_a_guessed_task_is_stated_and_numbers_are_numbers_to_a_regressor():
    with pytest.warns(UserWarning, match="11 distinct numbers, and is read as regression. Set"):
        validate(learners.KNN(), X, np.arange(N) % 11 + 1)
    assert "read as regression" in validate(learners.KNN(), X, Y).remarks[0]
    assert validate(learners.Ridge(), X, np.arange(N) % 6).task == "regression"


def test_a_cubic_in_ten_features_is_within_reach():
    X = rng.uniform(-1, 1, (600, 10))
    assert (
        validate(learners.Polynomial(), X, 3 * X[:, :3].prod(axis=1) + rng.normal(0, 0.1, 600)).best
        == 3
    )


def test_small_things():
    depths = validate(Sklearn(DecisionTreeRegressor(), "max_depth", [1, 3, None]), X, Y)
    assert depths.to_frame().complexity.tolist() == [1, 3, None]
    assert repr(learners.Boosting([5], rate=0.01)) == "Boosting([5], rate=0.01)"
    assert repr(learners.Forest(depth=2)) == "Forest(depth=2)"
    for problem in problems.PROBLEMS.values():
        assert pickle.loads(pickle.dumps(simulate(problem(), learners.KNN([3]), 9, 2))).best == 3


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("cv must give pairs", lambda: validate(Ridge(), X, Y, [1, 2, 3])),
        (
            "loss must be one of squared, absolute, error_rate",
            lambda: validate(Ridge(), X, Y, loss="mse"),
        ),
        ("loss must be one of squared, absolute;", lambda: validate(Ridge(), X, Y, loss="log")),
        ("loss must be one of error_rate;", lambda: validate(SVC(), X, TWO, loss="brier")),
        ("params are for an estimator", lambda: validate(learners.KNN(), X, Y, params={"a": 1})),
        ("square matrix", lambda: validate(SVR(kernel="precomputed"), X, Y)),
        ("X must be a DataFrame", lambda: validate(Ridge(), 5, Y)),
        (
            "may have 20 rows with 10,000,000",
            lambda: validate(learners.KNN(), sparse.eye(N, 10**7), Y),
        ),
    ],
)
def test_bad_input_is_refused(message, call):
    with pytest.raises(ValueError, match=message):
        call()
