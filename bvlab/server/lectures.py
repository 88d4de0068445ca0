"""The lectures that this server gives. A lecturer's file is read anew on every visit."""

import hashlib
import os
import threading
from functools import lru_cache, partial
from importlib.resources import files
from pathlib import Path
from typing import Any

from cachetools import LRUCache, cached

from bvlab.lecture import checking, reading, staging
from bvlab.lecture.model import Lecture
from bvlab.server.cache import SharedRun
from bvlab.views.base import View

#: Names the file to give at /lecture in place of ours.
VARIABLE = "BVLAB_LECTURE"
KEYS = ("lecture", "start")
#: By address. A page that was opened before an edit goes on with the version that it has.
_versions: LRUCache[str, Lecture] = LRUCache(16)
_lock = threading.Lock()


def _text(key: str) -> tuple[str, bool]:
    """The Markdown, and whether it is the lecturer's own."""
    if key != "lecture" or not (name := os.environ.get(VARIABLE)):
        return (files("bvlab.lecture") / f"{key}.md").read_text("utf-8"), False
    try:
        with Path(name).open(encoding="utf-8-sig") as file:
            return file.read(reading.MAX_CHARACTERS + 1), True
    except OSError as error:
        raise ValueError(f"The lecture's file cannot be opened: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise ValueError("The lecture's file must be saved as plain text, in UTF-8.") from None


@cached(LRUCache(4), condition=threading.Condition())
def _prepared(text: str, own: bool) -> Lecture:
    # The tests check ours.
    if not own:
        return reading.read(text)
    return reading.read(text, partial(checking.mistakes, SharedRun(lambda share: None)))


def current(key: str) -> str:
    """The address of a lecture as it now stands. Raises ValueError if it has mistakes."""
    text, own = _text(key)
    address = f"{key}/{hashlib.sha256(text.encode()).hexdigest()[:12]}"
    lecture = _prepared(text, own)
    with _lock:
        _versions[address] = lecture
    return address


def use(file: Path) -> None:
    """Gives this file in place of our lecture. Raises ValueError if it has mistakes."""
    os.environ[VARIABLE] = str(file.absolute())
    try:
        current("lecture")
    except ValueError as error:
        raise ValueError(f"{file}\n{error}") from None


def at(address: str) -> Lecture | None:
    with _lock:
        return _versions.get(address)


@lru_cache(4)
def manifest(address: str) -> dict[str, Any]:
    lecture = at(address)
    assert lecture
    return staging.manifest(lecture, address)


def beat(path: str) -> View | None:
    """The view at `key/version/step/beat`, if that version has been read."""
    return staging.beat_at(path, at)
