"""What a screen is made of: charts, live text, and the controls that they follow.

Charts are plain dictionaries in Plotly's schema. Building Plotly's own objects would take longer
than the simulation, so that is left to `Chart.figure`.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from bvlab.scene.frames import joined, resolve

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Trace = dict[str, Any]


@dataclass(frozen=True)
class Control:
    """A choice among steps that is made in the browser, and kept in the link under `name`."""

    name: str
    #: What the link holds, and what the visitor reads, at each step.
    values: Sequence[Any]
    labels: Sequence[str]
    start: int
    #: The visitor's choice carries over from scene to scene until this changes.
    scope: str = ""
    #: Further positions that follow from this one: a name, and its position at each step.
    derived: Mapping[str, Sequence[int]] = field(default_factory=dict)
    #: Another control, which this one jumps to when that moves, and never passes.
    follows: str = ""

    @classmethod
    def counting(
        cls, name: str, last: int, start: int, label: str = "{}", **more: Any
    ) -> "Control":
        steps = list(range(last + 1))
        return cls(name, steps, [label.format(step) for step in steps], start, **more)


@dataclass(frozen=True)
class Slider:
    control: Control
    label: str
    #: The seconds that Play spends on each step. Without them there is no Play.
    seconds: Sequence[float] | None = None


@dataclass(frozen=True)
class Button:
    """Moves a control on by `steps`, rounded down to a multiple of `unit`, over some seconds."""

    control: Control
    label: str
    steps: int = 0
    seconds: float = 0
    unit: int = 1
    #: Go to this step instead, and on a second press back to the first.
    to: int | None = None


@dataclass(frozen=True)
class Click:
    """A click moves a control to the step whose point is nearest, or else goes to the server."""

    control: str = ""
    x: Any = None
    y: Any = None
    #: The step of the first point.
    first: int = 0
    #: Shown after the title, wherever the click works.
    hint: str = ""


@dataclass(frozen=True)
class Chart:
    """Traces on fixed axes. Only a scatter trace's x, y and text may be live."""

    name: str
    title: str
    traces: list[Trace]
    layout: dict[str, Any]
    click: Click | None = None
    #: Its share of a row's width.
    grow: float = 1
    #: A question mark stands in its place while this control is at its first step.
    hidden_until: str = ""

    def figure(self, positions: Mapping[str, int]) -> "Figure":
        from plotly.graph_objects import Figure

        traces = [joined(_css_colours(resolve(trace, positions))) for trace in self.traces]
        margin = self.layout["margin"] | {"t": self.layout["margin"]["t"] + 40}
        layout = self.layout | {"title": {"text": self.title}, "margin": margin}
        return Figure(traces, _css_colours(layout) | {"template": "none"})


@dataclass(frozen=True)
class Row:
    """Charts, or text, side by side. `size` names a height in `ui/static/scene.css`."""

    charts: Sequence["Chart | Text"]
    size: str = "main"


@dataclass(frozen=True)
class Text:
    """Pieces of HTML, some of them live. `style` names a class in `ui/static/scene.css`."""

    parts: Sequence[Any]
    style: str = "sentence"
    name: str = ""


@dataclass(frozen=True)
class Bar:
    widgets: Sequence[Slider | Button | Text]


@dataclass(frozen=True)
class Pager:
    """Moves between the lecture's steps, and links to the page that this step's figure is from."""

    number: int
    count: int
    #: A control that the first press forward sets to 1, if any.
    reveal: str
    page: str
    parameters: dict[str, str]


@dataclass(frozen=True)
class Scene:
    blocks: Sequence[Row | Text | Bar | Pager]
    #: Controls that need not have a widget.
    further_controls: Sequence[Control] = ()

    def widgets(self) -> list[Slider | Button | Text]:
        return [widget for bar in self.blocks if isinstance(bar, Bar) for widget in bar.widgets]

    def controls(self) -> dict[str, Control]:
        shown = [widget.control for widget in self.widgets() if not isinstance(widget, Text)]
        return {control.name: control for control in (*shown, *self.further_controls)}

    def parts(self) -> dict[str, Chart | Text]:
        """The charts and texts, by name."""
        in_rows = [part for row in self.blocks if isinstance(row, Row) for part in row.charts]
        everything = (*self.blocks, *self.widgets(), *in_rows)
        return {part.name: part for part in everything if isinstance(part, Chart | Text)}


def _css_colours(value: Any) -> Any:
    """Plotly's Python validator takes rgba(), but not the #rrggbbaa that browsers take."""
    match value:
        case dict():
            return {key: _css_colours(item) for key, item in value.items()}
        case list():
            return [_css_colours(item) for item in value]
        case str() if re.fullmatch("#[0-9a-f]{8}", value):
            red, green, blue, alpha = bytes.fromhex(value[1:])
            return f"rgba({red},{green},{blue},{alpha / 255:.2f})"
    return value
