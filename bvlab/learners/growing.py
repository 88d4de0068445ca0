"""Grows least-squares trees on many datasets together, one level at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bvlab.arrays import Bools, Floats, Ints
from bvlab.learners.base import Batch
from bvlab.randomness import scramble

# Gains this close are a tie, so that rounding never decides a split.
_TIED = 1 - 1e-9


@dataclass(frozen=True)
class Level:
    """The nodes at one depth. Left children come first, then right, in their parents' order."""

    #: (outputs, nodes): the mean target.
    mean: Floats
    #: The nodes that split, and for each of them the feature and the threshold.
    parents: Ints
    feature: Ints
    threshold: Floats


def predictions_by_depth(batch: Batch, deepest: int, tried: int | None = None) -> Iterator[Floats]:
    """(outputs, datasets, points) at depth 0, 1, ..., until `deepest` or until no node splits.

    Each split chooses among `tried` random features, or among all.
    """
    n_datasets, n_points, n_features = batch.X_new.shape
    # Targets far from zero are moved next to it, which is exact, so that sums keep their digits.
    low, high = batch.y.min(axis=2, keepdims=True), batch.y.max(axis=2, keepdims=True)
    offset = np.where(np.abs(low) > 4 * (high - low), low, 0)
    levels = list(_grow(replace(batch, y=batch.y - offset), deepest, tried or n_features))
    mean = np.concatenate([level.mean for level in levels], axis=1)
    n_nodes = mean.shape[1]
    # A leaf is its own child on both sides. Entry 2i + 1 of `child` is node i's right child.
    child = np.arange(n_nodes).repeat(2)
    threshold, feature = np.zeros(n_nodes), np.zeros(n_nodes, np.int64)
    first = 0
    for level in levels:
        parents = first + level.parents
        first += level.mean.shape[1]
        child[2 * parents] = first + np.arange(len(parents))
        child[2 * parents + 1] = child[2 * parents] + len(parents)
        threshold[parents], feature[parents] = level.threshold, level.feature

    inputs = batch.X_new.ravel()
    first_input = np.arange(0, inputs.size, n_features)
    node = np.arange(n_datasets).repeat(n_points)
    for depth in range(len(levels)):
        if depth:
            x = inputs if n_features == 1 else inputs.take(first_input + feature.take(node))
            right = x > threshold.take(node, mode="wrap")
            node += node
            node += right
            node = child.take(node, mode="wrap")
        predictions = mean.take(node, axis=1, mode="wrap").reshape(-1, n_datasets, n_points)
        yield predictions + offset.swapaxes(0, 1) if offset.any() else predictions


def _grow(batch: Batch, deepest: int, tried: int) -> Iterator[Level]:
    nodes = _OpenNodes(batch, tried)
    for depth in range(deepest + 1):
        y = nodes.targets.take(nodes.order, axis=1, mode="wrap")
        mean = np.add.reduceat(y[:, 0], nodes.starts, axis=1) / nodes.sizes
        cuts = nodes.best_cuts(y, mean, depth) if depth < deepest else _NO_CUTS
        yield Level(mean, cuts.parents, cuts.feature, nodes.thresholds(cuts))
        if not len(cuts.parents):
            return
        nodes.split(cuts)


class _Cuts(NamedTuple):
    """The nodes that split, each after one place in one feature's order."""

    parents: Ints
    feature: Ints
    place: Ints


_NO_CUTS = _Cuts(*np.empty((3, 0), np.int64))


