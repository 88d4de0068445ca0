"""Selecting features before the split: The Elements of Statistical Learning, section 7.10.2.

The labels have nothing to do with the features, so every classifier's true error is 50%.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from bvlab._core.arrays import Floats, Ints, Progress
from bvlab._core.randomness import Stream, generator
from bvlab.learners import KNN
from bvlab.learners.batches import Training
from bvlab.learners.predicting import predict_small
from bvlab.resampling.cross_validation import cross_validate
from bvlab.resampling.splits import shuffled_splits

N_ROWS, N_FEATURES, N_KEPT, N_FOLDS = 50, 5000, 100, 5


@dataclass(frozen=True)
class LeakErrors:
    """Error rates, (datasets, folds), with features selected before the split and inside it."""

    before: Floats
    inside: Floats


@dataclass(frozen=True)
class LeakRun:
    seed: int
    datasets: int = 20

    def run(self, progress: Progress | None = None) -> LeakErrors:
        y, errors = np.arange(N_ROWS) % 2, np.empty((2, self.datasets, N_FOLDS))
        for dataset in range(self.datasets):
            rng = generator(self.seed, Stream.INPUTS, dataset)
            X = rng.standard_normal((N_ROWS, N_FEATURES))
            splits = shuffled_splits(np.arange(N_ROWS), y, N_FOLDS, rng)
            # With labels and guesses of 0 or 1, the squared loss is the error rate.
            predict = partial(_guesses, X, y, _most_correlated(X, y))
            errors[:, dataset] = cross_validate(predict, y[None].astype(float), splits).loss
            if progress:
                progress((dataset + 1) / self.datasets)
        return LeakErrors(*errors)


def _guesses(X: Floats, y: Ints, leaked: Ints, train: Ints, held: Ints, seed: int) -> Floats:
    """(2, 1, held-out rows): 1-NN on the leaked features, and on those selected in this fold."""
    targets = y[None, train].astype(float)
    ways = (X[:, kept] for kept in (leaked, _most_correlated(X[train], y[train])))
    return np.concatenate(
        [predict_small(KNN(), Training(x[train], targets, x[held]), (1,)) for x in ways]
    )


def _most_correlated(X: Floats, y: Ints) -> Ints:
    spread = np.einsum("ij,ij->j", X, X) - X.sum(axis=0) ** 2 / len(X)
    return np.argpartition(-(((y - y.mean()) @ X) ** 2) / spread, N_KEPT)[:N_KEPT]
