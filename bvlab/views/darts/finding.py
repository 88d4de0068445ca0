"""How darts lie on their board."""

from enum import IntEnum

import numpy as np

from bvlab._core.arrays import Floats, Ints

#: The bullseye's mark covers about this share of the distance to the board's edge.
BULLSEYE = 0.06


class Throw(IntEnum):
    TOO_FEW = 0
    ON_TARGET = 1
    OFF_THE_MARK = 2
    SCATTERED = 3
    BOTH = 4


def throws(bias2: Floats, variance: Floats, reach: float) -> Ints:
    """A `Throw` after each dart, from the running terms. Darts run along the last axis."""
    rules = {
        Throw.TOO_FEW: np.arange(bias2.shape[-1]) < 1,
        Throw.ON_TARGET: bias2 + variance < (BULLSEYE * reach / 2) ** 2,
        Throw.OFF_THE_MARK: bias2 > 2 * variance,
        Throw.SCATTERED: variance > 2 * bias2,
    }
    return np.select(list(rules.values()), list(rules), Throw.BOTH)
