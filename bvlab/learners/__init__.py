"""Learners. Each fits its whole complexity path on a batch of datasets in one call."""

from bvlab.learners.bagging import BaggedTrees as BaggedTrees
from bvlab.learners.base import Axis as Axis
from bvlab.learners.base import Batch as Batch
from bvlab.learners.base import Learner as Learner
from bvlab.learners.boosting import Boosting as Boosting
from bvlab.learners.estimator import Sklearn as Sklearn
from bvlab.learners.forest import Forest as Forest
from bvlab.learners.knn import KNN as KNN
from bvlab.learners.polynomial import Polynomial as Polynomial
from bvlab.learners.random_features import RandomFeatures as RandomFeatures
from bvlab.learners.ridge import Ridge as Ridge
from bvlab.learners.spline import SmoothingSpline as SmoothingSpline
from bvlab.learners.tree import Tree as Tree

#: What the app and the command offer, in this order.
LEARNERS: dict[str, type[Learner]] = {
    learner.key: learner
    for learner in (
        KNN,
        Tree,
        Polynomial,
        Ridge,
        BaggedTrees,
        Forest,
        Boosting,
        RandomFeatures,
        SmoothingSpline,
    )
}
#: The keys of those that take no longer than a tree.
QUICK_LEARNERS = [key for key, learner in LEARNERS.items() if learner.cost <= 1]
