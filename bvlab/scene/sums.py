"""Sums that add up as printed."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bvlab._core.arrays import NEGLIGIBLE, Floats, Ints
from bvlab.scene import prose
from bvlab.scene.frames import Phrases, Pick
from bvlab.scene.palette import INK, Colour

#: A sum far above the usual needs no more decimals than this.
_ENOUGH = 4


def apportioned(terms: Floats, total: Floats) -> Floats:
    """Whole numbers next to the terms, which run along the first axis, with a whole `total`.

    The terms with the largest remainders are rounded up. One that is the same in every frame, as
    the noise is, is rounded on its own, so that it never seems to move.
    """
    frames = terms.reshape(len(terms), -1)
    steady = np.fmax.reduce(frames, axis=1) == np.fmin.reduce(frames, axis=1)
    alone = (steady & ~steady.all()).reshape(-1, *[1] * total.ndim)
    whole = np.where(alone, np.rint(terms), np.floor(terms))
    ranks = np.where(alone, 1, whole - terms).argsort(axis=0, kind="stable").argsort(axis=0)
    return np.asarray(whole + (ranks < total - whole.sum(axis=0)))


class Sum:
    """Terms and their total as text. Each is a table, with an axis for each control in `by`."""

    def __init__(
        self,
        terms: Sequence[ArrayLike],
        decimals: int,
        *by: str,
        total: "Sum | None" = None,
        term: int = 0,
    ) -> None:
        """With `total`, these are the parts of one `term` of that sum."""
        exact = np.array(np.broadcast_arrays(*terms), float)
        exact[np.abs(exact) < NEGLIGIBLE] = 0
        size = np.abs(exact).sum(axis=0)
        self._decimals: Ints = total._decimals if total else _decimals_by_size(size, decimals)
        scaled = exact * 10.0**self._decimals
        units: Floats = total._units[term] if total else np.rint(scaled.sum(axis=0))
        self._units: Floats = apportioned(scaled, units)
        self.terms = [self._printed(each, by) for each in self._units]
        self.total = self._printed(units, by)
        signs = Phrases([" <i>=</i> ", " <i>≈</i> "], (size >= prose.HUGE).astype(int))
        self.sign = Pick(signs, *by) if signs.indices.any() else signs.texts[0]

    def _printed(self, units: Floats, by: Sequence[str]) -> Pick:
        texts: list[str] = []
        indices = np.empty(units.shape, int)
        for decimals in np.unique(self._decimals).tolist():
            here = self._decimals == decimals
            distinct, which = np.unique(units[here], return_inverse=True)
            indices[here] = len(texts) + which
            texts += prose.numbers(distinct / 10.0**decimals, decimals)
        return Pick(Phrases(texts, indices), *by)

    def equation(self, *names: tuple[str, Colour], total: str) -> list[Any]:
        pairs = zip(names, self.terms, strict=True)
        terms = (prose.term(name, text, colour) for (name, colour), text in pairs)
        return [*prose.added(*terms), self.sign, *prose.term(total, self.total, INK)]


def _decimals_by_size(size: Floats, usual: int) -> Ints:
    if usual <= _ENOUGH:
        return np.full(size.shape, usual)
    shown = np.where(size > 0, size, 1)
    return np.clip(2 - np.floor(np.log10(shown)).astype(int), _ENOUGH, usual)
