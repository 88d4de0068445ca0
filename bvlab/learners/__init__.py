"""Learners. Each fits its whole complexity path on a batch of datasets in one call."""

from importlib import import_module
from pkgutil import iter_modules

from bvlab.learners.bagging import BaggedTrees as BaggedTrees
from bvlab.learners.base import Axis as Axis
from bvlab.learners.base import Learner as Learner
from bvlab.learners.batches import Batch as Batch
from bvlab.learners.boosting import Boosting as Boosting
from bvlab.learners.estimator import Function as Function
from bvlab.learners.estimator import Sklearn as Sklearn
from bvlab.learners.fitted import FittedModel as FittedModel
from bvlab.learners.forest import Forest as Forest
from bvlab.learners.knn import KNN as KNN
from bvlab.learners.lasso import Lasso as Lasso
from bvlab.learners.network import Network as Network
from bvlab.learners.polynomial import Polynomial as Polynomial
from bvlab.learners.random_features import RandomFeatures as RandomFeatures
from bvlab.learners.ridge import Ridge as Ridge
from bvlab.learners.spline import SmoothingSpline as SmoothingSpline
from bvlab.learners.tree import Tree as Tree


def _found() -> dict[str, type[Learner]]:
    """Every learner in this folder that has a key of its own, so that a new one is one file."""
    first = KNN, Tree, Polynomial, Ridge, Lasso, BaggedTrees, Forest, Boosting, Network
    kinds: list[type[Learner]] = list(first)
    for found in iter_modules(__path__):
        members = vars(import_module(f"{__name__}.{found.name}")).values()
        kinds += [each for each in members if isinstance(each, type) and issubclass(each, Learner)]
    return {kind.key: kind for kind in kinds if "key" in vars(kind) and kind is not Sklearn}


#: What the pages and the commands offer, in this order.
LEARNERS = _found()
# The Python that a page exports imports each of them from here.
globals().update({kind.__name__: kind for kind in LEARNERS.values()})
