"""Carries a learning curve on to larger sizes.

The curve is taken to be a + b·n^(−c), with a and b at least 0. A few noisy points cannot fix all
three, so every such curve is weighed by a prior and by how well its falls match the measured ones.
The constants were chosen on half of the tables in `benchmarks/forecast.py`.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.stats.normal import normal_quantile

#: The prior on c is log-normal. Its median grows with the exponent at which the variance falls:
#: about 1 for a model with few parameters, which soon levels off, and near 0 for one that grows.
EXPONENT, EXPONENT_PER_VARIANCE, EXPONENT_SPREAD = 0.25, 0.95, 0.4
_USUAL_VARIANCE_EXPONENT = 0.4
#: How far a real fall strays from the curve's: a share of it, which grows at each smaller size.
MISFIT, MISFIT_GROWTH, MISFIT_FLOOR = 0.1, 1.6, 0.01
#: The same straying, for each doubling past the last measured size: relative, and absolute.
DRIFT, DRIFT_FLOOR = 0.2, 0.007
#: In time, further rows are older ones, and falls that vary between stretches show that the table
#: changes. At this standard error they give half the gain; they stray by this share of it.
HALF_GAIN_AT, TIME_DRIFT = 0.12, 0.2
#: A peak or a plateau at one size must not drag the whole curve, so misfits have heavy tails.
_DEGREES_OF_FREEDOM = 4
_POINTS = 41

#: At four times the rows. Between them, or with an interval that is too wide, it is unsure.
YES_ABOVE, NO_BELOW = 0.09, 0.06
YES_SURELY_ABOVE, NO_SURELY_BELOW = 0.01, 0.16


@dataclass(frozen=True)
class Forecast:
    """The error with the present rows, and the share of it that goes at each factor."""

    error: float
    gain: Floats
    #: A 90% interval.
    low: Floats
    high: Floats

    def answer(self, index: int) -> str:
        if self.gain[index] > YES_ABOVE and self.low[index] > YES_SURELY_ABOVE:
            return "yes"
        if self.gain[index] < NO_BELOW and self.high[index] < NO_SURELY_BELOW:
            return "no"
        return "unsure"


class Curve(NamedTuple):
    """From the smallest size to the largest."""

    sizes: Floats
    errors: Floats
    #: NaN where it was not measured.
    variances: Floats
    #: The standard error of the fall in log error from each size to the next.
    fall_se: Floats
    #: Whether its training sets grow backwards in time.
    timed: bool = False

    def variance_exponent(self) -> float:
        known = np.flatnonzero(self.variances > 1e-12 * self.errors)[-2:]
        if len(known) < 2:
            return _USUAL_VARIANCE_EXPONENT
        slope = np.diff(np.log(self.variances[known])) / np.diff(np.log(self.sizes[known]))
        return float(np.clip(-slope[0], 0, 1.5))


def forecast(curve: Curve, n_rows: int, factors: Floats) -> Forecast:
    sizes, errors, _, fall_se, timed = curve
    if errors[-1] <= 0:
        return Forecast(0.0, *np.zeros((3, len(factors))))
    shares = (np.arange(_POINTS) + 0.5) / _POINTS
    normal = normal_quantile(shares)
    median = EXPONENT + EXPONENT_PER_VARIANCE * curve.variance_exponent()
    exponent = median * np.exp(EXPONENT_SPREAD * normal)[:, None, None]
    # The share of the last measured error that more rows can remove. Its prior is uniform.
    reducible = (np.arange(8 * _POINTS)[:, None] + 0.5) / (8 * _POINTS)

    def log_curve(at: Floats) -> Floats:
        """(curves, sizes), relative to the last measured error."""
        return np.log1p(reducible * ((at / sizes[-1]) ** -exponent - 1)).reshape(-1, len(at))

    falls, measured = (
        -np.diff(log_curve(sizes)),
        -np.diff(np.log(errors.clip(1e-12 * errors.max()))),
    )
    misfit = MISFIT * MISFIT_GROWTH ** np.arange(len(measured))[::-1] * (falls + MISFIT_FLOOR)
    spread = np.hypot(fall_se, misfit)
    misses = ((measured - falls) / spread) ** 2 / _DEGREES_OF_FREEDOM
    weights = ((1 + misses) ** (-(_DEGREES_OF_FREEDOM + 1) / 2) / spread).prod(axis=1)
    ahead = log_curve(n_rows * np.r_[1, factors])
    now = _quantiles(ahead[:, 0], weights, [0.5])[0]
    change, gains = float(fall_se.mean()) if timed and len(fall_se) else 0, []
    for factor, fall in zip(factors, (ahead[:, :1] - ahead[:, 1:]).T, strict=True):
        likely = _quantiles(fall, weights, shares)[:, None] / (1 + (change / HALF_GAIN_AT) ** 2)
        doublings = np.log2(factor * n_rows / sizes[-1])
        strayed = likely * np.exp(DRIFT * doublings**0.5 * normal)
        strayed += (DRIFT_FLOOR + TIME_DRIFT * change) * np.log2(factor) * normal
        gains.append(-np.expm1(-np.quantile(strayed, [0.5, 0.05, 0.95])))
    return Forecast(float(errors[-1] * np.exp(now)), *np.transpose(gains) + 0.0)


def _quantiles(values: Floats, weights: Floats, shares: Floats | list[float]) -> Floats:
    return np.quantile(values, shares, weights=weights, method="inverted_cdf")