class _OpenNodes:
    """The deepest nodes of all the trees, and the rows in them."""

    def __init__(self, batch: Batch, tried: int) -> None:
        n_datasets, self.n_rows, self.n_features = batch.X.shape
        self.seeds, self.tried = batch.seeds, tried
        columns = np.ascontiguousarray(batch.X.transpose(2, 0, 1))
        self.columns = columns.reshape(self.n_features, -1)
        self.targets = batch.y.transpose(1, 0, 2).reshape(-1, n_datasets * self.n_rows)
        self.rounding = (1e-15 * self.targets.size * np.abs(self.targets).max()) ** 2
        order = columns.argsort(axis=2) + np.arange(n_datasets)[:, None] * self.n_rows
        self._arrange(order.reshape(self.n_features, -1), np.full(n_datasets, self.n_rows))
        self.has_repeats = bool(self._repeats().any())

    def _arrange(self, order: Ints, sizes: Ints) -> None:
        #: (features, places): each node's rows lie together, sorted by that feature.
        self.order = order
        self.sizes = sizes
        self.ends = sizes.cumsum()
        self.starts = self.ends - sizes
        #: (places,): the node that each place belongs to.
        self.node = np.arange(len(sizes)).repeat(sizes)

    def _repeats(self) -> Bools:
        x = np.take_along_axis(self.columns, self.order, axis=1)
        return np.asarray(x[:, :-1] == x[:, 1:])

    def _spread(self, per_node: NDArray[Any]) -> NDArray[Any]:
        return per_node.take(self.node, axis=-1, mode="wrap")

    def _gains(self, y: Floats, mean: Floats) -> Floats:
        """In proportion to the fall in squared error from a cut after each place, or else -1."""
        # Residuals sum to zero in every node, so one running sum serves them all.
        left = (y - self._spread(mean)[:, None]).cumsum(axis=2)
        left *= left
        gain: Floats = left[0] if len(left) == 1 else left.sum(axis=0)
        following = np.arange(1.0, len(self.node) + 1)
        n_pairs = following - self._spread(self.starts.astype(float))
        n_pairs *= self._spread(self.ends.astype(float)) - following
        n_pairs[self.ends - 1] = 1
        gain /= n_pairs
        gain[:, self.ends - 1] = -1
        if self.has_repeats:
            gain[:, :-1][self._repeats()] = -1
        return gain

    def _features_tried(self, gain: Floats, depth: int) -> Bools:
        """(features, nodes): a random few of the features that can cut each node."""
        dataset, row = np.divmod(self.order[0, self.starts], self.n_rows)
        luck = scramble(self.seeds[dataset], row, -1 - depth, np.arange(self.n_features)[:, None])
        luck[np.maximum.reduceat(gain, self.starts, axis=1) < 0] = np.iinfo(np.uint64).max
        return luck <= np.partition(luck, self.tried - 1, axis=0)[self.tried - 1]

    def best_cuts(self, y: Floats, mean: Floats, depth: int) -> _Cuts:
        gain = self._gains(y, mean)
        if self.tried < self.n_features:
            gain[~self._spread(self._features_tried(gain, depth))] = -1
        best = np.full(len(self.sizes), -1.0)
        np.maximum.at(best, self.node, gain[0] if self.n_features == 1 else gain.max(axis=0))
        if ((best >= 0) & (best <= self.rounding)).any():
            # No gain can mean one target throughout, or an XOR that the next cut will resolve.
            differs = (y[:, 0] != self._spread(y[:, 0, self.starts])).any(axis=0)
            best[~np.logical_or.reduceat(differs, self.starts)] = -1
        place = np.flatnonzero(gain >= self._spread(np.where(best < 0, np.inf, best * _TIED)))
        feature = np.zeros_like(place)
        if self.n_features > 1:
            # Ties between features are common in small nodes, and must not favour a column.
            feature, place = np.divmod(place, len(self.node))
            dataset, row = np.divmod(self.order[feature, place], self.n_rows)
            luck = scramble(self.seeds[dataset], depth, row, feature)
            shuffled = np.lexsort((luck, self.node[place]))
            feature, place = feature[shuffled], place[shuffled]
        cuts = _Cuts(self.node.take(place), feature, place)
        repeated = np.flatnonzero(cuts.parents[1:] == cuts.parents[:-1]) + 1
        return _Cuts(*np.delete(cuts, repeated, axis=1)) if len(repeated) else cuts

    def thresholds(self, cuts: _Cuts) -> Floats:
        place = cuts.feature * len(self.node) + cuts.place
        column = cuts.feature * self.columns.shape[1]
        below, above = (self.columns.take(column + self.order.take(place + i)) for i in (0, 1))
        middle = (below + above) / 2
        return np.where(middle < above, middle, below)

    def split(self, cuts: _Cuts) -> None:
        """Go down a level, leaving behind the rows that have reached their leaf."""
        n_left = cuts.place + 1 - self.starts.take(cuts.parents)
        sizes = np.concatenate([n_left, self.sizes.take(cuts.parents) - n_left])
        # Where each child's rows lie now, in the order of the feature that was cut.
        starts = np.concatenate([cuts.place + 1 - n_left, cuts.place + 1])
        order = self.order
        self._arrange(order, sizes)
        places = np.arange(len(self.node)) + self._spread(starts - self.starts)
        if self.n_features == 1:
            self.order = order.take(places, axis=1, mode="wrap")
            return
        side = np.zeros(self.columns.shape[1], np.int8)
        rows = order[self._spread(np.tile(cuts.feature, 2)), places]
        side[rows[: n_left.sum()]], side[rows[n_left.sum() :]] = 1, 2
        sides = side.take(order).ravel()
        halves = [order.compress(sides == half).reshape(self.n_features, -1) for half in (1, 2)]
        self.order = np.concatenate(halves, axis=1)
