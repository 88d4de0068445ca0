"""scikit-learn's trees, which outrun the batched ones on a large table or with many classes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bvlab._core.arrays import Floats
from bvlab.learners.batches import Training
from bvlab.learners.tree_models import Branches


class Grower:
    """Holds a training set in the form that scikit-learn's trees want, to grow several on it."""

    def __init__(self, one: Training) -> None:
        # They work in single precision, which has no digits to spare for a distant origin.
        self.X = np.subtract(
            one.X, one.X[0], out=np.empty(one.X.shape, np.float32, order="F"), casting="same_kind"
        )
        self.X_new = np.subtract(
            one.X_new, one.X[0], out=np.empty(one.X_new.shape, np.float32), casting="same_kind"
        )
        self.origin = one.X[0]
        self.classes = None if one.labels is None else np.flatnonzero(one.y.any(axis=1))
        self.level = one.y.mean(axis=1) if one.labels is None else np.zeros(len(one.y))
        self.y = one.y.T - self.level if one.labels is None else one.y.argmax(axis=0)

    def grow(
        self, depth: int | None, seed: int, tried: int | None = None, weights: Floats | None = None
    ) -> Any:
        """The low-level tree. On one-hot targets, Gini impurity is squared error."""
        from sklearn import config_context
        from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

        kind = DecisionTreeRegressor if self.classes is None else DecisionTreeClassifier
        model = kind(max_depth=depth, max_features=tried, random_state=seed % 2**32)
        with config_context(skip_parameter_validation=True):
            return model.fit(self.X, self.y, weights, check_input=False).tree_

    def branches(self, tree: Any) -> Branches:
        nodes, feature = np.arange(tree.node_count), tree.feature.clip(0)
        left, right = (
            np.where(each < 0, nodes, each) for each in (tree.children_left, tree.children_right)
        )
        thresholds = tree.threshold + self.origin[feature]
        return Branches(feature, thresholds, left, right, self.means(tree, nodes))

    def means(self, tree: Any, nodes: NDArray[np.intp]) -> Floats:
        """(outputs, points): the mean target in each point's node."""
        found = tree.value.reshape(tree.node_count, -1)[nodes]
        if self.classes is None:
            return np.asarray((found + self.level).T)
        if len(self.classes) == len(self.level):
            return np.asarray(found.T)
        means = np.zeros((len(self.level), len(nodes)))
        means[self.classes] = found.T
        return means
