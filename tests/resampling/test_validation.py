import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import model_selection as selection
from sklearn.compose import make_column_transformer
from sklearn.datasets import load_wine
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeRegressor

from bvlab import simulate, validate
from bvlab._core.randomness import Stream, generator
from bvlab.learners import KNN, Polynomial, Sklearn, Tree
from bvlab.problems import wave
from bvlab.resampling.splits import shuffled_splits
from bvlab.views.scenario import Scenario
from bvlab.views.validation.folds_experiment import FoldsRun
from bvlab.views.validation.leak_experiment import LeakRun
from bvlab.views.validation.replay_experiment import ReplayRun

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 3)) * [1, 50, 0.01]
Y = np.sin(X[:, 0]) + RNG.normal(0, 0.3, 60)
GROUPS = np.arange(60) // 4
ROWS = np.arange(60)


def their_losses(model, X, y, splits):
    return -selection.cross_val_score(model, X, y, cv=splits, scoring="neg_mean_squared_error")


@pytest.mark.parametrize(
    ("options", "n_splits"),
    [
        ({"cv": 7}, 7),
        ({"cv": 0.25}, 1),
        ({"cv": 3, "repeats": 2}, 6),
        ({"cv": "loo"}, 60),
        ({"cv": selection.TimeSeriesSplit(3)}, 3),
        ({"cv": selection.GroupKFold(4), "groups": GROUPS}, 4),
    ],
)
def test_fold_losses_equal_scikit_learns(options, n_splits):
    result = validate(KNN([1, 6]), X, Y, **options)
    models = [make_pipeline(StandardScaler(), KNeighborsRegressor(k)) for k in (1, 6)]
    expected = np.array([their_losses(model, X, Y, result.splits) for model in models])
    assert result.losses.shape == (2, n_splits)
    assert_allclose(result.losses, expected)
    frame = result.to_frame()
    assert list(frame) == ["complexity", "loss", "loss_sd", "train_loss"]
    assert_allclose(frame.loss, expected.mean(axis=1))
    train = [
        np.mean((models[1].fit(X[t], Y[t]).predict(X[t]) - Y[t]) ** 2) for t, _ in result.splits
    ]
    assert_allclose(frame.train_loss, [0, np.mean(train)])
    assert frame.notna().all(axis=None)


def test_trees_and_unscaled_neighbours_equal_scikit_learns():
    for ours, theirs in [
        (Tree([2]), DecisionTreeRegressor(max_depth=2)),
        (KNN([3]), KNeighborsRegressor(3)),
    ]:
        result = validate(ours, X, Y, scale=False)
        assert_allclose(result.losses[0], their_losses(theirs, X, Y, result.splits))


def test_error_rates_equal_scikit_learns_and_folds_are_stratified():
    X, y = load_wine(return_X_y=True)
    for learner, model in [
        (KNN([1]), KNeighborsClassifier(1)),
        (Sklearn(make_pipeline(StandardScaler(), LogisticRegression())), LogisticRegression()),
    ]:
        result = validate(learner, X, y, task="classification")
        scores = selection.cross_val_score(
            make_pipeline(StandardScaler(), model), X, y, cv=result.splits
        )
        assert_allclose(result.losses[0], 1 - scores)
    assert np.ptp([np.bincount(y[held]) for _, held in result.splits], axis=0).max() <= 1


def test_columns_are_prepared_inside_each_fold():
    frame = pd.DataFrame(X, columns=list("abc")).assign(
        colour=RNG.choice(["red", "blue", "grey"], 60)
    )
    frame.loc[::7, "a"] = np.nan
    frame.loc[5, "colour"] = "seen once"
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(strategy="median"), StandardScaler()), list("abc")),
        (OneHotEncoder(handle_unknown="ignore"), ["colour"]),
    )
    pipeline = make_pipeline(prepare, KNeighborsRegressor(3))
    ours, wrapped = (validate(each, frame, Y) for each in (KNN([3]), Sklearn(pipeline)))
    assert_allclose(ours.losses[0], their_losses(pipeline, frame, Y, ours.splits))
    assert_allclose(wrapped.losses, ours.losses)


def test_folds_part_the_rows_and_follow_the_seed_not_the_learner():
    first, same, other = (
        [held for _, held in validate(learner, X, Y, 6, seed).splits]
        for learner, seed in ((KNN(), 0), (Polynomial(), 0), (KNN(), 1))
    )
    assert_array_equal(np.sort(np.concatenate(first)), ROWS)
    assert_array_equal(first, same)
    assert not np.array_equal(first, other)


def test_groups_stay_whole_and_time_runs_forward():
    for train, held in validate(KNN([1]), X, Y, groups=GROUPS).splits:
        assert not set(GROUPS[train]) & set(GROUPS[held])
    when = RNG.permutation(GROUPS)
    frame = pd.DataFrame(X).assign(day=pd.Timestamp("2020-01-01") + pd.to_timedelta(when, "D"))
    for train, held in validate(KNN([1]), frame, Y, time="day").splits:
        assert when[train].max() < when[held].min()


def test_copies_of_a_row_stay_together_but_chance_matches_do_not():
    with pytest.warns(UserWarning, match="60 row.* copies"):
        doubled = validate(KNN([1]), np.r_[X, X], np.r_[Y, Y])
    assert doubled.loss[0] > 0.1
    x = RNG.integers(0, 30, 600)
    assert validate(KNN([1]), x, x % 2 == 0).loss[0] == 0


def test_a_dataframes_index_plays_no_part():
    index = RNG.permutation(60)
    framed = validate(Tree(), pd.DataFrame(X, index=index), pd.Series(Y, index=index[::-1]))
    assert_array_equal(framed.losses, validate(Tree(), X, Y).losses)


