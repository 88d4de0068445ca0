"""What the engine needs from a problem whose truth is known."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Preset(Generic[P]):
    """A ready-made problem. Call it with a noise level."""

    key: str
    label: str
    lesson: str
    build: Callable[[float], P]

    def __call__(self, noise: float) -> P:
        return self.build(noise)
