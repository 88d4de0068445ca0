"""What surrounds every page, and how the server is set up."""

import gc
import warnings
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from importlib import import_module

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import net_util
from threadpoolctl import threadpool_limits

from bvlab.tables import limits
from bvlab.ui import assets

_STYLE = f"<style>{assets.static('page.css', 'scene.css', 'controls.css', 'deck.css')}</style>"
_ICON = assets.static("icon.svg")


def run(sections: Mapping[str, Mapping[str, str]]) -> None:
    """Shows the page that the visitor asked for. Each section maps file names to titles."""
    st.set_page_config(page_icon=_ICON, layout="wide")
    menus = {
        section: [
            st.Page(f"pages/{name}.py", title=title, url_path=name, default=not section)
            for name, title in pages.items()
        ]
        for section, pages in sections.items()
    }
    page = st.navigation(menus, position="top")
    st.set_page_config(page_title=f"{page.title} · bvlab")
    st.html(_STYLE)
    page.run()


@asynccontextmanager
async def lifespan(app: st.App) -> AsyncIterator[None]:
    # Streamlit would ask an outside service for this machine's address whenever a page on another
    # site opens a websocket to it. No setting turns that off.
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)
    # Starlette would otherwise move any upload over 1 MB into a temporary file.
    MultiPartParser.spool_max_size = 2 * limits.MAX_BYTES
    assets.compressed("plotly.js")
    # scikit-learn takes seconds to load, which should not fall on a visitor.
    import_module("bvlab.ui.your_data")
    # Remarks and libraries' warnings can name a visitor's columns, which must stay out of the log.
    warnings.simplefilter("ignore", UserWarning)
    # The libraries' objects live for ever; scanning them would stall every visitor.
    gc.freeze()
    # Visitors already run in parallel, and the matrices are small.
    with threadpool_limits(1):
        yield
