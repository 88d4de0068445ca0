"""A lecture's Markdown as safe HTML, with a remark on whatever cannot be shown."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from html.parser import HTMLParser
from typing import Any, cast

import yaml
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token

from bvlab.lecture.folder import Folder
from bvlab.lecture.mathematics import Typesetter
from bvlab.lecture.model import Remark
from bvlab.lecture.syntax import MATHEMATICS, parser

#: The tokens of a heading, paragraph, list or the like.
Block = list[Token]
_FRONT_MATTER = re.compile(r"---+[ \t]*\r?\n(.*?)^---+[ \t]*\r?$", re.DOTALL | re.MULTILINE)
#: A deck's tags that are kept, without their attributes. The others are only layout.
_KEPT_TAGS = {"b", "i", "s", "u", "br", "code", "em", "kbd", "small", "strong", "sub", "sup"}
_BREAKING_TAGS = {"div", "p", "li", "tr", "center", "figcaption", *(f"h{n}" for n in range(1, 7))}
_MEDIA_TAGS = {"audio", "canvas", "embed", "iframe", "object", "svg", "video"}
_DIAGRAMS = ("mermaid", "plantuml", "dot", "tikz")
_CHECKBOX = re.compile(r"\[([ xX])\]\s+")


def line_of(token: Token) -> int:
    return token.map[0] + 1 if token.map else 1


def settings_in(text: str) -> dict[str, Any] | None:
    """The text as a mapping in YAML, if it is one. All its values stay text."""
    try:
        found = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return None
    return found if isinstance(found, dict) else None


class Document:
    def __init__(self, text: str, folder: Folder | None = None) -> None:
        self.folder, self.remarks = folder or Folder(), list[Remark]()
        found = _FRONT_MATTER.match(text := text.lstrip("\ufeff"))
        #: Whether it has front matter, as the decks of Quarto, Marp and Slidev do.
        self.is_deck = bool(
            found and re.search(r"(?m)^[\w-]+\s*:", found[1]) and "\n## " not in found[1]
        )
        self.front = (settings_in(found[1]) if found and self.is_deck else {}) or {}
        if self.is_deck and not self.front:
            self.remark("The front matter is not valid YAML, and is ignored.", 1)
        for cut in re.finditer(r"(?m)^ +\S+: +[^'\"\n]* #\d", found[0] if found else ""):
            line = text.count("\n", 0, cut.start()) + 1
            self.remark("YAML ends a macro at a # after a space. Put it in 'single quotes'.", line)
        self._typesetter = self._with_macros(self.front.get("macros") or {})
        self._markdown = parser(self.is_deck)
        self.lines = re.split(r"\r\n?|\n", text)
        self.tokens = self._markdown.parse(text)
        self._prepared: set[int] = set()
        for token in self.tokens:
            self._typeset(token)

    def remark(self, text: str, line: int) -> None:
        self.remarks.append(Remark(text, line))

    def _with_macros(self, macros: Any) -> Typesetter:
        try:
            if not isinstance(macros, dict) or not all(isinstance(m, str) for m in macros.values()):
                raise ValueError(r"Give each as in R: \mathbb{R}.")
            return Typesetter(macros)
        except ValueError as error:
            self.remark(f"The macros are ignored. {error}", 1)
            return Typesetter({})

    def blocks(self) -> Iterator[Block]:
        block: Block = []
        for token in self.tokens:
            block.append(token)
            if token.level == 0 and token.nesting <= 0:
                yield block
                block = []

    def _typeset(self, token: Token) -> None:
        """In the file's order, whatever order its parts are shown in, for the sake of macros."""
        line = line_of(token)
        for each in [token, *(token.children or ())]:
            each.meta["line"] = line
            if each.type in MATHEMATICS:
                each.meta["html"] = self._formula(
                    each.content.strip(), MATHEMATICS[each.type], line
                )
            line += each is not token and each.type.endswith("break") + each.content.count("\n")

    def _formula(self, latex: str, display: bool, line: int) -> str:
        try:
            mathml = self._typesetter.mathml(latex, display)
        except ValueError as error:
            self.remark(f"Mathematics is shown as it was typed. {error}", line)
            return f"<code>{escape(latex)}</code>"
        return mathml and f'<span class="math {"block" if display else "inline"}">{mathml}</span>'

    def html(self, blocks: Sequence[Block]) -> str:
        tokens = [self._shown(token) for block in blocks for token in block]
        rendered = cast(RendererHTML, self._markdown.renderer).render(
            tokens, self._markdown.options, {}
        )
        return re.sub(r"<p>(\s|<br>)*</p>\n|(?<=<p>)(\s|<br>)+", "", rendered)

    def inline(self, text: str, line: int) -> str:
        """One line of text that is not among the file's own blocks."""
        (token,) = self._markdown.parseInline(text)
        token.map = [line - 1, line]
        self._typeset(token)
        return self.html([[token]])

    def _shown(self, token: Token) -> Token:
        """A token that markdown-it's own rules turn into safe HTML."""
        line = token.meta.get("line", line_of(token))
        match token.type:
            case "inline":
                return token.copy(children=[self._shown(each) for each in _with_box(token)])
            case "image":
                return _raw(self._image(str(token.attrs["src"]), token.content, token.attrs, line))
            case "html_inline":
                return _raw(self._tag(token.content, line))
            case "link_open":
                href = str(token.attrs["href"])
                # A page's address, which must also hold under a sub-path.
                return token.copy(attrs={"href": f".{href}" if re.match("/(?!/)", href) else href})
            case "heading_open" | "heading_close":
                return token.copy(tag=max(token.tag, "h3"))
            case "footnote_ref":
                return _raw(f"<sup>{escape(token.meta['label'])}</sup>")
            case "footnote_reference_open":
                return _raw(f'<div class="bv-footnote"><sup>{escape(token.meta["label"])}</sup>')
            case "footnote_reference_close":
                return _raw("</div>")
            case "fence":
                return self._code(token, line)
            case "text":
                self._check_text(token.content, line)
            case "skipped" if token.content != "<!--":
                self.remark("Styles and scripts are left out.", line)
        if token.type in (*MATHEMATICS, "skipped", "marker", "front_matter"):
            return _raw(token.meta.get("html", ""))
        # Only a table's alignment and a list's first number are kept.
        return token if token.tag in ("th", "td", "ol") else token.copy(attrs={})

    def _code(self, token: Token, line: int) -> Token:
        language = re.sub(r"^\W*([\w+#-]*).*", r"\1", token.info).lower()
        if language == "math" or token.info.strip() in ("{=tex}", "{=latex}"):
            return _raw(self._formula(token.content, True, line))
        if language in _DIAGRAMS:
            self.remark("A diagram is shown as its code.", line)
        elif re.match(r"\s*\{\w", token.info):
            self.remark("Code is shown, but not run.", line)
        return token.copy(info="")

    def _check_text(self, text: str, line: int) -> None:
        if "$$" in text:
            self.remark("A $$ is not closed, so its mathematics is shown as it was typed.", line)
        if re.search(r"\\[a-zA-Z]+\{", text):
            self.remark("A LaTeX command outside mathematics is shown as it was typed.", line)
        if self.is_deck and "{{" in text:
            self.remark("A shortcode or template in {{ }} is shown as it was typed.", line)

    def _tag(self, text: str, line: int) -> str:
        if text.startswith("<!--"):
            return ""
        if not self.is_deck:
            return escape(text)
        name, attributes, closes = _read_tag(text)
        if name == "img":
            return self._image(
                attributes.get("src", ""), attributes.get("alt", ""), attributes, line
            )
        if name in _KEPT_TAGS:
            return f"</{name}>" if closes else f"<{name}>"
        if name in _MEDIA_TAGS and not closes:
            self.remark(f"A <{name}> is left out.", line)
        elif not closes:
            self.remark("HTML for layout is left out, and the text inside it is kept.", line)
        return "<br>" if closes and name in _BREAKING_TAGS else " " if name in ("td", "th") else ""

    def _image(self, address: str, description: str, attributes: dict[str, Any], line: int) -> str:
        if re.match(r"(?i)(https?:)?//", address):
            self.remark(
                "An image from another host is only linked to. Save it beside the lecture.", line
            )
            return f'<a href="{escape(address)}">{escape(description or "image")}</a>'
        try:
            inline = re.match("data:image/(png|jpeg|gif|webp);", address)
            source = address if inline else self.folder.image(address)
        except ValueError as error:
            self.remark(f"The image “{address[:80]}” is left out: {error}.", line)
            # Marp's "bg right:30%" describes nothing.
            return "" if description.startswith("bg") else escape(description)
        # Quarto gives a width as an attribute, and Marp among the words of the description.
        wanted = re.search(
            r"\bw(?:idth)?:(\d+(?:%|px)?)", f"w:{attributes.get('width')} {description}"
        )
        width = f' style="width:{wanted[1]}{"px" if wanted[1].isdigit() else ""}"' if wanted else ""
        return f'<img src="{escape(source)}" alt="{escape(description)}"{width}>'


