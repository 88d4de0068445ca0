"""Error against complexity: the U-curve."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import numpy as np

from bvlab._core.arrays import Bools, Floats
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.scene import marks
from bvlab.scene.frames import Pick
from bvlab.scene.marks import Scale
from bvlab.scene.model import Chart, Trace
from bvlab.scene.palette import BIAS, INK, NOISE, TRAINING, VARIANCE, Colour
from bvlab.scene.prose import rough
from bvlab.simulation.results import Choice, Simulation
from bvlab.stats.decomposition import Estimate

LABEL_ROOM = 92
_LOG_RANGE = 1e4


@dataclass(frozen=True)
class Curve:
    """`heights` run over the result's values, unless the curve brings its own `places`."""

    name: str
    heights: Floats
    colour: Colour
    dash: str = ""
    width: float = 3
    #: Draw open dots in place of a line.
    measured: bool = False
    places: Floats | None = None


class UCurve:
    """A total with its error band and its best value, over the curves that explain it."""

    def __init__(
        self,
        axis: ComplexityAxis,
        total: Estimate,
        choice: Choice,
        unsettled: Bools | None = None,
        name: str = "error",
    ) -> None:
        self.axis = axis
        self.total = Curve(name, total.value, INK, width=4.5)
        self.height, self.se = total.value[axis.order], total.se[axis.order]
        self.best = axis.step_of(choice.best)
        self.tied = choice.tied[axis.order]
        self.unsettled = np.zeros_like(self.tied) if unsettled is None else unsettled[axis.order]

    def scale(self, curves: Sequence[Curve], log: bool = False) -> Scale:
        """Tall enough for the U, however extreme its flexible end is."""
        totals = [self.height, *(curve.heights for curve in curves if curve.places is not None)]
        top = max(calm_top(total, 30 if log else 1.15) for total in totals) or 1.0
        lowest = min(curve.heights.min() for curve in [self.total, *curves])
        if log:
            return Scale(max(lowest / 1.5, top / _LOG_RANGE), 4 * top, log=True)
        return Scale(min(1.2 * lowest, 0) - 0.015 * top, 1.16 * top)

    def chart(
        self, name: str, title: str, y_title: str, curves: Sequence[Curve], scale: Scale
    ) -> Chart:
        curves = [*curves, self.total]
        own = [c for c in curves if c.places is None and not c.measured and not c.dash]
        now = np.column_stack([curve.heights[self.axis.order] for curve in own])
        cursor_dots = marks.dots(
            "now",
            Pick(self.axis.places[:, None].repeat(len(own), axis=1), COMPLEXITY),
            Pick(scale.clip(now), COMPLEXITY),
            INK,
            size=13,
        )
        cursor_dots["marker"]["color"] = [curve.colour.light for curve in own]
        ends = [self._last_height(curve) for curve in curves]
        labels = [
            (
                escape(curve.name) + (" ↓" if scale.log and end < scale.low else ""),
                curve.colour,
                end,
            )
            for curve, end in zip(curves, ends, strict=True)
        ]
        traces = [
            *self._bands(scale),
            self.axis.cursor(scale, self.height),
            *(self._trace(curve, scale) for curve in curves),
            *self._warnings(scale),
            cursor_dots,
            *self._best_marks(scale),
            marks.end_labels(1.03, scale, labels),
        ]
        room = max(LABEL_ROOM, marks.room_for(curve.name for curve in curves))
        layout = self.axis.layout(scale.axis(y_title), room)
        return Chart(name, title, traces, layout, self.axis.click())

    def _points(self, curve: Curve) -> tuple[Floats, Floats]:
        if curve.places is None:
            return self.axis.places, curve.heights[self.axis.order]
        return curve.places, curve.heights

    def _last_height(self, curve: Curve) -> float:
        return float(np.interp(1, *self._points(curve)))

    def _trace(self, curve: Curve, scale: Scale) -> Trace:
        x, y = self._points(curve)
        y = scale.clip(y, beyond=3)
        if curve.measured:
            # Dots that touch would hide the line that they are there to check.
            apart = np.unique(np.floor(x * 20), return_index=True)[1]
            return marks.dots(
                escape(curve.name), x[apart], y[apart], curve.colour, 11, "circle-open"
            )
        return marks.line(escape(curve.name), x, y, curve.colour, curve.width, curve.dash)

    def _bands(self, scale: Scale) -> list[Trace]:
        places = self.axis.places
        edges = np.concatenate([[-0.03], (places[1:] + places[:-1]) / 2, [1.03]])
        left, right = edges[:-1][self.tied].min(), edges[1:][self.tied].max()
        reach = np.where(self.unsettled, 0, 2 * self.se)
        band = marks.there_and_back(self.height + reach, self.height - reach)
        return [
            marks.area("tied", [left, left, right, right], scale.at([0, 1, 1, 0]), NOISE, 0.15),
            marks.area(
                "±2 standard errors",
                marks.there_and_back(places, places),
                scale.clip(band, beyond=3),
                INK,
            ),
        ]

    def _best_marks(self, scale: Scale) -> list[Trace]:
        x, share = self.axis.places[self.best], scale.share(self.height[self.best]).clip(0, 1)
        text = f"best: {escape(self.axis.labels[self.best])}"
        if self.tied.sum() > 1:
            ends = sorted(np.array(self.axis.values, object)[self.tied][[0, -1]], key=_sort_key)
            text += escape(f"\ntied: {ends[0]} to {ends[1]}").replace("\n", "<br>")
        side = "bottom left" if x > 0.8 else "bottom right" if x < 0.2 else "bottom center"
        return [
            marks.dots("best", [x], scale.at([share]), INK, 19, "star"),
            marks.words("best label", [x], scale.at([0.99]), [text], INK, side),
        ]

    def _warnings(self, scale: Scale) -> list[Trace]:
        places, over = self.axis.places, self.height > scale.high
        doubtful = self.unsettled & ~over
        traces = [
            marks.dots(
                "unsettled", places[doubtful], self.height[doubtful], VARIANCE, 12, "diamond"
            ),
            marks.dots(
                "clipped", places[over], scale.at([0.98] * over.sum()), INK, 13, "triangle-up"
            ),
        ]
        notes = []
        if over.any():
            notes.append(f"▲ up to {rough(self.height.max())}")
        if self.unsettled.any():
            notes.append("◆ unsettled")
        if notes:
            x = max(float(places[over | self.unsettled].min()) - 0.04, 0.45)
            text = ["<br>".join(notes)]
            traces.append(marks.words("warning", [x], scale.at([0.84]), text, NOISE, "bottom left"))
        return traces


