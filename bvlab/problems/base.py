"""What the engine needs from a problem whose truth is known."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import update_wrapper
from typing import Any, Generic, TypeVar

from bvlab._core.arrays import Floats
from bvlab._core.randomness import Stream
from bvlab.problems.inputs import Inputs


@dataclass(frozen=True)
class Truth:
    """The distribution of the target at some inputs."""

    #: (..., outputs, rows): E[t | x].
    mean: Floats
    #: (..., rows): Var[t | x], summed over the outputs.
    noise: Floats


class Problem(ABC):
    distribution: Inputs
    #: The class of each output; None in regression, which has one output.
    labels: tuple[Any, ...] | None = None

    @abstractmethod
    def truth(self, X: Floats) -> Truth:
        """The truth at inputs of shape (..., rows, features)."""

    @abstractmethod
    def targets(self, truth: Truth, seed: int, stream: Stream, datasets: range) -> Floats:
        """(datasets, outputs, rows) noisy targets."""

    def sample(self, seed: int, datasets: range, n_rows: int) -> tuple[Floats, Truth, Floats]:
        """Training sets: their inputs, the truth there, and their targets."""
        X = self.distribution.training(seed, datasets, n_rows)
        truth = self.truth(X)
        return X, truth, self.targets(truth, seed, Stream.NOISE, datasets)


P = TypeVar("P", bound=Problem, covariant=True)
#: A preset's own docstring is a summary and an example. The rest is the same for all of its kind.
_DOCSTRING = """{}

Parameters
----------
noise : float, default=0.5
    {}

Returns
-------
{}

Examples
--------
>>> from bvlab import learners, problems, simulate
{}"""
_NOISE_AND_RESULT = {
    "Regression": ("The noise's standard deviation.", "Regression, with x uniform on [−1, 1]"),
    "Classification": (
        "How far the classes overlap, from 0.01.",
        "Classification, in two features",
    ),
}


class Preset(Generic[P]):
    """A ready-made problem, which the pages offer. Call it with a noise level."""

    def __init__(self, build: Callable[[float], P], label: str, lesson: str) -> None:
        update_wrapper(self, build)
        self.key, self.label, self.lesson = build.__name__, label, lesson
        self._build = build
        summary, example = inspect.cleandoc(build.__doc__ or "").split("\n\n", 1)
        kind = build.__annotations__["return"].__name__
        self.__doc__ = _DOCSTRING.format(summary, *_NOISE_AND_RESULT[kind], example)

    def __call__(self, noise: float = 0.5) -> P:
        return self._build(noise)


def preset(label: str, lesson: str) -> Callable[[Callable[[float], P]], Preset[P]]:
    """Makes a function of the noise level a `Preset`, whose key in links is the function's name."""
    return lambda build: Preset(build, label, lesson)