@pytest.mark.parametrize("labels", [("b", "a"), (False, True), (-1, 1), (1, 0)])
def test_labels_of_any_type_give_the_same_losses(labels):
    above = (Y > 0).astype(int)
    named = validate(KNN([2, 3]), X, np.array(labels)[above])
    assert_array_equal(named.losses, validate(KNN([2, 3]), X, above).losses)


def test_sorted_separate_classes_make_no_errors():
    y = np.repeat(list("abc"), 10)
    assert validate(KNN([1]), np.repeat([0, 10, 20], 10) + RNG.random(30), y, cv=3).loss[0] == 0


def test_tied_neighbours_do_not_favour_the_class_that_comes_first():
    y = np.repeat(["first", "second"], [40, 160])
    assert validate(KNN([21]), np.zeros((200, 2)), y).loss[0] == pytest.approx(0.2)


@pytest.mark.parametrize("learner", [KNN([1, 3]), Sklearn(LogisticRegression())])
def test_a_class_with_one_row_gets_a_result_and_a_remark(learner):
    with pytest.warns(UserWarning, match="'rare' has one row"):
        result = validate(learner, X, ["rare"] + ["x", "y"] * 29 + ["x"])
    assert np.isfinite(result.to_frame().to_numpy()).all()


def test_the_one_standard_error_rule_takes_the_simplest_near_the_lowest():
    data = simulate(wave(0.5), KNN([1]), 150, 2)
    result = validate(KNN(range(1, 60)), data.X_train[0], data.y_train[0], 10)
    frame = result.to_frame()
    lowest = frame.loc[frame.loss.idxmin()]
    near = frame.complexity[frame.loss <= lowest.loss + lowest.loss_sd / 10**0.5]
    assert result.choose("one_se") == near.max() > result.best == lowest.complexity


@pytest.mark.parametrize(
    ("message", "call"),
    [
        ("largest k is 8", lambda: validate(KNN([9]), X[:10], Y[:10])),
        ("from 2 to 10 folds", lambda: validate(KNN(), X[:10], Y[:10], 11)),
        ("from 2 to 15 folds for 15 groups", lambda: validate(KNN(), X, Y, 20, groups=GROUPS)),
        ("each of the 60 rows", lambda: validate(KNN(), X, Y[:-1])),
        ("y must have no missing values", lambda: validate(KNN(), X, np.r_[Y[1:], np.nan])),
        ("must hold finite", lambda: validate(KNN(), X + np.inf, Y)),
        ("cv must be a number", lambda: validate(KNN(), X, Y, 1.5)),
        ("pairs of row numbers", lambda: validate(KNN(), X, Y, [([0, 1], [60])])),
        ("groups must be a column", lambda: validate(KNN(), X, Y, groups="site")),
        ("dates or numbers", lambda: validate(KNN(), X, Y, time=ROWS.astype(str))),
        ("too few groups end", lambda: validate(KNN(), X, Y, groups=ROWS % 2, time=ROWS)),
        ("rule must be", lambda: validate(KNN(), X, Y).choose("highest")),
    ],
)
def test_bad_input_is_refused(message, call):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_leak_reads_a_few_percent_where_the_truth_is_half():
    leak = LeakRun(seed=0, datasets=100).run()
    assert 0.008 < leak.before.mean() < 0.04
    assert leak.inside.mean() == pytest.approx(0.5, abs=0.025)


def test_the_fits_drawn_are_those_that_were_scored():
    folds = FoldsRun(Scenario(learner="tree", n=43), 4).run()
    for turn, (_, held) in enumerate(folds.validation.splits):
        losses = ((folds.held_out[turn] - folds.y[held]) ** 2).mean(axis=1)
        assert_allclose(losses, folds.validation.losses[:, turn])
    assert_allclose(folds.test_loss, folds.risk, rtol=0.3)


@pytest.mark.parametrize("rule", ["lowest", "one_se"])
@pytest.mark.parametrize("cv", [4, 0.3, 20])
def test_the_picks_on_other_datasets_are_those_of_validate(cv, rule):
    folds = FoldsRun(Scenario(n=20, datasets=7), cv, shuffle=2).run()
    values, drawn = folds.validation.values, simulate(wave(0.5), KNN([1]), 20, 7)
    expected = [
        validate(KNN(values), x, y, cv, seed=2).choose(rule)
        for x, y in zip(drawn.X_train, drawn.y_train, strict=True)
    ]
    assert [values[step] for step in folds.picks(rule)] == expected


def test_the_replay_matches_validating_each_dataset_by_itself():
    replay = ReplayRun(Scenario(n=20, datasets=8), "polynomial").run()
    results = [simulate(wave(0.5), learner, 20, 8) for learner in replay.learners]
    five_folds = shuffled_splits(np.arange(20), None, 5, generator(0, Stream.SPLITS))
    for scheme, cv in ((1, five_folds), (3, "loo")):
        for i in range(8):
            checks = [validate(r.learner, r.X_train[i], r.y_train[i], cv) for r in results]
            risks = [0.25 + ((r.predictions[:, i] - r.truth) ** 2).mean(axis=1) for r in results]
            tuned = [risk[check.loss.argmin()] for risk, check in zip(risks, checks, strict=True)]
            winner = np.argmin([check.loss.min() for check in checks])
            assert replay.right[scheme, i] == (tuned[winner] < tuned[1 - winner])
            assert replay.excess[scheme, i] == pytest.approx(
                tuned[winner] - np.concatenate(risks).min()
            )
            assert replay.optimism[scheme, i] == pytest.approx(
                tuned[winner] - checks[winner].loss.min()
            )
