"""What Streamlit has no setting for. Its private parts are used only in the tested version."""

import asyncio
import gc
import socket
from contextlib import suppress
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from bvlab.tables import limits

TESTED = st.__version__.startswith("1.69.")
SECONDS_BETWEEN_SWEEPS = 5


def keep_to_this_machine() -> None:
    """These only set names, which is harmless in any version."""
    # Streamlit would ask an outside service for this machine's address whenever a page on another
    # site opens a websocket to it.
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)
    # Starlette would move any upload over 1 MB into a temporary file.
    MultiPartParser.spool_max_size = 2 * limits.MAX_BYTES


def send_without_delay(port: int) -> None:
    """Streamlit's socket keeps Nagle's algorithm, which holds each small picture back by 40 ms.

    It gives no handle on that socket. Its connections inherit what is set here.
    """
    for each in gc.get_objects():
        # Some objects answer `isinstance` by loading a module.
        if type(each) is socket.socket and each.family in (socket.AF_INET, socket.AF_INET6):
            with suppress(OSError):
                if each.getsockname()[1] == port:
                    each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def forget_upload(file_id: str) -> None:
    """Drops Streamlit's own copy, which it would keep for as long as the session."""
    context: Any = get_script_run_ctx()
    if TESTED and context:
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


async def sweep_sessions() -> None:
    """Streamlit drops an expired session, and its upload, only when another visitor leaves."""
    known: dict[str, Any] = {}
    while TESTED:
        await asyncio.sleep(SECONDS_BETWEEN_SWEEPS)
        listed = {
            each.session.id: each.session
            for each in Runtime.instance()._session_mgr.list_sessions()
        }
        expired, known = [session for name, session in known.items() if name not in listed], listed
        for session in expired:
            session.shutdown()
            session.session_state.clear()
        if expired:
            gc.collect()
