"""Reads a lecture's Markdown. Whether its figures have what it names is for `checking`."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from typing import Any
from urllib.parse import unquote_plus

from markdown_it.token import Token

from bvlab.lecture import markup
from bvlab.lecture.model import NO_FIGURE, Beat, Lecture, LectureError, Step, Word, unknown
from bvlab.views import PAGES, bikes
from bvlab.views.base import Page, View
from bvlab.views.shared import LEARNER

MAX_CHARACTERS = 200_000
MAX_STEPS = 100
MAX_BEATS = 30
_BEAT_KEYS = ("set", "show", "hide", "controls")
_STEP_KEYS = ("view", *_BEAT_KEYS, "sketch")
_PARTS = ("beat", "question", "answer", "notes")
#: Views that have no page of their own.
_FIGURES = {bikes.VIEW.key: bikes.VIEW}
_KEY = re.compile(r"(\w+)\s*:\s*(.*)", re.DOTALL)


@dataclass
class _Section:
    level: int
    heading: Word
    blocks: list[list[Token]] = field(default_factory=list)


def read(text: str, check: Callable[[Step], Iterable[Word]] = lambda step: ()) -> Lecture:
    """Raises LectureError, which lists every mistake with its line, `check`'s included."""
    if len(text) > MAX_CHARACTERS:
        raise LectureError([Word(f"A lecture may have {MAX_CHARACTERS:,} characters.", 1)])
    reader = _Reader(check)
    lecture = reader.lecture(_sections(text))
    if reader.mistakes:
        raise LectureError(reader.mistakes)
    return lecture


