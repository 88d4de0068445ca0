"""The complexity axis and its slider. Complexity always grows to the right."""

import math
from collections.abc import Sequence
from html import escape
from numbers import Real
from typing import Any

import numpy as np

from bvlab._core.arrays import Bools, Floats, Ints
from bvlab.learners import Learner
from bvlab.scene import marks
from bvlab.scene.frames import Pick
from bvlab.scene.marks import Scale, round_up
from bvlab.scene.model import Click, Control, Slider, Trace
from bvlab.scene.palette import INK

COMPLEXITY = "complexity"
_SECONDS_TO_PLAY = 7


class ComplexityAxis:
    """A learner's values from simple to flexible, placed from 0 to 1. A "step" is one of them."""

    def __init__(self, learner: Learner, values: Sequence[Any], order: Ints) -> None:
        self.learner = learner
        self.order = order
        self.values = [values[index] for index in order]
        self.numeric = all(isinstance(v, Real) and math.isfinite(v) for v in self.values)
        self.log = self.numeric and min(self.values) > 0
        self.log = self.log and (learner.axis.log or max(self.values) >= 100 * min(self.values))
        self.places = self.place(self.values)
        self.labels = [f"{learner.axis.name} = {_short(value)}" for value in self.values]

    def step_of(self, index: int) -> int:
        return int(np.flatnonzero(self.order == index)[0])

    def place(self, values: Sequence[Any]) -> Floats:
        """Where values fall on this axis, which may be outside it."""
        if len(self.values) == 1:
            return np.full(len(values), 0.5)
        if not self.numeric:
            return np.array([self.values.index(value) for value in values]) / (len(self.values) - 1)
        numbers = np.array([self.values[0], self.values[-1], *values], float)
        if self.log:
            numbers = np.log(numbers)
        return np.asarray((numbers[2:] - numbers[0]) / (numbers[1] - numbers[0] or 1))

    def where_unsettled(self, unsettled: Bools, text: str) -> Pick:
        return Pick([text * bool(flag) for flag in unsettled[self.order]], COMPLEXITY)

    def slider(self, start: int, scope: str = "") -> Slider:
        start = min(start, len(self.values) - 1)
        control = Control(COMPLEXITY, self.values, self.labels, start, self.learner.key + scope)
        widths = np.gradient(self.places) if len(self.places) > 1 else np.ones(1)
        return Slider(control, "Complexity", (_SECONDS_TO_PLAY * widths).tolist())

    def click(self) -> Click:
        return Click(COMPLEXITY, self.places)

    def cursor(self, scale: Scale, heights: Floats) -> Trace:
        """A line from the axis up to the current step's height."""
        x = Pick(self.places[:, None].repeat(2, axis=1), COMPLEXITY)
        y = np.column_stack([np.full(len(heights), scale.low), scale.clip(heights)])
        return marks.line("current", x, Pick(y, COMPLEXITY), INK, width=2.5, opacity=0.6)

    def layout(self, y: dict[str, Any], right: int, ends: bool = True) -> dict[str, Any]:
        ticks, ends = self._ticks(), ends and self.learner.axis.overfits
        x = Scale(-0.03, 1.03).axis(
            escape(self.learner.axis.name if ends else self.learner.axis.title),
            tickvals=self.place(ticks).tolist(),
            ticktext=[escape(_short(value)) for value in ticks],
        )
        below: dict[str, Any] = {"yanchor": "top", "yshift": -26}
        notes = [
            marks.note("← underfit", 0, 0, xanchor="left", **below),
            marks.note("overfit →", 1, 0, xanchor="right", **below),
        ]
        return marks.layout(x, y, right, annotations=notes if ends else [])

    def _ticks(self) -> list[Any]:
        """Round values to label, as many as have room."""
        if not self.numeric or len(self.values) == 1:
            return self.values[:: math.ceil(len(self.values) / 6)]
        low, high = min(self.values), max(self.values)
        if not self.log:
            step = round_up((high - low) / 7)
            step = max(round(step), 1) if isinstance(high, int) else step
            return [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        digits = (1, 2, 5) if high < 300 * low else (1,)
        ticks = [
            digit * 10.0**power for power in powers[:: len(powers) // 6 + 1] for digit in digits
        ]
        inside = [tick for tick in ticks if 0.999 * low <= tick <= 1.001 * high]
        return inside if len(inside) > 1 else [low, high]


def _short(value: Any) -> str:
    return f"{float(f'{value:.3g}'):g}" if isinstance(value, float) else str(value)
