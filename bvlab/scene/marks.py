"""The few kinds of mark that all charts are drawn with. Sizes are for 16 px text.

Coordinates with two axes hold a row for each line. A mark's coordinates and texts may be live; its
style, which is a trace in Plotly's schema, is not.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike

from bvlab._core.arrays import Floats
from bvlab.scene.frames import Pick, Placed, Share, Texts, Values, resolve
from bvlab.scene.palette import INK, NOISE, PAPER, Colour

FONT = {"family": "'Source Sans', 'Source Sans Pro', sans-serif", "size": 16, "color": INK.light}


@dataclass(frozen=True)
class Pointing:
    """What pointing at a mark says. Marks and printed terms of the same `term` light up with it."""

    label: str
    term: Colour
    #: The value at each point. By default a line gives its height, and a band its thickness.
    readings: Sequence[str] | None = None


@dataclass(frozen=True)
class Mark(ABC):
    name: str
    x: Values
    y: Values
    _: KW_ONLY
    #: What becomes of it while a slider is held. A "ghost" also stays behind, faintly, where it
    #: was at the start. A mark that speaks of its own axes is "hidden".
    while_held: Literal["moves", "ghost", "hidden"] = "moves"
    #: A control that hides it while at its first step.
    only_with: str = ""
    pointing: Pointing | None = None

    @abstractmethod
    def style(self) -> dict[str, Any]: ...

    def with_ghost(self) -> Self:
        return replace(self, while_held="ghost")

    def reads(self, label: str, term: Colour, readings: Sequence[str] | None = None) -> Self:
        return replace(self, pointing=Pointing(label, term, readings))


@dataclass(frozen=True)
class Line(Mark):
    colour: Colour
    _: KW_ONLY
    width: float = 3
    dash: Literal["solid", "dash", "dot"] = "solid"
    opacity: float = 1

    def style(self) -> dict[str, Any]:
        line = {"color": self.colour.faded(self.opacity), "width": self.width, "dash": self.dash}
        return {"mode": "lines", "line": line}


@dataclass(frozen=True)
class Area(Mark):
    """The inside of a closed outline."""

    colour: Colour
    _: KW_ONLY
    opacity: float = 0.2
    outlined: bool = False

    def style(self) -> dict[str, Any]:
        line = {"color": self.colour.faded(0.4), "width": int(self.outlined)}
        fill = {"fill": "toself", "fillcolor": self.colour.faded(self.opacity)}
        return {"mode": "lines", "line": line, **fill}


@dataclass(frozen=True)
class Dots(Mark):
    colour: Colour
    _: KW_ONLY
    size: float | Sequence[float] = 7
    symbol: str = "circle"
    opacity: float = 1

    def style(self) -> dict[str, Any]:
        shade = self.colour.faded(self.opacity)
        rim = shade if self.symbol.endswith(("open", "thin")) else PAPER.light
        line = {"color": rim, "width": 1.5 if np.min(self.size) >= 8 else 0}
        marker = {"color": shade, "size": self.size, "symbol": self.symbol, "line": line}
        return {"mode": "markers", "marker": marker}


@dataclass(frozen=True)
class Label(Mark):
    text: Texts
    #: One for all the texts, or one for each.
    colour: Colour | Sequence[Colour]
    _: KW_ONLY
    side: str = "middle center"

    def style(self) -> dict[str, Any]:
        colour = self.colour
        shade = colour.light if isinstance(colour, Colour) else [each.light for each in colour]
        font = FONT | {"color": shade, "weight": 600}
        return {"mode": "text", "textposition": self.side, "textfont": font, "cliponaxis": False}


@dataclass(frozen=True)
class EndLabels(Label):
    """Names beside the ends of curves.

    They move apart where they would overlap, and point to a curve that ends off the axis.
    """

    @classmethod
    def of(
        cls, labels: Sequence[tuple[str, Colour, ArrayLike]], by: Sequence[str] = ()
    ) -> "EndLabels":
        """Each label has a height: one number, or a table with an axis for each control in `by`."""
        names, colours, ends = zip(*labels, strict=True)
        heights = Pick(np.stack(np.broadcast_arrays(*ends), axis=-1).clip(-1e30, 1e30), *by)
        # A hair inside the frame, since Plotly hides a label that rounding puts outside.
        return cls(
            "labels", Share([0.9999] * len(names)), heights, names, colours, side="middle right"
        )

    def without(self, names: Sequence[str]) -> Self:
        assert isinstance(self.y, Pick)
        dropped = [text.strip("○● ").lower() in names for text in resolve(self.text, {})]
        return replace(self, y=Pick(np.where(dropped, np.nan, self.y.table), *self.y.by))


@dataclass(frozen=True)
class Contours(Mark):
    #: (y, x)
    z: Floats
    _: KW_ONLY
    top: float
    step: float

    def style(self) -> dict[str, Any]:
        levels = {"start": 0, "end": self.top, "size": self.step}
        return {
            "type": "contour",
            "z": np.minimum(self.z, 2 * self.top).tolist(),
            "zmin": float(self.z.min()),
            "zmax": self.top,
            "colorscale": [[0, PAPER.light], [1, NOISE.faded(0.5)]],
            "showscale": False,
            "line": {"color": NOISE.light, "width": 1},
            "contours": levels | {"showlabels": True, "labelfont": FONT},
        }


def note(name: str, text: str | Pick, x: float = 0.5, y: float = 0.97, **style: Any) -> Label:
    """One text at a share of the frame's width and height. A `Pick` holds lists of one text."""
    texts = text if isinstance(text, Pick) else [text]
    style.setdefault("colour", INK)
    return Label(name, Share([x]), Share([y]), texts, **style)


def across(name: str, heights: ArrayLike, colour: Colour, **style: Any) -> Line:
    """A line over the frame's whole width, at each height."""
    return Line(name, Share([0, 1]), np.stack([heights] * 2, axis=-1), colour, **style)


def upright(name: str, places: ArrayLike, colour: Colour, top: float, **style: Any) -> Line:
    """A line from the foot of the frame up to a share of its height, at each place."""
    return Line(name, np.stack([places] * 2, axis=-1), Share([0, top]), colour, **style)


def boxes(
    name: str,
    left: ArrayLike,
    right: ArrayLike,
    middles: ArrayLike,
    colour: Colour,
    *,
    half_height: float,
    opacity: float,
) -> Area:
    starts, stops, heights = np.broadcast_arrays(left, right, middles)
    x = np.stack([starts, stops, stops, starts, starts], axis=-1)
    y = heights[:, None] + half_height * np.array([-1, -1, 1, 1, -1])
    return Area(name, x, y, colour, opacity=opacity)


def circle(x: float | Pick, y: float | Pick, radius: float | Pick) -> tuple[Placed, Placed]:
    angle = np.linspace(0, 2 * np.pi, 61)
    return Placed(np.cos(angle), radius, x), Placed(np.sin(angle), radius, y)


def there_and_back(out: ArrayLike, back: ArrayLike) -> Floats:
    """The outline of the band between two curves."""
    first, second = np.broadcast_arrays(out, back)
    return np.concatenate([first, second[..., ::-1]], axis=-1)
