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
    """Labels drawn from known class probabilities.

    Parameters
    ----------
    probabilities : callable
        Maps inputs of shape (n_rows, n_features) to (n_rows, n_classes), or to (n_rows,) for the
        second of two classes.
    labels : iterable of length n_classes, optional
        Any distinct values. By default 0, 1, ...
    low, high : float, default=-1, 1
        The range of every feature.
    n_features : int, default=2
    inputs : {"uniform", "grid", "normal"} or callable, default="uniform"
        Uniform between `low` and `high`; the same evenly spaced inputs in every dataset; or
        standard normal, whatever the range. A function turns uniform numbers into inputs.

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> ramp = problems.Classification(lambda X: (X[:, 0] + 1) / 2, labels=["no", "yes"])
    >>> simulate(ramp, learners.KNN([15])).to_frame().bayes_error.round(2).tolist()
    [0.25]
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
