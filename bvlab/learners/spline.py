"""The cubic smoothing spline, for every penalty at once.

A natural spline is the posterior mean of a twice-integrated random walk, so two Kalman filters, one
from each end, give its height and slope at every row. That takes time in proportion to the rows
and, unlike the usual banded system, stays accurate where inputs are very close or equal.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from bvlab._core import checks
from bvlab._core.arrays import Floats
from bvlab.learners.base import Axis, Learner
from bvlab.learners.batches import Batch


class SmoothingSpline(Learner):
    """The curve g that minimises the sum of (y − g(x))² plus a penalty times the integral of g″².

    It takes one feature, and goes on as a straight line beyond the outermost rows.

    Parameters
    ----------
    values : iterable of float, optional
        The penalties to try, as `lam` in SciPy's `make_smoothing_spline`. The default range suits
        inputs that span a few units; for inputs c times as wide, multiply it by c³.

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> simulate(problems.wave(), learners.SmoothingSpline([1e-6, 0.02, 100])).best
    0.02
    """

    key = "spline"
    label = "Smoothing spline"
    explanation = "A curve that pays for bending. A smaller penalty bends more."
    axis = Axis("λ", "penalty λ", log=True, falling=True)
    linear = True
    cost = 4

    def check_value(self, value: Any) -> float:
        return checks.finite_number("Each penalty in values", value, low=1e-15)

    def default_values(self, n_rows: int, n_features: int) -> Iterable[float]:
        self.check_fits((), n_rows, n_features)
        return [float(f"{digit}e{power}") for power in range(-6, 2) for digit in (1, 3)]

    def check_fits(self, values: tuple[float, ...], n_rows: int, n_features: int) -> None:
        if n_features != 1:
            raise ValueError(f"The smoothing spline takes one numeric feature; got {n_features}.")

    def predict_path(self, batch: Batch, values: tuple[float, ...]) -> Floats:
        order = batch.X[..., 0].argsort(axis=1)
        x = np.take_along_axis(batch.X[..., 0], order, axis=1)
        y = np.take_along_axis(batch.y, order[:, None], axis=2)
        level = y.mean(axis=2, keepdims=True)
        heights, slopes = _at_rows(x, y - level, np.array(values))
        path = batch.empty_path(len(values))
        for dataset, at in enumerate(batch.X_new[..., 0]):
            path[:, dataset] = _between(x[dataset], heights[dataset], slopes[dataset], at)
        return np.add(path, level, out=path)


def _at_rows(x: Floats, y: Floats, penalties: Floats) -> tuple[Floats, Floats]:
    """(datasets, rows, values, outputs) heights and slopes, from ascending x."""
    n_datasets = len(x)
    # The filter from the right is the one from the left, on the mirror image.
    a, b, c, u, v = _filtered(np.r_[x, -x[:, ::-1]], np.r_[y, y[..., ::-1]], penalties)

    def joined(table: Floats, sign: int = 1) -> Floats:
        return table[..., :n_datasets] + sign * table[::-1, ..., n_datasets:]

    # The tiny term makes the slope 0 where all the inputs are equal.
    a, b, c = joined(a) + 1, joined(b, -1), joined(c) + 1e-100
    u, v = joined(u) + y.T[:, :, None], joined(v, -1)
    determinant = a * c - b * b
    heights, slopes = (c * u - b * v) / determinant, (a * v - b * u) / determinant
    return heights.transpose(3, 0, 2, 1), slopes.transpose(3, 0, 2, 1)


def _filtered(x: Floats, y: Floats, penalties: Floats) -> tuple[Floats, ...]:
    """What the rows before each row say of its height and slope, in information form.

    That is the matrix [[a, b], [b, c]] and the vector (u, v).
    Each is (rows, outputs, values, datasets).
    """
    n_datasets, n_outputs, n_rows = y.shape
    a, b, c = np.zeros((3, n_rows, 1, len(penalties), n_datasets))
    u, v = np.zeros((2, n_rows, n_outputs, len(penalties), n_datasets))
    targets, freedom = np.ascontiguousarray(y.T[:, :, None]), 1 / penalties[:, None]
    # The matrix's determinant, and that times the height and the slope. Working them out from the
    # matrix would cancel all their digits under a small penalty.
    determinant, height, slope = np.zeros_like(a[0]), np.zeros_like(u[0]), np.zeros_like(u[0])
    for row, gap in enumerate(np.ascontiguousarray(np.diff(x).T)):
        # Take the row in, and carry all that is known across the gap along a straight line.
        m11, z1 = a[row] + 1, u[row] + targets[row]
        m12, z2 = b[row] - gap * m11, v[row] - gap * z1
        m22 = c[row] - gap * (b[row] + m12)
        determinant += c[row]
        slope += v[row] - b[row] * targets[row]
        height += c[row] * targets[row] + gap * slope
        # Then forget as much as the curve may bend on the way: multiply by (I + MQ)⁻¹.
        q22, q12, q11 = freedom * gap, freedom * (gap**2 / 2), freedom * (gap**3 / 3)
        scale = 1 / (1 + m11 * q11 + 2 * m12 * q12 + m22 * q22 + determinant * (q12 * q12 / 3))
        for each in (determinant, height, slope):
            each *= scale
        a[row + 1] = scale * m11 + determinant * q22
        b[row + 1] = scale * m12 - determinant * q12
        c[row + 1] = scale * m22 + determinant * q11
        u[row + 1] = scale * z1 + q22 * height - q12 * slope
        v[row + 1] = scale * z2 - q12 * height + q11 * slope
    return a, b, c, u, v


def _between(x: Floats, heights: Floats, slopes: Floats, at: Floats) -> Floats:
    """(values, outputs, points): the cubic with the given ends between rows, and a line outside."""
    inside = at.clip(x[0], x[-1])
    right = x.searchsorted(inside)
    left = np.maximum(right - 1, 0)
    gap = x[right] - x[left]
    t = np.divide(inside - x[left], gap, out=np.ones_like(gap), where=gap > 0)
    rise = t * t * (3 - 2 * t)
    weights = 1 - rise, rise, gap * t * (1 - t) ** 2, gap * t * t * (t - 1) + at - inside
    ends = heights[left], heights[right], slopes[left], slopes[right]
    return np.einsum("kp,kpvo->vop", weights, ends)
