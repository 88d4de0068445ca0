"""Learners. Each fits its whole complexity path on a batch of datasets in one call."""

from bvlab.learners.base import Axis, Batch, Learner
from bvlab.learners.estimator import Sklearn
from bvlab.learners.knn import KNN
from bvlab.learners.polynomial import Polynomial
from bvlab.learners.tree import Tree

LEARNERS: dict[str, type[Learner]] = {learner.key: learner for learner in (KNN, Tree, Polynomial)}

__all__ = ["KNN", "LEARNERS", "Axis", "Batch", "Learner", "Polynomial", "Sklearn", "Tree"]
