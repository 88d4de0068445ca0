"""Bias² + noise and variance from one real table, by disjoint training sets.

The rows are dealt into blocks. Each cut deals the blocks into training sets, and each pair of
their fits is compared on the blocks that neither was trained on. Blocks are independent, so a
jackknife over them sees a row in both of its roles, held out and training.
"""

from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from bvlab._core import checks, parallel
from bvlab._core.arrays import Floats, Ints, Progress
from bvlab.learners import Learner
from bvlab.resampling.blocks import Cut, cuts_of
from bvlab.resampling.dataset import Dataset, dataset_for
from bvlab.stats.decomposition import Estimate
from bvlab.stats.zero_one import winners

MOST_CUTS, FEWEST_CUTS = 40, 6
_ROWS_FITTED = 42_000


@dataclass(frozen=True, repr=False, eq=False)
class Estimation:
    """The terms for training sets of `n_train` rows. For classes they split the Brier score."""

    learner: Learner
    values: tuple[Any, ...]
    #: Indices of the values, from the simplest model to the most flexible.
    order: Ints
    task: str
    n_train: int
    bias2_noise: Estimate
    variance: Estimate
    error: Estimate
    #: For classes only.
    error_rate: Estimate | None
    remarks: tuple[str, ...]

    def to_frame(self) -> pd.DataFrame:
        terms = {"bias2_noise": self.bias2_noise, "variance": self.variance, "error": self.error}
        if self.error_rate:
            terms["error_rate"] = self.error_rate
        return pd.DataFrame(
            {"complexity": self.values}
            | {name: term.value for name, term in terms.items()}
            | {f"{name}_se": term.se for name, term in terms.items()}
        )

    def __repr__(self) -> str:
        return f"<Estimation of {self.learner.label} for training sets of {self.n_train:,} rows>"


def estimate(
    learner: Learner,
    X: Any,
    y: Any,
    seed: int = 0,
    *,
    groups: Any = None,
    time: Any = None,
    task: str | None = None,
    scale: bool = True,
    parts: int = 4,
    cuts: int | None = None,
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
) -> Estimation:
    """Split the error of `learner` on one table into bias² + noise and variance.

    A training set is one of `parts` equal parts of the table. More `cuts` give a steadier result.
    """
    data = dataset_for(learner, X, y, task, groups=groups, time=time, scale=scale)
    result = estimate_dataset(learner, data, seed, parts, cuts, n_jobs, progress)
    data.warn()
    return result


def estimate_dataset(
    learner: Learner,
    data: Dataset,
    seed: int,
    parts: int = 4,
    cuts: int | None = None,
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
    drop_unfit: bool = False,
) -> Estimation:
    """`drop_unfit` leaves out the values that training sets of this size cannot take."""
    if cuts is None:
        cuts = min(max(_ROWS_FITTED // len(data), FEWEST_CUTS), MOST_CUTS)
    plan = cuts_of(
        data,
        checks.whole_number("parts", parts, 3, 24),
        checks.whole_number("cuts", cuts, 2, 10_000),
        checks.whole_number("seed", seed, 0),
    )
    sizes = [len(rows) for cut in plan for rows in cut.training_rows]
    values = data.values_for(learner, min(sizes), drop_unfit)
    tallies = list(parallel.each(partial(_tally, learner, values, data), plan, n_jobs, progress))
    mean, se = _pooled(np.array(tallies))
    bias2_noise, variance, error, error_rate = (
        Estimate(*term) for term in zip(mean, se, strict=True)
    )
    bias2_noise = bias2_noise.floored()
    return Estimation(
        learner=learner,
        values=values,
        # Flexible models vary more, as they also fit their training rows better.
        order=learner.axis.simple_to_flexible(values, -variance.value),
        task=data.task,
        n_train=round(float(np.mean(sizes))),
        bias2_noise=bias2_noise,
        variance=variance,
        error=Estimate(bias2_noise.value + variance.value, error.se),
        error_rate=None if data.labels is None else error_rate,
        remarks=tuple(data.remarks),
    )


def _tally(learner: Learner, values: tuple[Any, ...], data: Dataset, cut: Cut) -> Floats:
    """(2, blocks, 5, values): sums on each held-out block, and sums without each block.

    The five sums are of bias² + noise, variance, error, wrong labels and rows.
    """
    targets = data.targets[:, cut.scored_rows]
    misses, losses, wrong = [], [], []
    for rows, own, seed in zip(cut.training_rows, cut.training_blocks, cut.seeds, strict=True):
        unseen = ~own[cut.scored_blocks]
        predictions = np.zeros((len(values), *targets.shape))
        predictions[..., unseen] = data.predict(
            learner, values, rows, cut.scored_rows[unseen], seed
        )
        misses.append(predictions - targets)
        losses.append((misses[-1] ** 2).sum(axis=1))
        wrong.append(
            1 - (winners(predictions) * targets).sum(axis=1) if data.labels else losses[-1]
        )

    n_blocks = cut.training_blocks.shape[1]
    in_block = (cut.scored_blocks[:, None] == np.arange(n_blocks)).astype(float)
    tally = np.zeros((2, n_blocks, 5, len(values)))
    for a, b in combinations(range(len(misses)), 2):
        error = (losses[a] + losses[b]) / 2
        variance = ((misses[a] - misses[b]) ** 2).sum(axis=1) / 2
        terms = [error - variance, variance, error, (wrong[a] + wrong[b]) / 2, np.ones_like(error)]
        free = ~(cut.training_blocks[a] | cut.training_blocks[b])
        sums = np.moveaxis(np.array(terms) @ in_block[:, free], -1, 0)
        tally[0, free] += sums
        tally[1, free] += sums.sum(axis=0) - sums
    return tally


def _pooled(tallies: Floats) -> tuple[Floats, Floats]:
    """(4, values) means and standard errors, from the cuts' tallies."""
    n_cuts = len(tallies)
    sums, counts = tallies[..., :4, :], tallies[..., 4:, :]
    mean = sums[:, 0].sum(axis=(0, 1)) / counts[:, 0].sum(axis=(0, 1))
    excess = sums - mean * counts
    from_cuts = (excess[:, 0].sum(axis=1) / counts[:, 0].sum(axis=1).mean(axis=0)).var(0, ddof=1)

    # Leaving out a block shifts the mean. The luck of the cuts shifts it too: take that back out.
    shifts = excess[:, 1] / np.maximum(counts[:, 1].mean(axis=0), 1e-9)
    shifts -= shifts.mean(axis=1, keepdims=True)
    squares = shifts.mean(axis=0) ** 2 - shifts.var(axis=0, ddof=1) / n_cuts
    from_table = squares.sum(axis=0) * (1 - 1 / len(squares))
    # That difference is noisy. What the held-out rows alone account for is a floor under it.
    held_out = ((excess[:, 0].sum(axis=0) / counts[:, 0].sum(axis=(0, 1))) ** 2).sum(axis=0)
    # Fits vary with the rows' residuals, so the variance is relatively no surer than the error.
    held_out[1] = np.maximum(
        held_out[1], held_out[2] * (mean[1] / np.maximum(mean[2], 1e-300)) ** 2
    )
    se = np.sqrt(np.maximum(from_table, held_out) + from_cuts / n_cuts)
    # Means of squares are skewed: widen as `Terms.of` does.
    return mean, se * (1 + Estimate(mean, se).relative_se())