def _line(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def _sections(text: str) -> list[_Section]:
    sections = [_Section(0, Word("", 1))]
    for block in markup.blocks(text):
        if block[0].tag in ("h1", "h2", "h3"):
            heading = Word(markup.plain(block[1]), _line(block[0]))
            sections.append(_Section(int(block[0].tag[1]), heading))
        else:
            sections[-1].blocks.append(block)
    return sections


class _Reader:
    def __init__(self, check: Callable[[Step], Iterable[Word]]) -> None:
        self.check = check
        self.mistakes: list[Word] = []
        #: Whether the present step's view is unknown, so that its other names cannot be checked.
        self.lost = False

    def fault(self, text: str, line: int) -> None:
        self.mistakes.append(Word(text, line))

    def lecture(self, sections: list[_Section]) -> Lecture:
        title, introduction = "", ""
        steps: list[list[_Section]] = []
        for section in sections:
            if section.level == 2:
                steps.append([section])
            elif section.level == 3 and steps:
                steps[-1].append(section)
            elif section.level < 2 and not (steps or title):
                title, introduction = section.heading.text, introduction + self.html(section.blocks)
            else:
                self.fault(
                    "There is one # title, and each step starts with a ## headline.",
                    section.heading.line,
                )
        if not 1 <= len(steps) <= MAX_STEPS:
            self.fault(f"A lecture has from 1 to {MAX_STEPS} steps, each under a ## headline.", 1)
        read_steps = tuple(self.step(*each) for each in steps[:MAX_STEPS])
        return Lecture(title or "Lecture", introduction, read_steps)

    def step(self, first: _Section, *parts: _Section) -> Step:
        keys, notes = self.keys(first, _STEP_KEYS), ""
        known = len(self.mistakes)
        page, view, link = self.view(keys["view"]) if "view" in keys else (None, NO_FIGURE, {})
        if keys and "view" not in keys:
            self.fault("A figure needs a line “- view: LINK” among these.", first.heading.line)
        self.lost = len(self.mistakes) > known
        beats = [self.beat(Beat(first.heading.line, link), keys, view)]
        for part in parts:
            # A heading may go on, as in "Beat 2" or "Notes for the speaker".
            kind: Any = re.sub(r"\W.*", "", part.heading.text.lower())
            if kind not in _PARTS:
                self.mistakes.append(
                    unknown(part.heading, "a part of a step", map(str.title, _PARTS))
                )
            elif kind == "notes":
                notes += self.html(part.blocks)
            else:
                beat = self.beat(beats[-1], self.keys(part, _BEAT_KEYS), view)
                beat = replace(beat, kind=kind, says=self.html(part.blocks))
                # A question that comes before any press is there from the start.
                if kind == "question" and len(beats) == 1 and not beats[0].says:
                    beats[0] = beat
                else:
                    beats.append(replace(beat, line=part.heading.line))
        if len(beats) > MAX_BEATS + 1:
            self.fault(f"A step may have {MAX_BEATS} beats.", first.heading.line)
        if "sketch" in keys and all(beat.kind != "answer" for beat in beats):
            self.fault("A sketch needs an ### Answer to reveal the chart.", keys["sketch"].line)
        text, sketch = self.html(first.blocks), keys.get("sketch")
        step = Step(
            first.heading.text,
            view,
            page,
            text,
            notes,
            tuple(beats),
            sketch and sketch._replace(text=sketch.text.lower()),
        )

        if not self.lost:
            self.mistakes += self.check(step)
        return step

    def keys(self, section: _Section, accepted: tuple[str, ...]) -> dict[str, Word]:
        """Takes from a section the list of `key: value` that it starts with, if it has one."""
        first = section.blocks[0] if section.blocks else []
        items = [Word(each.content, _line(each)) for each in first if each.type == "inline"]
        if not items or not (start := _KEY.fullmatch(items[0].text)):
            return {}
        if first[0].type != "bullet_list_open":
            if start[1].lower() in accepted:
                self.fault(f"Make this a list, as in “- {start[1]}: …”.", items[0].line)
            return {}
        # Other lists are text, even one like "- Bias: ...".
        names = [match[1].lower() for each in items if (match := _KEY.fullmatch(each.text))]
        if not any(get_close_matches(name, accepted, cutoff=0.7) for name in names):
            return {}
        keys: dict[str, Word] = {}
        for text, line in items:
            match = _KEY.fullmatch(text)
            name = match[1].lower() if match else text
            if not match or name not in accepted:
                mistake = unknown(Word(name, line), "a key here", accepted)
                self.fault(f"{mistake.text} A list of text needs a sentence before it.", line)
            elif name in keys:
                self.fault(f"“{name}” is given twice.", line)
            else:
                keys[name] = Word(match[2].strip("<>` "), line)
        del section.blocks[0]
        return keys

    def view(self, link: Word) -> tuple[Page | None, View, dict[str, Word]]:
        address, _, query = link.text.partition("?")
        # A link to the home page ends in a slash, under whatever host and path it is served.
        bare_host = re.fullmatch(r"(\w+://)?[^/]*[.:][^/]*|\w+://[^/]*", address)
        name = "" if bare_host else address.rpartition("/")[2].lower()
        words = self.words(Word(query.partition("#")[0], link.line))
        if name in _FIGURES:
            return None, _FIGURES[name], words
        if name and name not in PAGES:
            self.mistakes.append(
                unknown(Word(name, link.line), "a page with figures", [*PAGES, *_FIGURES])
            )
        page = PAGES.get(name, next(iter(PAGES.values())))
        views = {view.key: view for view in page.views}
        chosen = words.pop(page.selector, Word(page.views[0].key, link.line))
        if chosen.text.lower() not in views:
            self.mistakes.append(unknown(chosen, f"a view of {page.key}", views))
        return page, views.get(chosen.text.lower(), page.views[0]), words

    def words(self, query: Word) -> dict[str, Word]:
        words = {}
        for pair in filter(str.strip, re.split(r"&|,(?=\s*[a-z]\w*\s*=[^=])|\n", query.text)):
            name, equals, text = (part.strip() for part in pair.partition("="))
            if not equals:
                self.fault(f"“{name}” needs a value, as in noise=0.3.", query.line)
            elif name.lower() not in ("projector", "embed", "embed_options"):
                # Without any escape it was typed by hand, and its + is a plus.
                words[name.lower()] = Word(unquote_plus(text) if "%" in text else text, query.line)
        return words

    def beat(self, before: Beat, keys: dict[str, Word], view: View) -> Beat:
        changes = self.words(keys["set"]) if "set" in keys else {}
        emptied = [each.name for each in view.settings if changes.keys() & set(each.emptied_by)]
        # One learner's complexity means nothing to another.
        if LEARNER.name in changes:
            emptied.append("complexity")
        link = {name: word for name, word in before.link.items() if name not in emptied} | changes
        lists: dict[str, Any] = {key: _names(keys[key]) for key in _BEAT_KEYS[1:] if key in keys}
        return replace(before, link=link, **lists)

    def html(self, blocks: list[list[Token]]) -> str:
        rendered = ""
        for block in blocks:
            if block[0].type == "paragraph_open" and re.match(r"#{2,3}\w", block[1].content):
                self.fault("A heading needs a space after its # signs.", _line(block[0]))
            try:
                rendered += markup.render(block)
            except ValueError as error:
                self.fault(str(error), _line(block[0]))
        return rendered


def _names(word: Word) -> tuple[Word, ...]:
    names = (name.strip("` \n") for name in re.split("[,;]", word.text.lower()))
    return tuple(Word(name, word.line) for name in names if name not in ("", "none"))
