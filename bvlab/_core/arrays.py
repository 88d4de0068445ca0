"""The array types that the package passes around."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]

#: Called with the share of the work that is done, from 0 to 1.
Progress: TypeAlias = Callable[[float], None]


def label_array(labels: tuple[Any, ...]) -> NDArray[Any]:
    """The labels, none of them converted to another's type."""
    if {type(label) for label in labels} in ({str}, {int}, {float}, {bool}):
        return np.array(labels)
    return np.fromiter(labels, object)


#: A squared error below this is only the rounding of the arithmetic.
NEGLIGIBLE = 1e-20


class AbandonedError(BaseException):
    """A `Progress` raises it to end work that nobody waits for. Error handlers must let it pass."""
