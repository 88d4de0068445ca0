import numpy as np

from bvlab.problems.base import preset
from bvlab.problems.classification import Classification
from bvlab.problems.mixture import mixture

_ANGLE = np.linspace(0, np.pi, 12)
_ARC = np.column_stack([0.5 * np.cos(_ANGLE) - 0.25, 0.6 * np.sin(_ANGLE) - 0.13])
_CENTRES = [_ARC, -_ARC]


@preset("Moons", "Two interlocking arcs, which a stiff boundary cuts straight through.")
def moons(noise: float = 0.5) -> Classification:
    """Two classes on interlocking arcs.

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
    >>> result = simulate(problems.moons(noise=0.5), learners.KNN([5]))
    >>> result.to_frame().bayes_error.round(2).tolist()
    [0.09]
    """
    return mixture(_CENTRES, 0.32, noise)
