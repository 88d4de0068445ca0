"""Hold-out and K-fold validation of a learner's whole complexity path."""

from functools import partial
from typing import Any

from bvlab._core import checks
from bvlab._core.arrays import Progress
from bvlab.learners import Learner
from bvlab.resampling.cross_validation import Validation, cross_validate
from bvlab.resampling.dataset import Dataset, dataset_for
from bvlab.resampling.splits import make_splits


def validate(
    learner: Learner,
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
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
) -> Validation:
    """Score every complexity of a learner on rows that it was not fitted to.

    Parameters
    ----------
    learner : Learner
        From `bvlab.learners`, such as `KNN()` or `Sklearn(estimator)`.
    X : array-like or DataFrame of shape (n_rows, n_features)
        It may hold missing values, categories and dates. Rows are matched by position.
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
    n_jobs : int, optional
        The number of worker processes; -1 is all cores. The numbers do not depend on it.
    progress : bool or callable, optional
        True draws a bar on standard error. A function is called with the share that is done.

    Returns
    -------
    Validation
        The squared error, or for classes the error rate, of each complexity on each split.

    Examples
    --------
    >>> import bvlab
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True)
    >>> result = bvlab.validate(bvlab.learners.KNN([1, 20, 200]), X, y, cv=10)
    >>> result.best, result.losses.shape
    (20, (3, 10))
    """
    data = dataset_for(learner, X, y, task, groups=groups, time=time, scale=scale)
    result = validate_dataset(learner, data, cv, seed, repeats, n_jobs, progress)
    data.warn()
    return result


def validate_dataset(
    learner: Learner,
    data: Dataset,
    cv: Any,
    seed: int,
    repeats: int = 1,
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
) -> Validation:
    splits = make_splits(data, cv, repeats, checks.whole_number("seed", seed, 0))
    values = data.values_for(learner, min(len(train) for train, _ in splits))
    scores = cross_validate(
        partial(data.predict, learner, values),
        data.targets,
        splits,
        seed,
        classes=data.labels is not None,
        score_training=True,
        n_jobs=n_jobs,
        progress=progress,
    )
    return Validation.of(learner, values, splits, scores, repeats, data.task, tuple(data.remarks))
