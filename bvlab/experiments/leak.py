"""Selecting features before the split: The Elements of Statistical Learning, section 7.10.2.

The labels have nothing to do with the features, so every classifier's true error is 50%.
"""

from dataclasses import dataclass

import numpy as np

from bvlab._core.arrays import Floats, Ints, Progress
from bvlab._core.randomness import Stream, generator
from bvlab.learners import KNN
from bvlab.resampling.splits import shuffled_splits

N_ROWS, N_FEATURES, N_KEPT, N_FOLDS = 50, 5000, 100, 5


@dataclass(frozen=True)
class Leak:
    """Error rates, (datasets, folds), with features selected before the split and inside it."""

    before: Floats
    inside: Floats


@dataclass(frozen=True)
class LeakRun:
    seed: int
    datasets: int = 20

    def run(self, progress: Progress | None = None) -> Leak:
        y, everything = np.arange(N_ROWS) % 2, np.arange(N_ROWS)
        errors = np.empty((2, self.datasets, N_FOLDS))
        for dataset in range(self.datasets):
            rng = generator(self.seed, Stream.INPUTS, dataset)
            X = rng.standard_normal((N_ROWS, N_FEATURES))
            leaked = _most_correlated(X, y)
            for fold, (train, held) in enumerate(shuffled_splits(everything, y, N_FOLDS, rng)):
                for way, kept in enumerate((leaked, _most_correlated(X[train], y[train]))):
                    rows = X[:, kept]
                    guesses = KNN().predict_one(
                        rows[train], y[None, train].astype(float), rows[held], (1,)
                    )
                    errors[way, dataset, fold] = np.mean(guesses[0, 0] != y[held])
            if progress:
                progress((dataset + 1) / self.datasets)
        return Leak(*errors)


def _most_correlated(X: Floats, y: Ints) -> Ints:
    spread = np.einsum("ij,ij->j", X, X) - X.sum(axis=0) ** 2 / len(X)
    return np.argpartition(-(((y - y.mean()) @ X) ** 2) / spread, N_KEPT)[:N_KEPT]
