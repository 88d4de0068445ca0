"""Packs a scene for the browser, where `static/data.js` unpacks it.

The packet is one zlib stream: a 4-byte length, that much JSON, then the arrays that it points to.
"""

import json
import zlib
from dataclasses import is_dataclass
from typing import Any

import numpy as np

from bvlab.scene.frames import Coarse, Pick
from bvlab.scene.model import Control, Scene
from bvlab.scene.palette import COLOURS

_LEVELS = 1500
_GAP = _LEVELS + 1


def pack(scene: Scene, **facts: Any) -> bytes:
    arrays = bytearray()
    # A table or a control that several parts share is sent once.
    picks: dict[int, int] = {}
    controls: set[str] = set()

    def stored(array: np.ndarray, content: bytes, **more: float) -> dict[str, Any]:
        offset = len(arrays)
        arrays.extend(content + bytes(-len(content) % 4))
        return {"is": "Array", "shape": array.shape, "offset": offset, **more}

    def encode(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            return stored(value, value.astype("<f4").tobytes())
        if isinstance(value, np.generic):
            return value.item()
        if isinstance(value, Coarse):
            content, low, step = _quantised(value.array)
            return stored(value.array, content, low=low, step=step, gap=_GAP)
        if isinstance(value, Pick) and id(value) in picks:
            return {"is": "Again", "number": picks[id(value)]}
        if isinstance(value, Pick):
            picks[id(value)] = len(picks)
            return {"is": "Pick", "number": picks[id(value)], **vars(value)}
        if isinstance(value, Control) and value.name in controls:
            return {"is": "Named", "name": value.name}
        if isinstance(value, Control):
            controls.add(value.name)
        if is_dataclass(value):
            return {"is": type(value).__name__, **vars(value)}
        raise TypeError(f"A scene cannot hold {type(value).__name__}.")

    colours = {colour.name: [colour.light, colour.dark] for colour in COLOURS}
    document = {"controls": scene.controls(), "blocks": scene.blocks, "colours": colours, **facts}
    header = json.dumps(document, default=encode, separators=(",", ":"), allow_nan=False).encode()
    header += b" " * (-len(header) % 4)
    return zlib.compress(len(header).to_bytes(4, "little") + header + arrays, level=1)


def _quantised(array: np.ndarray) -> tuple[bytes, float, float]:
    """Curves change little from point to point, so their differences compress well."""
    flat = array.ravel()
    gaps = np.isnan(flat)
    present = flat[~gaps] if gaps.any() else flat
    low, high = (float(present.min()), float(present.max())) if len(present) else (0.0, 0.0)
    step = (high - low) / _LEVELS or 1.0
    levels = np.where(gaps, _GAP, (flat - low) / step + 0.5).astype(np.int16)
    changes = np.diff(levels, prepend=np.int16(0))
    # Signs go to the lowest bit, and all low bytes come first: the high ones are then mostly zero.
    folded = ((changes << 1) ^ (changes >> 15)).astype("<u2")
    return folded.view(np.uint8).reshape(-1, 2).T.tobytes(), low, step
