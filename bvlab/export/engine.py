"""What the static site's worker calls. It runs under Pyodide, with NumPy and contourpy alone."""

import io
import json
import logging
import pickle
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from bvlab._core.messages import UNEXPECTED
from bvlab.lecture.model import NO_FIGURE, Lecture
from bvlab.lecture.staging import beat_at
from bvlab.views import PAGES, bikes
from bvlab.views.answers import RecentRun, points_answer, refusal, scene_answer
from bvlab.views.requests import VIEWS, SceneRequest

#: The export puts the lectures here, by address, so that the browser needs no Markdown parser.
LECTURES = Path(__file__).with_name("lectures.pickle")
#: They hold functions, so a pickle only names them.
_BY_NAME: dict[str, object] = {**VIEWS, **PAGES, "bikes": bikes.VIEW, "none": NO_FIGURE}
_run = RecentRun()


class _Pickler(pickle.Pickler):
    def persistent_id(self, value: object) -> str | None:
        return next((name for name, each in _BY_NAME.items() if each is value), None)


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, name: str) -> object:
        return _BY_NAME[name]


def pickled(lectures: dict[str, Lecture]) -> bytes:
    bare = {address: replace(each, images={}) for address, each in lectures.items()}
    _Pickler(content := io.BytesIO()).dump(bare)
    return content.getvalue()


@cache
def _lectures() -> dict[str, Lecture]:
    return _Unpickler(io.BytesIO(LECTURES.read_bytes())).load()


def _warm_up() -> dict[str, Any]:
    """The first picture would wait for imports, and for the browser to compile NumPy."""
    SceneRequest.of(next(iter(VIEWS.values())), {"datasets": "50"}).packet(_run)
    return {}


def answer(message: str) -> dict[str, Any]:
    """The message is a `SceneRequest` as in `types.d.ts`, points, a QR code's text, or empty."""
    asked = json.loads(message)
    try:
        if not asked:
            return _warm_up()
        if "points" in asked:
            return points_answer(asked["points"])
        if "text" in asked:
            from bvlab.scene.qr import qr_code

            return {"bytes": qr_code(asked["text"])}
        view = VIEWS.get(asked["path"]) or beat_at(asked["path"], _lectures().get)
        if view is None:
            return refusal("The site has changed: reload the page.")
        return scene_answer(view, asked, _run)
    except Exception:
        logging.getLogger(__name__).exception("The request %s failed.", message)
        return refusal(UNEXPECTED)
