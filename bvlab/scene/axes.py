"""Axes that hold still."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from bvlab._core.arrays import NEGLIGIBLE, Floats

_ROUND_HEIGHTS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 7, 8, 10)


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    log: bool = False

    @classmethod
    def around(cls, values: ArrayLike, margin: float = 0.05) -> "Scale":
        """The ends are round, so that a new draw seldom moves them."""
        array = np.asarray(values, float)
        low, high = float(array.min()), float(array.max())
        room = margin * (high - low) or 1.0
        step = round_up((high - low + room) / 50)
        return cls(math.floor((low - room) / step) * step, math.ceil((high + room) / step) * step)

    @classmethod
    def up_to(cls, height: float, depth: float = 0) -> "Scale":
        """A scale from zero, or from a negative `depth`, to a round height."""
        top = round_up(height, _ROUND_HEIGHTS) if height > NEGLIGIBLE else 1.0
        return cls(-round_up(max(-depth, 0.012 * top)), top)

    @classmethod
    def logarithmic(cls, lowest: float, highest: float) -> "Scale":
        """A log scale with a factor of two to spare at each end, and five decades at most."""
        top = 2 * max(highest, 1e-300)
        return cls(max(lowest / 2, top / 1e5), top, log=True)

    def share(self, values: ArrayLike) -> Floats:
        """How far along the axis the values are, from 0 to 1 inside it."""
        if self.log:
            return np.log(np.maximum(values, 1e-300) / self.low) / np.log(self.high / self.low)
        return np.asarray((np.asarray(values) - self.low) / (self.high - self.low))

    def at(self, shares: ArrayLike) -> Floats:
        if self.log:
            return np.asarray(self.low * (self.high / self.low) ** np.asarray(shares, float))
        return np.asarray(self.low + (self.high - self.low) * np.asarray(shares))

    def clip(self, values: ArrayLike, beyond: float = 4) -> Floats:
        """Extreme values, pulled in to `beyond` lengths of the axis outside it.

        While a slider is held they are drawn on another picture's axes, so that has to be far.
        """
        return np.clip(np.asarray(values, float), self.at(-beyond), self.at(1 + beyond))

    def round_places(self, most: int) -> list[float]:
        """Where ticks would go, if it is not logarithmic."""
        step = round_up((self.high - self.low) / most)
        return [
            n * step
            for n in range(math.ceil(self.low / step), math.floor(self.high / step + 1e-9) + 1)
        ]

    def axis(
        self,
        title: str = "",
        *,
        ticks: Mapping[float, str] | None = None,
        max_ticks: int = 6,
        visible: bool = True,
    ) -> "ChartAxis":
        return ChartAxis(self, title, ticks, max_ticks, visible)


@dataclass(frozen=True)
class ChartAxis:
    scale: Scale
    title: str
    #: Labels by place. The browser leaves out those that have no room.
    ticks: Mapping[float, str] | None
    max_ticks: int
    visible: bool


def round_up(length: float, digits: Iterable[float] = (1, 2, 5, 10)) -> float:
    """The next of ..., 1, 2, 5, 10, 20, ..."""
    decade = 10.0 ** math.floor(math.log10(length))
    return next(digit * decade for digit in digits if digit * decade >= length * (1 - 1e-12))


def room_for(labels: Iterable[str]) -> int:
    """The margin that the longest of the labels needs, at 16 px."""
    return 24 + round(7.6 * max(map(len, labels)))
