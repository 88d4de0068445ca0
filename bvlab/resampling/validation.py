"""Hold-out and K-fold validation of a learner's whole complexity path."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from bvlab._core import checks
from bvlab._core.arrays import Progress
from bvlab.learners import Learner
from bvlab.learners.estimator import as_learner
from bvlab.resampling.cross_validation import Validation, cross_validate
from bvlab.resampling.dataset import Dataset
from bvlab.resampling.splits import make_splits
from bvlab.stats.losses import LOSSES


def validate(
    learner: Any,
    X: Any,
    y: Any,
    cv: Any = 5,
    seed: int = 0,
    *,
    repeats: int = 1,
    groups: Any = None,
    time: Any = None,
    task: str | None = None,
    scale: bool = True,
    loss: str | None = None,
    params: Mapping[str, Any] | None = None,
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
) -> Validation:
    """Score every complexity of a learner on rows that it was not fitted to.

    Parameters
    ----------
    learner : Learner or estimator
        From `bvlab.learners`, such as `KNN()`, or any scikit-learn estimator or pipeline.
    X : array-like, sparse matrix or DataFrame of shape (n_rows, n_features)
        It may hold missing values, categories and dates. Rows are matched by position. An
        estimator gets them as they are given, so they can also be documents or a kernel's.
    y : array-like of shape (n_rows,), or str
        The targets, or the name of a column of `X`.
    cv : int, float, "loo", splitter or iterable of index pairs, default=5
        A number of shuffled folds, a hold-out share, leave-one-out, or scikit-learn's splits.
    seed : int, default=0
        Decides all that is random.
    repeats : int, default=1
        Repeats the folds with new shuffles.
    groups : array-like of shape (n_rows,), or str, optional
        Rows that share a value stay on one side of every split. Text names a column of `X`.
    time : array-like of shape (n_rows,), or str, optional
        Fits are trained on earlier rows and scored on later ones. Text names a column of `X`.
    task : {"regression", "classification"}, optional
        By default an estimator decides, or else the targets do.
    scale : bool, default=True
        Whether built-in learners get standardised numeric columns.
    loss : {"squared", "absolute", "error_rate", "brier", "log"}, optional
        As scikit-learn defines it. By default squared error, or for classes the error rate.
    params : dict, optional
        Arguments for an estimator's `fit`. Those with an entry for each row are split with them.
    n_jobs : int, optional
        The number of worker processes; -1 is all cores. The numbers do not depend on it.
    progress : bool or callable, optional
        True draws a bar on standard error. A function is called with the share that is done.

    Returns
    -------
    Validation
        The loss of each complexity on each split.

    Examples
    --------
    >>> import bvlab
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True)
    >>> result = bvlab.validate(bvlab.learners.KNN([1, 20, 200]), X, y, cv=10)
    >>> result.best, result.losses.shape
    (20, (3, 10))
    """
    learner = as_learner(learner)
    data = Dataset(X, y, task, groups, time, scale, params, task_of(learner, loss))
    loss = loss or ("squared" if data.labels is None else "error_rate")
    check_loss(learner, data, loss)
    splits = make_splits(data, cv, repeats, checks.whole_number("seed", seed, 0))
    values = data.values_for(learner, min(len(train) for train, _ in splits))
    scores = cross_validate(
        partial(data.predict, learner, values),
        data.targets,
        splits,
        seed,
        loss=loss,
        score_training=True,
        n_jobs=n_jobs,
        progress=progress,
    )
    data.warn(remarks := data.remarks(learner, splits))
    return Validation.of(learner, values, splits, scores, repeats, loss, remarks)


def task_of(learner: Learner, loss: str | None) -> str | None:
    """The task that the learner or the loss is meant for."""
    if loss is not None and (not isinstance(loss, str) or loss not in LOSSES):
        raise ValueError(f"loss must be one of {', '.join(LOSSES)}; got {loss!r}.")
    return learner.only_task() or (loss and LOSSES[loss].task)


def check_loss(learner: Learner, data: Dataset, loss: str) -> None:
    accepted = [name for name, each in LOSSES.items() if each.task == data.task]
    if data.labels and not learner.gives_probabilities:
        accepted = ["error_rate"]
    if loss not in accepted:
        raise ValueError(
            f"For {data.task} by {learner.label}, loss must be one of {', '.join(accepted)}; "
            f"got {loss!r}."
        )
