"""The routes for packets, scripts and embedded figures. None has a session, or private data."""

import asyncio
import gzip
import logging
from collections.abc import Hashable
from contextlib import suppress
from functools import cache
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlencode

from cachetools import LRUCache
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route

from bvlab._core.messages import UNEXPECTED
from bvlab.lecture.folder import IMAGE_TYPES
from bvlab.scene.qr import qr_code
from bvlab.server import lectures
from bvlab.server.lanes import PICTURES, scheduler
from bvlab.server.pictures import Picture
from bvlab.server.processes import FaultError, LostWorkError
from bvlab.server.scheduler import BusyError, Urgency
from bvlab.views import PAGES
from bvlab.views.base import View
from bvlab.views.fit.reading import MAX_CHARACTERS, read_points
from bvlab.views.menu import HOME
from bvlab.views.requests import VIEWS, SceneRequest
from bvlab.views.settings import RefusedError
from bvlab.web import assets, documents

#: Enough for a visitor's own points, each of them moved.
MAX_QUERY_BYTES = 24_000
_ASSETS = "/{prefix:path}bvlab-assets/{build}/"
_NOT_STORED = {"Cache-Control": "no-store"}
_URGENCIES = {"needed": Urgency.NEEDED, "passing": Urgency.PASSING, "spare": Urgency.SPARE}
_packets: LRUCache[Hashable, bytes] = LRUCache(30_000_000, len)
_log = logging.getLogger(__name__)


def _refusal(status: int, reason: str, **headers: str) -> Response:
    return PlainTextResponse(reason, status, _NOT_STORED | headers)


def _caching(request: Request) -> dict[str, str]:
    """A page that was opened before an upgrade still asks under the old build's address."""
    current = request.path_params["build"] == assets.BUILD
    return {"Cache-Control": "public, max-age=31536000, immutable"} if current else _NOT_STORED


async def _serve_scene(request: Request) -> Response:
    if len(request.scope["query_string"]) > MAX_QUERY_BYTES:
        return _refusal(
            414, f"The link's settings may have at most {MAX_QUERY_BYTES:,} characters."
        )
    path, link = request.path_params["view"], dict(request.query_params)
    if path.partition("/")[0] in lectures.KEYS:
        if not (view := await _beat(path)):
            return _refusal(404, "The lecture has changed: reload the page.")
    elif not (view := VIEWS.get(path)):
        return _refusal(404, f"The view must be one of {', '.join(VIEWS)}.")
    names = [setting["name"] for setting in view.manifest()["settings"]]
    if not set(link) <= {*names, "draft"}:
        return _refusal(400, f"This view's settings are {', '.join(names)}.")
    if not (urgency := _URGENCIES.get(request.headers.get("Bvlab-Urgency", "needed"))):
        return _refusal(400, f"Bvlab-Urgency must be one of {', '.join(_URGENCIES)}.")
    try:
        asked = SceneRequest.of(view, link, "draft" in link)
    except RefusedError as error:
        return _refusal(422, str(error), **{"Bvlab-Setting": error.name})
    if (packet := _packets.get(key := asked.key(path))) is None:
        step = b"" if path in VIEWS else lectures.step_of(path)
        # Where there is no quicker preview, the exact picture is the visitor's first.
        urgency = Urgency.PREVIEW if "draft" in link and urgency is Urgency.NEEDED else urgency
        answer = await _computed(request, Picture(key, path, link, "draft" in link, step), urgency)
        if isinstance(answer, Response):
            return answer
        packet = _packets[key] = answer
    # The media type keeps Streamlit from compressing it a second time.
    return Response(packet, 200, _caching(request), "application/zip")


async def _computed(request: Request, picture: Picture, urgency: Urgency) -> bytes | Response:
    """The packet, or else the answer that says why there is none."""
    # A class shares one address, so a page names itself. Others go by their connection.
    visitor, holder = request.headers.get("Bvlab-Visitor", "")[:40] or request.client, object()
    gone = asyncio.create_task(_until_disconnected(request))
    try:
        ticket = scheduler.ask(picture, PICTURES, visitor, urgency, holder=holder)
        try:
            packet = asyncio.wrap_future(ticket.result)
            await asyncio.wait([packet, gone], return_when=asyncio.FIRST_COMPLETED)
        finally:
            scheduler.release(ticket, holder)
        if packet.done() and not packet.cancelled():
            return packet.result()
    except (BusyError, LostWorkError):
        if urgency <= Urgency.NEEDED:
            return _refusal(503, "The server is busy.", **{"Retry-After": "1"})
    except FaultError as fault:
        # A visitor's own points stay out of the log.
        told = {n: text for n, text in picture.link.items() if n not in ("points", "edits")}
        _log.error("The scene %s?%s failed:\n%s", picture.path, urlencode(told), fault.where)
        return _refusal(500, UNEXPECTED)
    except ValueError as error:
        return _refusal(422, str(error))
    finally:
        gone.cancel()
    return Response(None, 204, _NOT_STORED)


