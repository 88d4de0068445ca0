"""The few kinds of mark and axis that all charts are drawn with. Sizes are for 16 px text."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bvlab._core.arrays import Floats
from bvlab.scene.frames import Pick, Placed
from bvlab.scene.model import Trace
from bvlab.scene.palette import INK, NOISE, PAPER, Colour

FONT = {"family": "'Source Sans', 'Source Sans Pro', sans-serif", "size": 16, "color": INK.light}


@dataclass(frozen=True)
class Scale:
    """An axis that holds still."""

    low: float
    high: float
    log: bool = False

    @classmethod
    def around(cls, values: ArrayLike, margin: float = 0.05) -> "Scale":
        array = np.asarray(values, float)
        low, high = float(array.min()), float(array.max())
        room = margin * (high - low) or 1.0
        return cls(low - room, high + room)

    def share(self, values: ArrayLike) -> Floats:
        """How far along the axis the values are, from 0 to 1 inside it."""
        if self.log:
            return np.log(np.maximum(values, 1e-300) / self.low) / np.log(self.high / self.low)
        return np.asarray((np.asarray(values) - self.low) / (self.high - self.low))

    def at(self, shares: ArrayLike) -> Floats:
        if self.log:
            return np.asarray(self.low * (self.high / self.low) ** np.asarray(shares, float))
        return np.asarray(self.low + (self.high - self.low) * np.asarray(shares))

    def clip(self, values: ArrayLike, beyond: float = 0.25) -> Floats:
        """Extreme values pulled in to just outside the frame, which their lines still leave."""
        return np.clip(np.asarray(values, float), self.at(-beyond), self.at(1 + beyond))

    def axis(self, title: str = "", **more: Any) -> dict[str, Any]:
        ends = [self.low, self.high]
        kind = {"type": "log", "dtick": 1, "tickformat": "~g"} if self.log else {"nticks": 6}
        return {
            "range": np.log10(ends).tolist() if self.log else ends,
            "title": {"text": title, "font": FONT, "standoff": 6},
            "showgrid": False,
            "zeroline": False,
            "showline": True,
            "linecolor": NOISE.light,
            "ticks": "outside",
            "ticklen": 4,
            "tickangle": 0,
            "tickcolor": NOISE.light,
            **kind,
            **more,
        }


def round_up(length: float) -> float:
    """The next of ..., 1, 2, 5, 10, 20, ..."""
    decade = 10.0 ** math.floor(math.log10(length))
    return next(digit * decade for digit in (1, 2, 5, 10) if digit * decade >= length)


def room_for(labels: Iterable[str]) -> int:
    """The margin that the longest of the labels needs."""
    return 14 + round(7.6 * max(map(len, labels)))


def layout(x: dict[str, Any], y: dict[str, Any], right: int = 12, **more: Any) -> dict[str, Any]:
    """`right` is the room for labels at the curves' ends."""
    left = (62 if y["title"]["text"] else 46) if y.get("visible", True) else 8
    bottom = (50 if x["title"]["text"] else 28) if x.get("visible", True) else 8
    return {
        "xaxis": x,
        "yaxis": y,
        "font": FONT,
        "showlegend": False,
        "margin": {"l": left, "r": right, "t": 12, "b": bottom},
        "paper_bgcolor": PAPER.light,
        "plot_bgcolor": PAPER.light,
        **more,
    }


def line(
    name: str, x: Any, y: Any, colour: Colour, width: float = 3, dash: str = "", opacity: float = 1
) -> Trace:
    style = {"color": colour.faded(opacity), "width": width, "dash": dash or "solid"}
    return {"type": "scatter", "mode": "lines", "name": name, "x": x, "y": y, "line": style}


def dots(
    name: str,
    x: Any,
    y: Any,
    colour: Colour,
    size: float = 7,
    symbol: str = "circle",
    opacity: float = 1,
) -> Trace:
    rim = colour.faded(opacity) if symbol.endswith(("open", "thin")) else PAPER.light
    marker = {
        "color": colour.faded(opacity),
        "size": size,
        "symbol": symbol,
        "line": {"color": rim, "width": 1.5 if size >= 8 else 0},
    }
    return {"type": "scatter", "mode": "markers", "name": name, "x": x, "y": y, "marker": marker}


