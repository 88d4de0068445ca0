"""Gets a learner's predictions by whichever of its two ways is quicker."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.learners.base import Learner
from bvlab.learners.batches import Batch, Stage, Training


def stages(learner: Learner, one: Training, values: tuple[Any, ...]) -> Iterator[Stage]:
    """The path on one training set, in parts."""
    if learner.is_large(one.X, len(one.y), batched=False):
        return learner.predict_large(one, values)
    return iter([Stage(slice(None), predict_small(learner, one, values))])


def predict_small(learner: Learner, one: Training, values: tuple[Any, ...]) -> Floats:
    """(values, outputs, points), from one training set that is known to be small."""
    return learner.predict_path(one.batch(), values)[:, 0]


def whole_path(learner: Learner, batch: Batch, values: tuple[Any, ...]) -> Stage:
    """The whole path on every training set of a batch."""
    if not learner.is_large(batch.X[0], batch.y.shape[1], batched=True):
        return Stage(slice(None), learner.predict_path(batch, values))
    path, votes = batch.empty_path(len(values)), None
    for dataset, seed in enumerate(batch.seeds.tolist()):
        one = Training(batch.X[dataset], batch.y[dataset], batch.X_new[dataset], seed, batch.labels)
        for stage in learner.predict_large(one, values):
            path[stage.steps, dataset] = stage.predictions
            if stage.votes is not None:
                votes = np.empty_like(path) if votes is None else votes
                votes[stage.steps, dataset] = stage.votes
    return Stage(slice(None), path, votes)


def can_fit(learner: Learner, value: Any, n_rows: int, n_features: int) -> bool:
    try:
        learner.check_fits((value,), n_rows, n_features)
    except ValueError:
        return False
    return True
