"""What a lecture's file says."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bvlab.scene.model import Scene
from bvlab.views.base import Page, View

_MOST_LINES = 30
NO_FIGURE = View(
    "none", "No figure", (), lambda settings, run: Scene("", []), seconds_each=lambda _: 0
)


class Word(NamedTuple):
    """Something that the file says, and the line that says it."""

    text: str
    line: int


class Remark(Word):
    """Something that cannot be shown as it was written. The lecture plays all the same."""


class Option(NamedTuple):
    """One answer to choose from, and why it is right or wrong; both HTML."""

    text: str
    why: str
    right: bool


class Goal(NamedTuple):
    """A task is done once this printed number compares so."""

    term: str
    sign: str
    number: float
    line: int


class Beside(NamedTuple):
    """A second figure: another view, or with none the step's own; and its link."""

    view: View | None
    link: Mapping[str, Word]


@dataclass(frozen=True)
class Beat:
    """What is on screen after a press. It holds all that the earlier beats of its step set."""

    line: int
    #: The view's settings and controls, by the names that a link gives them.
    link: Mapping[str, Word] = field(default_factory=dict)
    #: Names of charts and texts, of controls, and of marks. None leaves the first two as they are
    #: on the view's own first screen.
    show: tuple[Word, ...] | None = None
    controls: tuple[Word, ...] | None = None
    hide: tuple[Word, ...] = ()
    beside: Beside | None = None
    show_beside: tuple[Word, ...] | None = None
    #: HTML for the charts from left to right. An empty one leaves a chart its own title.
    titles: tuple[Word, ...] = ()
    kind: Literal["beat", "question", "task", "answer"] = "beat"
    #: The HTML that it adds under the figure. These three are its own alone.
    says: str = ""
    options: tuple[Option, ...] = ()
    goals: tuple[Goal, ...] = ()

    @property
    def speaks(self) -> bool:
        return bool(self.says or self.options or self.goals)

    def words(self) -> dict[str, str]:
        return {name: word.text for name, word in self.link.items()}


@dataclass(frozen=True)
class Step:
    #: As text, and as HTML.
    headline: str
    heading: str
    view: View
    #: The page that has the view, if one does.
    page: Page | None
    #: HTML, for the student and for the speaker.
    text: str
    notes: str
    beats: tuple[Beat, ...]
    #: The chart to sketch on until the answer.
    sketch: Word | None

    @property
    def answer(self) -> int:
        """The first beat that answers a question, or else the last."""
        kinds = [beat.kind for beat in self.beats]
        return kinds.index("answer") if "answer" in kinds else len(kinds) - 1


@dataclass(frozen=True)
class Lecture:
    title: str
    #: HTML.
    heading: str
    introduction: str
    steps: tuple[Step, ...]
    #: Whether one figure stands still beside the text, and moves on from step to step.
    one_figure: bool = False
    #: A line for each kind of thing that is not shown as it was written.
    remarks: tuple[str, ...] = ()
    #: By the names under which they are served.
    images: Mapping[str, bytes] = field(default_factory=dict)


def by_line(words: Iterable[Word]) -> list[str]:
    """Each text once, after the lines that it is about."""
    lines: dict[str, list[int]] = {}
    for text, line in sorted({(word.text, word.line) for word in words}, key=lambda w: w[::-1]):
        lines.setdefault(text, []).append(line)
    return [
        f"{'Lines' if len(at) > 1 else 'Line'} {', '.join(map(str, at[:_MOST_LINES]))}"
        f"{' and more' if len(at) > _MOST_LINES else ''}: {text}"
        for text, at in lines.items()
    ]


class LectureError(ValueError):
    def __init__(self, mistakes: Iterable[Word]) -> None:
        super().__init__("\n".join(by_line(mistakes)))


def unknown(word: Word, what: str, accepted: Iterable[str]) -> Word:
    return Word(f"“{word.text}” is not {what}. Use one of: {', '.join(accepted)}.", word.line)
