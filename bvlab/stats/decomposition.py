"""Arrays in, terms and standard errors out.

Datasets are summed in groups as they arrive, so memory does not grow with their number. Each
term is then worked out on several selections of the groups: all of them (the estimate), all but
one (a jackknife for the datasets' sampling error), and two halves (for the queries').
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bvlab._core.arrays import Bools, Floats, Ints

MAX_GROUPS = 25
_MIN_GROUPS, _SUMS_IN_ALL = 6, 5_000_000
_ALL, _ALL_BUT_ONE, _HALVES = 0, slice(1, -2), slice(-2, None)


@dataclass(frozen=True)
class Estimate:
    value: Floats
    se: Floats

    def floored(self) -> "Estimate":
        return Estimate(np.maximum(self.value, 0), self.se)

    def relative_se(self) -> Floats:
        return self.se / np.maximum(np.maximum(self.value, self.se), 1e-300)


@dataclass(frozen=True)
class Strata:
    """Queries drawn in equal numbers, cell after cell, from equally likely cells."""

    cells: int

    def contributions(self, term: Floats) -> Floats:
        """Numbers whose squares sum to the variance of the term's mean over the queries."""
        n_queries = term.shape[-1]
        per_cell = n_queries // self.cells
        if per_cell == 1:
            # Cells along a line. Second differences drop the trend and keep the jitter; at a
            # sharp peak they err on the high side.
            bends = np.diff(term, n=2) / (6**0.5 * n_queries)
            return np.concatenate([bends[..., :1], bends, bends[..., -1:]], axis=-1)
        in_cells = term.reshape(*term.shape[:-1], self.cells, per_cell)
        within = in_cells - in_cells.mean(axis=-1, keepdims=True)
        return within.reshape(term.shape) / ((1 - 1 / per_cell) ** 0.5 * n_queries)


def _selected(sums: NDArray[Any]) -> Floats:
    """From a sum for each group to the sums of all, of all but each one, and of each half."""
    selected = np.empty((len(sums) + 3, *sums.shape[1:]))
    selected[_HALVES] = sums[1::2].sum(axis=0), sums[::2].sum(axis=0)
    selected[_ALL] = selected[_HALVES].sum(axis=0)
    np.subtract(selected[_ALL], sums, out=selected[_ALL_BUT_ONE])
    return selected


