import numpy as np

from bvlab.problems.base import Preset
from bvlab.problems.mixture import mixture

_TURN = np.linspace(0, np.pi, 12)
_ARC = np.column_stack([0.5 * np.cos(_TURN) - 0.25, 0.6 * np.sin(_TURN) - 0.13])
_CENTRES = [_ARC, -_ARC]

moons = Preset(
    key="moons",
    label="Moons",
    lesson="Two interlocking arcs, which a stiff boundary cuts straight through.",
    build=lambda overlap: mixture(_CENTRES, 0.32, overlap),
)
