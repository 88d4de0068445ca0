"""Fits a learner to many training sets from one problem, and splits its error."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bvlab import checks
from bvlab.arrays import Floats, Progress
from bvlab.decomposition import Groups, Moments, Strata, best_and_tied, mean_squared_error
from bvlab.learners import Batch, Learner
from bvlab.problems import Problem
from bvlab.problems.base import Truth
from bvlab.randomness import BLOCK, Stream, learner_seeds
from bvlab.results import Choice, Simulation, Terms

MOST_DATASETS = 1_000_000
MOST_TRAINING_CELLS = 5_000_000
MOST_PREDICTIONS_AT_QUERIES = 1_000_000
MOST_PREDICTIONS_AT_ROWS = 10_000_000
_NUMBERS_PER_BATCH = 1_000_000


def simulate(
    problem: Problem,
    learner: Learner,
    n_train: int = 100,
    n_datasets: int = 200,
    seed: int = 0,
    X_query: ArrayLike | None = None,
    *,
    keep: int = 50,
    progress: Progress | None = None,
) -> Simulation:
    """Measure bias², variance and noise at every complexity of `learner`.

    The terms are averaged over `X_query`, or over the input distribution if there is none. The
    result holds the data and predictions of the first `keep` datasets.
    """
    if not isinstance(problem, Problem):
        raise ValueError(
            f"problem must come from bvlab.problems, as Regression(f); got {problem!r}."
        )
    if not isinstance(learner, Learner):
        raise ValueError(
            "learner must come from bvlab.learners, as KNN() or Sklearn(estimator); "
            f"got {learner!r}."
        )
    inputs = problem.distribution
    n_train = checks.whole_number("n_train", n_train, 1, MOST_TRAINING_CELLS // inputs.n_features)
    n_datasets = checks.whole_number("n_datasets", n_datasets, 2, MOST_DATASETS)
    seed = checks.whole_number("seed", seed, 0)
    keep = checks.whole_number("keep", keep, 1)
    values = learner.values_for(n_train, inputs.n_features)
    queries = inputs.random_queries(seed) if X_query is None else inputs.given_queries(X_query)
    _check_size(len(values), "queries in X_query", len(queries.X), MOST_PREDICTIONS_AT_QUERIES)
    _check_size(len(values), "rows in n_train", n_train, MOST_PREDICTIONS_AT_ROWS)

    plan = Plan(problem, learner, values, n_train, seed, queries.X, problem.truth(queries.X))
    tally = None
    for datasets in plan.batches(n_datasets):
        fits = plan.fit(datasets)
        tally = tally or Tally(plan, n_datasets, keep, fits)
        tally.add(fits)
        if progress:
            progress(datasets.stop / n_datasets)
    assert tally is not None
    return tally.result(queries.strata)


def _check_size(n_values: int, name: str, count: int, limit: int) -> None:
    if n_values * count > limit:
        raise ValueError(
            f"The number of values times the {name} must be at most {limit:,}; "
            f"got {n_values:,} × {count:,}."
        )


@dataclass(frozen=True)
class Fits:
    """One batch of datasets and what the learner made of them."""

    datasets: range
    X: Floats
    #: (datasets, outputs, rows), and the fresh targets (datasets, outputs, queries).
    y: Floats
    y_query: Floats
    #: (values, datasets, outputs, queries or rows)
    at_queries: Floats
    at_rows: Floats
    #: As `at_queries`, from noise-free targets; only for a linear learner.
    noise_free: Floats | None


@dataclass(frozen=True)
class Plan:
    """All that decides the fits on any dataset."""

    problem: Problem
    learner: Learner
    values: tuple[Any, ...]
    n_train: int
    seed: int
    X_query: Floats
    truth: Truth

    def batches(self, n_datasets: int) -> Iterator[range]:
        n_points = self.n_train + len(self.X_query)
        per_dataset = n_points * (len(self.values) + self.X_query.shape[1])
        size = _NUMBERS_PER_BATCH // per_dataset
        if 5 * size >= BLOCK:
            size = max(size // BLOCK, 1) * BLOCK
        size = min(max(size, 1), 8 * BLOCK)
        for start in range(0, n_datasets, size):
            yield range(start, min(start + size, n_datasets))

    def fit(self, datasets: range) -> Fits:
        X = self.problem.distribution.training(self.seed, datasets, self.n_train)
        truth = self.problem.truth(X)
        y = self.problem.targets(truth, self.seed, Stream.NOISE, datasets)
        y_query = self.problem.targets(self.truth, self.seed, Stream.TEST_NOISE, datasets)
        X_query = np.broadcast_to(self.X_query, (len(datasets), *self.X_query.shape))
        batch = Batch(
            X,
            np.concatenate([y, truth.mean], axis=1) if self.learner.linear else y,
            np.concatenate([X_query, X], axis=1),
            learner_seeds(self.seed, datasets),
        )
        path = self.learner.predict_path(batch, self.values)
        n_outputs, n_queries = y_query.shape[1:]
        return Fits(
            datasets,
            X,
            y,
            y_query,
            at_queries=path[:, :, :n_outputs, :n_queries],
            at_rows=path[:, :, :n_outputs, n_queries:],
            noise_free=path[:, :, n_outputs:, :n_queries] if self.learner.linear else None,
        )


class Tally:
    """Sums batches of fits as they arrive, and keeps the first few whole."""

    def __init__(self, plan: Plan, n_datasets: int, keep: int, first: Fits) -> None:
        self.plan = plan
        self.n_datasets = n_datasets
        groups = Groups(n_datasets)
        self.noisy = Moments(groups, first.at_queries[:, 0])
        self.noise_free = (
            None if first.noise_free is None else Moments(groups, first.noise_free[:, 0])
        )
        self.test_error = np.zeros(len(plan.values))
        self.train_error = np.zeros(len(plan.values))
        keep = min(keep, n_datasets)
        self.predictions = np.empty((len(plan.values), keep, *first.at_queries.shape[2:]))
        self.X, self.y, self.y_query = (
            np.empty((keep, *array.shape[1:])) for array in (first.X, first.y, first.y_query)
        )

    def add(self, fits: Fits) -> None:
        self.noisy.add(fits.datasets, fits.at_queries)
        if self.noise_free is not None and fits.noise_free is not None:
            self.noise_free.add(fits.datasets, fits.noise_free)
        self.test_error += mean_squared_error(fits.at_queries, fits.y_query).sum(axis=1)
        self.train_error += mean_squared_error(fits.at_rows, fits.y).sum(axis=1)
        kept = slice(fits.datasets.start, fits.datasets.stop)
        room = len(self.X[kept])
        self.predictions[:, kept] = fits.at_queries[:, :room]
        self.X[kept], self.y[kept] = fits.X[:room], fits.y[:room]
        self.y_query[kept] = fits.y_query[:room]

    def result(self, strata: Strata | None) -> Simulation:
        plan, truth = self.plan, self.plan.truth
        bias2, variance = self.noisy.bias2_and_variance(truth.mean)
        if self.noise_free is not None:
            bias2, _ = self.noise_free.bias2_and_variance(truth.mean)
        error = bias2 + variance + truth.noise
        averages = [term.averaged(strata) for term in (bias2, variance, error)]
        terms = Terms.of([average.estimate() for average in averages], truth.noise.mean())
        pointwise = Terms.of([term.at_points() for term in (bias2, variance, error)], truth.noise)

        train_error = self.train_error / self.n_datasets
        order = plan.learner.axis.simple_to_flexible(plan.values, train_error)
        rounding = 1e-24 * float(np.mean(truth.mean**2))
        unsettled = self.noisy.dominated(terms.error.value) & (terms.variance.value > rounding)
        # The floor under bias² counts in the choice, as it does in the table.
        floored = averages[2].moved_to(terms.error.value)
        choice = Choice(*best_and_tied(floored, order, unsettled, rounding))
        return Simulation(
            problem=plan.problem,
            learner=plan.learner,
            values=plan.values,
            order=order,
            n_datasets=self.n_datasets,
            terms=terms,
            pointwise=pointwise,
            test_error=self.test_error / self.n_datasets,
            train_error=train_error,
            choice=choice,
            unsettled=unsettled,
            X_query=plan.X_query,
            truth=truth.mean[0],
            mean_prediction=(self.noise_free or self.noisy).mean()[:, 0],
            predictions=self.predictions[:, :, 0],
            X_train=self.X,
            y_train=self.y[:, 0],
            y_query=self.y_query[:, 0],
        )
