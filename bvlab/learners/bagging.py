"""Bagged trees: a running mean over trees gives every ensemble size."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from bvlab._core import checks
from bvlab._core.arrays import Floats, Ints
from bvlab._core.randomness import scramble
from bvlab.learners.base import Axis, Learner, ladder, staged
from bvlab.learners.batches import Batch, Stage, Training
from bvlab.learners.fitted import FittedModel
from bvlab.learners.growing import Trees
from bvlab.learners.large_trees import Grower
from bvlab.learners.tree_models import FittedBag

MAX_TREES = 2000
_CELLS_AT_ONCE = 100_000


class BaggedTrees(Learner):
    """The mean of trees, each grown on a bootstrap sample. It can classify.

    Parameters
    ----------
    values : iterable of int, optional
        The numbers of trees. By default, a range that suits the size of the data.
    depth : int, optional
        The trees' depth. By default they are grown in full.

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> one, many = simulate(problems.wave(), learners.BaggedTrees([1, 20])).to_frame().variance
    >>> round(many / one, 1)
    0.5
    """

    key = "bagged_trees"
    label = "Bagged trees"
    explanation = "Averages full trees, each grown on a resample. More trees only steady the fit."
    axis = Axis("trees", "number of trees", log=True, overfits=False, label="Ensemble size")
    classifies = True
    cost = 25
    extrapolates = False
    vectorised = False

    def __init__(self, values: Iterable[int] | None = None, depth: int | None = None) -> None:
        super().__init__(values)
        self.depth = None if depth is None else checks.whole_number("depth", depth, 0)

    def check_value(self, value: object) -> int:
        return checks.whole_number("Each number of trees in values", value, 1, MAX_TREES)

    def default_values(self, n_rows: int, n_features: int) -> Iterable[int]:
        return ladder(50 if n_features == 1 else 20, most=14)

    def features_tried(self, n_features: int, classification: bool) -> int:
        """How many features each split may choose from."""
        return n_features

    def predict_path(self, batch: Batch, values: tuple[int, ...]) -> Floats:
        path, counts = batch.empty_path(len(values)), np.array(values)
        n_rows, n_features = batch.X.shape[1:]
        step = max(_CELLS_AT_ONCE // ((n_rows + batch.X_new.shape[1]) * n_features), 1)
        for dataset, (X, y, X_new) in enumerate(zip(batch.X, batch.y, batch.X_new, strict=True)):
            seed = int(batch.seeds[dataset])
            samples = bootstrap_samples(seed, max(values), n_rows)
            on_a_line = n_features == 1 and self.depth is None and len(np.unique(X)) == n_rows
            for first in range(0, len(samples), step):
                rows = samples[first : first + step]
                numbers = np.arange(first, first + len(rows))
                if on_a_line:
                    trees = y[:, _nearest_sampled(X[:, 0], rows, X_new[:, 0])]
                else:
                    forest = self._grown(Training(X, y, X_new, seed, batch.labels), rows, numbers)
                    trees = forest.predict([self._deepest(n_rows)])[0].swapaxes(0, 1)
                # Row v of the weights counts the trees that ensemble v includes.
                weights = (numbers < counts[:, None]) / counts[:, None]
                share = (weights @ trees).swapaxes(0, 1)
                path[:, dataset] = share + path[:, dataset] if first else share
        return path

    def _deepest(self, n_rows: int) -> int:
        return n_rows if self.depth is None else self.depth

    def _grown(self, one: Training, samples: Ints, numbers: Ints) -> Trees:
        """The trees with these numbers, each on its sample of the rows."""
        at = np.broadcast_to(one.X_new, (len(samples), *one.X_new.shape))
        seeds = scramble(one.seed, numbers).view(np.int64)
        forest = Batch(one.X[samples], one.y[:, samples].swapaxes(0, 1), at, seeds)
        tried = self.features_tried(one.X.shape[1], one.labels is not None)
        return Trees(forest, self._deepest(len(one.X)), tried)

    def fit_path(self, one: Training, values: tuple[int, ...]) -> list[FittedModel]:
        samples = bootstrap_samples(one.seed, max(values), len(one.X))
        # Judged as if inputs repeated: the lookup on a line gives predictions, but no trees.
        if self._outgrows_batches(one.X, len(one.y)):
            grower = Grower(one)
            trees = [grower.branches(each) for each in self._large_trees(grower, one, max(values))]
        else:
            trees = self._grown(one, samples, np.arange(len(samples))).branches()
        depth = self._deepest(len(one.X))
        return [FittedBag(self, n, one, trees[:n], depth, samples[:n]) for n in values]

    def is_large(self, X: Floats, n_outputs: int, batched: bool) -> bool:
        on_a_line = X.shape[1] == 1 and self.depth is None and n_outputs <= 3
        by_lookup = on_a_line and (batched or len(np.unique(X)) == len(X))
        return not by_lookup and self._outgrows_batches(X, n_outputs)

    def _outgrows_batches(self, X: Floats, n_outputs: int) -> bool:
        # Batched growing works out every feature's splits, also those that a forest does not try.
        waste = X.shape[1] / self.features_tried(X.shape[1], n_outputs > 1) * max(n_outputs / 3, 1)
        return X.size * waste**0.5 > 2000

    def _large_trees(self, grower: Grower, one: Training, n_trees: int) -> Iterator[Any]:
        rng, (n_rows, n_features) = np.random.default_rng(one.seed), one.X.shape
        tried = self.features_tried(n_features, one.labels is not None)
        depth = None if self.depth is None else max(self.depth, 1)
        for count in range(1, n_trees + 1):
            drawn = np.bincount(bootstrap_samples(rng, 1, n_rows)[0], minlength=n_rows)
            yield grower.grow(depth, one.seed + count, tried, drawn.astype(float))

    def predict_large(self, one: Training, values: tuple[int, ...]) -> Iterator[Stage]:
        grower, total = Grower(one), np.zeros((len(one.X_new), len(one.y))).T
        for count, tree in enumerate(self._large_trees(grower, one, max(values)), start=1):
            total += grower.means(tree, tree.apply(grower.X_new) * (self.depth != 0))
            if count in values:
                yield from staged(values, count, total / count)


def bootstrap_samples(seed: int | np.random.Generator, n_trees: int, n_rows: int) -> Ints:
    """(trees, rows). More trees keep the earlier samples."""
    return (np.random.default_rng(seed).random((n_trees, n_rows)) * n_rows).astype(np.int64)


def _nearest_sampled(x: Floats, samples: Ints, new: Floats) -> Ints:
    """(trees, points): on a line, a full tree predicts the target of its nearest row."""
    order = x.argsort()
    padded = np.r_[-np.inf, x[order], np.inf]
    sampled = np.zeros((len(samples), len(padded)), bool)
    np.put_along_axis(sampled, order.argsort()[samples] + 1, True, axis=1)
    places = np.arange(len(padded))
    below = np.maximum.accumulate(sampled * places, axis=1)
    above = np.minimum.accumulate(np.where(sampled, places, places[-1])[:, ::-1], axis=1)[:, ::-1]
    gap = padded.searchsorted(new)
    left, right = below.take(gap - 1, axis=1), above.take(gap, axis=1)
    return order.take(np.where(2 * new > padded.take(left) + padded.take(right), right, left) - 1)
