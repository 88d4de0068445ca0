"""Reads a lecture's Markdown. Whether its figures have what it names is for `checking`."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from difflib import get_close_matches
from html import escape
from typing import Any

from bvlab.lecture.folder import Folder
from bvlab.lecture.keys import BEAT_KEYS, STEP_KEYS, TASK_KEYS, KeyReader
from bvlab.lecture.markup import Block, Document, checkbox, line_of
from bvlab.lecture.model import (
    NO_FIGURE,
    Beat,
    Lecture,
    LectureError,
    Option,
    Remark,
    Step,
    Word,
    by_line,
    unknown,
)
from bvlab.lecture.sections import Section, sections

MAX_CHARACTERS = 200_000
MAX_STEPS = 200
MAX_BEATS = 30
_PARTS = ("beat", "question", "task", "answer", "notes")
_MOST_OPTIONS = 26


def read(
    text: str,
    check: Callable[[Step], Iterable[Word]] = lambda step: (),
    folder: Folder | None = None,
) -> Lecture:
    """Raises LectureError, which lists the mistakes with their lines, `check`'s included."""
    if len(text) > MAX_CHARACTERS:
        raise LectureError([Word(f"A lecture may have {MAX_CHARACTERS:,} characters.", 1)])
    reader = _Reader(Document(text, folder), check)
    lecture = reader.lecture()
    if reader.mistakes:
        raise LectureError(reader.mistakes)
    return lecture


class _Reader:
    def __init__(self, document: Document, check: Callable[[Step], Iterable[Word]]) -> None:
        self.document, self.check = document, check
        self.mistakes: list[Word] = []
        self.keys = KeyReader(document, self.mistakes)

    def fault(self, text: str, line: int) -> None:
        self.mistakes.append(Word(text, line))

    def lecture(self) -> Lecture:
        document, front = self.document, self.document.front
        given = front.get("title")
        title, opening = given if isinstance(given, str) else "", list[Block]()
        heading = document.inline(title, 1)
        steps: list[list[Section]] = []
        for section in sections(document):
            if section.level == 0 or (section.level == 3 and not steps):
                opening += [section.own, *section.blocks] if section.own else section.blocks
            elif section.level == 3:
                steps[-1].append(section)
            elif section.level == 1 and not (steps or title):
                title, heading = section.heading.text, section.html
                opening += section.blocks
            else:
                steps.append([section])
        if not 1 <= len(steps) <= MAX_STEPS:
            self.fault(f"A lecture has from 1 to {MAX_STEPS} steps, each under a ## headline.", 1)
        byline = [
            each for name in ("subtitle", "author") if isinstance(each := front.get(name), str)
        ]
        introduction = f"<p>{escape(' · '.join(byline))}</p>" if byline else ""
        introduction += self.html(opening)
        read_steps = tuple(self.step(*each) for each in steps[:MAX_STEPS])
        return Lecture(
            title or "Lecture",
            heading or "Lecture",
            introduction,
            read_steps,
            one_figure=str(front.get("one_figure")).lower() in ("true", "yes"),
            remarks=tuple(by_line(document.remarks)),
            images=document.folder.images,
        )

    def step(self, first: Section, *later: Section) -> Step:
        keys, line = self.keys.take(first.blocks, STEP_KEYS, in_figure=False), first.heading.line
        known = len(self.mistakes)
        page, view, link = self.keys.view(keys["view"]) if "view" in keys else (None, NO_FIGURE, {})
        if keys and "view" not in keys:
            self.fault("A figure needs a line “- view: LINK” among these.", line)
        beats = [self.keys.beat(Beat(line, link), keys, view)]
        # With an unknown view, its other names cannot be checked.
        lost, parts = len(self.mistakes) > known, self.parts(first, later, view is not NO_FIGURE)
        notes = [block for each in (first, *later) for block in each.notes]
        for kind, part, own in parts:
            if kind == "notes":
                notes += part.blocks
                continue
            beat = self.keys.beat(beats[-1], own, view)
            options = (
                self.options(part.blocks)
                if kind == "question" or any(map(_has_options, part.blocks))
                else ()
            )
            beat = replace(beat, kind=kind, says=self.html(part.blocks), options=options)
            # A question or a task that comes before any press is there from the start.
            if kind in ("question", "task") and len(beats) == 1 and not beats[0].speaks:
                beats[0] = beat
            else:
                beats += _reveal(beats, kind)
                beats.append(replace(beat, line=part.heading.line))
        beats += _reveal(beats, "question")
        if len(beats) > MAX_BEATS + 1:
            self.fault(f"A step may have {MAX_BEATS} beats.", line)
        if "sketch" in keys and all(beat.kind != "answer" for beat in beats):
            self.fault("A sketch needs an ### Answer to reveal the chart.", keys["sketch"].line)
        sketch = keys.get("sketch")
        step = Step(
            first.heading.text,
            first.html,
            view,
            page,
            self.html(first.blocks),
            self.html(notes),
            tuple(beats),
            sketch and sketch._replace(text=sketch.text.lower()),
        )
        for word in () if lost else self.check(step):
            if isinstance(word, Remark):
                self.document.remarks.append(word)
            else:
                self.mistakes.append(word)
        return step

    def parts(
        self, first: Section, later: Iterable[Section], has_figure: bool
    ) -> list[tuple[Any, Section, dict[str, Word]]]:
        """Each part's kind and keys. Any other ### is a subheading in the text that it follows."""
        parts: list[tuple[Any, Section, dict[str, Word]]] = []
        for section in later:
            # A heading may go on, as in "Beat 2" or "Notes for the speaker".
            kind = re.sub(r"\W.*", "", section.heading.text.lower())
            accepted = TASK_KEYS if kind == "task" else BEAT_KEYS
            keys = (
                {}
                if kind == "notes"
                else self.keys.take(section.blocks, accepted, has_figure and kind in _PARTS)
            )
            if kind in _PARTS and (kind != "task" or "until" in keys):
                parts.append((kind, section, keys))
                continue
            if kind == "task" and has_figure:
                self.fault(
                    "A task needs a line such as “- until: variance < 0.02”.", section.heading.line
                )
            elif keys or _is_mistyped(kind, has_figure):
                self.mistakes.append(
                    unknown(section.heading, "a part of a step", map(str.title, _PARTS))
                )
            (parts[-1][1] if parts else first).blocks += [section.own, *section.blocks]
        # Options in the step's own text are its question, with the paragraph that leads to them.
        at = next((n for n, block in enumerate(first.blocks) if _has_options(block)), None)
        if at is not None:
            start = at - (at > 0 and first.blocks[at - 1][0].type == "paragraph_open")
            parts.insert(0, ("question", replace(first, blocks=first.blocks[start : at + 1]), {}))
            del first.blocks[start : at + 1]
        return parts

    def options(self, blocks: list[Block]) -> tuple[Option, ...]:
        """Removes the first list of boxes. What is nested under an option says why."""
        boxes = [block for block in blocks if _items(block)]
        if not boxes:
            return ()
        blocks.remove(boxes[0])
        options = []
        for _, inline, _, *why in _items(boxes[0]):
            inline.meta["is_option"] = True
            reason = [
                each
                for each in why
                if not each.type.startswith(("bullet_list", "list_item", "blockquote"))
            ]
            options.append(
                Option(
                    self.document.html([[inline]]),
                    self.document.html([reason]),
                    checkbox(inline) == "x",
                )
            )
        if not any(each.right for each in options) or len(options) > _MOST_OPTIONS:
            self.fault(
                f"Give up to {_MOST_OPTIONS} options, and mark the right one with [x].",
                line_of(boxes[0][0]),
            )
        return tuple(options)

    def html(self, blocks: list[Block]) -> str:
        for token in (token for block in blocks for token in block):
            lines = token.content.split("\n")
            if token.type == "inline":
                for number, text in enumerate(lines, start=line_of(token)):
                    if re.match(r"#{2,3}(\w|[^\S \t])", text):
                        self.fault("A heading needs an ordinary space after its # signs.", number)
            elif token.type == "fence" and _swallows_steps(token):
                said = "This code is not closed, and swallows the steps after it."
                self.fault(said, line_of(token))
        return self.document.html(blocks)


