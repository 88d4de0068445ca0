"""k nearest neighbours, for every k at once."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Literal

import numpy as np

from bvlab._core.arrays import Floats, Ints
from bvlab.learners.base import Axis, Learner, ladder, staged
from bvlab.learners.batches import Batch, Stage, Training

_DISTANCES_AT_ONCE = 200_000
#: In a browser NumPy has no vectorised quicksort, and its stable sort is several times faster.
_QUICKEST_SORT: Literal["stable", "quicksort"] = (
    "stable" if sys.platform == "emscripten" else "quicksort"
)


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
    extrapolates = False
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

    def is_large(self, X: Floats, n_outputs: int, batched: bool) -> bool:
        return n_outputs > 3

    def predict_large(self, one: Training, values: tuple[int, ...]) -> Iterator[Stage]:
        """With many classes, each neighbour adds to one count, and not a row of mostly zeros."""
        if one.labels is None:
            yield Stage(slice(None), self.predict_path(one.batch(), values)[:, 0])
            return
        classes = one.y.argmax(axis=0).astype(np.min_scalar_type(len(one.y)))
        nearest = np.hstack(
            [classes[rows] for _, rows in _neighbours(one.X, one.X_new, max(values))]
        )
        counts, points = np.zeros((len(one.y), len(one.X_new))), np.arange(len(one.X_new))
        for k, votes in enumerate(nearest, start=1):
            counts[votes, points] += 1
            if k in values:
                yield from staged(values, k, counts / k)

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
    """In sorted inputs the k nearest rows are a window, which only grows as k does.

    The datasets lie end to end in flat arrays, where NumPy is quickest.
    """
    n_datasets, n_outputs, n_rows = batch.y.shape
    order = batch.X[..., 0].argsort(axis=1)
    rows = np.take_along_axis(batch.X[..., 0], order, axis=1)
    new = np.ascontiguousarray(batch.X_new[..., 0])
    twice_new = 2 * new
    # Each dataset starts after a margin, so that a search can step back from its first row.
    ascending = np.argsort(values)
    margin = int(np.diff(np.array(values)[ascending], prepend=0).max())
    width = margin + n_rows + 1

    x = np.full((n_datasets, width), np.inf)
    x[:, margin:-1] = rows
    y = np.zeros((n_outputs, n_datasets, width))
    y[..., margin:-1] = np.take_along_axis(batch.y, order[:, None], axis=2).transpose(1, 0, 2)
    # Summing differences from one row keeps the digits of targets far from zero.
    level = y[..., margin : margin + 1].copy()
    sums = np.zeros_like(y)
    np.cumsum(y[..., margin:-1] - level, axis=2, out=sums[..., margin + 1 :])
    # A point beyond limits[s] / 2 is better served by a window that starts after row s - 1.
    limits, means = np.empty_like(x), np.zeros_like(y)
    flat_x, flat_limits, flat_sums, flat_means = (a.ravel() for a in (x, limits, sums, means))

    # Less the margin, so that a view from further on in `limits` looks that far back.
    start = np.array([row.searchsorted(at) for row, at in zip(rows, new, strict=True)])
    start += np.arange(n_datasets)[:, None] * width
    path = np.empty((len(values), n_outputs, *new.shape))
    probed, k_before = np.empty(new.shape), 0
    for index in ascending:
        k = values[index]
        np.add(flat_x[: -k - 1], flat_x[k:-1], out=flat_limits[1:-k])
        limits[:, : margin + 1], limits[:, width - k :] = -np.inf, np.inf
        # The start moves left by at most k - k_before rows: find how far by bisection.
        for power in reversed(range((k - k_before).bit_length())):
            flat_limits[margin + 1 - 2**power :].take(start, out=probed, mode="wrap")
            moves = twice_new <= probed
            start -= moves * np.int32(2**power) if power else moves
        k_before = k
        if k > 1:
            np.subtract(flat_sums[k:], flat_sums[:-k], out=flat_means[:-k])
            means /= k
            means += level
        for output, source in enumerate(means if k > 1 else y):
            source.ravel()[margin:].take(start, out=path[index, output], mode="wrap")
    return path.transpose(0, 2, 1, 3)


def _path_in_space(batch: Batch, values: tuple[int, ...]) -> Floats:
    path = batch.empty_path(len(values))
    ks = np.array(values)
    # Classes are counted, and small integers are several times quicker to gather.
    counted = batch.labels is not None and max(values) < 2**15
    targets = batch.y.astype(np.int16) if counted else batch.y
    for dataset, (X, y, X_new) in enumerate(zip(batch.X, targets, batch.X_new, strict=True)):
        for part, nearest in _neighbours(X, X_new, max(values)):
            # (neighbours, outputs, points)
            sums = np.ascontiguousarray(y.take(nearest, axis=1, mode="wrap").swapaxes(0, 1))
            if sums[0].size < 300:
                sums.cumsum(axis=0, out=sums)
            else:
                for nearer, further in pairwise(sums):
                    np.add(nearer, further, out=further)
            np.divide(sums[ks - 1], ks[:, None, None], out=path[:, dataset, :, part])
    return path


def _neighbours(X: Floats, X_new: Floats, k: int) -> Iterator[tuple[slice, Ints]]:
    """Some of the points at a time, and their (k, points) nearest rows, nearest first."""
    n_rows, n_features = X.shape
    # A k-d tree pays once it can rule out most rows, which takes more of them with every feature.
    if n_rows > max(12 * (k + 20) * 1.5 ** min(n_features, 40), 1000):
        from scipy.spatial import KDTree

        tree, step = KDTree(X), max(_DISTANCES_AT_ONCE // k, 32)
        for first in range(0, len(X_new), step):
            part = slice(first, first + step)
            yield part, np.reshape(tree.query(X_new[part], k)[1], (-1, k)).T
        return
    # Many features make the product the main cost, and that wants more points at once.
    rows, step = _lifted(X, X[0]), max(_DISTANCES_AT_ONCE // n_rows, min(max(n_features, 32), 128))
    for first in range(0, len(X_new), step):
        part = slice(first, first + step)
        yield part, _nearest(rows, X_new[part] - X[0], k)


def _lifted(X: Floats, origin: Floats) -> Floats:
    """Columns (-2x, |x|², 1), whose product with (q, 1, |q|²) is a squared distance."""
    lifted = np.ones((len(X), X.shape[1] + 2))
    moved = np.subtract(X, origin, out=lifted[:, :-2])
    lifted[:, -2] = np.vecdot(moved, moved)
    moved *= -2
    return np.ascontiguousarray(lifted.T) if X.shape[1] < 32 else lifted.T


def _nearest(rows: Floats, X_new: Floats, k: int) -> Ints:
    """(k, points) row numbers, nearest first."""
    distances = np.column_stack([X_new, np.ones(len(X_new)), np.vecdot(X_new, X_new)]) @ rows
    # Row numbers ride in the distances' lowest bits: sort is several times faster than argsort.
    n_rows = rows.shape[1]
    mask = 2 ** (n_rows - 1).bit_length() - 1
    bits = distances.view(np.int64)
    bits &= ~mask
    bits |= np.arange(n_rows)
    if 3 * k < n_rows:
        distances.partition(k - 1, axis=1)
        distances = distances[:, :k]
    distances.sort(axis=1, kind=_QUICKEST_SORT)
    return np.bitwise_and(bits[:, :k].T, mask, order="C")
