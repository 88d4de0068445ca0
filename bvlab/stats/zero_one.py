"""The split of 0-1 loss. Arrays have the classes on their last axis but one.

A tie shares its vote equally, which is the expected outcome of a fair coin and favours no label.
"""

from dataclasses import dataclass

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.stats.decomposition import Estimate, Groups, QueryAverage, Strata, Term

ROUNDING = 1e-9


def winners(probabilities: Floats) -> Floats:
    """Each point's one vote, for its likeliest classes."""
    if probabilities.shape[-2] == 2:
        lead = probabilities[..., 1, :] - probabilities[..., 0, :]
        halves = (lead > ROUNDING).view(np.int8) + (lead >= -ROUNDING).view(np.int8)
        return np.stack([2 - halves, halves], axis=-2) / 2
    leading = probabilities >= probabilities.max(axis=-2, keepdims=True) - ROUNDING
    votes: Floats = leading.astype(float)
    votes /= votes.sum(axis=-2, keepdims=True)
    return votes


def hit_rate(votes: Floats, one_hot: Floats) -> Floats:
    """(values, datasets), from (values, datasets, classes, points) and targets without values."""
    return np.einsum("vdcp,dcp->vd", votes, one_hot) / votes.shape[3]


def split_at_points(shares: Floats, truth: Floats) -> tuple[Floats, Floats, Floats]:
    """The Bayes error, bias effect and variance effect, from the classes' shares of votes."""
    bayes_error = 1 - truth.max(axis=-2)
    main_error = 1 - (winners(shares) * truth).sum(axis=-2)
    error = 1 - (shares * truth).sum(axis=-2)
    return bayes_error, main_error - bayes_error, error - main_error


@dataclass(frozen=True)
class ZeroOne:
    """error_rate = bayes_error + bias_effect + variance_effect, for each value."""

    bayes_error: Floats
    bias_effect: Estimate
    variance_effect: Estimate
    error_rate: Estimate
    #: How often a fit differs from the main prediction, the most frequent one over datasets.
    disagreement: Estimate
    #: (values, classes, queries): the share of the fits that predict each class.
    shares: Floats


class Votes:
    """The running count of predicted classes across datasets."""

    def __init__(self, groups: Groups, shape: tuple[int, ...]) -> None:
        self._groups = groups
        self._counts = np.zeros((len(groups.sizes), *shape))

    def add(self, datasets: range, votes: Floats) -> None:
        for group, part in self._groups.split(datasets):
            self._counts[group] += votes[:, part].sum(axis=1)

    def split(self, truth: Floats, strata: Strata | None) -> tuple[ZeroOne, QueryAverage]:
        """The split, and the error rate in a form that allows paired comparisons."""

        def average(selected: Floats) -> QueryAverage:
            return Term(selected, self._groups).averaged(strata)

        shares = self._groups.means(self._counts)
        bayes_error, bias_effect, variance_effect = split_at_points(shares, truth)
        error = average(bayes_error + bias_effect + variance_effect)
        split = ZeroOne(
            bayes_error=np.full(shares.shape[1], bayes_error.mean()),
            bias_effect=average(bias_effect).estimate(),
            variance_effect=average(variance_effect).estimate(),
            error_rate=error.estimate(),
            disagreement=average(1 - shares.max(axis=-2)).estimate(),
            shares=self._counts.sum(axis=0) / self._groups.sizes.sum(),
        )
        return split, error
