"""A fitted tree, and fitted ensembles of trees."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bvlab._core.arrays import Floats, Ints
from bvlab.learners.fitted import FittedModel


class Branches(NamedTuple):
    """A tree as arrays with an entry for each node. A leaf leads to itself on both sides."""

    feature: Ints
    threshold: Floats
    left: Ints
    right: Ints
    #: (outputs, nodes)
    mean: Floats
    root: int = 0

    def outputs(self, X: Floats, depth: int) -> Floats:
        """(outputs, points), as if the tree were cut off at that depth."""
        nodes, moving = np.full(len(X), self.root), np.arange(len(X))
        for _ in range(depth):
            at = nodes[moving]
            goes_left = X[moving, self.feature[at]] <= self.threshold[at]
            nodes[moving] = children = np.where(goes_left, self.left[at], self.right[at])
            moving = moving[children != at]
            if not len(moving):
                break
        return self.mean[:, nodes]


class Node(NamedTuple):
    depth: int
    n_rows: int
    #: The mean target of its rows, or the share of each class.
    value: Any
    #: Rows go left where that feature is at most the threshold. A leaf has None from here on.
    feature: int | None = None
    threshold: float | None = None
    #: The places of its children among the nodes.
    left: int | None = None
    right: int | None = None


@dataclass(frozen=True, eq=False, repr=False)
class FittedTree(FittedModel):
    """A fitted tree.

    Attributes
    ----------
    nodes : list of Node
        From the root, level by level. `pandas.DataFrame(model.nodes)` makes a table of them.
    rows : ndarray or None
        In a bag, the rows that were drawn for this tree, with repeats.
    """

    branches: Branches
    depth: int
    rows: Ints | None = None

    @property
    def X(self) -> Floats:
        return super().X if self.rows is None else super().X[self.rows]

    @property
    def y(self) -> NDArray[Any]:
        return super().y if self.rows is None else super().y[self.rows]

    def outputs(self, X: Floats) -> Floats:
        return self.branches.outputs(X, self.depth)

    @cached_property
    def nodes(self) -> list[Node]:
        tree, X, nodes = self.branches, self.X, list[Node]()
        waiting = deque([(tree.root, 0, np.arange(len(X)))])
        while waiting:
            index, depth, rows = waiting.popleft()
            means = tree.mean[:, index].tolist()
            node = Node(depth, len(rows), means[0] if self.labels is None else means)
            if depth < self.depth and tree.left[index] != index:
                feature, threshold = int(tree.feature[index]), float(tree.threshold[index])
                goes_left, first = X[rows, feature] <= threshold, len(nodes) + len(waiting) + 1
                node = Node(*node[:3], feature, threshold, first, first + 1)
                waiting.append((int(tree.left[index]), depth + 1, rows[goes_left]))
                waiting.append((int(tree.right[index]), depth + 1, rows[~goes_left]))
            nodes.append(node)
        return nodes


@dataclass(frozen=True, eq=False, repr=False)
class Ensemble(FittedModel, ABC):
    """Trees that predict together. `members` holds each as a fitted model."""

    trees: Sequence[Branches]
    depth: int

    @abstractmethod
    def staged(self, X: Floats) -> Iterator[Floats]:
        """The (outputs, points) of the first tree, of the first two, and so on."""

    def outputs(self, X: Floats) -> Floats:
        return deque(self.staged(X), maxlen=1)[0]


@dataclass(frozen=True, eq=False, repr=False)
class FittedBag(Ensemble):
    """The mean of its `members`, each of which was fitted to its own `rows`."""

    samples: Ints

    @cached_property
    def members(self) -> list[FittedTree]:
        return [
            FittedTree(self.learner, None, self.data, tree, self.depth, rows)
            for tree, rows in zip(self.trees, self.samples, strict=True)
        ]

    def staged(self, X: Floats) -> Iterator[Floats]:
        total = np.zeros((len(self.data.y), len(X)))
        for count, tree in enumerate(self.trees, start=1):
            total += tree.outputs(X, self.depth)
            yield total / count


@dataclass(frozen=True, eq=False, repr=False)
class FittedBoosting(Ensemble):
    """The mean target, plus `rate` times each of its `members`.

    A member's `y` holds the residuals that it was fitted to.
    """

    rate: float

    @cached_property
    def members(self) -> list[FittedTree]:
        members, residuals = [], self.data.y - self.data.y.mean()
        for tree in self.trees:
            data = replace(self.data, y=residuals)
            members.append(FittedTree(self.learner, None, data, tree, self.depth))
            residuals = residuals - self.rate * tree.outputs(self.X, self.depth)
        return members

    def staged(self, X: Floats) -> Iterator[Floats]:
        fit = np.full((1, len(X)), self.data.y.mean())
        for tree in self.trees:
            fit = fit + self.rate * tree.outputs(X, self.depth)
            yield fit
