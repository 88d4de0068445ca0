"""Grows least-squares trees on many datasets together, one level at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bvlab._core.arrays import Bools, Floats, Ints
from bvlab._core.randomness import scramble
from bvlab.learners.batches import Batch
from bvlab.learners.tree_models import Branches

# Gains this close are a tie, so that rounding never decides a split.
TIED = 1 - 1e-9


@dataclass(frozen=True)
class TreeLevel:
    """The nodes at one depth. Left children come first, then right, in their parents' order."""

    #: (outputs, nodes): the mean target.
    mean: Floats
    #: The nodes that split, and for each of them the feature and the threshold.
    parents: Ints
    feature: Ints
    threshold: Floats


class Trees:
    """A tree for each dataset of a batch, to depth `deepest` or until no node splits.

    Each split chooses among `tried` random features, or among all.
    """

    def __init__(self, batch: Batch, deepest: int, tried: int | None = None) -> None:
        self._batch = batch
        # Targets far from zero are moved next to it, which is exact, so sums keep their digits.
        low, high = batch.y.min(axis=2, keepdims=True), batch.y.max(axis=2, keepdims=True)
        self._offset = np.where(np.abs(low) > 4 * (high - low), low, 0)
        moved = replace(batch, y=batch.y - self._offset)
        levels = list(_grow(moved, deepest, tried or batch.X.shape[2]))
        self._depth = len(levels) - 1
        # Node i has the entries 2i and 2i + 1, which lead left and right. A leaf leads to itself.
        self._mean = np.concatenate([level.mean for level in levels], axis=1).repeat(2, axis=1)
        n_entries = self._mean.shape[1]
        self._child = np.arange(n_entries) & ~1
        self._threshold, self._feature = np.zeros(n_entries), np.zeros(n_entries, np.int64)
        first = 0
        for level in levels:
            parents = first + 2 * level.parents
            first += 2 * level.mean.shape[1]
            left = np.arange(first, first + 2 * len(parents), 2)
            self._child[parents], self._child[parents + 1] = left, left + 2 * len(parents)
            self._threshold[parents], self._feature[parents] = level.threshold, level.feature

    def branches(self) -> list[Branches]:
        """Each dataset's tree. They share their arrays, and differ in their roots."""
        left, right, means = self._child[::2] // 2, self._child[1::2] // 2, self._mean[:, ::2]
        splits = self._feature[::2], self._threshold[::2], left, right
        return [
            Branches(*splits, means + offset if offset.any() else means, root)
            for root, offset in enumerate(self._offset)
        ]

    def predict(self, depths: Sequence[int]) -> Floats:
        """(depths, datasets, outputs, points), as if the trees were cut off at each depth."""
        n_datasets, n_points, n_features = self._batch.X_new.shape
        inputs = self._batch.X_new.reshape(n_datasets, -1)
        first_input = np.arange(0, inputs.size, n_features).reshape(n_datasets, n_points)
        node = np.arange(0, 2 * n_datasets, 2)[:, None].repeat(n_points, axis=1)
        path, depth = np.empty((len(depths), len(self._mean), n_datasets, n_points)), 0
        for index in np.argsort(depths):
            while depth < min(depths[index], self._depth):
                x = (
                    inputs
                    if n_features == 1
                    else inputs.take(first_input + self._feature.take(node))
                )
                node += x > self._threshold.take(node, mode="clip")
                node, depth = self._child.take(node, mode="clip"), depth + 1
            self._mean.take(node, axis=1, mode="clip", out=path[index])
        path = path.swapaxes(1, 2)
        return path + self._offset if self._offset.any() else path


def _grow(batch: Batch, deepest: int, tried: int) -> Iterator[TreeLevel]:
    nodes = _OpenNodes(batch, tried)
    for depth in range(deepest + 1):
        y = nodes.targets.take(nodes.order, axis=1, mode="clip")
        mean = np.add.reduceat(y[:, 0], nodes.starts, axis=1) / nodes.sizes
        splits = nodes.best_splits(y, mean, depth) if depth < deepest else _NO_SPLITS
        yield TreeLevel(mean, splits.parents, splits.feature, nodes.thresholds(splits))
        if not len(splits.parents):
            return
        nodes.split(splits)


class _Splits(NamedTuple):
    """The nodes that split, each after one place in one feature's order."""

    parents: Ints
    feature: Ints
    place: Ints


