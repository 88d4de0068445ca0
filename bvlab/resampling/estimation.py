"""Bias² + noise and variance from one real table, by disjoint training sets.

The rows are dealt into blocks. Each repeat deals the blocks into training sets, and each pair of
their fits is compared on the blocks that neither was trained on. Blocks are independent, so a
jackknife over them sees a row in both of its roles, held out and training.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtr, stdtrit

from bvlab._core import checks, parallel
from bvlab._core.arrays import Bools, Floats, Progress
from bvlab.learners import Learner
from bvlab.learners.estimator import as_learner
from bvlab.resampling.blocks import BLOCKS, Repeat, repeats_of
from bvlab.resampling.dataset import Dataset
from bvlab.stats import losses
from bvlab.stats.decomposition import Estimate
from bvlab.stats.losses import LOSSES
from bvlab.stats.paths import PathResult

MAX_REPEATS, MIN_REPEATS = 40, 6
#: The table's rows times the default number of repeats.
_ROWS_OVER_ALL_REPEATS = 42_000


@dataclass(frozen=True, repr=False, eq=False)
class Estimation(PathResult):
    """The terms on one table, as `estimate` returns them. For classes they split the Brier score.

    Attributes
    ----------
    values : tuple of length n_values
        The complexities that were fitted.
    n_train : int
        The size of the training sets for which the terms hold.
    bias2_noise, variance, error : Estimate
        Each has a `value` and its standard error `se`, of shape (n_values,).
    remarks : tuple of str
        What was noticed about the table.

    Examples
    --------
    >>> import bvlab
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True)
    >>> len(X), bvlab.estimate(bvlab.learners.Tree([2]), X, y).n_train
    (442, 108)
    """

    learner: Learner
    task: str
    n_train: int
    bias2_noise: Estimate
    variance: Estimate
    error: Estimate
    #: For classes only.
    error_rate: Estimate | None
    remarks: tuple[str, ...]

    _common = ("learner", "task", "n_train", "remarks")

    @property
    def loss_name(self) -> str:
        """The loss that the terms split."""
        return "squared" if self.error_rate is None else "brier"

    @property
    def best(self) -> Any:
        """The complexity with the lowest error, for training sets of `n_train` rows."""
        return self.values[int(self.error.value.argmin())]

    def to_frame(self) -> pd.DataFrame:
        terms = {"bias2_noise": self.bias2_noise, "variance": self.variance, "error": self.error}
        if self.error_rate:
            terms["error_rate"] = self.error_rate
        return pd.DataFrame(
            {"complexity": self.complexities()}
            | {name: term.value for name, term in terms.items()}
            | {f"{name}_se": term.se for name, term in terms.items()}
        )

    def __repr__(self) -> str:
        return (
            f"<Estimation of {self.learner.label}: the {LOSSES[self.loss_name].title} "
            f"for training sets of {self.n_train:,} rows>"
        )


def estimate(
    learner: Any,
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
    params: Mapping[str, Any] | None = None,
    n_jobs: int | None = None,
    progress: Progress | bool | None = None,
) -> Estimation:
    """Split a learner's error on one table into bias² + noise and variance.

    Fits to disjoint training sets are compared on rows that neither has seen.

    Parameters
    ----------
    learner : Learner or estimator
        From `bvlab.learners`, such as `KNN()`, or any scikit-learn estimator or pipeline.
    X : array-like, sparse matrix or DataFrame of shape (n_rows, n_features)
        It may hold missing values, categories and dates. Rows are matched by position. An
        estimator gets them as they are given, so they can also be documents or a kernel's.
    y : array-like of shape (n_rows,), or str
        The targets, or the name of a column of `X`.
    seed : int, default=0
        Decides all that is random.
    groups : array-like of shape (n_rows,), or str, optional
        Rows that share a value stay on one side of every split. Text names a column of `X`.
    time : array-like of shape (n_rows,), or str, optional
        Fits are trained on earlier rows and scored on later ones. Text names a column of `X`.
    task : {"regression", "classification"}, optional
        By default an estimator decides, or else the targets do.
    scale : bool, default=True
        Whether built-in learners get standardised numeric columns.
    parts : int, default=4
        A training set is one of this many equal parts of the table, from 3 to 24.
    cuts : int, optional
        How often the partition is repeated. By default 6 to 40 times, fewer for larger tables.
    params : dict, optional
        Arguments for an estimator's `fit`. Those with an entry for each row are split with them.
    n_jobs : int, optional
        The number of worker processes; -1 is all cores. The numbers do not depend on it.
    progress : bool or callable, optional
        True draws a bar on standard error. A function is called with the share that is done.

    Returns
    -------
    Estimation
        The terms and their standard errors, for training sets of `n_train` rows.

    Examples
    --------
    >>> import bvlab
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True)
    >>> frame = bvlab.estimate(bvlab.learners.KNN([1, 20]), X, y).to_frame()
    >>> (frame.variance / frame.error).round(1).tolist()
    [0.5, 0.1]
    """
    learner = as_learner(learner)
    data = Dataset(X, y, task, groups, time, scale, params, learner.only_task())
    if cuts is None:
        cuts = min(max(_ROWS_OVER_ALL_REPEATS // len(data), MIN_REPEATS), MAX_REPEATS)
    plan = repeats_of(
        data,
        checks.whole_number("parts", parts, 3, 24),
        checks.whole_number("cuts", cuts, 2, 10_000),
        checks.whole_number("seed", seed, 0),
    )
    sizes = [len(rows) for repeat in plan for rows in repeat.training_rows]
    values = data.values_for(learner, min(sizes))
    sums = parallel.each(partial(_block_sums, learner, values, data), plan, n_jobs, progress)
    bias2_noise, variance, error, error_rate = _pooled(
        _Sums(*map(np.array, zip(*sums, strict=True))), data.labels is not None
    )
    bias2_noise = bias2_noise.floored()
    data.warn(remarks := data.remarks(learner))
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
        remarks=remarks,
    )


class _Sums(NamedTuple):
    """Sums over each held-out block, and over all the blocks but that one."""

    #: (blocks, terms, values), where the terms are bias² + noise, variance, error and wrong labels.
    within: Floats
    without: Floats
    #: (blocks, 1, 1): the number of comparisons that were summed.
    count_within: Floats
    count_without: Floats
    #: (2, values): the mean over the rows of their losses, and of the squares of those.
    moments: Floats


_VARIANCE, _ERROR = 1, 2
_USUAL_KURTOSIS, _MAX_WIDENING = 4.5, 2.5


def _block_sums(learner: Learner, values: tuple[Any, ...], data: Dataset, repeat: Repeat) -> _Sums:
    unseen = ~repeat.training_blocks[:, repeat.scored_blocks]
    paths = [
        data.predict(learner, values, rows, repeat.scored_rows[scored], seed)
        for rows, scored, seed in zip(repeat.training_rows, unseen, repeat.seeds, strict=True)
    ]
    targets = [data.targets[:, repeat.scored_rows[scored]] for scored in unseen]
    n_blocks, share = repeat.training_blocks.shape[1], 1 if data.labels else 1 / len(data.targets)
    in_block = (repeat.scored_blocks[:, None] == np.arange(n_blocks)).astype(float)
    pairs = [_Pair(a, b, unseen, in_block) for a, b in combinations(range(len(paths)), 2)]
    by_pair, moments = np.zeros((len(pairs), n_blocks, 4, len(values))), np.zeros((2, len(values)))
    # The fits go along their paths in step, so only one stage of each is held at a time.
    for stages in zip(*paths, strict=True):
        steps, fits = stages[0].steps, [stage.predictions for stage in stages]
        errors = wrong = [share * losses.squared(*each) for each in zip(fits, targets, strict=True)]
        if data.labels:
            votes = (stage.predictions if stage.votes is None else stage.votes for stage in stages)
            wrong = [losses.error_rate(*each) for each in zip(votes, targets, strict=True)]
        moments[:, steps] = [
            np.mean([(e**power).mean(axis=1) for e in errors], axis=0) for power in (1, 2)
        ]
        for pair, sums in zip(pairs, by_pair, strict=True):
            error = sum(pair.shared(errors)) / 2
            gaps, other = pair.shared(fits)
            gaps -= other
            variance = share * np.einsum("...or,...or->...r", gaps, gaps) / 2
            terms = np.array([error - variance, variance, error, sum(pair.shared(wrong)) / 2])
            sums[..., steps] = np.moveaxis(terms @ pair.in_block, -1, 0)

    free = np.array(
        [~(repeat.training_blocks[pair.a] | repeat.training_blocks[pair.b]) for pair in pairs]
    )
    counts = np.array([pair.in_block.sum(axis=0) for pair in pairs])[..., None, None]
    without, count_without = (
        (free[..., None, None] * (each.sum(axis=1, keepdims=True) - each)).sum(axis=0)
        for each in (by_pair, counts)
    )
    return _Sums(by_pair.sum(axis=0), without, counts.sum(axis=0), count_without, moments)


class _Pair:
    """Two fits, and the scored rows that neither was trained on."""

    def __init__(self, a: int, b: int, unseen: Bools, in_block: Floats) -> None:
        self.a, self.b, both = a, b, unseen[a] & unseen[b]
        self._places = [np.flatnonzero(both[unseen[fit]]) for fit in (a, b)]
        #: (rows, blocks)
        self.in_block = in_block[both]

    def shared(self, by_fit: list[Floats]) -> tuple[Floats, Floats]:
        return by_fit[self.a][..., self._places[0]], by_fit[self.b][..., self._places[1]]


def _widening(n_blocks: int, moments: Floats | None) -> float:
    """With few blocks, or heavy-tailed noise, a standard error mostly reads too low."""
    few = stdtrit(max(n_blocks - 1, 1), ndtr(2)) / stdtrit(BLOCKS - 1, ndtr(2))
    if moments is None:
        return float(few)
    # Gaussian residuals have 3. The noise shows best where the error is lowest.
    best = moments[0].argmin()
    kurtosis = moments[1, best] / max(moments[0, best] ** 2, 1e-300)
    return float(few * np.clip(kurtosis / _USUAL_KURTOSIS, 1, _MAX_WIDENING**2) ** 0.5)


def _pooled(sums: _Sums, classes: bool) -> list[Estimate]:
    """An estimate of each term, from sums that have a first axis for the repeats."""
    n_repeats, total = len(sums.within), sums.count_within.sum()
    mean = sums.within.sum(axis=(0, 1)) / total
    excess = sums.within - mean * sums.count_within
    from_repeats = (excess.sum(axis=1) * n_repeats / total).var(axis=0, ddof=1)

    # Leaving out a block shifts the mean. So does the repeats' sampling error: take that back out.
    shifts = sums.without - mean * sums.count_without
    shifts /= np.maximum(sums.count_without.mean(axis=0), 1e-9)
    shifts -= shifts.mean(axis=1, keepdims=True)
    squares = shifts.mean(axis=0) ** 2 - shifts.var(axis=0, ddof=1) / n_repeats
    from_table = squares.sum(axis=0) * (1 - 1 / len(squares))
    # That difference is noisy. What the held-out rows alone account for is a floor under it.
    held_out = ((excess.sum(axis=0) / total) ** 2).sum(axis=0)
    # Fits vary with the rows' residuals, so the variance is relatively no surer than the error.
    share = mean[_VARIANCE] / np.maximum(mean[_ERROR], 1e-300)
    held_out[_VARIANCE] = np.maximum(held_out[_VARIANCE], held_out[_ERROR] * share**2)
    se = np.sqrt(np.maximum(from_table, held_out) + from_repeats / n_repeats)
    # Means of squares are skewed: widen as `Terms.of` does.
    se *= 1 + Estimate(mean, se).relative_se()
    # A loss on probabilities is bounded, and has no tail.
    se *= _widening(len(squares), None if classes else sums.moments.mean(axis=0))
    return [Estimate(*term) for term in zip(mean, se, strict=True)]