def _swallows_steps(fence: Any) -> bool:
    lines = fence.content.splitlines()
    # A fence that was closed has a line for each of its marks.
    is_open = fence.map[1] - fence.map[0] < len(lines) + 2
    return is_open and any(text.startswith("## ") for text in lines)


def _is_mistyped(word: str, has_figure: bool) -> bool:
    """Whether a heading's first word is a slip for a part, and not a word such as Best or Nodes."""
    if word.rstrip("s") in [each.rstrip("s") for each in _PARTS]:
        return has_figure and word == "note"
    slip = get_close_matches(word, ("question", "answer"), cutoff=0.8) and len(word) <= 8
    return bool(slip) or (
        sorted(word) in (sorted("notes"), sorted("beat"))
        and word not in ("beta", "onset", "stone", "tones")
    )


def _items(block: Block) -> list[Block]:
    """The tokens inside each item, if the block is a list in which each starts with a box."""
    starts = [n for n, each in enumerate(block) if (each.type, each.level) == ("list_item_open", 1)]
    items = [
        block[start + 1 : end - 1]
        for start, end in zip(starts, [*starts[1:], len(block) - 1], strict=False)
    ]
    is_list = block[0].type.endswith("list_open")
    return items if is_list and all(len(item) >= 3 and checkbox(item[1]) for item in items) else []


def _has_options(block: Block) -> bool:
    """Boxes that are all ticked, or all empty, are a checklist."""
    return {checkbox(item[1]) for item in _items(block)} == {"x", " "}


def _reveal(beats: list[Beat], following: str) -> list[Beat]:
    """A press that marks the right option, where the file goes on to another question without."""
    asked = [beat for beat in beats if beat.options or beat.kind == "answer"]
    if following not in ("question", "task") or not asked or not asked[-1].options:
        return []
    return [replace(beats[-1], kind="answer", says="", options=(), goals=())]
