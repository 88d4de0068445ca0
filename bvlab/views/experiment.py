"""What every experiment is."""

from collections.abc import Hashable
from typing import Any, Protocol, TypeVar

from bvlab._core.arrays import Progress

R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)


class Experiment(Hashable, Protocol[R_co]):
    """A frozen value that decides a result."""

    def run(self, progress: Progress | None = None) -> R_co: ...


class Run:
    """Gives experiments' results, which must not be changed. The server's kind shares them."""

    def __call__(self, experiment: Experiment[R], /) -> R:
        return experiment.run()

    def together(self, *experiments: Experiment[Any]) -> None:
        """Says that all of these are about to be asked for, so that they may run side by side."""


run_afresh = Run()
