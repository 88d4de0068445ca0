"""What the static site's worker calls. It runs under Pyodide, with NumPy and contourpy alone."""

import io
import json
import logging
import pickle
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from bvlab._core.messages import UNEXPECTED
from bvlab.lecture.model import NO_FIGURE, Lecture
from bvlab.lecture.staging import beat_at
from bvlab.problems.formula import FormulaError
from bvlab.views import PAGES, bikes
from bvlab.views.base import Experiment, Run
from bvlab.views.fit.reading import read_points
from bvlab.views.requests import VIEWS, SceneRequest
from bvlab.views.settings import RefusedError

R = TypeVar("R")

#: The export puts the lectures here, by address, so that the browser needs no Markdown parser.
LECTURES = Path(__file__).with_name("lectures.pickle")
#: They hold functions, so a pickle only names them.
_BY_NAME: dict[str, object] = {**VIEWS, **PAGES, "bikes": bikes.VIEW, "none": NO_FIGURE}
#: A picture that may be wanted next holds up one that is, so only a quick one is made on spec.
_SPARE_SECONDS = 0.025


class _RecentRun(Run):
    def __init__(self) -> None:
        self._result = lru_cache(12)(lambda experiment: experiment.run())

    def __call__(self, experiment: Experiment[R], /) -> R:
        return self._result(experiment)


_run = _RecentRun()


class _Pickler(pickle.Pickler):
    def persistent_id(self, value: object) -> str | None:
        return next((name for name, each in _BY_NAME.items() if each is value), None)


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, name: str) -> object:
        return _BY_NAME[name]


def pickled(lectures: dict[str, Lecture]) -> bytes:
    _Pickler(content := io.BytesIO()).dump(lectures)
    return content.getvalue()


@cache
def _lectures() -> dict[str, Lecture]:
    return _Unpickler(io.BytesIO(LECTURES.read_bytes())).load()


def _warm_up() -> dict[str, Any]:
    """The first picture would wait for imports, and for the browser to compile NumPy."""
    SceneRequest.of(next(iter(VIEWS.values())), {"datasets": "50"}).packet(_run)
    return {}


def _points(text: str) -> dict[str, Any]:
    try:
        return {"bytes": read_points(text).link().encode()}
    except ValueError as error:
        return {"refused": str(error), "setting": ""}


def answer(message: str) -> dict[str, Any]:
    """The message is a `SceneRequest` as in `types.d.ts`, points, a QR code's text, or empty."""
    asked = json.loads(message)
    try:
        if not asked:
            return _warm_up()
        if "points" in asked:
            return _points(asked["points"])
        if "text" in asked:
            from bvlab.scene.qr import qr_code

            return {"bytes": qr_code(asked["text"])}
        view = VIEWS.get(asked["path"]) or beat_at(asked["path"], _lectures().get)
        if view is None:
            raise RefusedError("", "The site has changed: reload the page.")
        request = SceneRequest.of(view, asked["query"], asked["draft"])
        if asked["spare"] and request.seconds > _SPARE_SECONDS:
            return {}
        return {"bytes": request.packet(_run)}
    except (RefusedError, FormulaError) as error:
        return {"refused": str(error), "setting": getattr(error, "name", "")}
    except Exception:
        logging.getLogger(__name__).exception("The request %s failed.", message)
        return {"refused": UNEXPECTED, "setting": ""}
