"""Lectures as bytes, for a process that is to draw their figures without reading Markdown."""

import io
import pickle
from typing import Any

from bvlab.lecture.model import NO_FIGURE
from bvlab.views import PAGES, bikes
from bvlab.views.requests import VIEWS

#: They hold functions, so a pickle only names them.
_BY_NAME: dict[str, object] = {**VIEWS, **PAGES, "bikes": bikes.VIEW, "none": NO_FIGURE}
_NAMES = {id(each): name for name, each in _BY_NAME.items()}


class _Pickler(pickle.Pickler):
    def persistent_id(self, value: object) -> str | None:
        return _NAMES.get(id(value))


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, name: str) -> object:
        return _BY_NAME[name]


def dumps(value: object) -> bytes:
    _Pickler(content := io.BytesIO()).dump(value)
    return content.getvalue()


def loads(content: bytes) -> Any:
    return _Unpickler(io.BytesIO(content)).load()
