"""A known function, observed through Gaussian noise."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from bvlab._core import checks
from bvlab._core.arrays import Floats
from bvlab._core.randomness import Stream, draw
from bvlab.problems.base import Problem, Truth
from bvlab.problems.inputs import Inputs

Function = Callable[[Floats], ArrayLike]


class Regression(Problem):
    """A known function, observed through Gaussian noise.

    Parameters
    ----------
    f : callable
        Maps inputs of shape (n_rows, n_features) to the truth, of shape (n_rows,).
    noise : float or callable, default=0.3
        The noise's standard deviation, or a function like `f` that gives it.
    low, high : float, default=-1, 1
        The range of every feature.
    n_features : int, default=1
    inputs : {"uniform", "grid", "normal"}, default="uniform"
        Uniform between `low` and `high`; the same evenly spaced inputs in every dataset; or
        standard normal, whatever the range.

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> parabola = problems.Regression(lambda X: X[:, 0] ** 2, noise=0.1)
    >>> simulate(parabola, learners.Polynomial(range(5))).best
    2
    """

    def __init__(
        self,
        f: Function,
        noise: float | Function = 0.3,
        low: float = -1.0,
        high: float = 1.0,
        n_features: int = 1,
        inputs: str | Callable[[Floats], Floats] = "uniform",
    ) -> None:
        if not callable(f):
            raise ValueError(f"f must be a function from (rows, features) to (rows,); got {f!r}.")
        self.f = f
        self.noise = noise if callable(noise) else checks.finite_number("noise", noise, low=0)
        self.distribution = Inputs(inputs, low, high, n_features)

    def truth(self, X: Floats) -> Truth:
        mean = _evaluate("f", self.f, X)
        if not callable(self.noise):
            return Truth(mean[..., None, :], np.full(mean.shape, self.noise**2))
        deviation = _evaluate("noise", self.noise, X)
        if deviation.min() < 0:
            raise ValueError(
                f"noise must return standard deviations of at least 0; got {deviation.min():g}."
            )
        return Truth(mean[..., None, :], deviation**2)

    def targets(self, truth: Truth, seed: int, stream: Stream, datasets: range) -> Floats:
        n_rows = truth.noise.shape[-1]
        errors = draw(np.random.Generator.standard_normal, seed, stream, datasets, n_rows)
        return truth.mean + (np.sqrt(truth.noise) * errors)[:, None, :]


def _evaluate(name: str, function: Function, X: Floats) -> Floats:
    # A copy, since the caller's function may work in place.
    rows = X.reshape(-1, X.shape[-1]).copy()
    values = checks.finite_array(f"The result of {name}", function(rows))
    if values.shape not in ((), (len(rows),), (len(rows), 1)):
        raise ValueError(
            f"{name} must return one number a row, shape ({len(rows)},); got {values.shape}."
        )
    return np.broadcast_to(values.ravel(), len(rows)).reshape(X.shape[:-1])
