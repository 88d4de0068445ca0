"""Ridge regression: one singular value decomposition serves every penalty."""

from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any, Self

import numpy as np

from bvlab._core import checks
from bvlab._core.arrays import Floats
from bvlab.learners.base import Axis, Batch, Learner, Stage, Training

N_BUMPS = 24
_ROWS_AT_ONCE = 4000


class Ridge(Learner):
    """Least squares plus a penalty times the squared coefficients.

    The coefficients are those of the columns, and the intercept is not penalised.

    Parameters
    ----------
    values : iterable of float, optional
        The penalties to try. By default, a range that suits the size of the data.
    bumps : bool, optional
        Whether a lone feature is replaced by Gaussian bumps across its range, so that the fit can
        bend. By default it is in `simulate`, and it is not on a table.

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> simulate(problems.wave(), learners.Ridge([0.001, 1, 100])).best
    1.0
    """

    key = "ridge"
    label = "Ridge"
    explanation = "A flexible fit whose coefficients are held back. A smaller penalty bends more."
    axis = Axis("λ", "penalty λ", log=True, falling=True)
    linear = True

    def __init__(self, values: Iterable[float] | None = None, *, bumps: bool | None = None) -> None:
        super().__init__(values)
        self.bumps = bumps

    def for_tables(self) -> Self:
        other = copy(self)
        other.bumps = bool(self.bumps)
        return other

    def check_value(self, value: Any) -> float:
        return checks.finite_number("Each penalty in values", value, low=0)

    def default_values(self, n_rows: int, n_features: int) -> Iterable[float]:
        powers = range(-4, 3) if n_features == 1 else range(-2, 5)
        return [float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5)]

    def predict_path(self, batch: Batch, values: tuple[float, ...]) -> Floats:
        design, new = self._basis(batch.X, batch.X), self._basis(batch.X, batch.X_new)
        centre, level = design.mean(axis=1, keepdims=True), batch.y.mean(axis=2, keepdims=True)
        left, sizes, right = np.linalg.svd(design - centre, full_matrices=False)
        sizes = np.where(sizes > 1e-12 * sizes[:, :1], sizes, np.inf)[:, None]
        shrunk = 1 / (sizes + np.array(values)[:, None] / sizes)
        weights = ((batch.y - level) @ left)[:, :, None] * shrunk[:, None]
        path = weights @ (right @ (new - centre).swapaxes(1, 2))[:, None]
        return path.transpose(2, 0, 1, 3) + level

    def is_large(self, X: Floats, n_outputs: int, batched: bool) -> bool:
        return len(X) > (max(X.shape[1], 100) if X.shape[1] > 1 else 20_000)

    def predict_large(self, one: Training, values: tuple[float, ...]) -> Iterator[Stage]:
        """From the columns' products, which are far smaller than a long table."""
        design, new = (self._basis(one.X[None], at[None])[0] for at in (one.X, one.X_new))
        centre, level = design.mean(axis=0), one.y.mean(axis=1, keepdims=True)
        gram, moments = 0, 0
        for first in range(0, len(design), _ROWS_AT_ONCE):
            rows = slice(first, first + _ROWS_AT_ONCE)
            centred = design[rows] - centre
            gram, moments = gram + centred.T @ centred, moments + (one.y[:, rows] - level) @ centred
        sizes, directions = np.linalg.eigh(gram)
        if sizes[0] + min(values) <= 1e-10 * sizes[-1]:
            # The products have lost the digits that so small a penalty needs.
            yield Stage(slice(None), self.predict_path(one.batch(), values)[:, 0])
            return
        weights = (moments @ directions) / (sizes + np.array(values)[:, None, None]) @ directions.T
        flat = weights.reshape(-1, len(centre))
        yield Stage(
            slice(None), (flat @ (new - centre).T).reshape(len(values), len(level), -1) + level
        )

    def _basis(self, X: Floats, at: Floats) -> Floats:
        return at if self.bumps is False else basis(X, at)


def basis(X: Floats, at: Floats) -> Floats:
    """(datasets, points, coefficients) at the inputs `at`, for training inputs `X`."""
    if X.shape[2] > 1:
        return at
    low, high = X.min(axis=1, keepdims=True), X.max(axis=1, keepdims=True)
    places = (at - low) / np.where(high > low, high - low, 1) * (N_BUMPS - 1)
    # The floor spares exp its slow path for results too small to matter.
    return np.exp(np.maximum(-0.5 * (places - np.arange(N_BUMPS)) ** 2, -50))
