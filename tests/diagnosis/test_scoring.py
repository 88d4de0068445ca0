"""A diagnosis in the user's own metric."""

import numpy as np
import pytest
from sklearn import metrics
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_predict, cross_val_score
from sklearn.svm import SVC

from bvlab.learners import KNN
from bvlab.resampling.dataset import Dataset
from bvlab.resampling.metrics import offered
from bvlab.resampling.nested import outer_splits
from tests.diagnosis.tables import diagnose, linear

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
X, Y = linear(300, 3)
TWO, THREE = (Y > 0.5).astype(int), np.array(["b", "a", "c"])[np.digitize(Y, [-1, 1])]


def profit(model, X, y):
    return np.mean((model.predict(X) == 1) * np.where(y == 1, 9, -4))


@pytest.mark.parametrize(
    ("model", "y", "scoring"),
    [
        *((LinearRegression(), Y, each) for each in ("r2", "neg_root_mean_squared_error")),
        *((LinearRegression(), Y, each) for each in ("neg_mean_absolute_error", "neg_max_error")),
        *((LogisticRegression(), TWO, each) for each in ("roc_auc", "f1", "accuracy", profit)),
        *((LogisticRegression(), TWO, each) for each in ("neg_log_loss", "average_precision")),
        *((LogisticRegression(), THREE, each) for each in ("roc_auc_ovr", "balanced_accuracy")),
        (
            LogisticRegression(),
            THREE,
            metrics.make_scorer(
                metrics.recall_score, labels=["c"], average="macro", pos_label=None
            ),
        ),
        (SVC(), TWO, "roc_auc"),
    ],
    ids=lambda each: each if isinstance(each, str) else type(each).__name__,
)
def test_the_score_is_scikit_learns_on_the_same_folds(model, y, scoring):
    found, splits = diagnose(model, X, y, scoring=scoring), outer_splits(Dataset(X, y), 0)
    expected = cross_val_score(model, X, y, cv=splits, scoring=scoring).mean()
    assert found.perfect - found.learning_curve.error.iloc[-1] == pytest.approx(expected)
    ahead = found.forecast
    assert ahead.score.tolist() == pytest.approx(found.perfect - ahead.error)
    assert ahead.score.is_monotonic_increasing
    assert ((ahead.score_low < ahead.score) & (ahead.score < ahead.score_high)).all()
    assert ahead.score_high.max() <= found.perfect
    assert found.rows_for(ahead.score[2])[0] <= 606


def test_with_few_of_a_class_in_a_fold_the_folds_are_scored_together():
    y = Y.rank() > 288
    splits = outer_splits(Dataset(X, y), 0)
    by_repeat = [
        cross_val_predict(
            LogisticRegression(), X, y, cv=splits[at : at + 5], method="predict_proba"
        )
        for at in (0, 5, 10)
    ]
    expected = np.mean([metrics.roc_auc_score(y, each[:, 1]) for each in by_repeat])
    found = diagnose(LogisticRegression(), X, y, scoring="roc_auc")
    assert 1 - found.learning_curve.error.iloc[-1] == pytest.approx(expected)
    assert found.baseline_error == pytest.approx(0.5)


@pytest.mark.slow
def test_a_scores_interval_holds_the_true_score():
    X_new, y_new = linear(20_000, 3, 99)
    held = []
    for seed in range(25):
        X, y = linear(200, 3, seed)
        ahead = diagnose(LogisticRegression(), X, y > 0, scoring="roc_auc").forecast.loc[4]
        X, y = linear(800, 3, seed + 100)
        truth = metrics.get_scorer("roc_auc")(LogisticRegression().fit(X, y > 0), X_new, y_new > 0)
        held.append(ahead.score_low < truth < ahead.score_high)
    assert np.mean(held) >= 0.8


