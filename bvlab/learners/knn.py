"""k nearest neighbours, for every k at once."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from bvlab._core.arrays import Floats, Ints
from bvlab.learners.base import Axis, Batch, Learner, ladder

_DISTANCES_AT_ONCE = 200_000


class KNN(Learner):
    """The mean target of the k nearest rows. It can classify.

    Parameters
    ----------
    values : iterable of int, optional
        The k to try. By default, a range that suits the size of the data.

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> simulate(problems.wave(), learners.KNN([1, 10, 50])).best
    10
    """

    key = "knn"
    label = "k-NN"
    explanation = "Averages the k nearest training points. A smaller k bends more."
    axis = Axis("k", "neighbours k", log=True, falling=True)
    linear = True
    classifies = True
    leaves_out_quickly = True

    def default_values(self, n_rows: int, n_features: int) -> Iterable[int]:
        return ladder(min(max(n_rows // 2, min(n_rows, 10)), 500), most=50)

    def check_fits(self, values: tuple[int, ...], n_rows: int, n_features: int) -> None:
        if max(values) > n_rows:
            raise ValueError(
                f"values holds k = {max(values)}, but a training set has {n_rows} rows: "
                f"the largest k is {n_rows}."
            )

    def predict_path(self, batch: Batch, values: tuple[int, ...]) -> Floats:
        if batch.X.shape[2] == 1:
            return _path_on_a_line(batch, values)
        return _path_in_space(batch, values)

    def leave_one_out(self, batch: Batch, values: tuple[int, ...]) -> Floats:
        if not (np.diff(np.sort(batch.X[..., 0])) > 0).all():
            return super().leave_one_out(batch, values)
        # Where no input repeats, each row is its own nearest neighbour: take it back out.
        k = np.array(values)[:, None, None, None]
        with_self = self.predict_path(
            replace(batch, X_new=batch.X), tuple(each + 1 for each in values)
        )
        return ((k + 1) * with_self - batch.y) / k


def _path_on_a_line(batch: Batch, values: tuple[int, ...]) -> Floats:
    """In sorted inputs the k nearest rows are a window, which only grows as k does."""
    n_datasets, n_outputs, n_rows = batch.y.shape
    order = batch.X[..., 0].argsort(axis=1)
    x = np.take_along_axis(batch.X[..., 0], order, axis=1)
    y = np.take_along_axis(batch.y, order[:, None], axis=2).transpose(1, 0, 2)
    new = np.ascontiguousarray(batch.X_new[..., 0])
    twice_new = 2 * new

    # Summing differences from one row keeps the digits of targets far from zero.
    level = y[..., :1]
    sums = np.zeros((n_outputs, n_datasets, n_rows + 1))
    np.cumsum(y - level, axis=2, out=sums[..., 1:])
    means = np.empty_like(sums)
    # A point beyond limits[s] / 2 is better served by a window that starts after row s - 1.
    limits = np.empty((n_datasets, n_rows + 1))
    limits[:, 0] = -np.inf

    first_row = np.arange(n_datasets)[:, None] * (n_rows + 1)
    start = first_row + np.array([row.searchsorted(at) for row, at in zip(x, new, strict=True)])
    path = np.empty((len(values), n_outputs, *new.shape))
    width = 0
    for index in np.argsort(values):
        k = values[index]
        n_windows = n_rows - k + 1
        np.add(x[:, :-k], x[:, k:], out=limits[:, 1:n_windows])
        limits[:, n_windows:] = np.inf
        # The start moves left by at most k - width rows: find how far by bisection.
        for power in range((k - width).bit_length() - 1, 0, -1):
            probe = np.maximum(start - (2**power - 1), first_row)
            start -= (twice_new <= limits.take(probe)) * 2**power
        start -= twice_new <= limits.take(start)
        width = k
        means[..., :n_windows] = y if k == 1 else (sums[..., k:] - sums[..., :-k]) / k + level
        for output in range(n_outputs):
            means[output].take(start, out=path[index, output], mode="wrap")
    return path.transpose(0, 2, 1, 3)


def _path_in_space(batch: Batch, values: tuple[int, ...]) -> Floats:
    path = batch.empty_path(len(values))
    ks = np.array(values)
    step = max(_DISTANCES_AT_ONCE // batch.X.shape[1], 32)
    for dataset, (X, y, X_new) in enumerate(zip(batch.X, batch.y, batch.X_new, strict=True)):
        rows = _lifted(X - X[0])
        for first in range(0, len(X_new), step):
            nearest = _nearest(rows, X_new[first : first + step] - X[0], max(values))
            sums = y.take(nearest.T, axis=1)
            for k in range(1, sums.shape[1]):
                sums[:, k] += sums[:, k - 1]
            means = sums[:, ks - 1] / ks[:, None]
            path[:, dataset, :, first : first + step] = means.transpose(1, 0, 2)
    return path


def _lifted(X: Floats) -> Floats:
    """Columns (-2x, |x|², 1), whose product with (q, 1, |q|²) is a squared distance."""
    return np.vstack([-2 * X.T, (X**2).sum(axis=1), np.ones(len(X))])


def _nearest(rows: Floats, X_new: Floats, k: int) -> Ints:
    """(points, k) row numbers, nearest first."""
    distances = np.column_stack([X_new, np.ones(len(X_new)), (X_new**2).sum(axis=1)]) @ rows
    # Row numbers ride in the distances' lowest bits: sort is several times faster than argsort.
    n_rows = rows.shape[1]
    mask = 2 ** (n_rows - 1).bit_length() - 1
    bits = distances.view(np.int64)
    bits &= ~mask
    bits |= np.arange(n_rows)
    if 3 * k < n_rows:
        distances.partition(k - 1, axis=1)
        distances = distances[:, :k]
    distances.sort(axis=1)
    return bits[:, :k] & mask
