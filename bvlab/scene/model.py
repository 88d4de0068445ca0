"""What a screen is made of: charts, live text, and the controls that choose their frames."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from html import unescape
from typing import Any, Literal, Self, TypeAlias

from bvlab._core.arrays import Floats
from bvlab.scene.axes import ChartAxis, room_for
from bvlab.scene.frames import Pick, Values, demands, resolve
from bvlab.scene.marks import EndLabels, Label, Mark


@dataclass(frozen=True)
class Control:
    """A choice among frames that is made in the browser, and kept in the link under `name`."""

    name: str
    #: What the link holds, and what the visitor reads, at each step.
    values: Sequence[Any]
    labels: Sequence[str]
    start: int
    _: KW_ONLY
    #: The visitor's choice carries over to every scene that has this control in the same scope.
    scope: str = ""
    #: Further positions that follow from this one: a name, and its position at each step.
    derived: Mapping[str, Sequence[int]] = field(default_factory=dict)
    #: Another control, which this one jumps to when that moves, and never passes.
    follows: str = ""
    #: A guess. Once it is made, any other change moves it to its last step, which is no guess.
    lapses: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.start < len(self.values):
            raise ValueError(f"Control {self.name!r} has no step {self.start} to start at.")
        for table in (self.labels or self.values, *self.derived.values()):
            if len(table) != len(self.values):
                raise ValueError(f"Control {self.name!r} needs {len(self.values)} entries a table.")

    @classmethod
    def counting(
        cls,
        name: str,
        last: int,
        start: int,
        label: str = "",
        **options: Any,
    ) -> "Control":
        steps = list(range(last + 1))
        labels = [label.format(step) for step in steps] if label else []
        return cls(name, steps, labels, start, **options)


@dataclass(frozen=True)
class Slider:
    control: Control
    label: str
    _: KW_ONLY
    #: The seconds that Play spends on each step. Without them there is no Play.
    seconds: Sequence[float] | None = None
    #: Where each step lies along the track; by default they are evenly spaced.
    places: Sequence[float] | None = None
    #: A chart whose x axis holds those places. The track then lies along that axis.
    along: str = ""


@dataclass(frozen=True)
class Button:
    """Moves a control on by `steps`, rounded down to a multiple of `multiple`, over `seconds`."""

    control: Control
    label: str
    _: KW_ONLY
    steps: int = 0
    seconds: float = 0
    multiple: int = 1
    #: Go to this step instead. If it `toggles`, a second press goes back to the first.
    to: int | None = None
    toggles: bool = False


@dataclass(frozen=True)
class Click:
    """A click moves a control to the step whose point is nearest."""

    control: str
    x: Values | None = None
    y: Values | None = None
    #: The step of the first point.
    first: int = 0
    #: How many points in a row belong to each step.
    each: int = 1


@dataclass(frozen=True)
class Locate:
    """A click moves settings to its place: the nearest of those in `x`, and the one in `y`."""

    x: Sequence[str]
    y: Sequence[str] = ()
    _: KW_ONLY
    #: Shown after the chart's title.
    hint: str = ""
    #: For a chart of small multiples, the distance at which they repeat.
    period: float = 0


@dataclass(frozen=True)
class Handle:
    """Points of which one can be dragged. That sets `setting` to its row, x and y, joined by ~."""

    setting: str
    label: str
    x: Floats
    y: Floats
    #: The point that has the handle.
    row: int
    _: KW_ONLY
    #: With a number for each point, any of them can be moved, removed and added. The setting then
    #: lists the changes; see `Edits` in `views/fit/settings.py`.
    numbers: Sequence[int] | None = None
    first_added: int = 0
    #: The fewest points that there may be, and the most.
    counts: tuple[int, int] = (0, 0)


@dataclass(frozen=True, kw_only=True)
class Part:
    """A chart or a text. It may be saved, embedded or shown in a lecture without the others."""

    #: The names of its view's settings that do not change it. They stay out of its caption, and
    #: their controls are not offered beside it.
    ignores: Sequence[str] = ()

    def ignoring(self, *names: str) -> Self:
        return replace(self, ignores=(*self.ignores, *names))


@dataclass(frozen=True)
class Chart(Part):
    name: str
    #: HTML. It holds the key to the colours, unless the curves are labelled.
    title: str
    marks: Sequence[Mark]
    x: ChartAxis
    y: ChartAxis
    _: KW_ONLY
    #: The margin on the right. By default it has room for the labels at the curves' ends.
    right: int | None = None
    #: A unit is as long on one axis as on the other.
    square: bool = False
    click: Click | Locate | None = None
    #: As `click`, by pointing. Leaving the chart goes back to step 0, unless a point has that step.
    hover: Click | None = None
    handle: Handle | None = None
    #: Its share of a row's width.
    grow: float = 1
    #: A question mark stands in its place while this control is at its first step.
    hidden_until: str = ""
    #: Whether the viewer may draw on its axes, or sees what they drew.
    sketch: Literal["", "open", "closed"] = ""
    #: Its numbers and its sentence, which go wherever it goes.
    words: Sequence["Text"] = ()
    #: What its caption says in place of the settings' own phrases, or besides them; by name.
    phrases: Mapping[str, str] = field(default_factory=dict)

    def right_margin(self) -> int:
        ends = [mark for mark in self.marks if isinstance(mark, EndLabels)]
        names = [unescape(text) for mark in ends for text in resolve(mark.text, {})]
        return (room_for(names) if names else 12) if self.right is None else self.right

    def saying(self, *words: "Text") -> Self:
        return replace(self, words=words)


@dataclass(frozen=True)
class Text(Part):
    """Pieces of HTML, some of them live. `style` names a class in `web/styles/scene.css`."""

    parts: Sequence[str | Pick]
    style: str = "sentence"
    name: str = ""


@dataclass(frozen=True)
class Row:
    """Charts, or text, side by side where there is room. Main rows share the window's height."""

    charts: Sequence[Chart | Text]
    size: Literal["main", "lower", "short", "plain"] = "main"


