import numpy as np

from bvlab.problems.base import preset
from bvlab.problems.classification import Classification
from bvlab.problems.mixture import mixture

_RADII = np.linspace(0.15, 0.8, 7)
_ANGLES = 2 * np.pi * np.arange(3)[:, None] / 3 + 2.6 * _RADII
_CENTRES = np.stack([_RADII * np.cos(_ANGLES), _RADII * np.sin(_ANGLES)], axis=-1)


@preset("Three classes", "Three curved arms. The most frequent vote need not be a majority.")
def pinwheel(noise: float = 0.5) -> Classification:
    """Three classes on curved arms.

    Parameters
    ----------
    noise : float, default=0.5
        How far the classes overlap; at least 0.01.

    Returns
    -------
    Classification
        With two features.

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> simulate(problems.pinwheel(noise=0.5), learners.KNN([5])).labels
    (0, 1, 2)
    """
    return mixture(_CENTRES, 0.28, noise)
