"""The list under a heading that sets up a figure: `- view: …`, `- set: …` and the rest."""

import re
from dataclasses import replace
from difflib import get_close_matches
from typing import Any
from urllib.parse import unquote_plus

from bvlab.lecture.lines import SIGNS
from bvlab.lecture.markup import Block, Document, line_of
from bvlab.lecture.model import Beat, Beside, Goal, Word, unknown
from bvlab.views import PAGES, bikes
from bvlab.views.base import Page, View
from bvlab.views.fit import POINTS
from bvlab.views.shared import LEARNER

BEAT_KEYS = ("set", "show", "hide", "controls", "points", "title", "beside", "show beside")
STEP_KEYS = ("view", *BEAT_KEYS, "sketch")
TASK_KEYS = ("until", *BEAT_KEYS)
#: Views that have no page of their own.
_FIGURES = {bikes.VIEW.key: bikes.VIEW}
_KEY = re.compile(r"(\w+(?: beside)?)\s*:\s*(.*)", re.DOTALL | re.IGNORECASE)
#: A link, a setting or a goal. No sentence starts so.
_NOT_PROSE = re.compile(r"[<`]?(/|https?:|localhost|[\w²^ ]+(=|\?\w+=|[<>]=?\s*[\d.]+\s*(,|$)))")
_GOAL = re.compile(
    rf"(.+?)\s*({'|'.join(sorted(SIGNS, reverse=True))})\s*(-?\d*\.?\d+(?:e-?\d+)?)%?"
)


class KeyReader:
    def __init__(self, document: Document, mistakes: list[Word]) -> None:
        self.document, self.mistakes = document, mistakes

    def _fault(self, text: str, line: int) -> None:
        self.mistakes.append(Word(text, line))

    def take(
        self, blocks: list[Block], accepted: tuple[str, ...], in_figure: bool
    ) -> dict[str, Word]:
        """Removes the list of `key: value` that the blocks start with, if they do."""
        items = (
            [Word(each.content, line_of(each)) for each in blocks[0] if each.type == "inline"]
            if blocks
            else []
        )
        if not _are_keys([each.text for each in items], accepted, in_figure):
            return {}
        if blocks[0][0].type != "bullet_list_open":
            if (start := _KEY.fullmatch(items[0].text)) and start[1].lower() in accepted:
                self._fault(f"Make this a list, as in “- {start[1]}: …”.", items[0].line)
            return {}
        keys: dict[str, Word] = {}
        for text, line in items:
            match = _KEY.fullmatch(text)
            name = match[1].lower() if match else text
            if not match or name not in accepted:
                mistake = unknown(Word(name, line), "a key here", accepted)
                self._fault(f"{mistake.text} A list of text needs a sentence before it.", line)
            elif name in keys:
                self._fault(f"“{name}” is given twice.", line)
            else:
                value = re.sub("<!--.*?-->", "", match[2], flags=re.DOTALL).strip()
                keys[name] = Word(
                    value if name in ("title", "until") else value.strip("<>` "), line
                )
        del blocks[0]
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
                self._fault(f"“{name}” needs a value, as in noise=0.3.", query.line)
            elif name.lower() not in ("projector", "embed", "embed_options"):
                # Without any escape it was typed by hand, and its + is a plus.
                words[name.lower()] = Word(unquote_plus(text) if "%" in text else text, query.line)
        return words

    def beat(self, before: Beat, keys: dict[str, Word], view: View) -> Beat:
        """The figure after these keys. It says nothing yet."""
        changes = self.words(keys["set"]) if "set" in keys else {}
        if "points" in keys:
            changes |= self._points(keys["points"], view)
        emptied = [each.name for each in view.settings if changes.keys() & set(each.emptied_by)]
        # One learner's complexity means nothing to another.
        if LEARNER.name in changes:
            emptied.append("complexity")
        link = {name: word for name, word in before.link.items() if name not in emptied} | changes
        lists = [key for key in ("show", "controls", "show beside") if key in keys]
        changed: dict[str, Any] = {key.replace(" ", "_"): _names(keys[key]) for key in lists}
        if "hide" in keys:
            hidden = _names(keys["hide"])
            changed["hide"] = (
                hidden if _split(keys["hide"])[0] == "none" else (*before.hide, *hidden)
            )
        if "title" in keys:
            changed["titles"] = self._titles(keys["title"])
        elif "show" in keys:
            changed["titles"] = ()
        if "beside" in keys:
            changed["beside"] = self._beside(keys["beside"])
        goals = self._goals(keys["until"]) if "until" in keys else ()
        return replace(before, link=link, says="", options=(), goals=goals, **changed)

    def _points(self, name: Word, view: View) -> dict[str, Word]:
        try:
            if all(each.name != POINTS.name for each in view.settings):
                raise ValueError("only /fit takes points")
            return {POINTS.name: name._replace(text=self.document.folder.points(name.text))}
        except ValueError as error:
            self._fault(f"“{name.text}” cannot be used: {str(error).rstrip('.')}.", name.line)
            return {}

    def _titles(self, word: Word) -> tuple[Word, ...]:
        # A bar between dollars belongs to the mathematics.
        titles = re.split(r"\|(?=(?:[^$]*\$[^$]*\$)*[^$]*$)", word.text[:1000])
        return tuple(word._replace(text=self.document.inline(t.strip(), word.line)) for t in titles)

    def _beside(self, word: Word) -> Beside | None:
        if word.text.lower() == "none":
            return None
        if re.match(r"\w+\s*=", word.text):
            return Beside(None, self.words(word))
        return Beside(*self.view(word)[1:])

    def _goals(self, word: Word) -> tuple[Goal, ...]:
        text = word.text.lower().replace("≤", "<=").replace("≥", ">=").replace("−", "-")
        goals = []
        for part in re.split(r"[,;]| and ", re.sub(r"bias\^?2", "bias²", text)):
            if found := _GOAL.fullmatch(part.strip("` ")):
                goals.append(Goal(found[1], found[2], float(found[3]), word.line))
            else:
                self._fault(f"“{part.strip()}” is not a goal, such as variance < 0.02.", word.line)
        return tuple(goals)


def _are_keys(items: list[str], accepted: tuple[str, ...], in_figure: bool) -> bool:
    """Other lists are text, even one like "- Review: last week"."""
    found = [match for each in items if (match := _KEY.fullmatch(each))]
    if not found or not _KEY.fullmatch(items[0]):
        return False
    near = [m for m in found if get_close_matches(m[1].lower(), accepted, cutoff=0.7)]
    exact = [m for m in found if m[1].lower() in accepted]
    # Without a figure to set up, "Title: …" and "Points: …" are only text.
    meant = (
        exact if in_figure else [m for m in exact if m[1].lower() in ("view", "show", "controls")]
    )
    mistyped = in_figure and near and len(near) == len(items) and all(m[1].islower() for m in near)
    return bool(meant or mistyped) or any(_NOT_PROSE.match(match[2]) for match in near)


def _split(word: Word) -> list[str]:
    return [name.strip("` \n") for name in re.split("[,;]", word.text.lower())]


def _names(word: Word) -> tuple[Word, ...]:
    return tuple(Word(name, word.line) for name in _split(word) if name not in ("", "none"))
