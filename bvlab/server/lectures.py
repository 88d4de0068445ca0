"""The lectures that this server gives. A lecturer's file is read anew on every visit."""

import hashlib
import os
import sys
import threading
from functools import lru_cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from cachetools import LRUCache, cached

from bvlab.lecture import checking, portable, reading, staging
from bvlab.lecture.folder import Folder
from bvlab.lecture.handout import handout
from bvlab.lecture.model import Lecture
from bvlab.views.answers import RecentRun
from bvlab.views.base import View

#: Names the file to give at /lecture in place of ours.
VARIABLE = "BVLAB_LECTURE"
KEYS = ("lecture", "lecture_2", "start")
#: By address. A page that was opened before an edit goes on with the version that it has.
_versions: LRUCache[str, Lecture] = LRUCache(16)
_lock = threading.Lock()


def _text(key: str) -> tuple[str, Path | None]:
    """The Markdown, and its folder if it is the lecturer's own."""
    if key != "lecture" or not (name := os.environ.get(VARIABLE)):
        return (files("bvlab.lecture") / f"{key}.md").read_text("utf-8"), None
    try:
        with Path(name).open(encoding="utf-8-sig") as file:
            return file.read(reading.MAX_CHARACTERS + 1), Path(name).parent
    except OSError as error:
        raise ValueError(f"The lecture's file cannot be opened: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ValueError("The lecture's file must be saved as plain text, in UTF-8.") from None


@cached(LRUCache(4), condition=threading.Condition())
def _prepared(text: str, path: Path | None) -> tuple[Lecture, Folder, str]:
    """The lecture, the files that it uses, and a digest of them all."""
    folder = Folder(path)
    # The tests check ours.
    check = partial(checking.mistakes, RecentRun()) if path else lambda step: ()
    lecture = reading.read(text, check, folder)
    return lecture, folder, hashlib.sha256((text + folder.version).encode()).hexdigest()[:12]


def current(key: str) -> str:
    """The address of a lecture as it now stands. Raises ValueError if it has mistakes."""
    source = _text(key)
    if _prepared(*source)[1].has_changed():
        _prepared.cache_clear()
    lecture, _, digest = _prepared(*source)
    with _lock:
        _versions[address := f"{key}/{digest}"] = lecture
    return address


def use(file: Path) -> None:
    """Gives this file in place of our lecture. Raises ValueError if it has mistakes."""
    os.environ[VARIABLE] = str(file.absolute())
    try:
        lecture = at(current("lecture"))
    except ValueError as error:
        raise ValueError(f"{file}\n{error}") from None
    if lecture and lecture.remarks:
        print(f"{file} plays, but for these:", *lecture.remarks, sep="\n", file=sys.stderr)


def at(address: str) -> Lecture | None:
    with _lock:
        return _versions.get(address)


@lru_cache(4)
def manifest(address: str) -> dict[str, Any]:
    lecture = at(address)
    assert lecture
    return staging.manifest(lecture, address)


@cached(LRUCache(4), condition=threading.Condition())
def printed(address: str) -> bytes:
    """The handout of a version that has been read."""
    lecture = at(address)
    assert lecture
    return handout(lecture, RecentRun()).encode()


def image(name: str) -> bytes | None:
    with _lock:
        return next((each.images[name] for each in _versions.values() if name in each.images), None)


def step_of(path: str) -> bytes:
    """The step of a beat that exists, for a worker."""
    address, number, _ = path.rsplit("/", 2)
    lecture = at(address)
    assert lecture
    return portable.dumps(lecture.steps[int(number) - 1])


def beat(path: str) -> View | None:
    """The view at `key/version/step/beat`, if that version has been read."""
    return staging.beat_at(path, at)