def _raw(html: str) -> Token:
    return Token("html_inline", "", 0, content=html)


def checkbox(inline: Token) -> str:
    """The "x" or the space in the box that a text starts with; or else nothing."""
    found = _CHECKBOX.match(inline.content)
    return found[1].lower() if found else ""


def _with_box(inline: Token) -> list[Token]:
    """Its children, with a box drawn for [x] or [ ]. An option's is left out."""
    children = list(inline.children or ())
    if (mark := checkbox(inline)) and children and _CHECKBOX.match(children[0].content):
        box = "" if inline.meta.get("is_option") else "☑ " if mark == "x" else "☐ "
        children[0] = children[0].copy(content=_CHECKBOX.sub(box, children[0].content, count=1))
    return children


def _read_tag(text: str) -> tuple[str, dict[str, str], bool]:
    """Its name, its attributes, and whether it is a closing one."""
    found: list[tuple[str, dict[str, str], bool]] = []

    class Reader(HTMLParser):
        def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
            found.append((tag, {name: value or "" for name, value in attrs}, False))

        def handle_endtag(self, tag: str) -> None:
            found.append((tag, {}, True))

    Reader().feed(text if text[1] not in "!?" else "")
    return found[0] if found else ("", {}, True)


def plain(inline: Token) -> str:
    return "".join(
        each.content for each in inline.children or () if not each.content.startswith("<!--")
    ).strip()


def to_html(text: str) -> str:
    document = Document(text)
    return document.html(list(document.blocks()))
