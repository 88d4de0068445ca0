"""The files that the browser needs."""

import gzip
from functools import cache
from importlib.metadata import version
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

# Relative, so that it also resolves when the app is served under a sub-path.
PLOTLY_PATH = f"bvlab-assets/plotly-{version('plotly')}.js"


def static(*names: str) -> str:
    return "\n".join((files("bvlab.ui") / "static" / name).read_text("utf-8") for name in names)


def scene_script() -> str:
    return static("data.js", "link.js", "blocks.js", "scene.js")


def plotly_script() -> bytes:
    return (files("plotly") / "package_data" / "plotly.min.js").read_bytes()


@cache
def compressed_plotly() -> bytes:
    return gzip.compress(plotly_script(), compresslevel=6)


def _serve_plotly(request: Request) -> Response:
    headers = {"Content-Encoding": "gzip", "Cache-Control": "public, max-age=31536000, immutable"}
    return Response(compressed_plotly(), media_type="text/javascript", headers=headers)


ROUTES = [Route("/{prefix:path}" + PLOTLY_PATH, _serve_plotly)]
