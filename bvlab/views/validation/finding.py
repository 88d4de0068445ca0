"""Who wins a duel."""

import numpy as np
from numpy.typing import ArrayLike


def lower(pair: ArrayLike, decimals: int) -> int | None:
    """The index of the lower of two losses, or None if they are the same to those decimals."""
    first, second = (round(each, decimals) for each in np.asarray(pair, float).tolist())
    return None if first == second else int(second < first)
