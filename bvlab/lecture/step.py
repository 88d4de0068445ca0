"""One step of the lecture: a view of its own, cut from a full page's."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from html import escape

from bvlab.experiments.base import Run
from bvlab.figures.complexity import COMPLEXITY
from bvlab.scene.frames import Pick
from bvlab.scene.model import (
    Bar,
    Block,
    Button,
    Chart,
    Click,
    Control,
    Pager,
    Row,
    Scene,
    Slider,
    Text,
)
from bvlab.views import PAGES
from bvlab.views.base import Page, View
from bvlab.views.settings import Settings
from bvlab.views.shared import LEARNER, PROBLEM
from bvlab.views.validation.folds import REVEAL

#: These would replace or clutter the charts that a step names.
_NOT_OFFERED = ("compare", "against", "and", "pin", "point", "extremes")


@dataclass(frozen=True)
class Step:
    headline: str
    #: A page, and settings in the words of its link.
    page: str
    #: The names of the page's charts and texts to show side by side, and of a text for below.
    show: tuple[str, ...]
    notes: str
    settings: Mapping[str, str] = field(default_factory=dict)
    below: str = ""
    #: The labels of the sliders and buttons to keep.
    widgets: tuple[str, ...] = ()
    #: Where controls start, as in a link.
    start: Mapping[str, float] = field(default_factory=dict)
    #: The names of marks to leave out.
    without: tuple[str, ...] = ()
    question: str = ""
    answer: str = ""
    #: The figure itself is the answer, and stays hidden until the reveal.
    hidden: bool = False

    def source(self) -> tuple[Page, View]:
        page = PAGES[self.page]
        return page, page.view(self.settings.get(page.selector, page.views[0].key))

    def view(self, number: int) -> View:
        """The source's settings are all at hand, but start as this step has them."""
        source, scope = self.source()[1], f"step {number}"
        settings = [
            each.but(default=each.read(self.settings.get(each.name)), family=scope, rare=True)
            for each in source.settings
            if each.name not in _NOT_OFFERED
        ]
        scene = partial(self._scene, scope)
        return View(str(number), self.headline, settings, scene, seconds_each=source.seconds_each)

    def _scene(self, scope: str, settings: Settings, run: Run) -> Scene:
        page, source = self.source()
        full, written = source.scene(settings, run), source.read(self.settings)
        # The step's words and starting points speak of one learner on one problem.
        as_written = all(settings[each] == written[each] for each in (PROBLEM, LEARNER))
        scope += f" {settings[LEARNER]}"
        controls = {n: self._restarted(c, scope, as_written) for n, c in full.controls().items()}
        controls[REVEAL] = Control.counting(REVEAL, 1, start=0, scope=scope)
        offered = {w.label: w for w in full.widgets() if isinstance(w, Slider | Button)}
        widgets = [self._rewired(offered[label], controls) for label in self.widgets]
        asks, parts = bool(self.question) and as_written, full.parts()
        blocks: list[Block] = [Row([self._trimmed(parts[name], asks) for name in self.show])]
        if widgets:
            blocks.append(Bar(widgets))
        if self.below:
            blocks.append(Row([parts[self.below]], "plain"))
        if asks:
            prompts = [f"<b>{escape(self.question)}</b>", escape(self.answer)]
            blocks.append(Text([Pick(prompts, REVEAL)], "question"))
        address = "" if page is next(iter(PAGES.values())) else page.key
        tab = {page.selector: source.key} if len(page.views) > 1 else {}
        blocks.append(Pager(REVEAL * asks, address, tab))
        notes = f"<details><summary>Notes for the speaker</summary>{escape(self.notes)}</details>"
        return Scene(self.headline, blocks, [Text([notes], "notes")], list(controls.values()))

    def _restarted(self, control: Control, scope: str, as_written: bool) -> Control:
        start = control.start
        if control.name in self.start and (as_written or control.name != COMPLEXITY):
            misses = [abs(value - self.start[control.name]) for value in control.values]
            start = misses.index(min(misses))
        return replace(control, start=start, scope=scope)

    def _rewired(self, widget: Slider | Button, controls: Mapping[str, Control]) -> Slider | Button:
        if isinstance(widget, Slider) and (widget.along not in self.show or self.hidden):
            widget = replace(widget, along="")
        return replace(widget, control=controls[widget.control.name])

    def _trimmed(self, part: Chart | Text, asks: bool) -> Chart | Text:
        if isinstance(part, Text):
            return part
        marks = [mark for mark in part.marks if mark.name not in self.without]
        click = part.click if isinstance(part.click, Click) else None
        return replace(
            part,
            marks=marks,
            handle=None,
            click=click,
            hidden_until=REVEAL * (self.hidden and asks),
        )
