"""What the static site's worker calls. It runs under Pyodide, with NumPy and contourpy alone."""

import json
import logging
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from bvlab._core.messages import UNEXPECTED
from bvlab.lecture import portable
from bvlab.lecture.model import Lecture
from bvlab.lecture.staging import beat_at
from bvlab.views.answers import RecentRun, points_answer, refusal, scene_answer
from bvlab.views.requests import VIEWS, SceneRequest

#: The export puts the lectures here, by address, so that the browser needs no Markdown parser.
LECTURES = Path(__file__).with_name("lectures.pickle")
_run = RecentRun()


def pickled(lectures: dict[str, Lecture]) -> bytes:
    return portable.dumps({address: replace(each, images={}) for address, each in lectures.items()})


@cache
def _lectures() -> dict[str, Lecture]:
    return portable.loads(LECTURES.read_bytes())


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