async def _read_again(key: str) -> None:
    """Another replica, or this one before a restart, may have served the page."""
    with suppress(ValueError):
        await asyncio.to_thread(lectures.current, key)


async def _beat(path: str) -> View | None:
    if not lectures.beat(path):
        await _read_again(path.partition("/")[0])
    return lectures.beat(path)


async def _serve_handout(request: Request) -> Response:
    key, address = request.path_params["key"], "{key}/{version}".format(**request.path_params)
    if key in lectures.KEYS and not lectures.at(address):
        await _read_again(key)
    if not lectures.at(address):
        return _refusal(404, "The lecture has changed: reload the page.")
    content = await asyncio.to_thread(lectures.printed, address)
    return Response(content, 200, _caching(request), "text/plain")


async def _serve_image(request: Request) -> Response:
    if lectures.image(name := request.path_params["name"]) is None:
        await _read_again("lecture")
    if (content := lectures.image(name)) is None:
        return _refusal(404, "There is no such image.")
    headers = _caching(request) | {"X-Content-Type-Options": "nosniff"}
    return Response(content, 200, headers, IMAGE_TYPES[Path(name).suffix])


async def _until_disconnected(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(assets.content(name), compresslevel=6)


def _serve_file(request: Request) -> Response:
    name, headers = request.path_params["name"], _caching(request) | {"Vary": "Accept-Encoding"}
    if name not in assets.FILES:
        return _refusal(404, "There is no such file.")
    kind = "text/javascript" if name.endswith(".js") else "text/plain"
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(assets.content(name), 200, headers, kind)
    return Response(compressed(name), 200, headers | {"Content-Encoding": "gzip"}, kind)


async def _read_points(request: Request) -> Response:
    """From pasted text to the value that a link holds. Nothing of it is kept."""
    content = b""
    async for chunk in request.stream():
        content += chunk
        if len(content) > 4 * MAX_CHARACTERS:
            break
    try:
        points = await asyncio.to_thread(read_points, content.decode(errors="replace"))
    except ValueError as error:
        return _refusal(422, str(error))
    return PlainTextResponse(points.link(), 200, _NOT_STORED)


def _serve_qr_code(request: Request) -> Response:
    try:
        return Response(qr_code(request.query_params.get("text", "")), media_type="image/svg+xml")
    except ValueError as error:
        return _refusal(400, str(error))


@cache
def _figure_page(key: str) -> str:
    fonts = "".join(
        f'@font-face {{ font-family: "Source Sans"; font-weight: 200 900; '
        f"src: url(../static/media/{path.name}); }}"
        for path in Path(str(files("streamlit"))).glob("static/static/media/SourceSans*Upright*")
    )
    return documents.document(
        head=documents.head(key),
        folder=f"../{assets.FOLDER}",
        fonts=fonts,
        body="",
        script="hosts/embedded.js",
        data={"page": PAGES[key].manifest(), "address": "./" if key == HOME else f"./{key}"},
    )


def _serve_figure(request: Request) -> Response:
    if (key := request.path_params["page"]) not in PAGES:
        return _refusal(404, f"The page must be one of {', '.join(PAGES)}.")
    return HTMLResponse(_figure_page(key), 200, {"Cache-Control": "no-cache"})


ROUTES = [
    Route(_ASSETS + "scene/{view:path}", _serve_scene),
    Route(_ASSETS + "handouts/{key}/{version}.txt", _serve_handout),
    Route(_ASSETS + "images/{name}", _serve_image),
    Route(_ASSETS + "points", _read_points, methods=["POST"]),
    Route(_ASSETS + "qr.svg", _serve_qr_code),
    Route(_ASSETS + "{name:path}", _serve_file),
    Route("/{prefix:path}figure/{page}", _serve_figure),
]
