"""The plain moments of the first 1, 2, ... draws: what a picture of just those draws shows.

Unlike the corrected estimates that they approach, they add up exactly at every count. Draws run
along the last axis.
"""

from dataclasses import dataclass

import numpy as np

from bvlab._core.arrays import Floats


def running_mean(values: Floats) -> Floats:
    return values.cumsum(axis=-1) / np.arange(1, values.shape[-1] + 1)


@dataclass(frozen=True)
class Running:
    """loss = bias2 + variance + noise + cross, and miss = bias2 + variance."""

    mean: Floats
    bias2: Floats
    variance: Floats
    #: The mean squared distance from the predictions, and from the targets, to the truth.
    miss: Floats
    noise: Floats
    cross: Floats
    loss: Floats
    #: The mean squared distance from the mean prediction to the noisy targets.
    noisy_bias2: Floats

    @classmethod
    def of(cls, predictions: Floats, targets: Floats, truth: Floats | float) -> "Running":
        off, noise = np.broadcast_arrays(predictions - truth, targets - truth)
        bias, miss, spread = running_mean(off), running_mean(off**2), running_mean(noise**2)
        return cls(
            mean=bias + truth,
            bias2=bias**2,
            variance=np.maximum(miss - bias**2, 0),
            miss=miss,
            noise=spread,
            cross=-2 * running_mean(off * noise),
            loss=running_mean((off - noise) ** 2),
            noisy_bias2=bias**2 - 2 * bias * running_mean(noise) + spread,
        )
