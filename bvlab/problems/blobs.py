from bvlab.problems.base import preset
from bvlab.problems.classification import Classification
from bvlab.problems.mixture import mixture

_CENTRES = [[(-0.3, -0.2)], [(0.3, 0.2)]]


@preset(
    "Overlapping blobs", "The best boundary is a straight line, so heavy smoothing costs little."
)
def blobs(noise: float = 0.5) -> Classification:
    """Two classes, each one round Gaussian cloud.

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
    >>> result = simulate(problems.blobs(noise=0.5), learners.KNN([5]))
    >>> result.to_frame().bayes_error.round(2).tolist()
    [0.15]
    """
    return mixture(_CENTRES, 0.7, noise)