class Groups:
    """Consecutive datasets in groups of nearly equal size, and the selections of them."""

    def __init__(self, n_datasets: int, n_predictions: int = 1) -> None:
        """Each group holds sums for all of a dataset's predictions, so very many mean fewer."""
        n_groups = min(n_datasets, MAX_GROUPS, max(_SUMS_IN_ALL // n_predictions, _MIN_GROUPS))
        self.edges = np.arange(n_groups + 1) * n_datasets // n_groups
        self.sizes = np.diff(self.edges)
        #: (selections, 1, 1): the number of datasets in each.
        self.counts: Floats = _selected(self.sizes)[:, None, None]

    def split(self, datasets: range) -> Iterator[tuple[int, slice]]:
        """The groups that a batch reaches, each with its part of the batch."""
        edges = self.edges.clip(datasets.start, datasets.stop) - datasets.start
        for group in np.flatnonzero(np.diff(edges)):
            yield int(group), slice(edges[group], edges[group + 1])

    def means(self, sums: Floats) -> Floats:
        """From sums for each group to means for each selection, along the first axis."""
        means = _selected(sums)
        means /= self.counts.reshape(-1, *[1] * (sums.ndim - 1))
        return means

    def jackknife_variance(self, selected: Floats) -> Floats:
        # Busing, Meijer and van der Leeden's form, which allows groups of unequal size.
        weights = (self.sizes.sum() / self.sizes - 1) / len(self.sizes)
        shifts = selected[_ALL_BUT_ONE] - selected[_ALL]
        return np.tensordot(weights, np.square(shifts, out=shifts), axes=1)


@dataclass(frozen=True)
class QueryAverage:
    """One term's mean over the queries, with what its standard error needs."""

    #: (selections, values)
    means: Floats
    #: (2, values, ...): `Strata.contributions` in each half of the datasets.
    contributions: Floats
    groups: Groups

    def estimate(self) -> Estimate:
        # Only what both halves agree on is due to the queries; the jackknife has the rest.
        from_queries = np.maximum(np.vecdot(self.contributions[0], self.contributions[1]), 0)
        variance = self.groups.jackknife_variance(self.means) + from_queries
        return Estimate(self.means[_ALL], np.sqrt(variance))

    def above(self, index: int) -> "QueryAverage":
        """The excess over one value, on the same datasets and queries."""
        means, contributions = (
            array - array[:, [index]] for array in (self.means, self.contributions)
        )
        return QueryAverage(means, contributions, self.groups)

    def moved_to(self, value: Floats) -> "QueryAverage":
        return QueryAverage(
            self.means + (value - self.means[_ALL]), self.contributions, self.groups
        )


@dataclass(frozen=True)
class Term:
    """One term on every selection of the groups."""

    #: (selections, values, queries)
    selected: Floats
    groups: Groups

    def __add__(self, other: "Term | Floats") -> "Term":
        addend = other.selected if isinstance(other, Term) else other
        return Term(self.selected + addend, self.groups)

    def at_points(self) -> Estimate:
        se = np.sqrt(self.groups.jackknife_variance(self.selected))
        return Estimate(self.selected[_ALL].copy(), se)

    def averaged(self, strata: Strata | None) -> QueryAverage:
        """The mean over the queries, which were drawn from `strata`, or else given."""
        halves = self.selected[_HALVES]
        contributions = strata.contributions(halves) if strata else halves[..., :0]
        n_queries = halves.shape[2]
        return QueryAverage(
            self.selected @ np.full(n_queries, 1 / n_queries), contributions, self.groups
        )


class Moments:
    """The running mean and variance of predictions across datasets."""

    def __init__(self, groups: Groups, first: Floats) -> None:
        """`first` is one dataset's (values, outputs, queries) predictions."""
        self._groups = groups
        # Sums are of differences from a real fit, which keeps the digits that matter.
        self._origin = first.copy()
        self._sums = np.zeros((len(groups.sizes), *first.shape))
        self._squares = np.zeros((len(groups.sizes), first.shape[0], first.shape[2]))

    def add(self, datasets: range, predictions: Floats) -> None:
        """`predictions` are (values, datasets, outputs, queries)."""
        for group, part in self._groups.split(datasets):
            offsets = np.subtract(predictions[:, part].swapaxes(0, 1), self._origin, order="C")
            self._sums[group] += offsets.sum(axis=0)
            self._squares[group] += np.einsum("dvoq,dvoq->vq", offsets, offsets)

    def mean(self) -> Floats:
        return np.asarray(self._origin + self._sums.sum(axis=0) / self._groups.sizes.sum())

    def bias2_and_variance(self, truth: Floats) -> tuple[Term, Term]:
        """Unbiased estimates, so bias² can be negative. `truth` is (outputs, queries)."""
        counts = self._groups.counts
        offsets = self._groups.means(self._sums)
        variance = self._groups.means(self._squares)
        variance -= _squared_length(offsets)
        variance *= counts / np.maximum(counts - 1, 1)
        offsets += self._origin - truth
        bias2 = _squared_length(offsets)
        bias2 -= variance / counts
        return Term(bias2, self._groups), Term(variance, self._groups)

    def dominated(self, error: Floats) -> Bools:
        """For each value: does one group carry so much variance that `error` is in doubt?"""
        sizes = self._groups.sizes
        centre = self._sums.sum(axis=0) / sizes.sum()
        carried = (
            self._squares.sum(axis=2)
            - 2 * np.einsum("gvoq,voq->gv", self._sums, centre)
            + np.outer(sizes, (centre**2).sum(axis=(1, 2)))
        ) / (sizes.sum() * centre.shape[2])
        variance = carried.sum(axis=0)
        surplus = (carried - np.outer(sizes / sizes.sum(), variance)).max(axis=0)
        # With few datasets, even light tails give one group a large share.
        usual = 0.1 + 0.5 / np.sqrt(sizes.sum())
        return np.asarray((surplus > usual * variance) & (surplus > 0.02 * error))


def mean_squared_error(predictions: Floats, targets: Floats) -> Floats:
    """(values, datasets), from (values, datasets, outputs, points) and targets without values."""
    errors = np.empty(predictions.shape[:2])
    # A value at a time, so that the residuals stay in the processor's cache.
    for index, layer in enumerate(predictions):
        residuals = (layer - targets).reshape(len(layer), -1)
        errors[index] = np.vecdot(residuals, residuals)
    return errors / int(predictions.shape[3])


def best_and_tied(
    error: QueryAverage, order: Ints, unsettled: Bools, rounding: float
) -> tuple[int, Bools]:
    """The simplest value with the lowest error, and the run of values tied with it.

    `order` lists the values from simple to flexible. Errors within `rounding` are equal.
    """
    means = error.means[_ALL][order]
    place = int(np.argmax(means <= means.min() + rounding))
    excess = error.above(order[place]).estimate()
    # An extreme estimate has a huge standard error, which is no sign of a tie.
    apart = ((excess.value > 2 * excess.se + rounding) | unsettled)[order]
    apart[place] = False
    runs = apart.cumsum()
    tied = np.zeros(len(order), bool)
    tied[order] = (runs == runs[place]) & ~apart
    return int(order[place]), tied


def _squared_length(vectors: Floats) -> Floats:
    return np.asarray(np.einsum("svoq,svoq->svq", vectors, vectors))
