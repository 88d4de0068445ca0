"""Looks for variance that a run has not met, because rare datasets carry it.

A run cannot tell from its own draws that it missed a heavy tail. Such a tail comes from datasets
with an empty stretch at an edge, over which the fit has to extrapolate, so those are fitted too.
"""

import numpy as np

from bvlab._core.arrays import Floats
from bvlab._core.randomness import Stream, learner_seeds
from bvlab.learners import Batch
from bvlab.learners.predicting import whole_path
from bvlab.simulation.fitting import Plan

#: Datasets any commoner are met often enough for the standard errors to cover them.
_CHANCES = 10.0 ** -np.arange(4, 9)
#: A variance is unsettled once rare datasets would add more than this share of it.
MAX_MISSED = 0.007


def missed_variance(plan: Plan, n_datasets: int, mean: Floats) -> Floats:
    """(values, queries): each rare dataset's squared distance from `mean`, times its chance."""
    problem, inputs = plan.problem, plan.problem.distribution
    # Each edge in turn, less what a very long run has met for itself.
    chances = _CHANCES[_CHANCES * n_datasets < 20].repeat(2)
    if not plan.learner.extrapolates or problem.labels is not None or inputs.kind == "grid":
        return np.zeros((len(plan.values), len(plan.X_query)))
    datasets = range(len(chances))
    empty = 1 - chances ** (1 / plan.n_train)
    X = inputs.short_of_an_edge(plan.seed, empty * np.resize([1, -1], len(empty)), plan.n_train)
    y = problem.targets(problem.truth(X), plan.seed, Stream.NOISE, datasets)
    at = np.broadcast_to(plan.X_query, (len(X), *plan.X_query.shape))
    fits = whole_path(
        plan.learner, Batch(X, y, at, learner_seeds(plan.seed, datasets)), plan.values
    ).predictions
    return chances @ ((fits - mean[:, None]) ** 2).sum(axis=2)