def _sort_key(value: object) -> float:
    return value if isinstance(value, int | float) else 0


def calm_top(total: Floats, slack: float) -> float:
    """A height that shows the U, but no extreme peak on either side of its lowest point."""
    best = int(total.argmin())
    simple_side = min(total[: best + 1].max(), 2 * total[0])
    return float(min(total.max(), max(slack * simple_side, 2.5 * total[best])))


def u_curve(result: Simulation) -> UCurve:
    axis = ComplexityAxis(result.learner, result.values, result.order)
    return UCurve(axis, result.terms.error, result.choice, result.unsettled)


def term_curves(result: Simulation) -> list[Curve]:
    return [
        Curve("noise", result.terms.noise, NOISE),
        Curve("bias²", result.terms.bias2.value, BIAS),
        Curve("variance", result.terms.variance.value, VARIANCE),
    ]


def rival_curve(axis: ComplexityAxis, name: str, rival: Simulation, dash: str) -> Curve:
    """Another result's error. A different learner's range is stretched over the whole axis."""
    own = ComplexityAxis(rival.learner, rival.values, rival.order)
    places = axis.place(own.values) if rival.learner.key == axis.learner.key else own.places
    return Curve(name, rival.terms.error.value[rival.order], INK, dash, 2.5, places=places)


def error_chart(
    result: Simulation, log: bool = False, pinned: Simulation | None = None, name: str = "error"
) -> Chart:
    u = u_curve(result)
    curves = [
        Curve("training", result.train_error, TRAINING, dash="dot"),
        *term_curves(result),
        Curve("○ test", result.test_error, INK, measured=True),
    ]
    if pinned is not None:
        curves.append(rival_curve(u.axis, "pinned", pinned, "dash"))
    title = "Error = bias² + variance + noise"
    return u.chart(name, title, "squared error", curves, u.scale(curves, log))
