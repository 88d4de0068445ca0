"""`diagnose`: measures each model, and tries the remedies on one of them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from bvlab._core import checks, parallel
from bvlab._core.arrays import Progress
from bvlab.diagnosis import budgets
from bvlab.diagnosis.comparison import best_of
from bvlab.diagnosis.concluding import conclude, is_solved
from bvlab.diagnosis.pipelines import with_one_way_to_stop
from bvlab.diagnosis.remedies import Remedies
from bvlab.diagnosis.result import Diagnosis
from bvlab.diagnosis.source import source_of
from bvlab.learners import Learner
from bvlab.learners.estimator import as_learner
from bvlab.resampling import metrics
from bvlab.resampling.cross_validation import Split
from bvlab.resampling.dataset import MIN_ROWS, Dataset
from bvlab.resampling.held_out import HeldOut
from bvlab.resampling.learning_curve import Trial, every_size
from bvlab.resampling.nested import folds_within, outer_splits
from bvlab.resampling.validation import check_loss, task_of


def diagnose(
    model: Any,
    X: Any,
    y: Any,
    seed: int = 0,
    *,
    groups: Any = None,
    time: Any = None,
    task: str | None = None,
    loss: str | None = None,
    scoring: Any = None,
    about: str | None = None,
    remedies: bool = True,
    budget: int | Mapping[str, int] | None = None,
    other_columns: Any = None,
    params: Mapping[str, Any] | None = None,
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
) -> Diagnosis:
    """Find out what limits a model, and measure what would help: another setting or model, or rows.

    Parameters
    ----------
    model : estimator, Learner, or dict of them by name
        A learner with several values is tuned again at each size, without the held-out rows.
    X : array-like, sparse matrix or DataFrame of shape (n_rows, n_features)
        As in `validate`.
    y : array-like of shape (n_rows,), or str
        The targets, or the name of a column of `X`.
    seed : int, default=0
        Decides all that is random.
    groups : array-like of shape (n_rows,), or str, optional
        Rows that share a value stay together, so more rows means more groups.
    time : array-like of shape (n_rows,), or str, optional
        Fits are scored on later rows, so more rows means a longer history.
    task : {"regression", "classification"}, optional
        By default an estimator decides, or else the targets do.
    loss : {"squared", "absolute", "error_rate", "brier", "log"}, optional
        By default squared error. For classes it is the Brier score, or the error rate if a model
        gives no probabilities.
    scoring : str or scorer, optional
        In place of `loss`: any scikit-learn scorer, or its name, such as "roc_auc".
    about : str, optional
        Which of several models to diagnose. By default it is the best, and the forecast is for
        whichever model is best at each size.
    remedies : bool, default=True
        Whether to try other settings, an average and other models, which at most doubles the fits.
    budget : int or dict of int by name, optional
        The most rows that are fitted in all for a model, its remedies included. A small budget
        means fewer folds, no remedies, and then sampled training rows. By default 100 times the
        table's rows, and less for a large table.
    other_columns : DataFrame, optional
        Columns that are no features, such as ids. They are checked for groups and an order.
    params : dict, optional
        Arguments for an estimator's `fit`. Those with an entry for each row are split with them.
    n_jobs : int, optional
        The number of worker processes; -1 is all cores. The numbers do not depend on it.
    progress : bool or callable, optional
        True draws a bar on standard error. A function is called with the share that is done.

    Returns
    -------
    Diagnosis
        The verdict, the next steps, the learning curve and its forecast, and where the error lies.

    Examples
    --------
    >>> import bvlab
    >>> from sklearn.datasets import make_friedman1
    >>> from sklearn.linear_model import LinearRegression
    >>> X, y = make_friedman1(600, noise=1, random_state=0)
    >>> result = bvlab.diagnose(LinearRegression(), X, y)
    >>> result.limited_by, result.more_rows_help, result.next_steps.kind[0]
    ('bias', 'no', 'other_model')
    """
    learners, seed = _named(model), checks.whole_number("seed", seed, 0)
    for name in (about, *(budget if isinstance(budget, Mapping) else ())):
        if name is not None and name not in learners:
            raise ValueError(f"about and budget must name one of {list(learners)}; got {name!r}.")
    if loss is not None and scoring is not None:
        raise ValueError("Give either loss or scoring, not both.")
    if not isinstance(remedies, bool | np.bool_):
        raise ValueError(f"remedies must be True or False; got {remedies!r}.")
    tasks = [*(task_of(each, loss) for each in learners.values()), metrics.task_of_scoring(scoring)]
    data = Dataset(
        X, y, task, groups, time, params=params, usual_task=next(filter(None, tasks), None)
    )
    _check(data)
    splits = outer_splits(data, seed)
    source = source_of(data, X, y, other_columns, len(splits))
    metric = _metric(data, learners, splits, loss, scoring)
    allowed, trials = {}, {}
    for name, learner in learners.items():
        given = budget.get(name) if isinstance(budget, Mapping) else budget
        allowed[name] = budgets.Budget.of(given, len(data), len(splits[0][0]), remedies)
        folds = folds_within(data, splits, seed, allowed[name].for_curve)
        trials[name] = Trial(
            with_one_way_to_stop(learner, data), HeldOut(data, metric, folds), True
        )

    with parallel.reporting(progress) as report:
        n_parts = len(trials) + remedies
        for part, (name, trial) in enumerate(trials.items()):
            try:
                trial.run(every_size, n_jobs, parallel.part(report, part, n_parts))
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from error
        chosen = about or best_of(trials)
        own, tried = trials[chosen], None
        if remedies and not allowed[chosen].for_remedies:
            data.notes.append("No remedy was tried, since the budget is too small for them.")
        elif remedies and not is_solved(own):
            held_out = replace(own.held_out, folds=allowed[chosen].folds_for_remedies(own.folds))
            tried = Remedies(own, held_out, n_jobs, parallel.part(report, len(trials), n_parts))
            # Rivals already show what other models would do with more rows.
            tried.run(with_curve=len(trials) == 1)
        found = conclude(chosen, trials, tried, source, alone=about is not None)
        report(1)
    data.warn(data.remarks(own.learner))
    return found


def _named(model: Any) -> dict[str, Learner]:
    if not isinstance(model, Mapping):
        learner = as_learner(model, "model")
        return {learner.label: learner}
    if not model:
        raise ValueError("model must hold at least one estimator or learner; got an empty dict.")
    return {str(name): as_learner(each, "model") for name, each in model.items()}


def _check(data: Dataset) -> None:
    if len(data) < MIN_ROWS:
        raise ValueError(f"X must have at least {MIN_ROWS} rows; got {len(data)}.")
    if data.labels is None and len(data.targets) > 1:
        raise ValueError(
            f"y must have one column; got {len(data.targets)}. What limits a model differs from "
            "one target to the next, so diagnose each on its own."
        )
    if not np.ptp(data.targets):
        raise ValueError(f"y must vary; it is constant, {data.y.iloc[0]} in every row.")


def _metric(
    data: Dataset, learners: dict[str, Learner], splits: list[Split], loss: str | None, scoring: Any
) -> metrics.Metric:
    probabilities = all(learner.gives_probabilities for learner in learners.values())
    # The error rate would pick a constant model when one class is rare.
    usual = "squared" if data.labels is None else "brier" if probabilities else "error_rate"
    metric = metrics.loss_metric(loss or usual, usual)
    if scoring is not None:
        metric = metrics.scoring_metric(scoring, metric, data, [held for _, held in splits])
        if metric.loss in ("brier", "log") and not probabilities:
            raise ValueError(
                f"scoring={scoring!r} needs probabilities, which a model does not give."
            )
    for learner in learners.values():
        check_loss(learner, data, metric.loss)
    return metric
