"""Labels drawn from known class probabilities."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bvlab._core import checks
from bvlab._core.arrays import Floats
from bvlab._core.randomness import Stream, draw
from bvlab.problems.base import Problem, Truth
from bvlab.problems.inputs import Inputs


class Classification(Problem):
    """`probabilities` maps (rows, features) to (rows, classes).

    With two classes it may give (rows,), the probability of the second. `labels` names the
    classes, with any distinct values; the default is 0, 1, ... The rest is as in `Regression`.
    """

    labels: tuple[Any, ...]

    def __init__(
        self,
        probabilities: Callable[[Floats], ArrayLike],
        labels: Iterable[Any] | None = None,
        low: float = -1.0,
        high: float = 1.0,
        n_features: int = 2,
        inputs: str | Callable[[Floats], Floats] = "uniform",
    ) -> None:
        if not callable(probabilities):
            raise ValueError(
                "probabilities must be a function from (rows, features) to (rows, classes); "
                f"got {probabilities!r}."
            )
        self.probabilities = probabilities
        self.distribution = Inputs(inputs, low, high, n_features)
        n_classes = self._evaluate(self.distribution.random_queries(0).X).shape[1]
        given = range(n_classes) if labels is None else labels
        self.labels = tuple(each.item() if isinstance(each, np.generic) else each for each in given)
        if not len(self.labels) == len(set(self.labels)) == n_classes:
            raise ValueError(f"labels must be {n_classes} distinct values; got {self.labels!r}.")

    def truth(self, X: Floats) -> Truth:
        chances = self._evaluate(X.reshape(-1, X.shape[-1])).reshape(*X.shape[:-1], -1)
        return Truth(
            np.ascontiguousarray(chances.swapaxes(-1, -2)), 1 - np.vecdot(chances, chances)
        )

    def targets(self, truth: Truth, seed: int, stream: Stream, datasets: range) -> Floats:
        uniform = draw(np.random.Generator.random, seed, stream, datasets, truth.noise.shape[-1])
        classes = (uniform[:, None] >= truth.mean.cumsum(axis=-2)[..., :-1, :]).sum(axis=1)
        return (classes[:, None] == np.arange(len(self.labels))[:, None]).astype(float)

    def _evaluate(self, rows: Floats) -> Floats:
        chances = checks.finite_array(
            "The result of probabilities", self.probabilities(rows.copy())
        )
        if chances.shape == (len(rows),):
            chances = np.column_stack([1 - chances, chances])
        if chances.ndim != 2 or len(chances) != len(rows) or chances.shape[1] < 2:
            raise ValueError(
                f"probabilities must return the shape ({len(rows)}, classes), with at least two "
                f"classes, or ({len(rows)},); got {chances.shape}."
            )
        if chances.min() < -1e-12 or np.abs(chances.sum(axis=1) - 1).max() > 1e-6:
            raise ValueError(
                "probabilities must return numbers from 0 to 1 that sum to 1 in a row."
            )
        return chances
