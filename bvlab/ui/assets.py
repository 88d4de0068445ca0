"""The files that the browser needs, and the routes that serve them."""

import gzip
import hashlib
import io
import json
from base64 import b64encode
from functools import cache
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from string import Template

import segno
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

_PACKAGE = Path(__file__).parent.parent
_STATIC = _PACKAGE / "ui" / "static"
_SCRIPTS = {path.name: path.read_text("utf-8") for path in _STATIC.glob("*.js")}
_MAX_LINK_BYTES = 1000


def _fingerprint() -> str:
    digest = hashlib.sha256(f"{version('numpy')} {version('plotly')}".encode())
    for path in sorted([*_PACKAGE.rglob("*.py"), *_STATIC.iterdir()]):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


#: Changes with anything that could change a script or a picture, so both can be cached for good.
BUILD = _fingerprint()
# Relative, so that it also resolves when the app is served under a sub-path.
FOLDER = f"bvlab-assets/{BUILD}/"
ROUTE = "/{prefix:path}bvlab-assets/{build}/"


def static(*names: str) -> str:
    return "\n".join((_STATIC / name).read_text("utf-8") for name in names)


def caching(request: Request) -> dict[str, str]:
    """A page that was opened before an upgrade still asks under the old build's address."""
    current = request.path_params["build"] == BUILD
    return {"Cache-Control": "public, max-age=31536000, immutable" if current else "no-store"}


def _plotly_script() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")


def _saved_page() -> str:
    """All but the scene, which the browser fills in."""
    # Modules at data: addresses cannot import by a relative path, so they go by name.
    modules = {
        name: "data:text/javascript;base64,"
        + b64encode(script.replace('from "./', 'from "').encode()).decode()
        for name, script in _SCRIPTS.items()
    }
    parts = {"style": static("scene.css", "controls.css"), "plotly": _plotly_script()}
    return Template(static("saved.html")).substitute(
        parts, modules=json.dumps({"imports": modules})
    )


@cache
def compressed(name: str) -> bytes:
    build = {"plotly.js": _plotly_script, "saved.txt": _saved_page}.get(name)
    return gzip.compress((build() if build else _SCRIPTS[name]).encode(), compresslevel=6)


def _serve_file(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in (*_SCRIPTS, "plotly.js", "saved.txt"):
        return PlainTextResponse("There is no such file.", 404)
    kind = "text/javascript" if name.endswith(".js") else "text/plain"
    return Response(compressed(name), 200, caching(request) | {"Content-Encoding": "gzip"}, kind)


def _serve_qr_code(request: Request) -> Response:
    text = request.query_params.get("text", "")
    if not 0 < len(text.encode()) <= _MAX_LINK_BYTES:
        return PlainTextResponse(f"text must have from 1 to {_MAX_LINK_BYTES} bytes.", 400)
    image = io.BytesIO()
    segno.make_qr(text).save(image, kind="svg", light="white", omitsize=True)
    return Response(image.getvalue(), media_type="image/svg+xml")


ROUTES = [Route(ROUTE + "qr.svg", _serve_qr_code), Route(ROUTE + "{name}", _serve_file)]
