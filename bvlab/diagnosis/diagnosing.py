"""Measures each model, and puts together what is found about one of them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from bvlab._core import checks, parallel
from bvlab._core.arrays import Progress
from bvlab.diagnosis import suspects
from bvlab.diagnosis.comparison import baseline_excess, best_of, comparison
from bvlab.diagnosis.result import Diagnosis
from bvlab.diagnosis.segments import most_uneven
from bvlab.diagnosis.verdict import FACTOR, MIN_ROWS_TO_TELL, SOLVED
from bvlab.learners import Learner, Sklearn
from bvlab.learners.estimator import as_learner
from bvlab.resampling.columns import as_frame
from bvlab.resampling.dataset import MIN_ROWS, Dataset
from bvlab.resampling.learning_curve import Trial
from bvlab.resampling.nested import folds_within, outer_splits
from bvlab.resampling.validation import check_loss, task_of
from bvlab.stats.forecast import Curve, Forecast, forecast

FACTORS = (1, 2, FACTOR, 10)
#: By default a model is fitted to at most this many times the table's rows in all.
MAX_PASSES = 50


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
    about: str | None = None,
    budget: int | Mapping[str, int] | None = None,
    params: Mapping[str, Any] | None = None,
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
) -> Diagnosis:
    """Find out whether more rows would help a model, by how much, and what else to try.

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
    about : str, optional
        Which of several models to diagnose. By default, the best.
    budget : int or dict of int by name, optional
        The most rows that a model is fitted to in all. A small budget means fewer folds, and then
        sampled training rows. By default 50 times the table's rows, and less for a large table.
    params : dict, optional
        Arguments for an estimator's `fit`. Those with an entry for each row are split with them.
    n_jobs : int, optional
        The number of worker processes; -1 is all cores. The numbers do not depend on it.
    progress : bool or callable, optional
        True draws a bar on standard error. A function is called with the share that is done.

    Returns
    -------
    Diagnosis
        The verdict, the learning curve and its forecast, and where the error lies.

    Examples
    --------
    >>> import bvlab
    >>> from sklearn.datasets import make_friedman1
    >>> from sklearn.linear_model import LinearRegression
    >>> X, y = make_friedman1(600, noise=1, random_state=0)
    >>> bvlab.diagnose(LinearRegression(), X, y).more_rows_help
    'no'
    >>> bvlab.diagnose(bvlab.learners.KNN(), X, y).more_rows_help
    'yes'
    """
    learners, seed = _named(model), checks.whole_number("seed", seed, 0)
    for name in (about, *(budget if isinstance(budget, Mapping) else ())):
        if name is not None and name not in learners:
            raise ValueError(f"about and budget must name one of {list(learners)}; got {name!r}.")
    usual_task = next(filter(None, (task_of(each, loss) for each in learners.values())), None)
    data = Dataset(X, y, task, groups, time, params=params, usual_task=usual_task)
    if len(data) < MIN_ROWS:
        raise ValueError(f"X must have at least {MIN_ROWS} rows; got {len(data)}.")
    loss = loss or _usual_loss(data, list(learners.values()))
    splits, trials = outer_splits(data, seed), {}
    for name, learner in learners.items():
        check_loss(learner, data, loss)
        most = budget.get(name) if isinstance(budget, Mapping) else budget
        most = MAX_PASSES * len(data) if most is None else checks.whole_number("budget", most, 100)
        trials[name] = Trial(learner, data, loss, folds_within(data, splits, seed, most))

    with parallel.reporting(progress) as report:
        # Rivals are only measured at the two largest sizes.
        chosen = about or (next(iter(trials)) if len(trials) == 1 else None)
        steps = len(trials) + (0 if chosen else 0.6)
        for step, (name, trial) in enumerate(trials.items()):
            try:
                trial.run(name == chosen, n_jobs, parallel.part(report, step, steps))
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from error
        if not chosen:
            chosen = best_of(trials)
            trials[chosen].run(True, n_jobs, lambda share: report(1 - 0.6 * (1 - share) / steps))
    index = next(
        (each.index for each in (X, y) if isinstance(each, pd.DataFrame | pd.Series)), None
    )
    found = _diagnosis(chosen, trials, index, len(splits))
    data.warn(data.remarks(trials[chosen].learner))
    return found


def _named(model: Any) -> dict[str, Learner]:
    if not isinstance(model, Mapping):
        learner = as_learner(model, "model")
        return {learner.label: learner}
    if not model:
        raise ValueError("model must hold at least one estimator or learner; got an empty dict.")
    return {str(name): as_learner(each, "model") for name, each in model.items()}


def _usual_loss(data: Dataset, learners: list[Learner]) -> str:
    if data.labels is None:
        return "squared"
    # The error rate would pick a constant model when one class is rare.
    return "brier" if all(learner.gives_probabilities for learner in learners) else "error_rate"


def _diagnosis(name: str, trials: dict[str, Trial], index: Any, n_splits: int) -> Diagnosis:
    trial = trials[name]
    data, curve, factors = trial.data, trial.learning_curve(), np.array(FACTORS)
    sizes, errors, variances = curve[["rows", "error", "variance"]].to_numpy().T
    measured = Curve(sizes, errors, variances, trial.fall_errors(), data.time is not None)
    ahead = forecast(measured, len(data), factors)
    over_constant = baseline_excess(trial)
    baseline = max(trial.mean(trial.losses) + over_constant.mean, 0)
    solved = ahead.error <= SOLVED * baseline
    answer = ahead.answer(FACTORS.index(FACTOR))
    if solved or len(data) < MIN_ROWS_TO_TELL or len(curve) < 2:
        answer = "no" if solved else "unsure"
    if solved:
        ahead = Forecast(ahead.error, *np.zeros((3, len(factors))))
    by_row = pd.DataFrame(
        {
            "error": trial.by_row(trial.losses),
            "variance": trial.by_row([each.variance for each in trial.halves]),
        },
        index,
    )
    columns, classes = _columns(data, trial.learner), data.labels is not None
    # Groups that are mostly single rows only keep copies together.
    grouped = data.given_groups is not None and data.groups.max() < 0.6 * len(data)
    unit = "time" if data.time is not None else "groups" if grouped else "rows"
    seed_variance, variance = trial.seed_variances()
    # A class's loss is bounded, and a good classifier's always lies in a few rows.
    losses = by_row.error.to_numpy()[: 0 if classes or solved else None]
    return Diagnosis(
        model=name,
        setting=trial.setting_label,
        learner=trial.learner,
        loss_name=trial.loss,
        target=None if data.y.name == "" else data.y.name,
        more_rows_help=answer,
        learning_curve=curve,
        forecast=pd.DataFrame(
            {
                "rows": factors * len(data),
                "error": ahead.error * (1 - ahead.gain),
                "gain": ahead.gain,
                "gain_low": ahead.low,
                "gain_high": ahead.high,
            },
            pd.Index(factors, name="factor"),
        ),
        baseline_error=baseline,
        beats_baseline=over_constant.low > 0,
        seed_variance=seed_variance,
        seed_share=seed_variance / variance if variance > 1e-20 * baseline else 0.0,
        by_row=by_row,
        comparison=comparison(trials),
        values=trial.values,
        path=trial.path,
        leaks=suspects.leaks(columns, data.targets, classes, data.time),
        unit=unit,
        ordered_by=suspects.ordering_column(columns) if unit == "rows" else None,
        extreme_rows=suspects.extreme_rows(losses),
        uneven_column=most_uneven(by_row, columns),
        remarks=(*data.remarks(trial.learner), *_savings(trials, n_splits)),
        columns=columns,
        y=data.y,
    )


def _columns(data: Dataset, learner: Learner) -> pd.DataFrame:
    if not data.is_table or (isinstance(learner, Sklearn) and learner.pairwise):
        return pd.DataFrame(index=range(len(data)))
    frame = as_frame(data.X)
    plain = [pd.api.types.is_hashable(cell) for cell in frame.iloc[0]] & ~frame.columns.duplicated()
    return frame if plain.all() else frame.loc[:, plain]


def _savings(trials: dict[str, Trial], n_splits: int) -> list[str]:
    """What a budget has left out."""
    remarks = []
    for name, trial in trials.items():
        fold = trial.folds[0]
        if fold.sampled:
            remarks.append(
                f"To save time, {name} is fitted to a sample of {fold.levels[0].n_rows:,.0f} rows "
                "at most, so with all the rows it may do better than its comparison shows."
            )
        elif len(trial.folds) < n_splits:
            remarks.append(
                f"To save time, {name} is scored on {len(trial.folds)} of the {n_splits} folds."
            )
    return remarks
