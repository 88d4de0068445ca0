"""Noise, variance and bias², stacked so that their top is the error."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from bvlab._core.arrays import Floats
from bvlab.scene.frames import Values
from bvlab.scene.marks import Area, EndLabels, there_and_back
from bvlab.scene.palette import BIAS, NOISE, VARIANCE
from bvlab.simulation.results import Terms

LAYERS = (("noise", NOISE), ("variance", VARIANCE), ("bias²", BIAS))


def layers_of(terms: Terms) -> Floats:
    """The terms along a last axis, from the bottom layer to the top."""
    return np.stack([terms.noise, terms.variance.value, terms.bias2.value], axis=-1)


class Stack:
    def __init__(self, x: ArrayLike, layers: Floats) -> None:
        """`layers` is (..., places along `x`, 3); with one place, the layers are flat."""
        self.x = np.asarray(x, float)
        self.tops = np.broadcast_to(layers.cumsum(axis=-1), (*layers.shape[:-2], len(self.x), 3))
        self.bottoms = self.tops - layers

    def areas(
        self, live: Callable[[Floats], Values], *, opacity: float, prefix: str = ""
    ) -> list[Area]:
        """`live` makes a table of outlines follow the controls."""
        x = there_and_back(self.x, self.x)
        return [
            Area(
                prefix + name,
                x,
                live(there_and_back(self.tops[..., layer], self.bottoms[..., layer])),
                colour,
                opacity=opacity,
            ).reads(name, colour)
            for layer, (name, colour) in enumerate(LAYERS)
        ]

    def labels(self, by: Sequence[str]) -> EndLabels:
        middles = (self.tops + self.bottoms)[..., -1, :] / 2
        return EndLabels.of([(*each, middles[..., i]) for i, each in enumerate(LAYERS)], by)
