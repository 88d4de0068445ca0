"""Each row's loss. Predictions are (..., outputs, rows), and a class's target is one-hot."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.stats.zero_one import ROUNDING

_DOT = "...or,...or->...r"


def squared(predictions: Floats, targets: Floats) -> Floats:
    """Summed over the outputs. For classes, that is the Brier score that splits into terms."""
    misses = predictions - targets
    return np.einsum(_DOT, misses, misses)


def error_rate(probabilities: Floats, targets: Floats) -> Floats:
    """A tie shares its vote."""
    # Reducing over a few classes is many times quicker when each has a row of its own.
    if probabilities.shape[-2] < 40:
        probabilities = np.ascontiguousarray(probabilities)
    bar = probabilities.max(axis=-2) - ROUNDING
    tied = (probabilities >= bar[..., None, :]).sum(axis=-2, dtype=np.uint8)
    return 1 - (np.einsum(_DOT, probabilities, targets) >= bar) / tied


def _log(probabilities: Floats, targets: Floats) -> Floats:
    tiny = np.finfo(float).eps
    return -np.log(np.einsum(_DOT, probabilities, targets).clip(tiny, 1 - tiny))


@dataclass(frozen=True)
class Loss:
    title: str
    task: str
    of_rows: Callable[[Floats, Floats], Floats]


def _mean_squared(predictions: Floats, targets: Floats) -> Floats:
    return squared(predictions, targets) / targets.shape[-2]


def _absolute(predictions: Floats, targets: Floats) -> Floats:
    return np.abs(predictions - targets).mean(axis=-2)


def _brier(probabilities: Floats, targets: Floats) -> Floats:
    return squared(probabilities, targets) / (2 if targets.shape[-2] == 2 else 1)


#: As scikit-learn's metrics define them. It halves the Brier score of two classes.
LOSSES = {
    "squared": Loss("squared error", "regression", _mean_squared),
    "absolute": Loss("absolute error", "regression", _absolute),
    "error_rate": Loss("error rate", "classification", error_rate),
    "brier": Loss("Brier score", "classification", _brier),
    "log": Loss("log loss", "classification", _log),
}
