"""The route that turns a link into a packet. It has no session, and holds nothing private."""

import asyncio
from contextlib import suppress

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from bvlab._core.arrays import Progress
from bvlab.ui import assets, lectures
from bvlab.ui.cache import SharedRun
from bvlab.ui.queues import BusyError, PacketQueue, Urgency
from bvlab.views import PAGES
from bvlab.views.base import View
from bvlab.views.settings import RefusedError

MAX_QUERY_BYTES = 4000
_VIEWS = {f"{page.key}/{view.key}": view for page in PAGES.values() for view in page.views}
_NOT_STORED = {"Cache-Control": "no-store"}
_queue = PacketQueue()


def _refusal(status: int, reason: str, **headers: str) -> Response:
    return PlainTextResponse(reason, status, _NOT_STORED | headers)


async def _serve_scene(request: Request) -> Response:
    if len(request.scope["query_string"]) > MAX_QUERY_BYTES:
        return _refusal(
            414, f"The link's settings may have at most {MAX_QUERY_BYTES:,} characters."
        )
    path, link = request.path_params["view"], dict(request.query_params)
    if path.partition("/")[0] in lectures.KEYS:
        if not (view := await _beat(path)):
            return _refusal(404, "The lecture has changed: reload the page.")
    elif not (view := _VIEWS.get(path)):
        return _refusal(404, f"The view must be one of {', '.join(_VIEWS)}.")
    names = [setting.name for setting in view.settings]
    if not set(link) <= {*names, "draft"}:
        return _refusal(400, f"This view's settings are {', '.join(names)}.")
    try:
        urgency = Urgency(request.headers.get("Bvlab-Urgency", "needed"))
    except ValueError:
        return _refusal(400, f"Bvlab-Urgency must be one of {', '.join(u.value for u in Urgency)}.")

    try:
        settings = view.read(link)
    except RefusedError as error:
        return _refusal(422, str(error), **{"Bvlab-Setting": error.name})
    drawn = view.drafted(settings) if "draft" in link else settings

    def build(progress: Progress) -> bytes:
        return view.packet(settings, drawn, SharedRun(progress))

    key = path, *settings.link().items(), *drawn.link().items()
    packet = asyncio.create_task(_queue.packet(key, build, view.seconds(drawn), urgency))
    gone = asyncio.create_task(_until_disconnected(request))
    try:
        await asyncio.wait([packet, gone], return_when=asyncio.FIRST_COMPLETED)
        if packet.done():
            # The media type keeps Streamlit from compressing it a second time.
            return Response(packet.result(), 200, assets.caching(request), "application/zip")
    except BusyError:
        if urgency is Urgency.NEEDED:
            return _refusal(503, "The server is busy.", **{"Retry-After": "1"})
    except ValueError as error:
        # A formula can fail between the points at which it was checked.
        return _refusal(422, str(error))
    finally:
        packet.cancel()
        gone.cancel()
    return Response(None, 204, _NOT_STORED)


async def _beat(path: str) -> View | None:
    if not lectures.beat(path):
        # Another replica, or this one before a restart, may have served the page.
        with suppress(ValueError):
            await asyncio.to_thread(lectures.current, path.partition("/")[0])
    return lectures.beat(path)


async def _until_disconnected(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass


ROUTES = [Route(f"{assets.ROUTE}scene/{{view:path}}", _serve_scene), *assets.ROUTES]
