"""Error against complexity: the U-curve."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from html import escape
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from bvlab._core.arrays import Bools, Floats
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.sums import printed_terms
from bvlab.learners.base import short
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Pick, Share, every_frame
from bvlab.scene.marks import Area, Dots, EndLabels, Label, Line, Mark, note, there_and_back
from bvlab.scene.model import Chart
from bvlab.scene.palette import BIAS, INK, NOISE, PAPER, TRAINING, VARIANCE, Colour
from bvlab.scene.prose import (
    BIAS2_WORD,
    NOISE_WORD,
    TOO_LOW,
    VARIANCE_WORD,
    decimals_for,
    numbers,
    rough,
)
from bvlab.simulation.results import Lowest, Simulation
from bvlab.stats.decomposition import Estimate
from bvlab.stats.losses import LOSSES

_LOG_RANGE = 1e4
#: How many lengths of the axis a curve may run off it. Held axes can be a hundred times as tall.
_FAR = 200
_TOP = 0.91
#: The size of a peak this many times as high as the axis tells nothing.
_WILD = 1e9


@dataclass(frozen=True)
class Curve:
    """`heights` run over the steps, unless the curve brings its own `places`."""

    name: str
    heights: Floats
    colour: Colour
    _: KW_ONLY
    dash: Literal["solid", "dash", "dot"] = "solid"
    width: float = 3
    #: Draw open dots in place of a line.
    measured: bool = False
    places: Floats | None = None
    #: Whether it is one of the checks, which the U-curve may keep a click away.
    check: bool = False
    #: Its heights as a sum prints them, and the steps at which they are mostly chance.
    printed: Pick | None = None
    doubtful: Bools | None = None


class UCurve:
    """A total with its error band and its best value, over the curves that explain it."""

    def __init__(
        self,
        axis: ComplexityAxis,
        total: Estimate,
        choice: Lowest,
        unsettled: Bools | None = None,
        name: str = "error",
        *,
        colour: Colour = INK,
        checks: str | None = "",
        printed: Pick | None = None,
    ) -> None:
        """The band, the ties and the checks wait for the control in `checks`. None omits them."""
        self.axis, self.checks, self.has_checks = axis, checks or "", checks is not None
        self.total = Curve(name, total.value, colour, width=4.5, printed=printed)
        self.height, self.se = total.value, total.se
        self.best, self.tied = choice.best, choice.tied
        self.unsettled = np.zeros_like(self.tied) if unsettled is None else unsettled

    def scale(self, curves: Sequence[Curve], log: bool = False) -> Scale:
        """Tall enough for the U, however extreme its flexible end is."""
        totals = [self.height, *(curve.heights for curve in curves if curve.places is not None)]
        top = max(calm_top(total, 30 if log else 1.15) for total in totals) or 1.0
        lowest = min(curve.heights.min() for curve in [self.total, *curves])
        if log:
            return Scale(max(lowest / 1.5, top / _LOG_RANGE), 4 * top, log=True)
        return Scale.up_to(1.14 * top, 1.2 * lowest)

    def chart(
        self,
        name: str,
        title: str,
        y_title: str,
        curves: Sequence[Curve],
        scale: Scale,
        *,
        follows_slider: bool = True,
    ) -> Chart:
        curves = [*curves, self.total]
        marks = [
            *(
                replace(band, only_with=self.checks)
                for band in self._bands(scale)
                if self.has_checks
            ),
            *([self.axis.cursor()] if follows_slider else []),
            *(
                replace(mark, only_with=self.checks if curve.check else "")
                for curve in curves
                for mark in self._marks(curve, scale)
            ),
            # Curves stop short of the top, which leaves a line free for a label.
            Area("headroom", Share([0, 0, 1, 1]), Share([_TOP, 1, 1, _TOP]), PAPER, opacity=1),
            *self._warnings(scale),
            *(self._dots_now(curves, scale) if follows_slider else []),
            *self._best_marks(scale),
            self._labels(curves),
        ]
        click = self.axis.click() if follows_slider else None
        return Chart(name, title, marks, self.axis.axis(), scale.axis(y_title), click=click)

    def _dots_now(self, curves: Sequence[Curve], scale: Scale) -> Iterator[Mark]:
        here = Pick(self.axis.places[:, None], COMPLEXITY)
        for curve in curves:
            if curve.places is None and not curve.measured and curve.dash == "solid":
                height = Pick(_far(scale, curve.heights)[:, None], COMPLEXITY)
                yield Dots(f"{escape(curve.name)} now", here, height, curve.colour, size=13)

    def _places(self, curve: Curve) -> Floats:
        return self.axis.places if curve.places is None else curve.places

    def _labels(self, curves: Sequence[Curve]) -> EndLabels:
        labels: list[tuple[str, Colour, ArrayLike]] = []
        for curve in curves:
            end = float(np.interp(self.axis.places[-1], self._places(curve), curve.heights))
            heights = [np.nan if curve.check else end, end] if self.checks else end
            labels.append((escape(curve.name), curve.colour, heights))
        return EndLabels.of(labels, by=[self.checks] if self.checks else [])

    def _marks(self, curve: Curve, scale: Scale) -> list[Mark]:
        name, x, y = escape(curve.name), self._places(curve), _far(scale, curve.heights)
        readings = (
            every_frame(curve.printed)
            if curve.printed
            else numbers(curve.heights, decimals_for(self.height[self.best]))
        )
        if curve.places is None:
            readings = [f"{a} at {b}" for a, b in zip(readings, self.axis.labels, strict=True)]
        if curve.measured:
            # Dots that touch would hide the line that they are there to check.
            apart = np.unique(np.floor(self.axis.scale.share(x) * 20), return_index=True)[1]
            dots = Dots(name, x[apart], y[apart], curve.colour, size=11, symbol="circle-open")
            return [dots.reads(curve.name, curve.colour, [readings[step] for step in apart])]
        line = Line(name, x, y, curve.colour, width=curve.width, dash=curve.dash)
        line = line.reads(curve.name, curve.colour, readings)
        if curve.doubtful is None:
            return [line.with_ghost() if curve.dash == "solid" else line]
        guesses = np.where(np.convolve(curve.doubtful, [1, 1, 1])[1:-1], y, np.nan)
        return [
            replace(line, name=f"{name} unsettled", y=guesses, width=1.5, dash="dot"),
            replace(line, y=np.where(curve.doubtful, np.nan, y)),
        ]

    def _bands(self, scale: Scale) -> list[Mark]:
        places, ends = self.axis.places, self.axis.scale
        edges = np.concatenate([[ends.low], (places[1:] + places[:-1]) / 2, [ends.high]])
        left, right = edges[:-1][self.tied].min(), edges[1:][self.tied].max()
        reach = np.where(self.unsettled, 0, 2 * self.se)
        band = _far(scale, there_and_back(self.height + reach, self.height - reach))
        return [
            Area("tied", [left, left, right, right], Share([0, 1, 1, 0]), NOISE, opacity=0.15),
            Area("±2 standard errors", there_and_back(places, places), band, INK),
        ]

    def _best_marks(self, scale: Scale) -> list[Mark]:
        x, text = self.axis.places[[self.best]], f"best: {escape(self.axis.labels[self.best])}"
        if len(text) > 24:
            text = f"best: {escape(short(self.axis.values[self.best]))}"
        inside = self.axis.scale.at(self.axis.scale.share(x).clip(0.2, 0.8))
        height = _far(scale, self.height[[self.best]])
        tied = np.array(self.axis.values, object)[self.tied][[0, -1]]
        ends = [short(value) for value in (sorted(tied) if self.axis.numeric else tied)]
        ties = (
            escape(f"tied: {ends[0]} to {ends[1]}")
            if self.has_checks and self.tied.sum() > 1
            else ""
        )
        return [
            Label(
                "ties",
                inside,
                Share([0.96]),
                [f"\u00a0<br>\u00a0<br>{ties}"],
                NOISE,
                only_with=self.checks,
            ),
            Dots("best", x, height, INK, size=19, symbol="star").with_ghost(),
            Label("best label", inside, Share([0.96]), [text], INK),
        ]

    def _warnings(self, scale: Scale) -> list[Mark]:
        places, over = self.axis.places, self.height > scale.at(_TOP)
        doubtful = self.unsettled & ~over
        peak = self.height.max()
        wild = peak > _WILD * scale.high
        notes = ["▲ off the chart" if wild else f"▲ up to {rough(peak)}"] if over.any() else []
        if self.unsettled.any():
            notes.append(f"◆ {TOO_LOW}")
        # The notes go beside the place where the curve leaves the frame, on the wider side.
        first = float(self.axis.scale.share(places[over]).min(initial=1 if over.any() else 0.7))
        # On its way there the curve climbs from the step before.
        shares = self.axis.scale.share(places)
        foot = float(shares[shares < first].max(initial=0)) if over.any() else first
        on_left = foot > 0.5
        return [
            Dots(
                "unsettled",
                places[doubtful],
                self.height[doubtful],
                VARIANCE,
                size=12,
                symbol="diamond",
            ),
            Dots(
                "clipped",
                places[over],
                Share([_TOP - 0.01] * over.sum()),
                INK,
                size=13,
                symbol="triangle-up",
                while_held="hidden",
            ),
            note(
                "warning",
                "<br>".join(notes),
                x=foot - 0.02 if on_left else first + 0.03,
                y=0.86,
                colour=VARIANCE if self.unsettled.any() else INK,
                side="bottom left" if on_left else "bottom right",
                while_held="hidden",
            ),
        ]


def _far(scale: Scale, heights: Floats) -> Floats:
    return scale.clip(heights, beyond=3 if scale.log else _FAR)


def calm_top(total: Floats, slack: float) -> float:
    """A height that shows the U, but no extreme peak on either side of its lowest point."""
    best = int(total.argmin())
    simple_side = min(total[: best + 1].max(), 2 * total[0])
    return float(min(total.max(), max(slack * simple_side, 2.5 * total[best])))


def u_curve(result: Simulation, checks: str | None = "") -> UCurve:
    axis = ComplexityAxis(result.learner, result.values)
    error, printed = result.terms.error, printed_terms(result).total
    return UCurve(axis, error, result.choice, result.unsettled, checks=checks, printed=printed)


def term_curves(result: Simulation) -> list[Curve]:
    terms, (bias2, variance, noise) = result.terms, printed_terms(result).terms
    chance = terms.bias2.se > np.maximum(terms.bias2.value / 4, terms.error.value.min() / 20)
    return [
        Curve("noise", terms.noise, NOISE, printed=noise),
        Curve("bias²", terms.bias2.value, BIAS, printed=bias2, doubtful=result.unsettled & chance),
        Curve("variance", terms.variance.value, VARIANCE, printed=variance),
    ]


def _pinned_curve(axis: ComplexityAxis, pinned: Simulation) -> Curve:
    """A different learner's range is stretched over the whole axis."""
    own = ComplexityAxis(pinned.learner, pinned.values)
    same = pinned.learner.key == axis.learner.key
    places = axis.place(own.values) if same else axis.scale.at(own.scale.share(own.places))
    return Curve("pinned", pinned.terms.error.value, INK, dash="dash", width=2.5, places=places)


def error_chart(
    result: Simulation, log: bool = False, pinned: Simulation | None = None, checks: str | None = ""
) -> Chart:
    u = u_curve(result, checks)
    curves = [
        Curve("training", result.train_error, TRAINING, dash="dot"),
        *term_curves(result),
    ]
    if u.has_checks:
        curves.append(Curve("○ test", result.test_error, INK, measured=True, check=True))
    if pinned is not None:
        curves.append(_pinned_curve(u.axis, pinned))
    title = f"Error = {BIAS2_WORD} + {VARIANCE_WORD} + {NOISE_WORD}"
    return u.chart("error", title, LOSSES[result.loss_name].title, curves, u.scale(curves, log))
