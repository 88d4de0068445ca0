"""Decision trees: every depth is read off one deep tree."""

import math
from collections.abc import Iterable, Iterator

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.learners.base import Axis, Learner, staged
from bvlab.learners.batches import Batch, Stage, Training
from bvlab.learners.fitted import FittedModel
from bvlab.learners.growing import Trees
from bvlab.learners.large_trees import Grower
from bvlab.learners.leaving_out import left_out_predictions
from bvlab.learners.tree_models import FittedTree


class Tree(Learner):
    """A least-squares decision tree. It can classify.

    Parameters
    ----------
    values : iterable of int, optional
        The depths to try; 0 is the mean. By default, a range that suits the size of the data.

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> simulate(problems.step(), learners.Tree(range(5))).best
    1
    """

    key = "tree"
    label = "Tree"
    explanation = "Splits the inputs into boxes and averages in each. A deeper tree has more boxes."
    axis = Axis("depth", "tree depth")
    extrapolates = False
    classifies = True
    smallest_value = 0

    def default_values(self, n_rows: int, n_features: int) -> Iterable[int]:
        return range(min(round(1.8 * math.log2(n_rows)), 20) + 1)

    def predict_path(self, batch: Batch, values: tuple[int, ...]) -> Floats:
        return Trees(batch, max(values)).predict(values)

    def leave_one_out(self, batch: Batch, values: tuple[int, ...]) -> Floats:
        x, y = batch.X[..., 0], batch.y[:, 0]
        if batch.X.shape[2] > 1 or batch.y.shape[1] > 1 or not np.diff(np.sort(x)).all():
            return super().leave_one_out(batch, values)
        return left_out_predictions(x, y, max(values))[list(values), :, None]

    def fit_path(self, one: Training, values: tuple[int, ...]) -> list[FittedModel]:
        if self.is_large(one.X, len(one.y), batched=False):
            grower = Grower(one)
            tree = grower.branches(grower.grow(max(*values, 1), one.seed))
        else:
            (tree,) = Trees(one.batch(), max(values)).branches()
        return [FittedTree(self, depth, one, tree, depth) for depth in values]

    def is_large(self, X: Floats, n_outputs: int, batched: bool) -> bool:
        # Batched growing holds a number for every cell and output, and gains nothing from ties.
        if X.size * n_outputs > 2_500_000 or (
            n_outputs > 3 and X.size > (2500 if batched else 300)
        ):
            return True
        if batched or X.size < 1000:
            return False
        sample = np.sort(X[:100, :: max(X.shape[1] // 16, 1)], axis=0)
        return bool((sample[1:] == sample[:-1]).mean() > 0.5)

    def predict_large(self, one: Training, values: tuple[int, ...]) -> Iterator[Stage]:
        grower = Grower(one)
        tree, points = grower.grow(max(*values, 1), one.seed), np.arange(len(one.X_new))
        nodes, depth = np.zeros_like(points), 0
        for value in sorted(set(values)):
            while depth < min(value, tree.max_depth):
                x = grower.X_new[points, tree.feature[nodes].clip(0)]
                children = np.where(
                    x <= tree.threshold[nodes],
                    tree.children_left[nodes],
                    tree.children_right[nodes],
                )
                nodes, depth = np.where(children < 0, nodes, children), depth + 1
            yield from staged(values, value, grower.means(tree, nodes))
