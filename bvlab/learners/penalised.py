"""What ridge and lasso share: their terms, and a constant that pays no penalty."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from copy import copy
from typing import Any, Self

import numpy as np

from bvlab._core import checks
from bvlab._core.arrays import Floats
from bvlab.learners.base import Axis, Learner
from bvlab.learners.bases import N_BUMPS, Basis, Bumps, Powers, Unchanged, n_coefficients
from bvlab.learners.batches import Batch, Stage, Training
from bvlab.learners.fitted import FittedModel
from bvlab.learners.linear_model import LinearModel

MAX_DEGREE, MAX_TERMS = 50, 2000
_LARGEST_DESIGN = 250_000_000


class Penalised(Learner):
    axis = Axis("λ", "penalty λ", log=True, falling=True)

    def __init__(
        self,
        values: Iterable[float] | None = None,
        degree: int | None = None,
        *,
        bumps: bool | None = None,
    ) -> None:
        super().__init__(values)
        if degree is not None and bumps:
            raise ValueError("degree and bumps are two ways to bend: give one of them.")
        self.degree = (
            None if degree is None else checks.whole_number("degree", degree, 1, MAX_DEGREE)
        )
        self.bumps = bumps

    @abstractmethod
    def weights_path(self, design: Floats, y: Floats, values: tuple[float, ...]) -> Floats:
        """(values, datasets, outputs, terms), for centred (datasets, rows, terms) and targets."""

    @abstractmethod
    def weights_large(self, design: Floats, y: Floats, values: tuple[float, ...]) -> Floats:
        """The same for one training set for which `is_large` holds, with no axis for datasets."""

    def for_tables(self) -> Self:
        other = copy(self)
        other.bumps = bool(self.bumps)
        return other

    def check_value(self, value: Any) -> float:
        return checks.finite_number("Each penalty in values", value, low=0)

    def n_terms(self, n_features: int) -> int:
        if self.degree:
            return n_coefficients(self.degree, n_features) - 1
        return N_BUMPS if n_features == 1 and self.bumps is not False else n_features

    def values_for(self, n_rows: int, n_features: int) -> tuple[Any, ...]:
        self.check_fits((), n_rows, n_features)
        return super().values_for(n_rows, n_features)

    def check_fits(self, values: tuple[float, ...], n_rows: int, n_features: int) -> None:
        most = min(MAX_TERMS, _LARGEST_DESIGN // n_rows)
        if self.degree and self.n_terms(n_features) > max(most, n_features):
            raise ValueError(
                f"degree {self.degree} in {n_features} feature(s) makes "
                f"{self.n_terms(n_features):,} terms; {n_rows:,} rows allow at most {most:,}."
            )

    def _basis(self, X: Floats) -> Basis:
        if self.degree:
            return Powers(self.degree, X.shape[-1])
        return Unchanged() if self.n_terms(X.shape[-1]) == X.shape[-1] else Bumps(X)

    def _fitted(
        self, X: Floats, y: Floats, values: tuple[float, ...], large: bool = False
    ) -> tuple[Basis, Floats, Floats]:
        """The terms, their means on the rows, and their weights."""
        basis = self._basis(X)
        terms = checks.finite_array("The powers of X", basis(X)) if self.degree else basis(X)
        centre = terms.mean(axis=-2, keepdims=True)
        design, spread = terms - centre, np.ones_like(centre)
        if self.degree:
            deviation = design.std(axis=-2, keepdims=True)
            spread = np.where(deviation > 1e-14 * np.abs(centre), deviation, np.inf)
            design /= spread
        targets = y - y.mean(axis=-1, keepdims=True)
        solve = self.weights_large if large else self.weights_path
        return basis, centre, solve(design, targets, values) / spread

    def predict_path(self, batch: Batch, values: tuple[float, ...]) -> Floats:
        basis, centre, weights = self._fitted(batch.X, batch.y, values)
        path = weights.transpose(1, 2, 0, 3) @ (basis(batch.X_new) - centre).swapaxes(1, 2)[:, None]
        return path.transpose(2, 0, 1, 3) + batch.y.mean(axis=2, keepdims=True)

    def predict_large(self, one: Training, values: tuple[float, ...]) -> Iterator[Stage]:
        basis, centre, weights = self._fitted(one.X, one.y, values, large=True)
        flat = weights.reshape(-1, centre.size) @ (basis(one.X_new) - centre).T
        level = one.y.mean(axis=1, keepdims=True)
        yield Stage(slice(None), flat.reshape(len(values), len(level), -1) + level)

    def coefficients_path(self, batch: Batch, values: tuple[float, ...]) -> Floats:
        """(values, datasets, terms): the weights for a batch with one output."""
        return self._fitted(batch.X, batch.y, values)[2][:, :, 0]

    def fit_path(self, one: Training, values: tuple[float, ...]) -> list[FittedModel]:
        if self.is_large(one.X, 1, batched=False):
            _, centre, weights = self._fitted(one.X, one.y, values, large=True)
        else:
            _, centre, weights = self._fitted(one.X[None], one.y[None], values)
        basis, path = self._basis(one.X), weights.reshape(len(values), -1)
        constants = one.y.mean() - path @ centre.ravel()
        return [
            LinearModel(self, value, one, basis, coefficients)
            for value, coefficients in zip(values, np.column_stack([constants, path]), strict=True)
        ]
