"""Settings that live in the link and carry over from page to page.

The link is read once, when a visit starts. From then on the session holds the settings, and the
scene writes them to the address bar (`static/link.js`) without adding to the browser's history.
"""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import streamlit as st

T = TypeVar("T")


@dataclass(frozen=True)
class Setting(Generic[T]):
    name: str
    default: T
    #: From the link's text to an allowed value. Raises ValueError if there is none.
    parse: Callable[[str], T]
    #: Tells apart settings that different pages keep under one name.
    family: str = ""
    #: From a value to the link's text, or to None to leave it out.
    write: Callable[[T], str | None] = str

    @property
    def key(self) -> str:
        return self.family + self.name

    def get(self) -> T:
        chosen: dict[str, Any] = st.session_state["link.chosen"]
        if self.key not in chosen:
            # A link to another page meant that page's setting of the same name.
            meant = not self.family or st.session_state["link.on_first_page"]
            opened = st.session_state["link.opened"] if meant else {}
            try:
                chosen[self.key] = self.parse(opened[self.name])
            except (KeyError, ValueError):
                chosen[self.key] = self.default
        value: T = chosen[self.key]
        st.session_state["link.in_use"][self.name] = self.write(value)
        return value

    def set(self, value: T) -> None:
        st.session_state["link.chosen"][self.key] = value

    def set_near(self, number: float) -> None:
        """Sets the allowed value that is nearest."""
        self.set(self.parse(str(number)))


def begin_run(page: str) -> None:
    st.session_state["link.on_first_page"] = st.session_state.setdefault("link.page", page) == page
    st.session_state.setdefault("link.opened", st.query_params.to_dict())
    st.session_state.setdefault("link.chosen", {})
    st.session_state["link.in_use"] = {}


def in_use() -> dict[str, str | None]:
    """The settings that this page has read so far."""
    return dict(st.session_state["link.in_use"])


def choice(name: str, default: str, options: Collection[str], family: str = "") -> Setting[str]:
    def parse(text: str) -> str:
        key = text.strip().lower()
        if key not in options:
            raise ValueError(text)
        return key

    return Setting(name, default, parse, family)


def whole(name: str, default: int, low: int, high: int, family: str = "") -> Setting[int]:
    return Setting(name, default, lambda text: round(_clamped(text, low, high)), family)


def decimal(
    name: str, default: float, low: float, high: float, step: float = 0.01
) -> Setting[float]:
    def parse(text: str) -> float:
        return round(round(_clamped(text, low, high) / step) * step, 6)

    return Setting(name, default, parse, write="{:g}".format)


def switch(name: str) -> Setting[bool]:
    return Setting(
        name,
        False,
        lambda text: text.lower() in ("1", "true", "yes", "on"),
        write=lambda on: "1" if on else None,
    )


def _clamped(text: str, low: float, high: float) -> float:
    number = float(text)
    if math.isnan(number):
        raise ValueError(text)
    return float(min(max(number, low), high))
