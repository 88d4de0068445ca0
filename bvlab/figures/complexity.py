"""The complexity axis and its slider. Complexity always grows to the right."""

import math
from collections.abc import Sequence
from html import escape
from numbers import Real
from typing import Any

import numpy as np

from bvlab._core.arrays import Bools, Floats
from bvlab.learners import Learner
from bvlab.learners.base import short
from bvlab.scene.axes import ChartAxis, Scale, round_up
from bvlab.scene.frames import Pick, Share
from bvlab.scene.marks import Line
from bvlab.scene.model import Click, Control, Slider
from bvlab.scene.palette import INK

COMPLEXITY = "complexity"
_SECONDS_TO_PLAY = 7
_MOST_EVEN = 30


class ComplexityAxis:
    """A learner's values, from simple to flexible. A "step" is one of them."""

    def __init__(self, learner: Learner, values: Sequence[Any]) -> None:
        self.learner, self.values = learner, list(values)
        self.numeric = all(isinstance(v, Real) and math.isfinite(v) for v in values)
        self.log = self.numeric and min(values) > 0
        if self.log and not learner.axis.log:
            # Values such as 0.02, 0.1, 0.5 and 1 would crowd into one end.
            span, middle = max(values) / min(values), np.median(values) / max(values)
            self.log = bool(span >= 100 or (span >= 20 and middle < 0.3))
        # Degrees up to n - 1 would crowd all that matters into the left edge.
        self.squeezed = self.numeric and learner.key == "polynomial" and max(values) > _MOST_EVEN
        self.squeezed = self.squeezed and not self.log
        self.places = self.place(values)
        room = 0.03 * np.ptp(self.places) or 1.0
        self.scale = Scale(self.places[0] - room, self.places[-1] + room)
        self.labels = [learner.axis.labelled(value) for value in values]

    def place(self, values: Sequence[Any]) -> Floats:
        """Where values fall. A number's place is the same whatever the range of the axis."""
        if not self.numeric:
            return np.array([self.values.index(value) for value in values], float)
        numbers = np.log10(values) if self.log else np.array(values, float)
        if self.squeezed:
            numbers = np.log1p(numbers)
        return -numbers if self.values[0] > self.values[-1] else numbers

    def slider(self, start: int, *, along: str = "", scope: str = "") -> Slider:
        """`along` names a chart that has this axis."""
        start, scope = min(start, len(self.values) - 1), self.learner.key + scope
        control = Control(COMPLEXITY, self.values, self.labels, start, scope=scope)
        widths = np.gradient(self.scale.share(self.places)) if len(self.places) > 1 else np.ones(1)
        seconds, places = (_SECONDS_TO_PLAY * widths).tolist(), self.places.tolist()
        return Slider(control, self.learner.axis.label, seconds=seconds, places=places, along=along)

    def click(self) -> Click:
        return Click(COMPLEXITY, self.places)

    def cursor(self, top: float = 0.88) -> Line:
        x = Pick(self.places[:, None].repeat(2, axis=1), COMPLEXITY)
        return Line("current", x, Share([0, top]), INK, width=2, opacity=0.45)

    def axis(self, *, ends: bool = True) -> ChartAxis:
        title, ticks = escape(self.learner.axis.title), self._ticks()
        if ends and self.learner.axis.overfits and len(self.values) > 1:
            title = f"← underfit\u2003\u2003{escape(self.learner.axis.name)}\u2003\u2003overfit →"
        labels = sorted(zip(self.place(ticks).tolist(), map(short, ticks), strict=True))
        return self.scale.axis(title, ticks={place: escape(text) for place, text in labels})

    def _ticks(self) -> list[Any]:
        if not self.numeric or len(self.values) == 1:
            return self.values[:: math.ceil(len(self.values) / 6)]
        low, high = min(self.values), max(self.values)
        if self.squeezed:
            return [tick for tick in (0, 1, 3, 10, 30, 100, 300, 1000) if tick <= high]
        if not self.log:
            step = round_up((high - low) / 7)
            step = max(round(step), 1) if isinstance(low + high, int) else step
            return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        digits = (1, 2, 5) if high < 300 * low else (1,)
        ticks = [
            digit * 10.0**power for power in powers[:: len(powers) // 6 + 1] for digit in digits
        ]
        inside = [tick for tick in ticks if 0.999 * low <= tick <= 1.001 * high]
        return inside if len(inside) > 1 else [low, high]


def where(flags: Bools, text: str) -> Pick:
    """A text that shows at the flagged steps."""
    return Pick([text if flag else "" for flag in flags], COMPLEXITY)