_NO_SPLITS = _Splits(*np.empty((3, 0), np.int64))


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
        self.counting = np.arange(1.0, len(self.node) + 1)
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
        return per_node.take(self.node, axis=-1, mode="clip")

    def _gains(self, y: Floats, mean: Floats) -> Floats:
        """In proportion to the fall in squared error from a split after each place, or else -1."""
        # Residuals sum to zero in every node, so one running sum serves them all.
        left = (y - self._spread(mean)[:, None]).cumsum(axis=2)
        left *= left
        gain: Floats = left[0] if len(left) == 1 else left.sum(axis=0)
        following, last = self.counting[: len(self.node)], self.ends - 1
        n_pairs = following - self._spread(self.starts.astype(float))
        n_pairs *= self._spread(self.ends.astype(float)) - following
        n_pairs[last] = 1
        gain /= n_pairs
        for row in gain:
            row[last] = -1
        if self.has_repeats:
            gain[:, :-1][self._repeats()] = -1
        return gain

    def _features_tried(self, gain: Floats, depth: int) -> Bools:
        """(features, nodes): a random few of the features that can split each node."""
        dataset, row = np.divmod(self.order[0, self.starts], self.n_rows)
        priority = scramble(
            self.seeds[dataset], row, -1 - depth, np.arange(self.n_features)[:, None]
        )
        priority[np.maximum.reduceat(gain, self.starts, axis=1) < 0] = np.iinfo(np.uint64).max
        return priority <= np.partition(priority, self.tried - 1, axis=0)[self.tried - 1]

    def best_splits(self, y: Floats, mean: Floats, depth: int) -> _Splits:
        gain = self._gains(y, mean)
        if self.tried < self.n_features:
            gain[~self._spread(self._features_tried(gain, depth))] = -1
        at_places = gain[0] if self.n_features == 1 else gain.max(axis=0)
        # The same result either way: reduceat is quicker for large nodes, and at for small ones.
        if len(self.node) > 8 * len(self.sizes):
            best = np.maximum.reduceat(at_places, self.starts)
        else:
            best = np.full(len(self.sizes), -1.0)
            np.maximum.at(best, self.node, at_places)
        if ((best >= 0) & (best <= self.rounding)).any():
            # No gain can mean one target throughout, or an XOR that the next split will resolve.
            differs = (y[:, 0] != self._spread(y[:, 0, self.starts])).any(axis=0)
            best[~np.logical_or.reduceat(differs, self.starts)] = -1
        place = np.flatnonzero(gain >= self._spread(np.where(best < 0, np.inf, best * TIED)))
        feature = np.zeros_like(place)
        if self.n_features > 1:
            # Ties between features are common in small nodes, and must not favour a column.
            feature, place = np.divmod(place, len(self.node))
            dataset, row = np.divmod(self.order[feature, place], self.n_rows)
            priority = scramble(self.seeds[dataset], depth, row, feature)
            shuffled = np.lexsort((priority, self.node[place]))
            feature, place = feature[shuffled], place[shuffled]
        splits = _Splits(self.node.take(place), feature, place)
        repeated = np.flatnonzero(splits.parents[1:] == splits.parents[:-1]) + 1
        return _Splits(*np.delete(splits, repeated, axis=1)) if len(repeated) else splits

    def thresholds(self, splits: _Splits) -> Floats:
        place = splits.feature * len(self.node) + splits.place
        column = splits.feature * self.columns.shape[1]
        below, above = (self.columns.take(column + self.order.take(place + i)) for i in (0, 1))
        middle = (below + above) / 2
        return np.where(middle < above, middle, below)

    def split(self, splits: _Splits) -> None:
        """Go down a level, leaving behind the rows that have reached their leaf."""
        n_left = splits.place + 1 - self.starts.take(splits.parents)
        sizes = np.concatenate([n_left, self.sizes.take(splits.parents) - n_left])
        # Where each child's rows lie now, in the order of the feature that was split.
        starts = np.concatenate([splits.place + 1 - n_left, splits.place + 1])
        order = self.order
        self._arrange(order, sizes)
        places = np.arange(len(self.node)) + self._spread(starts - self.starts)
        if self.n_features == 1:
            self.order = order.take(places, axis=1, mode="clip")
            return
        side = np.zeros(self.columns.shape[1], np.int8)
        rows = order[self._spread(np.tile(splits.feature, 2)), places]
        side[rows[: n_left.sum()]], side[rows[n_left.sum() :]] = 1, 2
        sides = side.take(order).ravel()
        halves = [order.compress(sides == half).reshape(self.n_features, -1) for half in (1, 2)]
        self.order = np.concatenate(halves, axis=1)
