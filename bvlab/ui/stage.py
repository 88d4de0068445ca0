"""Puts a live scene on the page."""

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


def show(scene: Scene, key: str = "scene") -> None:
    _component(key=key, data=wire.pack(scene, link.in_use()))
