"""Decision trees: every depth is read off one deep tree."""

import math
from collections.abc import Iterable

from bvlab._core.arrays import Floats
from bvlab.learners.base import Axis, Batch, Learner
from bvlab.learners.growing import Trees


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
