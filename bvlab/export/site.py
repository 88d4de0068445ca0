"""Every file of the static site."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from bvlab._core.arrays import Progress
from bvlab.export import runtime
from bvlab.export.runtime import Files
from bvlab.lecture import markup
from bvlab.lecture.model import Lecture
from bvlab.server import lectures
from bvlab.views import PAGES
from bvlab.views.answers import RecentRun
from bvlab.views.menu import ENTRIES, HOME
from bvlab.views.requests import VIEWS, SceneRequest
from bvlab.web import assets, documents

_YOUR_DATA = """
# Your data

This site has the teaching pages only. To find out what limits a model of your own
table, install bvlab on your computer: run `pip install .` in a copy of its repository, and then
`bvlab`. Your table then never leaves that computer.
"""


def build(progress: Progress) -> Files:
    """The site's files, by their paths. The lecture is the one that a server would give."""
    addresses = {key: lectures.current(key) for key in lectures.KEYS}
    given: dict[str, Lecture] = {
        each: found for each in addresses.values() if (found := lectures.at(each))
    }
    # Only another version of bvlab changes it, so an edited lecture leaves the engine cached.
    folder = assets.FOLDER
    archives, (fonts, font_files) = runtime.archives(given), runtime.font()
    inside = runtime.pyodide() | archives | font_files | runtime.scripts()
    files = {"licences.txt": runtime.licences(), ".nojekyll": b""}
    manifest: dict[str, Any] | None
    for done, key in enumerate(ENTRIES, start=1):
        if key in addresses:
            # What could not be shown is for the lecturer, who has just been told.
            manifest, guide = lectures.manifest(address := addresses[key]) | {"remarks": []}, ""
            inside[f"handouts/{address}.txt"] = lectures.printed(address)
            inside |= {f"images/{name}": each for name, each in given[address].images.items()}
        elif key in PAGES:
            manifest, guide = PAGES[key].manifest(), documents.guide(PAGES[key].guide)
        else:
            manifest, guide = None, markup.to_html(_YOUR_DATA)
        title = given[addresses[key]].title if key == "lecture" else ENTRIES[key].title
        page = {
            "title": f"{title} · bvlab",
            "manifest": manifest,
            "guide": guide,
            "stored": _stored([*_opening(manifest), *_full_pages(key, given.values())], inside)
            if manifest
            else [],
            "archives": list(archives),
        }
        inside[f"pages/{key}.json"] = json.dumps(page).encode()
        root = "./" if key == HOME else "../"
        files["index.html" if key == HOME else f"{key}/index.html"] = documents.document(
            head=documents.head(key, title),
            folder=root + folder,
            fonts=fonts.replace("./files/", f"{root}{folder}files/"),
            body=documents.navigation(root),
            script="hosts/site.js",
            data={"keys": list(ENTRIES), "homeKey": HOME},
        ).encode()
        progress(done / len(ENTRIES))
    return {folder + name: content for name, content in inside.items()} | files


def _defaults(view: dict[str, Any]) -> dict[str, str]:
    return {each["name"]: each["default"] for each in view["settings"]}


def _opening(manifest: dict[str, Any]) -> Iterator[tuple[str, dict[str, str]]]:
    """The path and the settings of each view, or each beat, as it opens."""
    for page in [step["page"] for step in manifest["steps"]] if "steps" in manifest else [manifest]:
        for view in page["views"]:
            yield f"{page['key']}/{view['key']}", _defaults(view)


def _full_pages(key: str, given: Iterable[Lecture]) -> Iterator[tuple[str, dict[str, str]]]:
    """Where "Open the full page" leads on this page, from any beat."""
    for step in (step for lecture in given for step in lecture.steps):
        for beat in step.beats if step.page and step.page.key == key else ():
            link = step.view.read(beat.words()).link()
            yield f"{key}/{step.view.key}", _defaults(step.view.manifest()) | link


def _stored(pictures: Iterable[tuple[str, dict[str, str]]], files: Files) -> list[dict[str, Any]]:
    """Adds their packets to the files, and says which file holds which."""
    stored, run = dict[str, dict[str, Any]](), RecentRun()
    for path, query in pictures:
        if f"{path} {query}" in stored:
            continue
        view = VIEWS.get(path) or lectures.beat(path)
        assert view
        request = SceneRequest.of(view, query)
        packet = request.packet(run)
        files[file := f"stored/{runtime.digest(packet)}.bin"] = packet
        for each in (query, query | request.settings.link()):
            stored[f"{path} {each}"] = {"path": path, "query": each, "file": file}
    return list(stored.values())
