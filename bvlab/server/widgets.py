"""Streamlit widgets whose values outlive a visit to another page, or a run that skips them."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st


def kept(
    widget: Callable[..., Any], label: str, start: Any, *args: Any, scope: str = "", **more: Any
) -> Any:
    """A widget starts afresh in each `scope`."""
    key, values = f"{label} {scope}", st.session_state.setdefault("kept", {})
    # Set in every run, or a widget that comes back draws its own default.
    st.session_state[key] = values.setdefault(key, start)

    def remember() -> None:
        values[key] = st.session_state[key]

    return widget(label, *args, key=key, on_change=remember, **more)


def change(label: str, value: Any, scope: str = "") -> None:
    st.session_state["kept"][f"{label} {scope}"] = value


def pick(label: str, options: Mapping[Any, str], start: Any, scope: str = "", **more: Any) -> Any:
    """With a placeholder, the choice can be cleared."""
    optional = "placeholder" in more
    first = None if optional else next(iter(options))
    if st.session_state.get("kept", {}).get(f"{label} {scope}", first) not in (*options, first):
        change(label, first, scope)
    start = start if start in options else first
    index = None if optional else 0
    return kept(
        st.selectbox, label, start, list(options), index, options.__getitem__, scope=scope, **more
    )
