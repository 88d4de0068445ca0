"""Packs a scene for the browser, where `web/scripts/scenes/packet.js` unpacks it.

A packet is a 4-byte length and two zlib streams. The first, of that length, is JSON; the second
holds the arrays that it points to.
"""

import json
import zlib
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from bvlab.scene.drawing import layout
from bvlab.scene.frames import Coarse, Pick
from bvlab.scene.marks import EndLabels, Label, Mark
from bvlab.scene.model import Chart, Control, Scene
from bvlab.scene.palette import SHADES

#: Levels along an axis. Nine lengths of it fit under the level that stands for a missing value.
_LEVELS = 1500
_MISSING = 16_000
_LARGEST = 1e30


def pack(scene: Scene, **facts: Any) -> bytes:
    encoder = _Encoder()
    document = {
        "title": scene.title,
        "controls": scene.controls(),
        "blocks": scene.blocks,
        "below": scene.below,
        "notice": scene.notice,
        "colours": SHADES,
        **facts,
    }
    text = json.dumps(document, default=encoder.encode, separators=(",", ":"), allow_nan=False)
    header = zlib.compress(text.encode(), level=1)
    # The arrays repeat little but runs, and looking for more would double the time.
    arrays = zlib.compressobj(level=1, strategy=zlib.Z_RLE)
    parts = header, arrays.compress(encoder.arrays), arrays.flush()
    return b"".join([len(header).to_bytes(4, "little"), *parts])


class _Encoder:
    def __init__(self) -> None:
        self.arrays = bytearray()
        # A table or a control that several parts share is sent once.
        self._picks: dict[int, int] = {}
        self._controls: set[str] = set()

    def encode(self, value: Any) -> Any:
        match value:
            case np.ndarray():
                numbers = np.clip(value, -_LARGEST, _LARGEST).astype("<f4")
                return self._stored(value.shape, numbers.tobytes())
            case np.generic():
                return value.item()
            case Coarse():
                content, low, step = _quantised(value)
                return self._stored(
                    value.array.shape, content, low=low, step=step, missing=_MISSING
                )
            case Pick() if id(value) in self._picks:
                return {"is": "Again", "number": self._picks[id(value)]}
            case Pick():
                self._picks[id(value)] = len(self._picks)
                return {"is": "Pick", "number": self._picks[id(value)], **vars(value)}
            case Control() if value.name in self._controls:
                return {"is": "Named", "name": value.name}
            case Control():
                self._controls.add(value.name)
            case Mark():
                return {
                    **{field.name: getattr(value, field.name) for field in fields(Mark)},
                    "text": value.text if isinstance(value, Label) else None,
                    "spreads": isinstance(value, EndLabels),
                    "style": value.style(),
                }
            case Chart():
                own = {name: part for name, part in vars(value).items() if name not in ("x", "y")}
                return {"is": "Chart", **own, "layout": layout(value)}
        if is_dataclass(value):
            return {"is": type(value).__name__, **vars(value)}
        raise TypeError(f"A scene cannot hold {type(value).__name__}.")

    def _stored(self, shape: tuple[int, ...], content: bytes, **more: float) -> dict[str, Any]:
        offset = len(self.arrays)
        self.arrays += content
        self.arrays += bytes(-len(content) % 4)
        return {"is": "Array", "shape": shape, "offset": offset, **more}


def _quantised(numbers: Coarse) -> tuple[bytes, float, float]:
    """Curves change little from point to point, so their differences compress well."""
    flat, scale = numbers.array.ravel(), numbers.scale
    if scale:
        low, high = scale.clip([-np.inf, np.inf]).tolist()
        step = (scale.high - scale.low) / _LEVELS
    else:
        low, high = float(np.fmin.reduce(flat, initial=0)), float(np.fmax.reduce(flat, initial=0))
        step = (high - low) / _LEVELS or 1.0
    heights = flat.clip(low, high)
    heights -= low - step / 2
    heights *= 1 / step
    levels = np.fmin(heights, _MISSING, out=heights).astype(np.int16)
    changes = np.diff(levels, prepend=np.int16(0))
    # Signs go to the lowest bit, and all low bytes come first: the high ones are then mostly zero.
    folded = ((changes << 1) ^ (changes >> 15)).view(np.uint16)
    return folded.astype(np.uint8).tobytes() + (folded >> 8).astype(np.uint8).tobytes(), low, step
