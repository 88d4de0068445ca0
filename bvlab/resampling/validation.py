"""Hold-out and K-fold validation of a learner's whole complexity path."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from bvlab._core import checks, parallel
from bvlab._core.arrays import Floats, Ints, Progress
from bvlab._core.randomness import learner_seeds
from bvlab.learners import Learner
from bvlab.resampling.dataset import Dataset, dataset_for
from bvlab.resampling.splits import Split, make_splits
from bvlab.stats.zero_one import winners

RULES = ("lowest", "one_se")
#: The training loss is read from at most this many of a split's training rows.
_TRAINING_ROWS_SCORED = 2000


@dataclass(frozen=True, repr=False, eq=False)
class Validation:
    """The loss is squared error, or for classes the error rate. Arrays run over `values` first."""

    learner: Learner
    values: tuple[Any, ...]
    #: Indices of the values, from the simplest model to the most flexible.
    order: Ints
    task: str
    splits: list[Split]
    #: (values, splits). `squared_losses` differs from `losses` for classes: it is the Brier score.
    losses: Floats
    squared_losses: Floats
    train_losses: Floats
    #: The customary sd / √K of the one-standard-error rule. It is no confidence interval.
    loss_se: Floats
    remarks: tuple[str, ...]

    @property
    def loss(self) -> Floats:
        return self.losses.mean(axis=1)

    @property
    def best(self) -> Any:
        return self.choose()

    def choose(self, rule: str = "lowest") -> Any:
        """The complexity with the lowest loss, or for "one_se" the simplest one near it."""
        return self.values[self.chosen_index(rule)]

    def chosen_index(self, rule: str = "lowest") -> int:
        if rule not in RULES:
            raise ValueError(f"rule must be one of {', '.join(RULES)}; got {rule!r}.")
        loss = self.loss[self.order]
        slack = self.loss_se[self.order][loss.argmin()] if rule == "one_se" else 0
        return int(self.order[np.argmax(loss <= loss.min() * (1 + 1e-12) + slack)])

    def to_frame(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "complexity": self.values,
                "loss": self.loss,
                "loss_sd": self.losses.std(axis=1, ddof=int(len(self.splits) > 1)),
                "train_loss": self.train_losses.mean(axis=1),
            }
        )

    def __repr__(self) -> str:
        return (
            f"<Validation of {self.learner.label} on {len(self.splits)} split(s): "
            f"lowest loss {self.loss.min():.4g} at {self.learner.axis.name} = {self.best}>"
        )


def validate(
    learner: Learner,
    X: Any,
    y: Any,
    cv: Any = 5,
    seed: int = 0,
    *,
    repeats: int = 1,
    groups: Any = None,
    time: Any = None,
    task: str | None = None,
    scale: bool = True,
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
) -> Validation:
    """Score every complexity of `learner` on rows that it was not fitted to.

    `cv` is a number of shuffled folds, a hold-out share, "loo", or any scikit-learn splitter.
    """
    data = dataset_for(learner, X, y, task, groups=groups, time=time, scale=scale)
    result = validate_dataset(learner, data, cv, seed, repeats, n_jobs, progress)
    data.warn()
    return result


def validate_dataset(
    learner: Learner,
    data: Dataset,
    cv: Any,
    seed: int,
    repeats: int = 1,
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
) -> Validation:
    splits = make_splits(data, cv, repeats, checks.whole_number("seed", seed, 0))
    values = data.values_for(learner, min(len(train) for train, _ in splits))
    turns = list(zip(splits, learner_seeds(seed, range(len(splits))).tolist(), strict=True))
    scores = parallel.each(partial(_score, learner, values, data), turns, n_jobs, progress)
    losses, squared_losses, train_losses, row_se = np.stack(list(scores), axis=-1)
    n_folds = len(splits) // repeats
    return Validation(
        learner=learner,
        values=values,
        order=learner.axis.simple_to_flexible(values, train_losses.mean(axis=1)),
        task=data.task,
        splits=splits,
        losses=losses,
        squared_losses=squared_losses,
        train_losses=train_losses,
        loss_se=losses.std(axis=1, ddof=1) / n_folds**0.5 if n_folds > 1 else row_se.mean(axis=1),
        remarks=tuple(data.remarks),
    )


def _score(
    learner: Learner, values: tuple[Any, ...], data: Dataset, turn: tuple[Split, int]
) -> Floats:
    (train, held), seed = turn
    scored = train[:: -(-len(train) // _TRAINING_ROWS_SCORED)]
    rows = np.concatenate([held, scored])
    predictions, targets = data.predict(learner, values, train, rows, seed), data.targets[:, rows]
    squared = ((predictions - targets) ** 2).sum(axis=1)
    losses = squared if data.labels is None else 1 - (winners(predictions) * targets).sum(axis=1)
    held_out = losses[:, : len(held)]
    return np.array(
        [
            held_out.mean(axis=1),
            squared[:, : len(held)].mean(axis=1),
            losses[:, len(held) :].mean(axis=1),
            held_out.std(axis=1) / len(held) ** 0.5,
        ]
    )