def area(name: str, x: Any, y: Any, colour: Colour, opacity: float = 0.2) -> Trace:
    """The inside of a closed outline."""
    return line(name, x, y, colour, width=0) | {
        "fill": "toself",
        "fillcolor": colour.faded(opacity),
    }


def boxes(
    name: str, left: Any, right: Any, middles: Any, half: float, colour: Colour, opacity: float
) -> Trace:
    left, right, middles = np.broadcast_arrays(left, right, middles)
    x = np.stack([left, right, right, left, left], axis=-1)
    return area(name, x, middles[:, None] + half * np.array([-1, -1, 1, 1, -1]), colour, opacity)


def circle(x: Any, y: Any, radius: Any) -> tuple[Placed, Placed]:
    turn = np.linspace(0, 2 * np.pi, 61)
    return Placed(np.cos(turn), radius, x), Placed(np.sin(turn), radius, y)


def square_layout(x: dict[str, Any], y: dict[str, Any]) -> dict[str, Any]:
    """A unit is as long on one axis as on the other."""
    return layout(x | {"constrain": "domain"}, y | {"constrain": "domain", "scaleanchor": "x"})


def there_and_back(out: ArrayLike, back: ArrayLike) -> Floats:
    """The outline of the band between two curves."""
    first, second = np.broadcast_arrays(out, back)
    return np.concatenate([first, second[..., ::-1]], axis=-1)


def words(name: str, x: Any, y: Any, text: Any, colour: Any, side: str = "middle right") -> Trace:
    """Labels at points. `colour` is one for all, or a list."""
    shade = colour.light if isinstance(colour, Colour) else [each.light for each in colour]
    return {
        "type": "scatter",
        "mode": "text",
        "name": name,
        "x": x,
        "y": y,
        "text": text,
        "textposition": side,
        "textfont": FONT | {"color": shade, "weight": 600},
        "cliponaxis": False,
    }


def note(text: str, x: float, y: float, colour: Colour = NOISE, **more: Any) -> dict[str, Any]:
    """An annotation at a share of the frame's width and height."""
    place = {"x": x, "y": y, "xref": "paper", "yref": "paper", "showarrow": False}
    return {"text": text, "font": FONT | {"color": colour.light}, **place, **more}


def end_labels(
    x: float,
    scale: Scale,
    labels: Sequence[tuple[str, Colour, ArrayLike]],
    by: Sequence[str] = (),
    gap: float = 0.065,
) -> Trace:
    """Names beside the ends of curves, moved apart where they would overlap.

    Each label has a height: one number, or a table with an axis for each control in `by`.
    """
    wanted = np.stack(np.broadcast_arrays(*(scale.share(label[2]) for label in labels)), axis=-1)
    heights = scale.at(_spread(wanted, gap))
    return words(
        "labels",
        [x] * len(labels),
        Pick(heights, *by) if by else heights,
        [f"\u00a0\u00a0{label[0]}" for label in labels],
        [label[1] for label in labels],
    )


def _spread(wanted: Floats, gap: float) -> Floats:
    """Heights in the same order as `wanted`, near them, and at least `gap` apart."""
    count = wanted.shape[-1]
    order = wanted.argsort(axis=-1, kind="stable")
    steps = np.arange(count) * min(gap, 0.96 / count)
    slack = np.take_along_axis(wanted.clip(0, 1), order, axis=-1) - steps
    pushed_up = np.maximum.accumulate(slack, axis=-1)
    pushed_down = np.minimum.accumulate(slack[..., ::-1], axis=-1)[..., ::-1]
    placed = ((pushed_up + pushed_down) / 2).clip(0.02, 0.98 - steps[-1]) + steps
    return np.take_along_axis(placed, order.argsort(axis=-1), axis=-1)
