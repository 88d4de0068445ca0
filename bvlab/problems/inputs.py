"""Where a problem's inputs fall: in its training sets, and at its query points."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bvlab._core import checks
from bvlab._core.arrays import Floats
from bvlab._core.randomness import Stream, draw, generator
from bvlab.stats.decomposition import Strata
from bvlab.stats.normal import normal_quantile

KINDS = ("uniform", "normal", "grid")
MAX_FEATURES = 10_000

# Features -> (cells along each axis, points in each cell). More features get one cell.
_QUERY_CELLS = {1: (200, 1), 2: (16, 2)}
_UNSTRATIFIED = (1, 1000)


@dataclass(frozen=True)
class Queries:
    X: Floats
    #: How the rows were drawn; None if they were given.
    strata: Strata | None


@dataclass(frozen=True)
class Inputs:
    #: One of KINDS, or a function from (rows, features) uniform numbers in [0, 1) to inputs.
    kind: str | Callable[[Floats], Floats]
    low: float
    high: float
    n_features: int

    def __post_init__(self) -> None:
        if not callable(self.kind) and self.kind not in KINDS:
            raise ValueError(f"inputs must be one of {', '.join(KINDS)}; got {self.kind!r}.")
        if checks.finite_number("low", self.low) >= checks.finite_number("high", self.high):
            raise ValueError(f"low must be less than high; got {self.low} and {self.high}.")
        checks.whole_number("n_features", self.n_features, 1, MAX_FEATURES)

    def training(self, seed: int, datasets: range, n_rows: int) -> Floats:
        """(datasets, rows, features). A further feature leaves the earlier ones as they were."""
        if self.kind == "grid":
            return np.tile(self.grid(n_rows), (len(datasets), 1, 1))
        return self._at_quantiles(self._quantiles(seed, datasets, n_rows))

    def short_of_an_edge(self, seed: int, empty: Floats, n_rows: int) -> Floats:
        """A dataset for each of `empty`: the share of the first feature's range that has no rows.

        A positive share lies at the low end, and a negative one at the high end.
        """
        quantiles = self._quantiles(seed, range(len(empty)), n_rows)
        shares = empty[:, None]
        quantiles[..., 0] = shares.clip(min=0) + (1 - np.abs(shares)) * quantiles[..., 0]
        return self._at_quantiles(quantiles)

    def grid(self, n_rows: int) -> Floats:
        side = round(n_rows ** (1 / self.n_features))
        if side**self.n_features != n_rows:
            raise ValueError(
                f'With inputs="grid", n_train must be a whole number to the power '
                f"{self.n_features}, such as {max(side, 2) ** self.n_features}; got {n_rows}."
            )
        axes = [np.linspace(self.low, self.high, side)] * self.n_features
        return np.stack(np.meshgrid(*axes), axis=-1).reshape(n_rows, self.n_features)

    def random_queries(self, seed: int) -> Queries:
        """Stratified: unbiased like a random sample, and nearly as steady as a grid."""
        side, per_cell = _QUERY_CELLS.get(self.n_features, _UNSTRATIFIED)
        cells = side**self.n_features
        offsets = generator(seed, Stream.QUERIES).random((self.n_features, cells, per_cell))
        if side > 1:
            offsets += np.indices((side,) * self.n_features).reshape(self.n_features, cells, 1)
        X = self._at_quantiles(offsets.reshape(self.n_features, -1).T / side)
        return Queries(X, Strata(cells))

    def given_queries(self, X_query: ArrayLike) -> Queries:
        X = checks.finite_array("X_query", X_query).copy()
        if X.ndim < 2 and self.n_features == 1:
            X = X.reshape(-1, 1)
        if X.ndim != 2 or X.shape[1] != self.n_features or len(X) == 0:
            raise ValueError(
                f"X_query must have the shape (queries, {self.n_features}), "
                f"with at least one row; got {X.shape}."
            )
        return Queries(X, None)

    def _quantiles(self, seed: int, datasets: range, n_rows: int) -> Floats:
        columns = [
            draw(np.random.Generator.random, seed, Stream.INPUTS, datasets, n_rows, column)
            for column in range(self.n_features)
        ]
        return np.stack(columns, axis=-1)

    def _at_quantiles(self, quantiles: Floats) -> Floats:
        if callable(self.kind):
            X = self.kind(quantiles.reshape(-1, self.n_features))
            return checks.finite_array("The result of inputs", X).reshape(quantiles.shape)
        if self.kind == "normal":
            return normal_quantile(quantiles)
        return self.low + (self.high - self.low) * quantiles
