from bvlab.problems.base import Preset
from bvlab.problems.mixture import mixture

_CENTRES = [[(-0.3, -0.2)], [(0.3, 0.2)]]

blobs = Preset(
    key="blobs",
    label="Overlapping blobs",
    lesson="The best boundary is a straight line, so heavy smoothing costs little.",
    build=lambda overlap: mixture(_CENTRES, 0.7, overlap),
)
