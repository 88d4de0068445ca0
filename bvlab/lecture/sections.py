"""Cuts a lecture's file at its headings, and a deck at its rules too."""

import re
from dataclasses import dataclass, field

from markdown_it.token import Token

from bvlab.lecture.markup import Block, Document, line_of, plain, settings_in
from bvlab.lecture.model import Word

#: As in "## Title {.smaller}".
_ATTRIBUTES = re.compile(r"\s*\{\s*(?:[.#][\w-]|[\w-]+=)[^{}]*\}\s*$")
_MOST_SLIDE_SETTINGS = 40


@dataclass
class Section:
    #: 1 to 3 for a heading, and 0 for what comes before the first.
    level: int
    heading: Word
    #: The heading as HTML, and as it stands among the text.
    html: str = ""
    own: Block = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    #: What a Quarto deck gives as the speaker's notes.
    notes: list[Block] = field(default_factory=list)


def sections(document: Document) -> list[Section]:
    found, divisions, skip_to = [Section(0, Word("", 1))], list[str](), 0
    for block in document.blocks():
        first, line, last = block[0], line_of(block[0]), found[-1]
        # A slide that a rule opened takes its first heading as its own.
        bare = last.level == 2 and not last.own
        if (
            line < skip_to
            or first.type == "front_matter"
            or (first.type, first.content) == ("skipped", "<!--")
        ):
            continue
        if first.type == "marker":
            _follow(document, first, divisions)
        elif first.type == "hr" and document.is_deck and not divisions:
            skip_to = _after_slide_settings(document, line)
            found.append(Section(2, Word("", line)))
        elif any("notes" in each for each in divisions):
            last.notes.append(block)
        elif first.type == "heading_open" and not divisions and (bare or first.tag <= "h3"):
            section = _opened_by(document, block, 2 if bare else int(first.tag[1]))
            if bare:
                section.blocks, section.notes = last.blocks, found.pop().notes
            found.append(section)
        else:
            last.blocks.append(block)
    if divisions:
        document.remark(
            "A ::: block is not closed, so the headings after it start no steps.",
            len(document.lines),
        )
    return [each for each in found if each.own or each.blocks or not each.level]


def _opened_by(document: Document, block: Block, level: int) -> Section:
    inline = block[1]
    if document.is_deck and inline.children and _ATTRIBUTES.search(inline.children[-1].content):
        inline.children[-1].content = _ATTRIBUTES.sub("", inline.children[-1].content)
        document.remark("A slide's own settings are ignored.", line_of(inline))
    words = re.sub("<[^>]*>", "", plain(inline)) if document.is_deck else plain(inline)
    return Section(level, Word(words, line_of(block[0])), document.html([[inline]]), block)


def _follow(document: Document, marker: Token, divisions: list[str]) -> None:
    """Keeps the list of the ::: blocks that are open."""
    name = marker.content.strip(": ")
    if not name:
        del divisions[-1:]
    elif marker.content.startswith(":::"):
        divisions.append(name)
    if marker.content.startswith("."):
        document.remark(
            "A pause is ignored. For a press of the clicker, write ### Beat.", line_of(marker)
        )
    elif name and "notes" not in name:
        document.remark(
            "Columns and other ::: blocks are shown one after another.", line_of(marker)
        )


def _after_slide_settings(document: Document, rule: int) -> int:
    """Slidev puts a slide's own settings between two rules. Gives the line after them, if so."""
    following = [each.rstrip() for each in document.lines[rule : rule + _MOST_SLIDE_SETTINGS]]
    if "---" not in following[1:] or not re.match(r"[a-z][\w-]*:|#\s*[a-z]", following[0]):
        return 0
    end = following.index("---")
    if not settings_in("\n".join(following[:end])):
        return 0
    document.remark("A slide's own settings are ignored.", rule + 1)
    return rule + end + 2
