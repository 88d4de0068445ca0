"""Puts a live scene on the page."""

import math
from collections.abc import Callable
from uuid import uuid4

import streamlit as st

from bvlab.scene import wire
from bvlab.scene.model import Scene
from bvlab.ui import assets, link

_KEY = "scene"
_component = st.components.v2.component(
    "bvlab_scene", js=assets.component_script(), isolate_styles=False
)


def show(
    scene: Scene,
    on_click: Callable[[float, float], None] | None = None,
    on_page: Callable[[int], None] | None = None,
    offline: str = "",
) -> None:
    """`on_click` gets a point clicked on a chart whose `Click` names no control, and `on_page` the
    step that a `Pager` asks for. With a title in `offline`, the scene can be saved as one file.
    """

    def clicked() -> None:
        match st.session_state[_KEY].get("click"):
            case [int() | float() as x, int() | float() as y] if on_click and math.isfinite(x + y):
                on_click(x, y)

    def paged() -> None:
        if on_page and isinstance(number := st.session_state[_KEY].get("page"), int):
            on_page(number)

    session = st.session_state.setdefault("stage.session", uuid4().hex)
    packet = wire.pack(scene, link=link.in_use(), session=session, offline=offline)
    _component(key=_KEY, data=packet, on_click_change=clicked, on_page_change=paged)
