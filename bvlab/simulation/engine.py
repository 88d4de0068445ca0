"""Fits a learner to many training sets from one problem, and splits its error."""

from typing import Any

from numpy.typing import ArrayLike

from bvlab._core import checks, parallel
from bvlab._core.arrays import Progress
from bvlab.learners.estimator import as_learner
from bvlab.problems import Problem
from bvlab.simulation.accumulator import Accumulator, ClassAccumulator
from bvlab.simulation.fitting import Plan
from bvlab.simulation.results import Simulation

MAX_DATASETS = 1_000_000
MAX_TRAINING_CELLS = 5_000_000
MAX_PREDICTIONS_AT_QUERIES = 1_000_000
MAX_PREDICTIONS_AT_ROWS = 10_000_000
MAX_KEPT_NUMBERS = 200_000_000


def simulate(
    problem: Problem,
    learner: Any,
    n_train: int = 100,
    n_datasets: int = 200,
    seed: int = 0,
    X_query: ArrayLike | None = None,
    *,
    keep: int = 50,
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
) -> Simulation:
    """Measure bias², variance and noise at every complexity of a learner.

    The learner is fitted to many training sets, drawn from a problem whose truth is known.

    Parameters
    ----------
    problem : Regression or Classification
        From `bvlab.problems`.
    learner : Learner or estimator
        From `bvlab.learners`, such as `KNN()`, or any scikit-learn estimator.
    n_train : int, default=100
        The rows in each training set.
    n_datasets : int, default=200
        The number of training sets. More measure the terms more exactly.
    seed : int, default=0
        Decides all that is random.
    X_query : array-like of shape (n_queries, n_features), optional
        The inputs over which the terms are averaged. By default, the problem's input distribution.
    keep : int, default=50
        The result holds the data and the predictions of this many datasets.
    n_jobs : int, optional
        The number of worker processes; -1 is all cores. The numbers do not depend on it.
    progress : bool or callable, optional
        True draws a bar on standard error. A function is called with the share that is done.

    Returns
    -------
    Simulation
        The terms and their standard errors, for each complexity.

    Examples
    --------
    >>> import bvlab
    >>> result = bvlab.simulate(bvlab.problems.wave(0.5), bvlab.learners.KNN([1, 10, 50]))
    >>> result.best
    10
    >>> result.to_frame()[["complexity", "bias2", "variance", "noise"]].round(2)
       complexity  bias2  variance  noise
    0           1   0.00      0.25   0.25
    1          10   0.00      0.03   0.25
    2          50   0.33      0.02   0.25
    """
    if not isinstance(problem, Problem):
        raise ValueError(
            f"problem must come from bvlab.problems, as Regression(f); got {problem!r}."
        )
    learner = as_learner(learner)
    learner.check_task(classification=problem.labels is not None)
    inputs = problem.distribution
    n_train = checks.whole_number("n_train", n_train, 1, MAX_TRAINING_CELLS // inputs.n_features)
    n_datasets = checks.whole_number("n_datasets", n_datasets, 2, MAX_DATASETS)
    seed = checks.whole_number("seed", seed, 0)
    keep = checks.whole_number("keep", keep, 1)
    values = learner.values_for(n_train, inputs.n_features)
    queries = inputs.random_queries(seed) if X_query is None else inputs.given_queries(X_query)
    _check_size(len(values), "queries in X_query", len(queries.X), MAX_PREDICTIONS_AT_QUERIES)
    _check_size(len(values), "rows in n_train", n_train, MAX_PREDICTIONS_AT_ROWS)
    n_outputs, keep = len(problem.labels or [0]), min(keep, n_datasets)
    each = n_outputs * (len(values) * len(queries.X) + n_train) + n_train * inputs.n_features
    if keep * each > MAX_KEPT_NUMBERS:
        raise ValueError(
            f"keep must be at most {MAX_KEPT_NUMBERS // each:,} at these sizes, or the result "
            f"would hold over {MAX_KEPT_NUMBERS:,} numbers; got {keep:,}."
        )

    plan = Plan(problem, learner, values, n_train, seed, queries.X, problem.truth(queries.X))
    accumulator_type = Accumulator if problem.labels is None else ClassAccumulator
    accumulator = None
    for fits in parallel.each(plan.fit, list(plan.batches(n_datasets)), n_jobs, progress):
        accumulator = accumulator or accumulator_type(plan, n_datasets, keep, fits)
        accumulator.add(fits)
    assert accumulator is not None
    return accumulator.result(queries.strata)


def _check_size(n_values: int, name: str, count: int, limit: int) -> None:
    if n_values * count > limit:
        raise ValueError(
            f"The number of values times the {name} must be at most {limit:,}; "
            f"got {n_values:,} × {count:,}."
        )
