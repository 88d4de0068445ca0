"""Draws batches of datasets from a problem, and fits a learner to them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats
from bvlab._core.randomness import BLOCK, Stream, learner_seeds
from bvlab.learners import Batch, Learner
from bvlab.learners.predicting import whole_path
from bvlab.problems import Problem
from bvlab.problems.base import Truth

_NUMBERS_PER_BATCH = 1_000_000
# glibc hands freed memory back to the system until it has seen a larger block freed. Getting it
# again for every batch would take as long as the fitting, so show it one. No page is touched.
np.empty(4 * _NUMBERS_PER_BATCH)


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
    #: An estimator's own one-hot labels, at the queries and then at the rows.
    votes: Floats | None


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

    @property
    def refits(self) -> bool:
        """Whether noise-free targets are fitted too. Class probabilities have no extreme fits."""
        return self.learner.linear and self.problem.labels is None

    def batches(self, n_datasets: int) -> Iterator[range]:
        n_points = self.n_train + len(self.X_query)
        per_dataset = n_points * (len(self.values) * len(self.truth.mean) + self.X_query.shape[1])
        slowness = 1 if self.learner.vectorised else type(self.learner).cost
        size = int(_NUMBERS_PER_BATCH / (per_dataset * slowness))
        if 5 * size >= BLOCK:
            size = max(size // BLOCK, 1) * BLOCK
        size = min(max(size, 1), 8 * BLOCK)
        for start in range(0, n_datasets, size):
            yield range(start, min(start + size, n_datasets))

    def fit(self, datasets: range) -> Fits:
        X, truth, y = self.problem.sample(self.seed, datasets, self.n_train)
        y_query = self.problem.targets(self.truth, self.seed, Stream.TEST_NOISE, datasets)
        X_query = np.broadcast_to(self.X_query, (len(datasets), *self.X_query.shape))
        batch = Batch(
            X,
            np.concatenate([y, truth.mean], axis=1) if self.refits else y,
            np.concatenate([X_query, X], axis=1),
            learner_seeds(self.seed, datasets),
            self.problem.labels,
            ends_with_rows=True,
        )
        _, path, votes, _ = whole_path(self.learner, batch, self.values)
        n_outputs, n_queries = y_query.shape[1:]
        return Fits(
            datasets,
            X,
            y,
            y_query,
            at_queries=path[:, :, :n_outputs, :n_queries],
            at_rows=path[:, :, :n_outputs, n_queries:],
            noise_free=path[:, :, n_outputs:, :n_queries] if self.refits else None,
            votes=votes,
        )
