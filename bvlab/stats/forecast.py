"""Carries a learning curve on to larger sizes.

A few noisy points cannot fix a curve. So many curves are drawn from a prior, and weighed by how
well their falls match the measured ones. The constants come from the benchmark's tuning tables.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.stats import curve_shapes
from bvlab.stats.curve_shapes import Evidence, MeasuredCurve

#: How far a real fall strays from the curve's: a share of it, which grows at each smaller size.
MISFIT, MISFIT_GROWTH, MISFIT_FLOOR = 0.1, 1.6, 0.01
#: How far a curve strays for each doubling past the last measured size: relative, and absolute.
DRIFT, DRIFT_FLOOR = 0.2, 0.007
#: Where the falls differ between stretches of time, the future's strays by this share of that.
TIME_DRIFT = 0.3
#: A model that has seen few of a class may yet find its pattern: the fall that this may add in a
#: doubling, with one such row, and the count of them at which it ends.
LATE_FALL, ENOUGH_RARE = 0.8, 200
#: Real columns are tied to each other and skewed, so they gain more than the theory of ridge says.
CROWDED_DRIFT = 0.45
#: A peak or a plateau at one size must not drag the whole curve, so misfits have heavy tails.
_DEGREES_OF_FREEDOM = 4
_DRAWS = 2000

#: At four times the rows. Between them, or with an interval that is too wide, it is unsure.
YES_ABOVE, NO_BELOW = 0.09, 0.06
YES_SURELY_ABOVE, NO_SURELY_BELOW = 0.01, 0.16


class Interval(NamedTuple):
    """A median, and a 90% interval."""

    middle: Floats
    low: Floats
    high: Floats

    @classmethod
    def of(cls, draws: Floats) -> "Interval":
        return cls(*np.quantile(draws, [0.5, 0.05, 0.95], axis=0) + 0.0)

    def around(self, middle: Floats) -> "Interval":
        return Interval(middle, np.minimum(self.low, middle), np.maximum(self.high, middle))


@dataclass(frozen=True)
class Forecast:
    #: The error with the present rows.
    error: float
    #: (draws, factors): the log of the error at each multiple of the rows, over today's.
    changes: Floats
    #: The share of today's error that is variance, where the curve's shape tells; or NaN.
    variance_share: float = np.nan

    @property
    def gain(self) -> Interval:
        """The share by which the error falls."""
        return Interval.of(-np.expm1(self.changes))

    @property
    def errors(self) -> Floats:
        """The median at each factor."""
        return self.error * np.exp(np.median(self.changes, axis=0))


def answer(gain: float, low: float, high: float) -> str:
    """Whether four times the rows would help."""
    if gain > YES_ABOVE and low > YES_SURELY_ABOVE:
        return "yes"
    if gain < NO_BELOW and high < NO_SURELY_BELOW:
        return "no"
    return "unsure"


def forecast(curve: MeasuredCurve, evidence: Evidence, factors: Floats) -> Forecast:
    if curve.error[-1] <= 0:
        return Forecast(0.0, np.zeros((_DRAWS, len(factors))))
    rng, last = np.random.default_rng(0), curve.rows[-1]
    unexplained = not evidence.explains_a_rise(curve)
    curve = curve.once_it_falls() if unexplained else curve
    shapes = curve_shapes.prior(curve, evidence, rng)
    weights = shapes.weights * _likelihood(curve, -np.diff(shapes.log_errors(curve.rows)))
    places = (np.arange(_DRAWS) + 0.5) / _DRAWS
    chosen = np.searchsorted(np.cumsum(weights), places * weights.sum())
    ahead = shapes.log_errors(np.r_[last, evidence.n_rows, evidence.n_rows * factors], chosen)
    now, changes = ahead[:, 1] - ahead[:, 0], ahead[:, 2:] - ahead[:, 1:2]

    # Every model gets the same draws, since what surprises one tends to surprise the others.
    relative, absolute, late = np.random.default_rng(1).standard_normal((3, _DRAWS, 1))
    doublings = np.log2(factors)
    changes *= np.exp(DRIFT * np.log2(factors * evidence.n_rows / last) ** 0.5 * relative)
    if evidence.crowded(curve) and not evidence.classes:
        changes *= np.exp(CROWDED_DRIFT * late.clip(0) * min(curve.fall_se.sum() / 0.5, 1))
    straying = DRIFT_FLOOR + (curve.last_rise() if unexplained else 0)
    if evidence.timed and len(curve.fall_se):
        straying += TIME_DRIFT * curve.fall_se.mean()
    late_fall = LATE_FALL * max(evidence.n_rare**-0.5 - ENOUGH_RARE**-0.5, 0)
    late_fall *= max(1 - 2 * evidence.n_rare / evidence.n_rows, 0.4)
    changes += doublings * (straying * absolute - late_fall * late.clip(0))
    # In time, the rows that no fold trained on are the oldest, and today is what was measured.
    today = 1 if evidence.timed else np.exp(np.median(now))
    share = float(np.median(shapes.variance_shares[chosen]))
    return Forecast(float(curve.error[-1] * today), changes, share)


def _likelihood(curve: MeasuredCurve, falls: Floats) -> Floats:
    """`falls` is (curves, steps between the measured sizes), in log error."""
    measured = -np.diff(np.log(curve.error.clip(1e-12 * curve.error.max())))
    growth = MISFIT_GROWTH ** np.arange(len(measured))[::-1]
    size = (np.abs(falls) + np.abs(measured)) / 2 + MISFIT_FLOOR
    spread = np.hypot(curve.fall_se, MISFIT * growth * size)
    misses = ((measured - falls) / spread) ** 2 / _DEGREES_OF_FREEDOM
    return ((1 + misses) ** (-(_DEGREES_OF_FREEDOM + 1) / 2) / spread).prod(axis=1)


def lowest(forecasts: list[Forecast], spreads: list[float]) -> Forecast:
    """The best model's forecast at each size. `spreads` say how unsure each log error is."""
    rng = np.random.default_rng(2)
    levels = [
        np.log(max(each.error, 1e-300)) + spread * rng.standard_normal((_DRAWS, 1))
        for each, spread in zip(forecasts, spreads, strict=True)
    ]
    later = [level + each.changes for level, each in zip(levels, forecasts, strict=True)]
    changes = np.min(later, axis=0) - np.min(levels, axis=0)
    return Forecast(min(each.error for each in forecasts), changes)
