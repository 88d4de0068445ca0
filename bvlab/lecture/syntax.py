"""The Markdown of slides: markdown-it, its plugins, and the rules that they lack."""

import re
from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.parser_block import RuleFuncBlockType
from markdown_it.ruler import RuleOptionsType
from markdown_it.rules_block import StateBlock, table
from markdown_it.rules_inline import StateInline, emphasis
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.attrs import attrs_plugin
from mdit_py_plugins.dollarmath.index import math_inline_dollar
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin
from mdit_py_plugins.texmath import texmath_plugin

#: The tokens that hold LaTeX, and whether each is set on a line of its own.
MATHEMATICS = {
    "math_inline": False,
    "math_inline_double": True,
    "math_block": True,
    "amsmath": True,
}
_INTERRUPTS: RuleOptionsType = {"alt": ["paragraph", "reference", "blockquote", "list"]}
_DISPLAYS = {"$$": "$$", "\\[": "\\]"}
_HEADING = re.compile(r"#{1,6}\s")
#: What may follow a display on its line: punctuation, and a label or a number.
_AFTER_A_DISPLAY = re.compile(r"\s*([.,;:]?)\s*(\{#[^}]*\}|\([\w.]+\))?\s*")
_DEFINITION = re.compile(r"\\(newcommand|renewcommand|providecommand|def|DeclareMathOperator)\b")
#: Pandoc's divisions and pauses, and Slidev's slots.
_MARKER = re.compile(r":{3,}.*|::\w+::\s*|\. \. \.\s*")
_RAW_TEXT = re.compile(r"<(style|script)\b", re.IGNORECASE)
#: Slidev's tags have attributes that HTML does not, such as @click.
_VUE_TAG = re.compile(r"""<[a-zA-Z][\w-]*(\s+[@#:\w.-]+(="[^"]*"|='[^']*')?){1,40}\s*/?>""")
#: As in "Price ($)" and "$5-$10".
_MONEY = re.compile(r"\$(?:[)/,]|(?:\\.|[^$\\])+\$\d)")
_INLINE_DOLLARS = re.compile(r"\$[^\s$)][^$\n]*(?<![\s\\])\$(?!\d)")
_CJK = re.compile("[\u2e80-\u9fff\uac00-\ud7af\uff00-\uffef]")
#: Stands in for a bar in mathematics while a table is cut into cells. Markdown has none left.
_BAR = "\0"


@cache
def parser(deck: bool) -> MarkdownIt:
    """A `deck` has front matter. Its HTML is layout, and so indents nothing as code."""
    markdown = MarkdownIt("js-default", {"html": True, "maxNesting": 20})
    markdown.disable(["lheading", "html_block", *(["code"] if deck else [])])
    markdown.use(amsmath_plugin).use(texmath_plugin, delimiters="brackets")
    markdown.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    # Its displays run on to the next closing mark, through any headings on the way.
    markdown.disable(["math_block", "math_block_eqno"])
    if deck:
        markdown.use(front_matter_plugin).use(attrs_plugin, spans=True)
        markdown.inline.ruler.after("html_inline", "vue_tag", _vue_tag)
    rules: list[RuleFuncBlockType] = [_display, _definition, _comment, _marker]
    for rule in [*rules, _raw_text] if deck else rules:
        markdown.block.ruler.before("table", rule.__name__, rule, _INTERRUPTS)
    markdown.block.ruler.at("table", _table, {"alt": ["paragraph", "reference"]})
    markdown.inline.ruler.before("escape", "dollars", _dollars())
    markdown.inline.ruler.at("emphasis", _emphasis)
    return markdown


