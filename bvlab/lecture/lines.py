"""What a step says under its figure: its beats' text, a question's options, and a task's goals."""

import operator
import re
from collections.abc import Iterable, Iterator
from html import escape, unescape
from itertools import pairwise
from typing import Any

from bvlab.lecture.model import Beat, Goal, Step
from bvlab.scene.frames import Phrases, Pick
from bvlab.scene.model import Scene, Text

SIGNS = {
    "<": (operator.lt, "under"),
    "<=": (operator.le, "at most"),
    ">": (operator.gt, "over"),
    ">=": (operator.ge, "at least"),
}
_TERM = re.compile(r'data-term="([^"]*)"[^<>]*>[^<>]*<b>$')


def lines(step: Step, index: int, numbers: dict[str, Any], written_for: str) -> Text:
    """The latest line, under the one before. The other pairs keep their room, so nothing moves."""
    said = [(number, beat) for number, beat in enumerate(step.beats) if beat.speaks]
    latest = max((number for number, _ in said if number <= index), default=-1)
    parts: list[Any] = []
    earlier: list[Any] = []
    for number, beat in said:
        own = beat_line(beat, is_answered(step, number, index), numbers)
        pair = [*earlier, *own]
        if written_for:
            label = f"<b>Written for {escape(written_for)}:</b>"
            pair = ['<div class="bv-earlier">', label, *own, "</div>"]
        parts += [f'<div class="bv-{"latest" if number == latest else "unseen"}">', *pair, "</div>"]
        earlier = ['<div class="bv-earlier">', *own, "</div>"]
    return Text(parts, "lines", "lines")


def is_answered(step: Step, asked: int, index: int) -> bool:
    return any(beat.kind == "answer" for beat in step.beats[asked + 1 : index + 1])


def beat_line(beat: Beat, answered: bool, numbers: dict[str, Any]) -> list[Any]:
    """Without `numbers`, as on paper, the goals are only stated."""
    goals = [_checked(goal, numbers[goal.term]) for goal in beat.goals if goal.term in numbers]
    status = ['<p class="bv-goals">', *goals, '<b class="bv-done">Done!</b></p>'] if goals else []
    if beat.goals and not numbers:
        status = [f"<p>The goal: {', '.join(map(_wanted, beat.goals))}.</p>"]
    return [f'<div class="bv-{beat.kind}">{beat.says}{_options(beat, answered)}', *status, "</div>"]


def _options(beat: Beat, answered: bool) -> str:
    """A reader opens one to learn whether it is right. An answer marks the right ones for all."""
    boxes = []
    for letter, option in zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ", beat.options, strict=False):
        verdict = "Right." if option.right else "Not quite."
        marked = f' class="bv-{"right" if option.right else "wrong"}"' if answered else ""
        tick = "✓ " if answered and option.right else ""
        boxes.append(
            f"<details{marked}><summary><b>{tick}{letter}</b> {option.text}</summary>"
            f"<b>{verdict}</b> {option.why}</details>"
        )
    return f'<div class="bv-options">{"".join(boxes)}</div>' if boxes else ""


def printed_numbers(scene: Scene, first: Iterable[Any] = ()) -> dict[str, Any]:
    """The named numbers in a scene's texts, each live or plain, with those of `first` preferred."""
    texts = [part for part in (*first, *scene.parts().values()) if isinstance(part, Text)]
    return dict(reversed([each for text in texts for each in _named(text)]))


def _named(text: Text) -> Iterator[tuple[str, Any]]:
    for before, number in pairwise(text.parts):
        if isinstance(before, str) and (found := _TERM.search(before)):
            yield unescape(found[1]).lower(), number


def is_met(goal: Goal, printed: str) -> bool:
    """By the number as it is printed, so that the verdict agrees with the screen."""
    try:
        number = float(printed.replace(",", "").replace("−", "-").rstrip("%"))
    except ValueError:
        return False
    return bool(SIGNS[goal.sign][0](number, goal.number))


def _wanted(goal: Goal) -> str:
    return f"{escape(goal.term)} {SIGNS[goal.sign][1]} {goal.number:g}"


def _checked(goal: Goal, number: Any) -> Any:
    def status(printed: Any) -> Any:
        if not isinstance(printed, str):
            return [status(each) for each in printed]
        state, mark = ("met", "✓") if is_met(goal, printed) else ("unmet", "✗")
        return f'<span class="bv-{state}">{mark} {_wanted(goal)}: now {printed}</span>'

    if not isinstance(number, Pick):
        return status(number)
    table = number.table
    if isinstance(table, Phrases):
        return Pick(Phrases(status(table.texts), table.indices), *number.by)
    return Pick(status(table), *number.by)
