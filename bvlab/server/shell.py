"""What surrounds every page, and how the server is set up."""

import asyncio
import gc
import socket
import warnings
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module

import streamlit as st
from starlette.middleware import Middleware
from threadpoolctl import threadpool_limits

from bvlab.server import hooks, lanes, routes
from bvlab.server.delivery import Delivery
from bvlab.views.menu import HOME, SECTIONS
from bvlab.web import assets

ROUTES, MIDDLEWARE = routes.ROUTES, [Middleware(Delivery)]
_STYLE = f"<style>{assets.styles('page.css', *assets.STYLES)}</style>"
_ICON = assets.template("icon.svg")


def run() -> None:
    """Shows the page that the visitor asked for."""
    st.set_page_config(page_icon=_ICON, layout="wide")
    menus = {
        section: [
            st.Page(f"pages/{name}.py", title=entry.title, url_path=name, default=name == HOME)
            for name, entry in pages.items()
        ]
        for section, pages in SECTIONS.items()
    }
    page = st.navigation(menus, position="top")
    st.set_page_config(page_title=f"{page.title} · bvlab")
    st.html(_STYLE)
    page.run()


def banner(address: str, port: int, base_path: str) -> str:
    """In place of Streamlit's, which asks an outside service for this machine's address."""
    hosts = [f"[{address}]" if ":" in address else address]
    if address in ("", "0.0.0.0", "::"):
        hosts = ["127.0.0.1"]
        # Nothing is sent: it only asks the system which address would reach the local network.
        with suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as probe:
            probe.connect(("10.254.254.254", 9))
            hosts.append(probe.getsockname()[0])
    labels = "bvlab is at", "On your network it is at"
    return "\n".join(
        f"{label} http://{host}:{port}/{base_path.strip('/')}".rstrip("/")
        for label, host in zip(labels, hosts, strict=False)
    )


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    hooks.keep_to_this_machine()
    # Any more start when they are first needed.
    lanes.picture_workers.start(min(lanes.PICTURES.places, 4))
    routes.compressed("plotly.js")
    # scikit-learn takes seconds to load, which should not fall on a visitor.
    import_module("bvlab.server.your_data")
    # Remarks and libraries' warnings can name a visitor's columns, which must stay out of the log.
    warnings.simplefilter("ignore", UserWarning)
    address, port, base_path = (
        st.get_option(f"server.{n}") for n in ("address", "port", "baseUrlPath")
    )
    hooks.send_without_delay(port)
    # The libraries' objects live for ever; scanning them would stall every visitor.
    gc.freeze()
    print(banner(address or "", port, base_path), flush=True)
    sweeping = asyncio.create_task(hooks.sweep_sessions())
    # Visitors already run in parallel, and the matrices are small.
    with threadpool_limits(1):
        yield
    sweeping.cancel()
    lanes.picture_workers.end()
