"""The kernel's side of a live view. The browser's is `web/scripts/hosts/widget.js`."""

import gzip
import logging
import time
import traceback
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any
from uuid import uuid4

import anywidget
import traitlets
from IPython.core.getipython import get_ipython
from IPython.display import DisplayHandle, display

from bvlab._core.arrays import AbandonedError, Progress
from bvlab._core.messages import UNEXPECTED
from bvlab.learners.estimator import ModelError
from bvlab.lecture.checking import value_mistakes
from bvlab.lecture.model import Remark, Word
from bvlab.notebook.stills import in_quarto, scene_svg
from bvlab.views.answers import RecentRun, points_answer, refusal, scene_answer
from bvlab.views.base import Page, View
from bvlab.web import assets

_PACKAGE = str(Path(__file__).parents[1])
#: Work that takes longer is answered with its progress, so the kernel is never held up for long.
_SECONDS_TO_WAIT = 0.25


@cache
def _zipped_page() -> bytes:
    plotly = assets.content("plotly.js").decode()
    return gzip.compress(assets.one_file(plotly, "notebook.js", "notebook.css").encode(), 1)


@contextmanager
def _progress_line() -> Iterator[Progress]:
    """A line under the cell once the work has taken a second. It leaves nothing behind."""
    line: Any = DisplayHandle()
    due, shown = time.monotonic() + 1, False

    def report(share: float) -> None:
        nonlocal due, shown
        if time.monotonic() > due and get_ipython():
            (line.update if shown else line.display)(
                {"text/plain": f"Fitting: {share:.0%}"}, raw=True
            )
            due, shown = time.monotonic() + 0.25, True

    try:
        yield report
    finally:
        if shown:
            line.update({"text/plain": ""}, raw=True)


@dataclass
class _Work:
    answer: "Future[dict[str, Any]]" = field(init=False)
    share: float = 0
    stopped: bool = False

    def report(self, share: float) -> None:
        if self.stopped:
            raise AbandonedError
        self.share = share


class Explorer(anywidget.AnyWidget):
    _esm = assets.content("hosts/widget.js").decode()
    _build = traitlets.Unicode(assets.BUILD).tag(sync=True)
    _still_name = traitlets.Unicode().tag(sync=True)

    def __init__(self, page: Page, view: View, link: dict[str, str]) -> None:
        """Makes the first picture now, where Ctrl-C works and an error has its cell."""
        self._page, self._view, self._run = page, view, RecentRun()
        #: The settings and the controls as they stand, by their names in a link.
        self.link = link
        # It holds the caller's own learner.
        self._context = copy_context()
        with _progress_line() as self._run.progress:
            self._check()
        self._worker = ThreadPoolExecutor(1, "bvlab")
        self._work: dict[tuple[str, int], _Work] = {}
        self._stills: list[DisplayHandle] = []
        super().__init__(_still_name=f"bvlab-{uuid4().hex}")
        self.on_msg(self._receive)

    def __repr__(self) -> str:
        return f"<bvlab: {self._page.label}, live>"

    def _check(self) -> None:
        settings = self._view.read(self.link)
        scene = self._view.scene(settings, self._run)
        for name, text in self.link.items():
            for mistake in value_mistakes(name, Word(text, 0), settings, scene):
                if not isinstance(mistake, Remark):
                    raise ValueError(mistake.text)

    def _still_version(self) -> str:
        """The picture's id. The page hides it by its start, and tells by its end if it is stale."""
        return f"{self._still_name}-{abs(hash(str(self.link)))}"

    def _still(self) -> dict[str, str]:
        self._run.progress = None
        picture = scene_svg(self._view, self.link, self._run, self._still_version())
        return {"image/svg+xml": picture, "text/plain": f"<bvlab: {self._page.label}>"}

    def _ipython_display_(self) -> None:
        """Two outputs, since a converter that kept the widget would drop a picture beside it."""
        if not in_quarto():
            live, _ = self._repr_mimebundle_() or ({}, {})
            display(live | {"text/plain": ""}, raw=True)
        self._stills.append(display(self._in_turn(self._still).result(), raw=True, display_id=True))

    def _in_turn(self, work: Any, *arguments: Any) -> "Future[Any]":
        return self._worker.submit(self._context.run, work, *arguments)

    def _receive(self, _: Any, message: dict[str, Any], buffers: Any) -> None:
        """A message opens a frame, tells its settings, or starts, asks after or stops some work."""
        view = message["view"]
        if "open" in message:
            given = self.link | {self._page.selector: self._view.key}
            opening = {"page": self._page.manifest(), "given": given}
            page = [] if message["has_page"] else [_zipped_page()]
            self.send({"view": view, "opening": opening}, page)
        elif "link" in message:
            self.link = message["link"]
            for handle in self._stills:
                handle.update(self._in_turn(self._still).result(), raw=True)
            self.send({"view": view, "still": self._still_version()})
        elif "stop" in message:
            self._work.pop((view, message["id"]), _Work()).stopped = True
        else:
            answer = self._progress((view, message["id"]), message)
            content = [answer.pop("bytes")] if "bytes" in answer else []
            self.send({"view": view, "id": message["id"], **answer}, content)

    def _progress(self, key: tuple[str, int], message: dict[str, Any]) -> dict[str, Any]:
        if key not in self._work:
            work = self._work[key] = _Work()
            work.answer = self._in_turn(self._answer, message, work)
        work = self._work[key]
        try:
            answer = work.answer.result(_SECONDS_TO_WAIT)
        except TimeoutError:
            return {"share": work.share}
        except KeyboardInterrupt:
            return {"interrupted": True}
        del self._work[key]
        return answer

    def _answer(self, asked: dict[str, Any], work: _Work) -> dict[str, Any]:
        self._run.progress = work.report
        try:
            work.report(0)
            if "points" in asked:
                return points_answer(asked["points"])
            return scene_answer(self._view, asked, self._run)
        except ModelError as error:
            return refusal(f"{str(error).rstrip('.')}.") | {"traceback": _their_traceback(error)}
        except ValueError as error:
            return refusal(str(error))
        except Exception:
            logging.getLogger(__name__).exception("A picture failed.")
            return refusal(UNEXPECTED)


def _their_traceback(error: ModelError) -> str:
    """Only the frames that are not bvlab's."""
    if error.__cause__ is None:
        return ""
    cause = traceback.TracebackException.from_exception(error.__cause__)
    cause.stack[:] = [each for each in cause.stack if not each.filename.startswith(_PACKAGE)]
    return "".join(cause.format())
