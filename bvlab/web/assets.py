"""The files that the browser needs."""

import hashlib
import json
import re
from base64 import b64encode
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from string import Template

_PACKAGE = Path(__file__).parent.parent
_WEB = _PACKAGE / "web"
#: By folder and name, as in "charts/chart.js".
_SCRIPTS = {
    f"{path.parent.name}/{path.name}": path.read_text("utf-8")
    for path in sorted(_WEB.glob("scripts/*/*.js"))
}
FILES = (*_SCRIPTS, "plotly.js", "saved.txt")
_SOURCES = (".py", ".js", ".css", ".html")
STYLES = ("scene.css", "controls.css", "deck.css")


def _fingerprint() -> str:
    digest = hashlib.sha256(f"{version('numpy')} {version('plotly')}".encode())
    for path in sorted(path for path in _PACKAGE.rglob("*.*") if path.suffix in _SOURCES):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


#: Changes with anything that could change a script or a picture, so both can be cached for good.
BUILD = _fingerprint()
# Relative, so that it also resolves when the app is served under a sub-path.
FOLDER = f"bvlab-assets/{BUILD}/"


def styles(*names: str) -> str:
    return "\n".join((_WEB / "styles" / name).read_text("utf-8") for name in names)


def template(name: str) -> str:
    return (_WEB / "templates" / name).read_text("utf-8")


def _plotly_script() -> str:
    return (files("plotly") / "package_data" / "plotly.min.js").read_text("utf-8")


def one_file(plotly: str, script: str, *more_styles: str) -> str:
    """A page that holds all its scripts, and starts `script`."""
    # Modules at data: addresses cannot import by a relative path, so they go by name.
    modules = {
        Path(name).name: "data:text/javascript;base64,"
        + b64encode(re.sub(r'from "\.[^"]*/', 'from "', source).encode()).decode()
        for name, source in _SCRIPTS.items()
    }
    return Template(template("one_file.html")).substitute(
        style=styles("scene.css", "controls.css", *more_styles),
        plotly=plotly,
        modules=json.dumps({"imports": modules}),
        script=script,
    )


def saved_page(plotly: str) -> str:
    """All but the scene, which the browser fills in."""
    return one_file(plotly, "saved.js")


def content(name: str) -> bytes:
    """The content of one of `FILES`."""
    if name == "saved.txt":
        return saved_page(_plotly_script()).encode()
    return (_plotly_script() if name == "plotly.js" else _SCRIPTS[name]).encode()
