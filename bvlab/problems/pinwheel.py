import numpy as np

from bvlab.problems.base import Preset
from bvlab.problems.mixture import mixture

_RADII = np.linspace(0.15, 0.8, 7)
_TURNS = 2 * np.pi * np.arange(3)[:, None] / 3 + 2.6 * _RADII
_CENTRES = np.stack([_RADII * np.cos(_TURNS), _RADII * np.sin(_TURNS)], axis=-1)

pinwheel = Preset(
    key="pinwheel",
    label="Three classes",
    lesson="Three curved arms. The most frequent vote need not be a majority.",
    build=lambda overlap: mixture(_CENTRES, 0.28, overlap),
)
