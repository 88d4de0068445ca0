"""Leave-one-out for trees on one feature, without growing them.

Of the tree that lacks a row, only the branch that leads to that row matters. Each node on it is a
run of the sorted rows, whose sums come from one running sum.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from bvlab._core.arrays import Floats, Ints
from bvlab.learners.growing import TIED

_GAINS_AT_ONCE = 30_000


def left_out_predictions(x: Floats, y: Floats, deepest: int) -> Floats:
    """(depths from 0, datasets, rows), for (datasets, rows) inputs that never repeat."""
    n_datasets, n_rows = x.shape
    order, level = x.argsort(axis=1), y.mean(axis=1, keepdims=True)
    x, y = (np.take_along_axis(each, order, axis=1).ravel() for each in (x, y - level))
    sums = np.r_[0, y.cumsum(), np.zeros(2 * n_rows)]
    rows = np.arange(len(y))
    # A row's node runs from `low` up to `high`, with a gap where the row itself would be.
    low = rows - rows % n_rows
    high, path = low + n_rows, np.empty((deepest + 1, len(y)))
    for depth in range(deepest + 1):
        sizes = high - low - 1
        means = path[depth] = (sums[high] - sums[low] - y) / sizes
        (growing,) = np.nonzero((sizes > 1) & (depth < deepest))
        # Nodes of about one size are searched together.
        bands = np.rint(3 * np.log2(sizes[growing])).astype(int)
        for band in np.unique(bands):
            alike = growing[bands == band]
            for each in np.array_split(alike, sizes[alike].sum() // _GAINS_AT_ONCE + 1):
                cut = low[each] + _best_cuts(sums, each, low[each], sizes[each], means[each])
                middle = (x[each - 1] + x[np.minimum(each + 1, len(x) - 1)]) / 2
                goes_right = np.where(cut == each, x[each] > middle, cut < each)
                low[each[goes_right]], high[each[~goes_right]] = (
                    cut[goes_right],
                    cut[~goes_right] + 1,
                )
    sorted_path = path.reshape(-1, n_datasets, n_rows) + level
    return np.take_along_axis(sorted_path, order.argsort(axis=1)[None], axis=2)


def _best_cuts(sums: Floats, rows: Ints, low: Ints, sizes: Ints, means: Floats) -> Ints:
    """How many of each node's rows go left."""
    counts = np.arange(1.0, sizes.max())
    window = sliding_window_view(sums, len(counts) + 2)[low]
    left = window[:, 2:] - (sums[rows + 1] - sums[rows])[:, None]
    np.copyto(left, window[:, 1:-1], where=counts <= (rows - low)[:, None])
    left -= window[:, :1]
    left -= counts * means[:, None]
    left *= left
    # A cut past a node's end gets a negative gain.
    n_pairs = counts * (sizes[:, None] - counts)
    n_pairs[n_pairs == 0] = -1
    left /= n_pairs
    return np.asarray(1 + (left >= TIED * left.max(axis=1, keepdims=True)).argmax(axis=1))
