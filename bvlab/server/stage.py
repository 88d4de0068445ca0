"""Puts a live scene on a Streamlit page."""

from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from bvlab.scene import wire
from bvlab.scene.model import Scene
from bvlab.server import lectures
from bvlab.views.base import Page
from bvlab.web import assets, documents

_LOADER = f"""
export default async (component) => {{
  const {{ mount }} = await import(new URL("{assets.FOLDER}hosts/streamlit.js", location.href));
  return mount(component);
}};
"""
_component = st.components.v2.component("bvlab_scene", js=_LOADER, isolate_styles=False)


def show(page: Page) -> None:
    """The browser reads the link, and asks the scene route for the picture."""
    _component(key=f"scene-{page.key}", data=page.manifest())
    st.html(documents.guide(page.guide))


def show_lecture(key: str) -> None:
    try:
        with st.spinner("Checking the lecture"):
            manifest = lectures.manifest(lectures.current(key))
    except ValueError as error:
        st.error("The lecture cannot be shown. Mend its file, and reload this page.")
        st.text(str(error))
    else:
        _component(key=f"scene-{key}", data=manifest)


def show_scene(scene: Scene, link: Mapping[str, str], notice: str = "") -> None:
    """A scene that Streamlit's own widgets decide, and that never goes near the public route.

    `notice` is said to whoever shares its link.
    """
    shown = replace(scene, notice=notice)
    packet = wire.pack(shown, link=link, fields=[], phrases={}, draft="", saves=False)
    _component(key="scene", data=packet)