def _text(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _opens(state: StateBlock, line: int) -> str:
    """The line, unless it is indented as code."""
    return "" if state.is_code_block(line) else _text(state, line)


def _closing_line(state: StateBlock, first: int, end: int, opener: str, closer: str) -> int | None:
    """The line that closes what `first` opens. Mathematics never runs past a heading."""
    # Without this, a file of openers alone would be searched once for each.
    last = state.env.setdefault("last", {})
    if closer not in last:
        last[closer] = state.src.rfind(closer)
    if last[closer] < state.bMarks[first] + len(opener):
        return None
    for line in range(first, end):
        text = _text(state, line)
        if closer in text[len(opener) if line == first else 0 :]:
            return line
        if opener in _DISPLAYS and line > first and (_HEADING.match(text) or text == opener):
            return None
    return None


def _push(
    state: StateBlock, kind: str, content: str, first: int, last: int, rest: str = ""
) -> None:
    """`rest` is what is left of the last line, and is read next."""
    token = state.push(kind, "", 0)
    token.content, token.map, state.line = content, [first, last + 1], last + 1
    if rest.strip():
        state.line, state.bMarks[last] = last, state.eMarks[last] - len(rest.lstrip())
        state.tShift[last], state.sCount[last] = 0, state.blkIndent


def _display(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    opener = _opens(state, first)[:2]
    if opener not in _DISPLAYS:
        return False
    last = _closing_line(state, first, end, opener, _DISPLAYS[opener])
    if last is None:
        return False
    text = "\n".join(_text(state, line) for line in range(first, last + 1))
    latex, _, rest = text[2:].partition(_DISPLAYS[opener])
    ending = _AFTER_A_DISPLAY.fullmatch(rest)
    # With words after it on its one line, it is part of a paragraph, or a citation such as \[1\].
    if last == first and not ending:
        return False
    if not silent:
        _push(
            state,
            "math_block",
            latex + (ending[1] if ending else ""),
            first,
            last,
            "" if ending else rest,
        )
    return True


def _definition(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Pandoc takes macros with no dollars around them."""
    if not _DEFINITION.match(text := _opens(state, first)):
        return False
    if not silent:
        _push(state, "math_block", text, first, first)
    return True


def _skipped(state: StateBlock, first: int, end: int, silent: bool, marks: tuple[str, str]) -> bool:
    last = _closing_line(state, first, end, *marks)
    rest = "" if last is None else _text(state, last).partition(marks[1])[2]
    if last is None or (last == first and rest.strip()):
        return False
    if not silent:
        _push(state, "skipped", marks[0], first, last, rest)
    return True


def _comment(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    marks = "<!--", "-->"
    return _opens(state, first).startswith(marks[0]) and _skipped(state, first, end, silent, marks)


def _raw_text(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    tag = _RAW_TEXT.match(_opens(state, first))
    return bool(tag and _skipped(state, first, end, silent, (tag[0], f"</{tag[1]}>")))


def _marker(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    if not _MARKER.fullmatch(text := _opens(state, first)):
        return False
    if not silent:
        _push(state, "marker", text.strip(), first, first)
    return True


def _table(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A bar inside mathematics, as in $|y - f|$ or $\\|w\\|$, divides no cells."""
    source, known = state.src, len(state.tokens)
    if "masked" not in state.env:
        state.env["masked"] = _INLINE_DOLLARS.sub(lambda m: m[0].replace("|", _BAR), source)
    state.src = state.env["masked"]
    try:
        return table(state, first, end, silent)
    finally:
        state.src = source
        for token in state.tokens[known:]:
            token.content = token.content.replace(_BAR, "|")


def _dollars() -> Callable[[StateInline, bool], bool]:
    """Pandoc's rule: a digit may stand before the opening dollar, but not after the closing one."""
    rule = math_inline_dollar(allow_space=False, allow_digits=True, allow_double=True)
    return lambda state, silent: not _MONEY.match(state.src, state.pos) and rule(state, silent)


def _vue_tag(state: StateInline, silent: bool) -> bool:
    if not (tag := _VUE_TAG.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("html_inline", "", 0).content = tag[0]
    state.pos = tag.end()
    return True


def _emphasis(state: StateInline, silent: bool) -> bool:
    """Chinese, Japanese and Korean put no space after a bracket that ends a bold phrase."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : state.pos + 1]
    if state.src[start] == "*" and before.strip() and after.strip() and _CJK.search(before + after):
        for delimiter in state.delimiters[known:]:
            delimiter.open = delimiter.close = True
    return True
