"""The loop of fitting and scoring on each split, and its result. It needs NumPy alone."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from bvlab._core import parallel
from bvlab._core.arrays import NEGLIGIBLE, Floats, Ints, Progress
from bvlab._core.randomness import learner_seeds
from bvlab.learners import Learner
from bvlab.learners.batches import Stage
from bvlab.stats.losses import LOSSES
from bvlab.stats.paths import PathResult

if TYPE_CHECKING:
    from pandas import DataFrame

#: The training rows and the held-out rows.
Split = tuple[Ints, Ints]
RULES = ("lowest", "one_se")
#: The training loss is read from at most this many of a split's training rows.
_TRAINING_ROWS_SCORED = 2000

#: From training rows, new rows and a seed to predictions: (values, ..., outputs, new rows), whole
#: or in stages.
Predict = Callable[[Ints, Ints, int], Floats | Iterable[Stage]]


class Scores(NamedTuple):
    """The folds' scores, as (values, ..., splits) arrays."""

    loss: Floats
    #: The standard error of `loss` over the split's held-out rows.
    row_se: Floats
    #: NaN unless the training rows were scored.
    train_loss: Floats

    def standard_error(self, repeats: int) -> Floats:
        """The customary sd / √K; with one split, the standard error over its rows."""
        n_folds = self.loss.shape[-1] // repeats
        if n_folds == 1:
            return self.row_se.mean(axis=-1)
        return self.loss.std(axis=-1, ddof=1) / n_folds**0.5


def chosen_steps(loss: Floats, se: Floats, rule: str) -> Ints:
    """The value that a rule picks. The first axis runs from simple to flexible."""
    if rule not in RULES:
        raise ValueError(f"rule must be one of {', '.join(RULES)}; got {rule!r}.")
    slack = np.take_along_axis(se, loss.argmin(axis=0)[None], axis=0) if rule == "one_se" else 0
    # Losses that differ only by the rounding of the arithmetic are equal.
    rounding = 1e-12 * loss.min(axis=0) + NEGLIGIBLE * loss[0]
    return np.argmax(loss <= loss.min(axis=0) + rounding + slack, axis=0)


def cross_validate(
    predict: Predict,
    targets: Floats,
    splits: list[Split],
    seed: int = 0,
    *,
    loss: str = "squared",
    score_training: bool = False,
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
) -> Scores:
    """`targets` is (..., outputs, rows)."""
    folds = list(zip(splits, learner_seeds(seed, range(len(splits))).tolist(), strict=True))
    score = partial(_score, predict, targets, loss, score_training)
    return Scores(*np.stack(list(parallel.each(score, folds, n_jobs, progress)), axis=-1))


def _score(
    predict: Predict, targets: Floats, loss: str, score_training: bool, fold: tuple[Split, int]
) -> Floats:
    """The fields of `Scores`, stacked."""
    (train, held), seed = fold
    scored = train[:: -(-len(train) // _TRAINING_ROWS_SCORED)] if score_training else train[:0]
    rows = np.concatenate([held, scored])
    path, targets = predict(train, rows, seed), targets[..., rows]
    steps, parts = [], []
    for stage in [Stage(slice(None), path)] if isinstance(path, np.ndarray) else path:
        judged = (
            stage.votes if loss == "error_rate" and stage.votes is not None else stage.predictions
        )
        each = LOSSES[loss].of_rows(judged, targets)
        held_out, trained_on = each[..., : len(held)], each[..., len(held) :]
        steps.append(np.arange(len(each)) if isinstance(stage.steps, slice) else stage.steps)
        parts.append(
            Scores(
                loss=held_out.mean(axis=-1),
                row_se=held_out.std(axis=-1) / len(held) ** 0.5,
                train_loss=trained_on.sum(axis=-1) / (len(scored) or np.nan),
            )
        )
    return np.concatenate(parts, axis=1)[:, np.concatenate(steps).argsort()]


def shuffled(train: Ints, seed: int) -> Ints:
    """Row order settles ties between neighbours, and tables often come sorted by class."""
    return np.random.default_rng(seed).permutation(train)


@dataclass(frozen=True, repr=False, eq=False)
class Validation(PathResult):
    """A learner's losses on held-out rows, as `validate` returns them.

    Attributes
    ----------
    values : tuple of length n_values
        The complexities that were fitted. `best` is the one with the lowest loss.
    splits : list of n_splits pairs of ndarrays
        The training rows and the held-out rows.
    losses : ndarray of shape (n_values, n_splits)
        `loss` is their mean over the splits.
    loss_name : str
        Which loss they are, as `validate` names it.
    remarks : tuple of str
        What was noticed about the table.

    Examples
    --------
    >>> import bvlab
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True)
    >>> bvlab.validate(bvlab.learners.Tree(range(6)), X, y).choose("one_se")
    2
    """

    learner: Learner
    loss_name: str
    splits: list[Split]
    #: (values, splits)
    losses: Floats
    train_losses: Floats
    #: The customary sd / √K of the one-standard-error rule. It is no confidence interval.
    loss_se: Floats
    remarks: tuple[str, ...]

    _common = ("learner", "loss_name", "splits", "remarks")

    @classmethod
    def of(
        cls,
        learner: Learner,
        values: tuple[Any, ...],
        splits: list[Split],
        scores: Scores,
        repeats: int = 1,
        loss_name: str = "squared",
        remarks: tuple[str, ...] = (),
    ) -> "Validation":
        return cls(
            learner=learner,
            values=values,
            order=learner.axis.simple_to_flexible(values, scores.train_loss.mean(axis=1)),
            loss_name=loss_name,
            splits=splits,
            losses=scores.loss,
            train_losses=scores.train_loss,
            loss_se=scores.standard_error(repeats),
            remarks=remarks,
        )

    @property
    def task(self) -> str:
        return LOSSES[self.loss_name].task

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
        return int(self.order[chosen_steps(self.loss[self.order], self.loss_se[self.order], rule)])

    def to_frame(self) -> "DataFrame":
        import pandas as pd

        return pd.DataFrame(
            {
                "complexity": self.complexities(),
                "loss": self.loss,
                "loss_sd": self.losses.std(axis=1, ddof=int(len(self.splits) > 1)),
                "train_loss": self.train_losses.mean(axis=1),
            }
        )

    def __repr__(self) -> str:
        return (
            f"<Validation of {self.learner.label} on {len(self.splits)} split(s): "
            f"lowest {LOSSES[self.loss_name].title} {self.loss.min():.4g} "
            f"at {self.learner.axis.name} = {self.best}>"
        )
