"""Least squares for many rows and well-scaled columns, of which only the products are held."""

from collections.abc import Callable, Sequence

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.learners.batches import Training

_CELLS_AT_ONCE = 2_000_000
#: A column with less than this share of its squared length left is a mix of the others.
_DEPENDENT = 1e-13


def nested_fits(
    design: Callable[[Floats], Floats],
    one: Training,
    counts: Sequence[int],
    penalties: Sequence[float],
) -> Floats:
    """(fits, outputs, points). Each fit takes the first `count` columns, and a ridge penalty.

    `design` makes (rows, columns) of inputs. The targets are centred first.
    """
    width, level = max(counts), one.y.mean(axis=1, keepdims=True)
    step = max(_CELLS_AT_ONCE // width, 1000)
    gram, moments = np.zeros((width, width)), np.zeros((width, len(one.y)))
    for first in range(0, len(one.X), step):
        columns = design(one.X[first : first + step])
        gram += columns.T @ columns
        moments += columns.T @ (one.y[:, first : first + step] - level).T
    weights = np.zeros((len(counts), len(one.y), width))
    for index, (count, penalty) in enumerate(zip(counts, penalties, strict=True)):
        weights[index, :, :count] = _solved(
            gram[:count, :count] + penalty * np.eye(count), moments[:count]
        ).T
    parts = (design(one.X_new[first : first + step]) for first in range(0, len(one.X_new), step))
    return np.concatenate([weights @ columns.T for columns in parts], axis=2) + level


def _solved(gram: Floats, moments: Floats) -> Floats:
    """Solves by Cholesky with pivoting, which leaves out the columns that add nothing."""
    from scipy.linalg import cho_solve, lapack

    lengths = np.sqrt(np.diag(gram)).clip(1e-150)[:, None]
    factor, order, rank, _ = lapack.dpstrf(gram / lengths / lengths.T, tol=_DEPENDENT * len(gram))
    kept, weights = order[:rank] - 1, np.zeros_like(moments)
    weights[kept] = cho_solve(
        (factor[:rank, :rank], False), (moments / lengths)[kept], check_finite=False
    )
    return weights / lengths
