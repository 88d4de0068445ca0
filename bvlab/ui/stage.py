"""Puts a live scene on the page."""

import math
from collections.abc import Callable

import streamlit as st

from bvlab.figures.scene import Scene
from bvlab.ui import assets, link, wire

_component = st.components.v2.component(
    "bvlab_scene",
    js=f'const PLOTLY_PATH = "{assets.PLOTLY_PATH}";\n'
    + assets.scene_script()
    + assets.static("component.js"),
    isolate_styles=False,
)


def show(
    scene: Scene, key: str = "scene", on_click: Callable[[float, float], None] | None = None
) -> None:
    """`on_click` gets the point clicked on any chart whose `Click` names no control."""

    def clicked() -> None:
        match st.session_state[key].get("click"):
            case [int() | float() as x, int() | float() as y] if on_click and math.isfinite(x + y):
                on_click(x, y)

    _component(key=key, data=wire.pack(scene, link.in_use()), on_click_change=clicked)
