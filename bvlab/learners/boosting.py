"""Gradient boosting for squared loss: each round is one step of the path."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

import numpy as np

from bvlab._core import checks
from bvlab._core.arrays import Floats
from bvlab._core.randomness import scramble
from bvlab.learners.base import Axis, Learner, ladder, staged
from bvlab.learners.batches import Batch, Stage, Training
from bvlab.learners.fitted import FittedModel
from bvlab.learners.growing import Trees
from bvlab.learners.tree_models import Branches, FittedBoosting

MAX_ROUNDS = 10_000
#: The most that scikit-learn's histograms take, and how many of them go to each tail.
_BINS, _BINS_IN_A_TAIL = 255, 40


class Boosting(Learner):
    """Gradient boosting: from the mean, each round adds a small tree fitted to what is left.

    Parameters
    ----------
    values : iterable of int, optional
        The numbers of rounds. By default, a range that suits the size of the data.
    rate : float, default=0.3
        The share of each tree that is added; above 0 and at most 1.
    depth : int, default=2
        The depth of each tree.

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> simulate(problems.wave(), learners.Boosting([1, 10, 100]), n_datasets=20).best
    10
    """

    key = "boosting"
    label = "Boosting"
    explanation = "Adds small trees, each fitted to what the others missed. More rounds bend more."
    axis = Axis("rounds", "boosting rounds", log=True)
    cost = 25
    extrapolates = False

    def __init__(
        self, values: Iterable[int] | None = None, rate: float = 0.3, depth: int = 2
    ) -> None:
        super().__init__(values)
        self.rate = checks.finite_number("rate", rate)
        if not 0 < self.rate <= 1:
            raise ValueError(f"rate must be above 0 and at most 1; got {rate!r}.")
        self.depth = checks.whole_number("depth", depth, 1)

    def check_value(self, value: object) -> int:
        return checks.whole_number("Each number of rounds in values", value, 1, MAX_ROUNDS)

    def default_values(self, n_rows: int, n_features: int) -> Iterable[int]:
        return ladder(100, most=20)

    def _rounds(self, batch: Batch, count: int) -> Iterator[tuple[Trees, Floats]]:
        """Each round's trees, and how far the predictions have then come from the mean target."""
        everywhere, n_rows = np.concatenate([batch.X, batch.X_new], axis=1), batch.X.shape[1]
        targets = batch.y - batch.y.mean(axis=2, keepdims=True)
        fit = np.zeros((*batch.y.shape[:2], everywhere.shape[1]))
        for seeds in scramble(batch.seeds, np.arange(1, count + 1)[:, None]).view(np.int64):
            residuals = Batch(batch.X, targets - fit[..., :n_rows], everywhere, seeds)
            trees = Trees(residuals, self.depth)
            fit += self.rate * trees.predict([self.depth])[0]
            yield trees, fit[..., n_rows:]

    def predict_path(self, batch: Batch, values: tuple[int, ...]) -> Floats:
        path, rounds = batch.empty_path(len(values)), np.array(values)
        for done, (_, fit) in enumerate(self._rounds(batch, max(values)), start=1):
            if done in values:
                path[rounds == done] = fit + batch.y.mean(axis=2, keepdims=True)
        return path

    def fit_path(self, one: Training, values: tuple[int, ...]) -> list[FittedModel]:
        if self.is_large(one.X, len(one.y), batched=False):
            model, edges = self._on_histograms(one, max(values))
            # It has no public way to its trees. A test holds these to its predictions.
            trees = [_branches(each.nodes, edges, self.rate) for (each,) in model._predictors]
        else:
            trees = [each.branches()[0] for each, _ in self._rounds(one.batch(), max(values))]
        return [FittedBoosting(self, n, one, trees[:n], self.depth, self.rate) for n in values]

    def is_large(self, X: Floats, n_outputs: int, batched: bool) -> bool:
        smallest = 8000 if X.shape[1] == 1 else 2500 * batched
        return n_outputs == 1 and X.size > smallest

    def _on_histograms(self, one: Training, rounds: int) -> tuple[Any, list[Floats]]:
        """scikit-learn's booster, fitted to binned features; and the edges of their bins."""
        from sklearn.ensemble import HistGradientBoostingRegressor

        model = HistGradientBoostingRegressor(
            learning_rate=self.rate,
            max_iter=rounds,
            max_depth=self.depth,
            max_leaf_nodes=None,
            min_samples_leaf=1,
            early_stopping=False,
            random_state=one.seed % 2**32,
        )
        edges = [_edges(column) for column in one.X.T]
        return model.fit(_binned(one.X, edges, "F"), one.y[0]), edges

    def predict_large(self, one: Training, values: tuple[int, ...]) -> Iterator[Stage]:
        model, edges = self._on_histograms(one, max(values))
        for done, fit in enumerate(model.staged_predict(_binned(one.X_new, edges, "C")), start=1):
            if done in values:
                yield from staged(values, done, fit[None].copy())


def _edges(column: Floats) -> Floats:
    """The edges of a feature's bins, which narrow to single rows at its ends.

    Bins of equal counts would lump the extreme rows together, where a curve is often steepest.
    """
    ordered = np.sort(column)
    gaps = np.flatnonzero(np.diff(ordered))
    if len(gaps) >= _BINS:
        tail = np.array(ladder(len(gaps) // 8, _BINS_IN_A_TAIL)) - 1
        even = np.linspace(0, len(column) - 2, _BINS - 1 - 2 * len(tail))
        middle = gaps.searchsorted(even).clip(max=len(gaps) - 1)
        gaps = gaps[np.unique(np.r_[tail, middle, len(gaps) - 1 - tail])]
    return (ordered[gaps] + ordered[gaps + 1]) / 2


def _binned(X: Floats, edges: list[Floats], order: Literal["C", "F"]) -> Floats:
    binned = np.empty(X.shape, order=order)
    for feature, column in enumerate(X.T):
        binned[:, feature] = edges[feature].searchsorted(column)
    return binned


def _branches(nodes: Any, edges: list[Floats], rate: float) -> Branches:
    """One of scikit-learn's trees on binned features, in the features' own units."""
    leaf, feature = nodes["is_leaf"].astype(bool), nodes["feature_idx"].astype(np.int64)
    cuts = zip(feature, nodes["num_threshold"].astype(int), leaf, strict=True)
    thresholds = np.array([0 if is_leaf else edges[f][at] for f, at, is_leaf in cuts], float)
    left, right = (np.where(leaf, np.arange(len(nodes)), nodes[side]) for side in ("left", "right"))
    # Its leaves have already been multiplied by the rate.
    return Branches(
        feature, thresholds, left, right, nodes["value"][None] / np.where(leaf, rate, 1)
    )
