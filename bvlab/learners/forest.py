"""Random forests."""

import math

from bvlab.learners.bagging import BaggedTrees


class Forest(BaggedTrees):
    """Bagged trees whose splits each see a random few of the features. It can classify.

    A split sees a third of the features, or for classes their square root.

    Parameters
    ----------
    values : iterable of int, optional
        The numbers of trees. By default, a range that suits the size of the data.
    depth : int, optional
        The trees' depth. By default they are grown in full.

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> simulate(problems.moons(), learners.Forest([1, 10]), n_datasets=20).best
    10
    """

    key = "forest"
    label = "Random forest"
    explanation = (
        "Bagged trees whose splits see only some features. With one feature, it is bagging."
    )

    def features_tried(self, n_features: int, classification: bool) -> int:
        return max(math.isqrt(n_features) if classification else n_features // 3, 1)
