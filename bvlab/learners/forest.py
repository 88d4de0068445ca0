"""Random forests."""

import math

from bvlab.learners.bagging import BaggedTrees


class Forest(BaggedTrees):
    """Bagged trees whose splits each see a random few of the features.

    A split sees a third of them, or for classes their square root.
    """

    key = "forest"
    label = "Random forest"
    explanation = (
        "Bagged trees whose splits see only some features. With one feature, it is bagging."
    )

    def features_tried(self, n_features: int, classification: bool) -> int:
        return max(math.isqrt(n_features) if classification else n_features // 3, 1)
