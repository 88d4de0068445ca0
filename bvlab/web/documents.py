"""Pages that need no Streamlit: those of the static site, and a figure to embed."""

import json
from base64 import b64encode
from functools import cache
from html import escape
from string import Template
from typing import Any

from bvlab.lecture import markup
from bvlab.views.menu import ENTRIES, HOME, SECTIONS, Entry
from bvlab.web import assets

_OTHER_HOSTS = ("notebook", "saved", "streamlit", "widget", "worker")
_NOT_PRELOADED = ("plotly.js", *(f"hosts/{name}.js" for name in _OTHER_HOSTS))


def head(key: str, title: str = "") -> str:
    """The title, and what a preview of the link shows."""
    entry = ENTRIES[key]
    name = "See the bias-variance tradeoff" if key == HOME else title or entry.title
    name, description = escape(f"{name} · bvlab"), escape(entry.description)
    return (
        f"<title>{name}</title>"
        f'<meta name="description" content="{description}">'
        f'<meta property="og:title" content="{name}">'
        f'<meta property="og:description" content="{description}">'
        '<meta property="og:type" content="website">'
    )


@cache
def guide(markdown: str) -> str:
    """Streamlit's expander would fetch 375 kB of icons for its arrow."""
    box = f"<details><summary>How to read this</summary>{markup.to_html(markdown)}</details>"
    return f'<div class="bv-root bv-guide">{box}</div>'


def _links(pages: dict[str, Entry], root: str) -> str:
    return "".join(
        f'<a href="{root}{"" if key == HOME else key + "/"}">{escape(entry.title)}</a>'
        for key, entry in pages.items()
    )


def navigation(root: str) -> str:
    menus = (
        f'<details name="menu"><summary>{escape(section)}</summary>'
        f"<div>{_links(pages, root)}</div></details>"
        if section
        else _links(pages, root)
        for section, pages in SECTIONS.items()
    )
    return f'<nav class="bv-nav" aria-label="Pages">{"".join(menus)}</nav>'


def document(*, head: str, folder: str, fonts: str, body: str, script: str, data: Any) -> str:
    """`folder` leads from the page to the scripts."""
    modules = (name for name in assets.FILES if name.endswith(".js") and name not in _NOT_PRELOADED)
    return Template(assets.template("document.html")).substitute(
        head=head,
        folder=folder,
        icon=b64encode(assets.template("icon.svg").encode()).decode(),
        style=fonts + assets.styles("document.css", *assets.STYLES),
        modules="".join(f'<link rel="modulepreload" href="{folder}{name}">' for name in modules),
        body=body,
        script=script,
        data=json.dumps(data).replace("<", "\\u003c"),
    )
