"""The one unit in which a diagnosis speaks: the user's metric, or else the target's own."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from bvlab._core.arrays import NEGLIGIBLE
from bvlab.scene import prose
from bvlab.stats.losses import LOSSES

_LONGEST_NAME = 60


def shortened(value: Any, most: int = _LONGEST_NAME) -> str:
    text = str(value)
    return text if len(text) <= most else text[: most - 1] + "…"


def quoted(name: Any) -> str:
    return repr(shortened(name)) if isinstance(name, str) else shortened(name)


def signed_percent(share: float) -> str:
    return f"{share:z,.0%}".replace("-", "−")


def three_digit_decimals(typical: float) -> int:
    """Three digits, which is more than a forecast knows."""
    return max(2 - math.floor(math.log10(typical)), 0) if typical > NEGLIGIBLE else 3


@dataclass(frozen=True)
class Units:
    """Turns errors, which are distances from perfect, into what the user reads."""

    title: str
    #: An error that decides how many digits are shown.
    typical: float
    #: The best score, if higher is better; 0 for a loss.
    perfect: float = 0
    #: Whether the error is a squared one, of which the root is shown.
    root: bool = False
    #: Whether it is a share of the rows.
    share: bool = False

    @classmethod
    def of_loss(cls, loss: str, typical: float) -> "Units":
        if loss == "squared":
            return cls("typical miss", typical, root=True)
        return cls(LOSSES[loss].title, typical, share=loss == "error_rate")

    @property
    def rises(self) -> bool:
        """Whether better is higher."""
        return self.perfect != 0

    def shown(self, error: Any) -> Any:
        if self.rises:
            return self.perfect - np.asarray(error)
        return np.sqrt(np.maximum(error, 0)) if self.root else np.asarray(error)

    def error_of(self, shown: float) -> float:
        if self.rises:
            return self.perfect - shown
        return shown * abs(shown) if self.root else shown

    @property
    def _decimals(self) -> int:
        if self.share:
            return 3
        if self.rises:
            return max(
                three_digit_decimals(abs(self.perfect)) + 1, three_digit_decimals(self.typical) - 1
            )
        return three_digit_decimals(float(self.shown(self.typical)))

    def number(self, value: float) -> str:
        if self.share:
            return prose.number(100 * value, self._decimals - 2) + "%"
        return prose.number(value, self._decimals)

    def text(self, error: float) -> str:
        return self.number(float(self.shown(error)))

    def as_typed(self, error: float) -> str:
        """A goal keeps its own digits."""
        shown = float(self.shown(error))
        return (f"{100 * shown:,.8g}%" if self.share else f"{shown:,.8g}").replace("-", "−")

    def improvement(self, gain: float, error: float) -> float:
        """For a score, how much it rises; for a loss, the share by which what is shown falls."""
        if self.rises:
            return gain * error
        return 1 - max(1 - gain, 0) ** 0.5 if self.root else gain

    def gain(self, gain: float, error: float) -> str:
        if not self.rises:
            return signed_percent(self.improvement(gain, error))
        # From the scores as they are printed, so that a reader's subtraction comes out.
        before, after = self.shown([error, error * (1 - gain)]).round(self._decimals)
        return self.number(after - before).replace("%", " points")

    def interval(self, low: float, high: float, error: float) -> str:
        return f"{self.gain(low, error).removesuffix(' points')} to {self.gain(high, error)}"
