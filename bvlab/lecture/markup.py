"""A lecture's Markdown and mathematics, as HTML in which its text stays text."""

import html
import re
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

#: MathML can also carry links and styles, which a lecture has no need of.
_LAYOUT = {
    *("accent", "close", "columnalign", "columnspacing", "depth", "display", "displaystyle"),
    *("fence", "form", "height", "largeop", "linethickness", "lspace", "mathcolor", "mathvariant"),
    *("maxsize", "minsize", "movablelimits", "notation", "open", "rspace", "scriptlevel"),
    *("stretchy", "width"),
}


def _mathml(latex: str, options: dict[str, Any]) -> str:
    try:
        root = convert_to_element(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # The converter's errors have no common class.
        raise ValueError(f"The mathematics “{latex.strip()}” is incomplete.") from None
    for element in root.iter():
        element.text = element.text and html.unescape(element.text)
        element.attrib = {name: text for name, text in element.items() if name in _LAYOUT}
        if element.tag == "mi" and (element.text or "").startswith("\\"):
            raise ValueError(f"{element.text} is not a LaTeX command that is known here.")
    return tostring(root, encoding="unicode")


_MARKDOWN = (
    MarkdownIt("js-default")
    .disable("lheading")
    .use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,
        allow_digits=False,
        double_inline=True,
        renderer=_mathml,
    )
)


def blocks(text: str) -> Iterator[list[Token]]:
    """The tokens of each heading, paragraph, list or the like at the top level."""
    block: list[Token] = []
    text = re.sub(r"\\\( *(.+?) *\\\)", r"$\1$", text)
    for token in _MARKDOWN.parse(re.sub(r"(?m)^\\\[|\\\]$", "$$", text)):
        block.append(token)
        if token.level == 0 and token.nesting <= 0:
            yield block
            block = []


def render(block: Sequence[Token]) -> str:
    if any(child.type == "image" for token in block for child in token.children or ()):
        raise ValueError("A lecture cannot hold images. Link to one instead: [text](address).")
    for child in (child for token in block for child in token.children or ()):
        # A page's address, which must also hold under a sub-path.
        if re.match("/(?!/)", href := str(child.attrGet("href"))):
            child.attrSet("href", f".{href}")
    return str(_MARKDOWN.renderer.render(block, _MARKDOWN.options, {}))


def plain(inline: Token) -> str:
    return "".join(child.content for child in inline.children or ())


def to_html(text: str) -> str:
    return "".join(map(render, blocks(text)))
