"""What a lecture's file says."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from bvlab.scene.model import Scene
from bvlab.views.base import Page, View

NO_FIGURE = View(
    "none", "No figure", (), lambda settings, run: Scene("", []), seconds_each=lambda _: 0
)


class Word(NamedTuple):
    """Something that the file says, and the line that says it."""

    text: str
    line: int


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
    kind: Literal["beat", "question", "answer"] = "beat"
    #: The HTML that it adds under the figure.
    says: str = ""

    def words(self) -> dict[str, str]:
        return {name: word.text for name, word in self.link.items()}


@dataclass(frozen=True)
class Step:
    headline: str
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
    introduction: str
    steps: tuple[Step, ...]


class LectureError(ValueError):
    def __init__(self, mistakes: Iterable[Word]) -> None:
        ordered = sorted(set(mistakes), key=lambda mistake: (mistake.line, mistake.text))
        super().__init__("\n".join(f"Line {line}: {text}" for text, line in ordered))


def unknown(word: Word, what: str, accepted: Iterable[str]) -> Word:
    return Word(f"“{word.text}” is not {what}. Use one of: {', '.join(accepted)}.", word.line)
