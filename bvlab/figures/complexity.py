"""The complexity axis and its slider. Complexity always grows to the right."""

import math
from collections.abc import Sequence
from html import escape
from numbers import Real
from typing import Any

import numpy as np

from bvlab.arrays import Floats, Ints
from bvlab.figures import marks
from bvlab.figures.live import Pick
from bvlab.figures.marks import Scale
from bvlab.figures.palette import INK
from bvlab.figures.scene import Click, Control, Slider, Trace
from bvlab.learners import Learner

COMPLEXITY = "complexity"
_SECONDS_TO_PLAY = 7


class ComplexityAxis:
    """A learner's values from simple to flexible, placed from 0 to 1. A "step" is one of them."""

    def __init__(self, learner: Learner, values: Sequence[Any], order: Ints) -> None:
        self.learner = learner
        self.order = order
        self.values = [values[index] for index in order]
        self.places = self.place(self.values)
        self.labels = [f"{learner.axis.name} = {_short(value)}" for value in self.values]

    def step_of(self, index: int) -> int:
        return int(np.flatnonzero(self.order == index)[0])

    def place(self, values: Sequence[Any]) -> Floats:
        """Where values fall on this axis, which may be outside it."""
        if len(self.values) == 1:
            return np.full(len(values), 0.5)
        if not all(isinstance(value, Real) and math.isfinite(value) for value in self.values):
            return np.linspace(0, 1, len(values))
        numbers = np.array([self.values[0], self.values[-1], *values], float)
        sizes = sorted(self.values)
        spans_decades = sizes[0] > 0 and sizes[-1] >= 100 * sizes[0]
        if (self.learner.axis.log or spans_decades) and numbers.min() > 0:
            numbers = np.log(numbers)
        return np.asarray((numbers[2:] - numbers[0]) / (numbers[1] - numbers[0] or 1))

    def pick(self, table: Any) -> Pick:
        """The current step's entry of an array that runs over the result's values."""
        return Pick(table[self.order], COMPLEXITY)

    def slider(self, start: int) -> Slider:
        control = Control(COMPLEXITY, self.values, self.labels, start, scope=self.learner.key)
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
        ticks = self._ticks()
        x = Scale(-0.03, 1.03).axis(
            escape(self.learner.axis.name if ends else self.learner.axis.title),
            tickvals=self.places[ticks].tolist(),
            ticktext=[escape(_short(self.values[step])) for step in ticks],
        )
        below: dict[str, Any] = {"yanchor": "top", "yshift": -26}
        notes = [
            marks.note("← underfit", 0, 0, xanchor="left", **below),
            marks.note("overfit →", 1, 0, xanchor="right", **below),
        ]
        return marks.layout(x, y, right, annotations=notes if ends else [])

    def _ticks(self) -> list[int]:
        """Steps to label: the ends, then round values, as far as they have room."""
        last = len(self.values) - 1
        if np.allclose(np.diff(self.places, n=2), 0) and isinstance(self.values[0], int):
            every = next(step for step in (1, 2, 5, 10, 25, 100, 500) if last <= 7 * step)
            return list(range(0, last + 1, every))
        by_roundness = sorted(range(1, last), key=lambda step: _awkwardness(self.values[step]))
        chosen = sorted({0, last})
        room = max(0.13, 0.035 * max(len(_short(value)) for value in self.values))
        for step in by_roundness:
            if np.abs(self.places[chosen] - self.places[step]).min() >= room:
                chosen.append(step)
        return sorted(chosen)


def _short(value: Any) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def _awkwardness(value: Any) -> tuple[bool, bool, bool]:
    if not isinstance(value, int | float):
        return (False, False, False)
    digits = f"{value:e}".partition("e")[0].rstrip("0.")
    return (digits != "1", value % 5 != 0, digits != "2")