@dataclass(frozen=True)
class Bar:
    widgets: Sequence[Slider | Button | Text]


@dataclass(frozen=True)
class Export:
    """The numbers behind a scene, and the Python that gives them."""

    name: str
    csv: str
    python: str


Block: TypeAlias = Row | Text | Bar | Export


@dataclass(frozen=True)
class Scene:
    title: str
    #: What fits on the first screen, and what lies under it.
    blocks: Sequence[Block]
    below: Sequence[Block] = ()
    #: Controls that need not have a widget.
    further_controls: Sequence[Control] = ()
    _: KW_ONLY
    #: What whoever shares its link should know.
    notice: str = ""
    #: The parts that a lecture's step shows if it names none, where not those of the first screen.
    in_lectures: Sequence[str] = ()

    def __post_init__(self) -> None:
        controls, lengths = self.controls(), {}
        for control in controls.values():
            lengths[control.name] = len(control.values)
            lengths |= {name: max(table) + 1 for name, table in control.derived.items()}
        for owner, (name, length) in self._demands():
            if name not in lengths:
                raise ValueError(f"{owner} follows {name!r}, but the controls are {list(lengths)}.")
            if length not in (None, lengths[name]):
                raise ValueError(
                    f"{owner} has {length} frame(s) for {name!r}, which has {lengths[name]} steps."
                )
        charts = Counter(part.name for part in self._parts() if isinstance(part, Chart))
        if repeated := [name for name, count in charts.items() if count > 1]:
            raise ValueError(f"Each chart needs a name of its own; got {repeated} twice.")
        for slider in self.widgets():
            if isinstance(slider, Slider) and slider.along and slider.along not in charts:
                raise ValueError(f"{slider.label} lies along {slider.along!r}, which is no chart.")

    def widgets(self, first_screen: bool = False) -> list[Slider | Button | Text]:
        blocks = self.blocks if first_screen else (*self.blocks, *self.below)
        bars = (bar for bar in blocks if isinstance(bar, Bar))
        return [widget for bar in bars for widget in bar.widgets]

    def controls(self) -> dict[str, Control]:
        shown = [widget.control for widget in self.widgets() if not isinstance(widget, Text)]
        return {control.name: control for control in (*shown, *self.further_controls)}

    def parts(self) -> dict[str, Chart | Text]:
        """The charts and texts, by name."""
        return {part.name: part for part in self._parts()}

    def positions(self, **chosen: int) -> dict[str, int]:
        """Where every control stands: at its start, unless it is named."""
        positions = {}
        for name, control in self.controls().items():
            step = positions[name] = chosen.get(name, control.start)
            positions |= {other: table[step] for other, table in control.derived.items()}
        return positions

    def first_screen(self) -> list[Chart | Text]:
        return _parts_of(self.blocks)

    def _parts(self) -> list[Chart | Text]:
        return _parts_of((*self.blocks, *self.below))

    def _demands(self) -> Iterator[tuple[str, tuple[str, int | None]]]:
        for control in self.controls().values():
            if control.follows:
                yield f"Control {control.name!r}", (control.follows, None)
        for part in self._parts():
            if isinstance(part, Text):
                yield from ((f"Text {part.name!r}", each) for each in demands(part.parts))
                continue
            owner = f"Chart {part.name!r}"
            for mark in part.marks:
                live = mark.x, mark.y, mark.text if isinstance(mark, Label) else ()
                yield from ((f"{owner}, mark {mark.name!r},", each) for each in demands(live))
                if mark.only_with:
                    yield f"{owner}, mark {mark.name!r},", (mark.only_with, None)
            if part.hidden_until:
                yield owner, (part.hidden_until, None)
            for click in (part.click, part.hover):
                if isinstance(click, Click):
                    yield owner, (click.control, None)
                    yield from ((owner, each) for each in demands((click.x, click.y)))


def _parts_of(blocks: Sequence[Block]) -> list[Chart | Text]:
    groups = (
        block.charts
        if isinstance(block, Row)
        else block.widgets
        if isinstance(block, Bar)
        else [block]
        for block in blocks
    )
    return [part for group in groups for part in group if isinstance(part, Chart | Text)]
