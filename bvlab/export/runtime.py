"""The files that run Python in the browser, the scripts, the font, and all their licences."""

import hashlib
import io
import json
import re
import tarfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import bvlab
from bvlab.export import engine, packages
from bvlab.export.packages import Package
from bvlab.lecture.model import Lecture
from bvlab.web import assets

Files = dict[str, bytes]

_PACKAGE = Path(bvlab.__file__).parent
_PYODIDE = (
    "pyodide.mjs",
    "pyodide.asm.mjs",
    "pyodide.asm.wasm",
    "python_stdlib.zip",
    "pyodide-lock.json",
)
#: What a wheel holds for its own tests and for compilers: most of NumPy's, by size.
_UNUSED = re.compile(r"/(tests|f2py|include|_examples|_pyinstaller)/|\.dist-info/|\.(pyi|pxd|a|h)$")
_NOT_IN_THE_BROWSER = ("server", "web", "cli", "tables", "diagnosis", "site")


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def _unpacked(package: Package, wanted: str) -> Files:
    with tarfile.open(package.path()) as archive:
        return {
            name: file.read()
            for member in archive
            if re.fullmatch(wanted, name := member.name.removeprefix("package/"))
            and (file := archive.extractfile(member))
        }


def _zipped(files: Iterable[tuple[str, bytes]]) -> bytes:
    with ZipFile(content := io.BytesIO(), "w") as archive:
        for name, data in files:
            archive.writestr(ZipInfo(name), data, ZIP_DEFLATED)
    return content.getvalue()


def _wheel(package: Package) -> Iterator[tuple[str, bytes]]:
    with ZipFile(package.path()) as wheel:
        yield from ((name, wheel.read(name)) for name in wheel.namelist() if not name.endswith("/"))


def pyodide() -> Files:
    """Modules end in .js, since many hosts give .mjs a type that browsers refuse."""
    files = _unpacked(packages.PYODIDE, "|".join(_PYODIDE))
    return {f"pyodide/{name.replace('.mjs', '.js')}": content for name, content in files.items()}


def scripts() -> Files:
    (plotly,) = _unpacked(packages.PLOTLY, r".*\.min\.js").values()
    slim = {"plotly.js": plotly, "saved.txt": assets.saved_page(plotly.decode()).encode()}
    return {name: assets.content(name) for name in assets.FILES if name not in slim} | slim


def archives(lectures: Mapping[str, Lecture]) -> Files:
    """The archives that the worker unpacks into site-packages."""
    wheels = (each for package in packages.WHEELS for each in _wheel(package))
    sources = {
        path.relative_to(_PACKAGE.parent).as_posix(): path.read_bytes()
        for path in sorted(_PACKAGE.rglob("*.py"))
        if path.relative_to(_PACKAGE).parts[0] not in _NOT_IN_THE_BROWSER
    }
    given = _zipped([(f"bvlab/export/{engine.LECTURES.name}", engine.pickled(dict(lectures)))])
    return {
        "libraries.zip": _zipped(each for each in wheels if not _UNUSED.search(each[0])),
        "bvlab.zip": _zipped(sources.items()),
        f"lectures-{digest(given)}.zip": given,
    }


def font() -> tuple[str, Files]:
    """The font's style rules, and its files."""
    files = _unpacked(packages.FONT, r"wght\.css|files/.*-normal\.woff2")
    rules = files.pop("wght.css").decode().replace("Source Sans 3 Variable", "Source Sans")
    return rules, files


def licences() -> bytes:
    standard = _unpacked(packages.LICENCE_TEXTS, r"licenses/(MPL-2\.0|Python-2\.0\.1)\.json")
    mozilla, python = (json.loads(standard[name])["licenseText"] for name in sorted(standard))
    own = next(
        path
        for path in (_PACKAGE / "site" / "LICENSE", _PACKAGE.parent / "LICENSE")
        if path.exists()
    )
    texts = {
        "bvlab": own.read_text("utf-8"),
        packages.PLOTLY.name: _unpacked(packages.PLOTLY, "LICENSE")["LICENSE"].decode(),
        f"{packages.PYODIDE.name}, whose source is at https://github.com/pyodide/pyodide": mozilla,
        "Python, which is part of Pyodide": python,
        packages.FONT.name: _unpacked(packages.FONT, "LICENSE")["LICENSE"].decode(),
    } | {
        name: content.decode(errors="replace")
        for package in packages.WHEELS
        for name, content in _wheel(package)
        if ".dist-info/licenses/" in name
    }
    return "\n\n".join(f"{'=' * 80}\n{name}\n\n{text}" for name, text in texts.items()).encode(
        "utf-8-sig"
    )
