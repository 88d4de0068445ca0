"""Every file of the static site."""

import hashlib
import json
from collections.abc import Iterator
from typing import Any

from bvlab._core.arrays import Progress
from bvlab.export import runtime
from bvlab.export.runtime import Files
from bvlab.lecture import markup
from bvlab.lecture.model import Lecture
from bvlab.ui import assets, documents, lectures
from bvlab.ui.cache import SharedRun
from bvlab.views import PAGES
from bvlab.views.menu import ENTRIES, HOME
from bvlab.views.orders import VIEWS, Order

_YOUR_DATA = """
# Your data

This site has the teaching pages only. To ask whether more rows would help a model of your own
table, install bvlab on your computer: run `pip install .` in a copy of its repository, and then
`bvlab`. Your table then never leaves that computer.
"""


def build(progress: Progress) -> Files:
    """By their paths. The lecture is the one that a server would give."""
    addresses = {key: lectures.current(key) for key in lectures.KEYS}
    given: dict[str, Lecture] = {
        each: found for each in addresses.values() if (found := lectures.at(each))
    }
    # Its name changes with anything in it, so that hosts and browsers may cache it.
    folder = f"bvlab-assets/{_digest(f'{assets.BUILD} {addresses}'.encode())}/"
    archives, (fonts, font_files) = runtime.archives(given), runtime.font(folder)
    inside = runtime.pyodide() | archives | font_files | runtime.scripts()
    files = {"licences.txt": runtime.licences(), ".nojekyll": b""}
    for done, key in enumerate(ENTRIES, start=1):
        manifest = (
            lectures.manifest(addresses[key])
            if key in addresses
            else PAGES[key].manifest()
            if key in PAGES
            else None
        )
        title = given[addresses[key]].title if key == "lecture" else ENTRIES[key].title
        page = {
            "title": f"{title} · bvlab",
            "manifest": manifest,
            "guide": documents.guide(PAGES[key].guide)
            if key in PAGES
            else ""
            if manifest
            else markup.to_html(_YOUR_DATA),
            "stored": list(_stored(manifest, inside)) if manifest else [],
        }
        inside[f"pages/{key}.json"] = json.dumps(page).encode()
        files["index.html" if key == HOME else f"{key}/index.html"] = documents.document(
            head=documents.head(key, title),
            root="./" if key == HOME else "../",
            folder=folder,
            fonts=fonts,
            body=documents.navigation(),
            script="site.js",
            data={"keys": list(ENTRIES), "archives": list(archives)},
        ).encode()
        progress(done / len(ENTRIES))
    return {folder + name: content for name, content in inside.items()} | files


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def _stored(manifest: dict[str, Any], files: Files) -> Iterator[dict[str, Any]]:
    """Adds the packet of each view and beat as it opens, and says which file holds which."""
    pages = [step["page"] for step in manifest["steps"]] if "steps" in manifest else [manifest]
    views = {f"{page['key']}/{each['key']}": each for page in pages for each in page["views"]}
    for path, shown in views.items():
        view = VIEWS.get(path) or lectures.beat(path)
        assert view
        query = {each["name"]: each["default"] for each in shown["settings"]}
        order = Order.of(view, query)
        packet = order.packet(SharedRun(lambda share: None))
        files[file := f"stored/{_digest(packet)}.bin"] = packet
        yield {"path": path, "query": query, "file": file}
        if (understood := order.settings.link()) != query:
            yield {"path": path, "query": understood, "file": file}
