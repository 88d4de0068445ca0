"""One step of the lecture, and how it is cut from a full page's scene."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from html import escape

from bvlab.figures.validation import REVEAL
from bvlab.lecture.sources import Fetch, Source
from bvlab.scene.frames import Pick
from bvlab.scene.model import Bar, Button, Chart, Control, Pager, Row, Scene, Slider, Text


@dataclass(frozen=True)
class Step:
    headline: str
    source: Source
    #: The names of the source's charts and texts to show side by side, and of a text for below.
    show: tuple[str, ...]
    notes: str
    below: str = ""
    #: The labels of the sliders and buttons to keep.
    widgets: tuple[str, ...] = ()
    #: Where controls start, as in a link.
    start: Mapping[str, float] = field(default_factory=dict)
    #: The names of traces to leave out.
    without: tuple[str, ...] = ()
    question: str = ""
    answer: str = ""
    #: The figure itself is the answer, and stays hidden until the reveal.
    hidden: bool = False

    def scene(self, fetch: Fetch, number: int, count: int) -> Scene:
        full = self.source.build(fetch)
        controls = {name: self._restarted(c, number) for name, c in full.controls().items()}
        controls[REVEAL] = Control.counting(REVEAL, 1, start=0, scope=f"step {number}")
        offered = {w.label: w for w in full.widgets() if isinstance(w, Slider | Button)}
        widgets = [
            replace(offered[name], control=controls[offered[name].control.name])
            for name in self.widgets
        ]
        parts = full.parts()
        shown = [self._trimmed(parts[name]) for name in self.show]
        blocks: list[Bar | Row | Text | Pager] = [Bar(widgets)] if widgets else []
        blocks.append(Row(shown, "slide"))
        if self.below:
            blocks.append(Row([parts[self.below]], "plain"))
        if self.question:
            prompts = [f"<b>{escape(self.question)}</b>", escape(self.answer)]
            blocks.append(Text([Pick(prompts, REVEAL)], "question"))
        reveal = REVEAL if self.question else ""
        blocks.append(Pager(number, count, reveal, self.source.page, dict(self.source.parameters)))
        return Scene(blocks, further_controls=list(controls.values()))

    def _restarted(self, control: Control, number: int) -> Control:
        start = control.start
        if control.name in self.start:
            misses = [abs(value - self.start[control.name]) for value in control.values]
            start = misses.index(min(misses))
        return replace(control, start=start, scope=f"step {number}")

    def _trimmed(self, part: Chart | Text) -> Chart | Text:
        if isinstance(part, Text):
            return part
        traces = [trace for trace in part.traces if trace["name"] not in self.without]
        click = part.click if part.click and part.click.control else None
        return replace(part, traces=traces, click=click, hidden_until=REVEAL * self.hidden)