def test_the_words_are_in_the_metrics_units_and_the_split_stays_with_the_brier_score():
    found = diagnose(KNN([1]), X, TWO, scoring="roc_auc")
    score = found.forecast.score
    assert f"its ROC AUC is {score[1]:.3f}, against 0.500" in found.verdict
    assert f"from {score[1]:.3f} to about {score[4]:.3f}" in found.verdict
    assert "Brier" not in found.verdict
    assert found.learning_curve.variance.isna().all()
    assert sum(found.terms) == pytest.approx(diagnose(KNN([1]), X, TWO).error, rel=0.05)


def test_of_two_named_classes_a_scorer_is_about_the_rarer():
    named = diagnose(LogisticRegression(), X, np.where(TWO, "left", "stayed"), scoring="recall")
    assert "recall for 'left'" in named.verdict
    assert named.error == pytest.approx(
        diagnose(LogisticRegression(), X, TWO, scoring="recall").error
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("y", "n_classes"), [(Y + 20, 0), (TWO, 2), (THREE, 3)], ids=["0", "2", "3"]
)
def test_every_metric_that_the_page_offers_works(y, n_classes):
    model = LogisticRegression() if n_classes else LinearRegression()
    for name in offered(n_classes):
        role = "scoring" if name in metrics.get_scorer_names() else "loss"
        found = diagnose(model, X, y, budget=5000, **{role: name})
        assert found.error < found.baseline_error
        assert "nan" not in str(found).split()


@pytest.mark.parametrize(
    ("model", "y", "scoring", "message"),
    [
        (LogisticRegression(), THREE, "roc_auc", "With 3 classes, scoring must be roc_auc_ovr"),
        (SVC(), TWO, "neg_log_loss", "needs probabilities"),
        (LinearRegression(), Y, metrics.make_scorer(metrics.max_error), "a higher score"),
        (LinearRegression(), Y, lambda model, X, y: model.coef_[0], "scoring failed"),
    ],
    ids=["classes", "probabilities", "direction", "weights"],
)
def test_a_scorer_that_does_not_suit_is_named(model, y, scoring, message):
    with pytest.raises(ValueError, match=message):
        diagnose(model, X, y, scoring=scoring)


def rare(n_rows, seed):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(n_rows, 2))
    return X, np.where(rng.random(n_rows) < 1 / (1 + np.exp(4.5 - 2 * X[:, 0])), "left", "stayed")


def test_a_rare_class_is_predicted_sooner_where_the_metric_rewards_it():
    found = diagnose(
        LogisticRegression(), *rare(1500, 0), scoring="balanced_accuracy", remedies=True
    )
    best = found.helpful_steps.iloc[0]
    assert best.step.startswith("Predict 'left' from a chance of")
    assert found.limited_by == "bias"
    assert "noise, at most" not in found.to_html()
    (X, y), weighted = rare(40_000, 1), LogisticRegression(class_weight="balanced")
    ours, usual = (
        metrics.balanced_accuracy_score(y, each.fit(*rare(1500, 0)).predict(X))
        for each in (best.estimator, weighted)
    )
    assert ours == pytest.approx(usual, abs=0.01)
    assert found.error * (1 - best.gain_high) < 1 - ours < found.error * (1 - best.gain_low)


def test_a_metric_of_chances_gets_no_step_that_moves_the_cut():
    steps = diagnose(
        LogisticRegression(), *rare(800, 0), scoring="roc_auc", remedies=True
    ).next_steps.step
    assert not steps.str.startswith("Predict").any()
    assert "Use logistic regression with other settings" in set(steps)


def test_the_goal_for_a_negated_error_takes_either_sign():
    found = diagnose(KNN([5]), X, Y, scoring="neg_mean_absolute_error", remedies=False)
    goal = round(0.97 * found.error, 2)
    rows, low, _ = found.rows_for(goal)
    assert found.rows_for(goal) == found.rows_for(-goal)
    assert len(Y) <= low <= rows < np.inf
    page = found.to_html(goal=goal)
    assert f"mean absolute error {goal}, takes about" in page
    assert "your goal" in page
