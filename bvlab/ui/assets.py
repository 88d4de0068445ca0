"""The files that the browser needs, and the routes that serve them."""

import gzip
import io
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from string import Template

import segno
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

# Relative, so that it also resolves when the app is served under a sub-path.
FOLDER = "bvlab-assets/"
PLOTLY = f"plotly-{version('plotly')}.js"
_LONGEST_LINK = 1000
_SCENE = ("data.js", "link.js", "blocks.js", "scene.js")


def static(*names: str) -> str:
    return "\n".join((files("bvlab.ui") / "static" / name).read_text("utf-8") for name in names)


def component_script() -> str:
    paths = f'const ASSETS = "{FOLDER}", PLOTLY = "{PLOTLY}";\n'
    return paths + static(*_SCENE, "pager.js", "tools.js", "component.js")


def _plotly_script() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")


@cache
def compressed_plotly() -> bytes:
    return gzip.compress(_plotly_script().encode(), compresslevel=6)


@cache
def _compressed_offline_page() -> bytes:
    """All but the scene, which the browser fills in."""
    parts = {"style": static("scene.css"), "plotly": _plotly_script(), "script": static(*_SCENE)}
    return gzip.compress(
        Template(static("offline.html")).substitute(parts).encode(), compresslevel=6
    )


def _serve_plotly(request: Request) -> Response:
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    return Response(compressed_plotly(), media_type="text/javascript", headers=headers)


def _serve_offline_page(request: Request) -> Response:
    headers = {"Content-Encoding": "gzip"}
    return Response(_compressed_offline_page(), media_type="text/plain", headers=headers)


def _serve_qr_code(request: Request) -> Response:
    text = request.query_params.get("text", "")
    if not 0 < len(text.encode()) <= _LONGEST_LINK:
        return PlainTextResponse(f"text must have from 1 to {_LONGEST_LINK} bytes.", 400)
    image = io.BytesIO()
    segno.make_qr(text).save(image, kind="svg", light="white", omitsize=True)
    return Response(image.getvalue(), media_type="image/svg+xml")


ROUTES = [
    Route(f"/{{prefix:path}}{FOLDER}{name}", endpoint)
    for name, endpoint in (
        (PLOTLY, _serve_plotly),
        ("offline.html", _serve_offline_page),
        ("qr.svg", _serve_qr_code),
    )
]
