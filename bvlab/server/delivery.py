"""Compresses Streamlit's own scripts, once each, and gives its page a title for link previews."""

import asyncio
import gzip
import re

from cachetools import LRUCache
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from bvlab.views.menu import ENTRIES, HOME
from bvlab.web import assets, documents

CACHE_BYTES = 20_000_000
_BUNDLE = re.compile(r"/static/(js|css)/[^/]+\.(js|css)$")
#: Streamlit fetches 375 kB of icons ahead of need, and on a phone for the menu's arrows.
_WITHOUT_ICONS = (
    f"<style>{assets.styles('menu.css')}</style>"
    "<script>document.fonts.load = async () => [];</script>"
).encode()


class Delivery:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        #: By file name, which holds a hash of the content.
        self._compressed: LRUCache[str, bytes] = LRUCache(CACHE_BYTES, len)
        self._compressing = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        page = path.rstrip("/").rpartition("/")[2]
        bundle = _BUNDLE.search(path)
        if scope.get("method") != "GET" or not (
            bundle or ("." not in page and "/bvlab-assets/" not in path)
        ):
            return await self.app(scope, receive, send)
        zips = "gzip" in Headers(scope=scope).get("accept-encoding", "")
        # Streamlit's own compression would hide the page's title.
        plain = [(name, value) for name, value in scope["headers"] if name != b"accept-encoding"]
        start: Message = {}
        chunks: list[bytes] = []

        async def alter(message: Message) -> None:
            if message["type"] == "http.response.start" and message["status"] == 200:
                kind = Headers(raw=message["headers"]).get("content-type", "")
                start.update(message if (zips if bundle else "text/html" in kind) else {})
                if start:
                    return
            if not start:
                return await send(message)
            chunks.append(message.get("body", b""))
            if message.get("more_body"):
                return
            body, headers = b"".join(chunks), MutableHeaders(scope=start)
            if bundle:
                body = await self._compress(bundle[0], body)
            else:
                head = documents.head(page if page in ENTRIES else HOME).encode() + _WITHOUT_ICONS
                body = body.replace(b"<title>Streamlit</title>", head, 1)
                body = gzip.compress(body, 1) if zips else body
            headers.update({"content-length": str(len(body)), "vary": "Accept-Encoding"})
            if zips:
                headers["content-encoding"] = "gzip"
            await send(start)
            await send({"type": "http.response.body", "body": body})

        await self.app({**scope, "headers": plain}, receive, alter)

    async def _compress(self, name: str, body: bytes) -> bytes:
        if name not in self._compressed:
            async with self._compressing:
                if name not in self._compressed:
                    self._compressed[name] = await asyncio.to_thread(gzip.compress, body, 6)
        return self._compressed[name]
