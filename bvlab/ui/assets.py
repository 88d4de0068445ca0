"""The files that the browser needs."""

import hashlib
import json
from base64 import b64encode
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from string import Template

_PACKAGE = Path(__file__).parent.parent
_STATIC = _PACKAGE / "ui" / "static"
_SCRIPTS = {path.name: path.read_text("utf-8") for path in _STATIC.glob("*.js")}
FILES = (*_SCRIPTS, "plotly.js", "saved.txt")
STYLES = ("scene.css", "controls.css", "deck.css")


def _fingerprint() -> str:
    digest = hashlib.sha256(f"{version('numpy')} {version('plotly')}".encode())
    for path in sorted([*_PACKAGE.rglob("*.py"), *_STATIC.iterdir()]):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


#: Changes with anything that could change a script or a picture, so both can be cached for good.
BUILD = _fingerprint()
# Relative, so that it also resolves when the app is served under a sub-path.
FOLDER = f"bvlab-assets/{BUILD}/"


def static(*names: str) -> str:
    return "\n".join((_STATIC / name).read_text("utf-8") for name in names)


def _plotly_script() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")


def saved_page(plotly: str) -> str:
    """All but the scene, which the browser fills in."""
    # Modules at data: addresses cannot import by a relative path, so they go by name.
    modules = {
        name: "data:text/javascript;base64,"
        + b64encode(script.replace('from "./', 'from "').encode()).decode()
        for name, script in _SCRIPTS.items()
    }
    parts = {"style": static("scene.css", "controls.css"), "plotly": plotly}
    return Template(static("saved.html")).substitute(
        parts, modules=json.dumps({"imports": modules})
    )


def content(name: str) -> bytes:
    """One of `FILES`."""
    if name == "saved.txt":
        return saved_page(_plotly_script()).encode()
    return (_plotly_script() if name == "plotly.js" else _SCRIPTS[name]).encode()
