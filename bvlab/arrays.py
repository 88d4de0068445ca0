"""Names for the array types that the package passes around."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]

#: Called with the share of the work that is done, from 0 to 1.
Progress: TypeAlias = Callable[[float], None]
