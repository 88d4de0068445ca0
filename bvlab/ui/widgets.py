"""Streamlit widgets that show and change a link setting."""

from collections.abc import Mapping, Sequence
from typing import Any

import streamlit as st

from bvlab.ui.link import Setting, choice


def bound(setting: Setting[Any], value: Any = None) -> dict[str, Any]:
    """Arguments that tie a widget to a setting, or to `value` where the page must narrow it."""
    key = f"setting-{setting.key}"
    value = setting.get() if value is None else value
    # Only on a difference, since setting it would pull a slider from under the visitor's hand.
    if st.session_state.get(key) != value:
        st.session_state[key] = value
    return {"key": key, "on_change": lambda: setting.set(st.session_state[key])}


def select(
    label: str,
    setting: Setting[str],
    labels: Mapping[str, str],
    hints: Mapping[str, str] | None = None,
) -> str:
    """Where this page does not offer the setting's value, the first option stands in."""
    value = setting.get() if setting.get() in labels else next(iter(labels))
    tie = bound(setting, value)
    st.selectbox(
        label,
        list(labels),
        format_func=labels.__getitem__,
        help=hints[value] if hints else None,
        **tie,
    )
    return value


def slide(
    label: str, setting: Setting[float], low: float, high: float, step: float, help: str = ""
) -> float:
    st.slider(label, float(low), float(high), step=step, help=help, **bound(setting))
    return setting.get()


def steps(label: str, setting: Setting[int], options: Sequence[int], help: str = "") -> int:
    """A slider over uneven steps. A link's value between them becomes one more step."""
    value = min(max(setting.get(), options[0]), options[-1])
    st.select_slider(label, sorted({*options, value}), help=help, **bound(setting, value))
    return value


def toggle(label: str, setting: Setting[bool], help: str = "") -> bool:
    st.toggle(label, help=help, **bound(setting))
    return setting.get()


def title_with_views(title: str, views: Mapping[str, str], family: str) -> str:
    """The page's title, beside a choice of what to show under it."""
    setting = choice("view", next(iter(views)), views, family)
    with st.container(horizontal=True, vertical_alignment="center", key="title"):
        st.title(title, anchor=False)
        st.segmented_control(
            "View",
            list(views),
            format_func=views.__getitem__,
            required=True,
            label_visibility="collapsed",
            **bound(setting),
        )
    return setting.get()
