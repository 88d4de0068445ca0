"""The shapes that a learning curve may have, before its falls are looked at."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

import numpy as np

from bvlab._core.arrays import Floats, Ints

#: The prior on the exponent is log-normal. Its median grows with the exponent at which the variance
#: falls: about 1 for a model with few parameters, and near 0 for one that grows with its rows.
EXPONENT, EXPONENT_PER_VARIANCE, EXPONENT_SPREAD = 0.25, 0.95, 0.4
_USUAL_VARIANCE_EXPONENT = 0.4
#: With fewer training rows than this for each weight, a linear model's curve is no power law yet.
ROWS_PER_WEIGHT = 8
#: Such a classifier's curve falls only after this many rows for each weight, and then this fast.
PLATEAU, PLATEAU_EXPONENT = (1, 12), 1.2
#: How far the root of such a regressor's training error, over its held-out one, strays from theory.
TRAINING_MISFIT = 0.04
#: The chance that a table in time does not change at all.
STEADY = 0.7
_CURVES = 40_000


class MeasuredCurve(NamedTuple):
    """What was measured, from the smallest size to the largest."""

    rows: Floats
    error: Floats
    error_se: Floats
    train_error: Floats
    #: The errors in the loss that splits, with its variance, which is NaN where not measured.
    split_error: Floats
    split_train_error: Floats
    variance: Floats
    #: The standard error of the fall in log error from each size to the next.
    fall_se: Floats

    def once_it_falls(self) -> "MeasuredCurve":
        """Sizes before a peak, or too small for the model to learn, say nothing of what follows."""
        falls, peak = -np.diff(np.log(self.error.clip(1e-300))), int(self.error.argmax())
        first = peak if self.error[peak] > 1.3 * self.error[0] else 0
        noise = np.hypot(self.fall_se[:-1], self.fall_se[1:])
        stuck = np.flatnonzero(falls[1:] > 2 * falls[:-1].clip(0) + 2 * noise)
        first = max(first, *(stuck + 1), 0)
        return MeasuredCurve(*(column[min(first, max(len(self.rows) - 2, 0)) :] for column in self))

    def last_rise(self) -> float:
        """How far the log error clearly rose at the largest size, or 0."""
        if len(self.rows) < 2 or self.error[-2:].min() <= 0:
            return 0
        rise = float(np.log(self.error[-1] / self.error[-2]))
        return rise if rise > max(2.5 * self.fall_se[-1], 0.05) else 0

    def variance_exponent(self) -> float:
        known = np.flatnonzero(self.variance > 1e-12 * self.split_error)[-2:]
        if len(known) < 2:
            return _USUAL_VARIANCE_EXPONENT
        slope = np.diff(np.log(self.variance[known])) / np.diff(np.log(self.rows[known]))
        return float(np.clip(-slope[0], 0, 1.5))


class Evidence(NamedTuple):
    """What else is known of the table and the model."""

    n_rows: int
    classes: bool = False
    #: The independent rows outside the commonest class.
    n_rare: float = np.inf
    #: The number of weights, if the model is linear in them.
    n_weights: int = 0
    #: With a time column: the mean miss on the later rows and its standard error, both over the
    #: root mean square miss. A trend shows here long before it shows in the error.
    offset: tuple[float, float] | None = None

    @property
    def timed(self) -> bool:
        return self.offset is not None

    def crowded(self, curve: MeasuredCurve) -> bool:
        """Whether it is a linear model with few rows for each weight."""
        return bool(self.n_weights * ROWS_PER_WEIGHT > curve.rows[-1]) and not self.timed

    def explains_a_rise(self, curve: MeasuredCurve) -> bool:
        return self.timed or (self.crowded(curve) and not self.classes)


class Shapes(Protocol):
    #: One for each curve.
    @property
    def weights(self) -> Floats: ...

    @property
    def variance_shares(self) -> Floats: ...

    def log_errors(self, rows: Floats, curves: Ints | slice = ...) -> Floats:
        """(curves, sizes), each up to a constant."""
        ...


def prior(curve: MeasuredCurve, evidence: Evidence, rng: np.random.Generator) -> Shapes:
    crowded = evidence.crowded(curve)
    if crowded and not evidence.classes:
        return _ridge_curves(curve, evidence, rng)
    median = EXPONENT + EXPONENT_PER_VARIANCE * curve.variance_exponent()
    plateau = np.zeros(_CURVES)
    if crowded:
        # A linear classifier learns little until it has a few rows for each weight.
        median, plateau = PLATEAU_EXPONENT, evidence.n_weights * _log_uniform(rng, *PLATEAU)
    exponent = median * np.exp(EXPONENT_SPREAD * rng.standard_normal(_CURVES))
    aging, power, weights = np.zeros(_CURVES), np.zeros(_CURVES), np.ones(_CURVES)
    if evidence.offset is not None:
        aging = _log_uniform(rng, 0.001, 0.98) * (rng.random(_CURVES) > STEADY)
        # Seasons do not add up over a longer history; a random walk does, and a trend does faster.
        power = rng.choice([0.0, 1, 2], _CURVES)
        offset, se = evidence.offset
        # A walk's offset is that size only on average.
        centre = np.sqrt(aging) * (power == 2)
        spread = np.hypot(se, np.sqrt(aging) * np.where(power == 2, 0.1, 1))
        densities = (np.exp(-0.5 * ((offset - sign * centre) / spread) ** 2) for sign in (-1, 1))
        weights = sum(densities) / spread + 1e-300
    reducible = rng.random(_CURVES) * (1 - aging)
    return PowerLaws(curve.rows[-1], reducible, exponent, plateau, aging, power, weights)


def _log_uniform(rng: np.random.Generator, low: float, high: float) -> Floats:
    return np.exp(rng.uniform(np.log(low), np.log(high), _CURVES))


@dataclass(frozen=True)
class PowerLaws:
    """a + b·(n + plateau)^(−exponent) + d·n^power. The last term is the cost of older rows."""

    #: The size at which the terms' shares of the error are `reducible` and `aging`.
    size: float
    reducible: Floats
    exponent: Floats
    plateau: Floats
    aging: Floats
    power: Floats
    weights: Floats

    @property
    def variance_shares(self) -> Floats:
        return np.full(len(self.weights), np.nan)

    def log_errors(self, rows: Floats, curves: Ints | slice = slice(None)) -> Floats:
        terms = self.reducible, self.exponent, self.plateau, self.aging, self.power
        reducible, exponent, plateau, aging, power = (each[curves, None] for each in terms)
        falling = ((rows + plateau) / (self.size + plateau)) ** -exponent
        return np.log1p(reducible * (falling - 1) + aging * ((rows / self.size) ** power - 1))


@dataclass(frozen=True)
class RidgeCurves:
    """Ridge regression on many independent columns, which peaks where rows equal columns."""

    n_rows: float
    columns: Floats
    penalty: Floats
    #: The variance of what can be learned, over that of the noise.
    signal: Floats
    weights: Floats
    #: The power of the squared error that the metric follows: a half for an absolute error.
    power: float

    def terms(self, rows: Floats, curves: Ints | slice = slice(None)) -> tuple[Floats, ...]:
        """Bias² + noise; the share of the error that is variance; the training error's share."""
        columns, penalty, signal = (
            each[curves, None] for each in (self.columns, self.penalty, self.signal)
        )
        # The penalty that the model feels, κ, solves n = penalty / κ + columns / (1 + κ).
        excess = columns + penalty - rows
        felt = (excess + np.sqrt(excess**2 + 4 * rows * penalty)) / (2 * rows)
        variance = columns / (rows * (1 + felt) ** 2)
        return 1 + signal * (felt / (1 + felt)) ** 2, variance, (penalty / (rows * felt)) ** 2

    @property
    def variance_shares(self) -> Floats:
        return self.terms(np.array([self.n_rows]))[1][:, 0]

    def log_errors(self, rows: Floats, curves: Ints | slice = slice(None)) -> Floats:
        steady, variance, _ = self.terms(rows, curves)
        return self.power * np.log(steady / (1 - variance))


def _ridge_curves(
    curve: MeasuredCurve, evidence: Evidence, rng: np.random.Generator
) -> RidgeCurves:
    """Each is weighed by its training error, which tells how many weights are really free."""
    # Columns that repeat others, or that a penalty switches off, do not count.
    share = np.where(rng.random(_CURVES) < 0.5, 1, rng.random(_CURVES))
    columns = evidence.n_weights * share + 1
    penalty, signal = columns * _log_uniform(rng, 1e-5, 100), _log_uniform(rng, 0.03, 300)
    own, squared = (np.log(each.clip(1e-300)).std() for each in (curve.error, curve.split_error))
    power = float(np.clip(own / squared, 0.3, 1)) if squared else 1
    curves = RidgeCurves(evidence.n_rows, columns, penalty, signal, np.ones(_CURVES), power)
    measured = np.sqrt(curve.split_train_error / curve.split_error.clip(1e-300))
    spread = TRAINING_MISFIT * 1.6 ** np.arange(len(measured))[::-1]
    misses = (np.sqrt(curves.terms(curve.rows)[2]) - measured) / (spread * (measured + 0.3))
    weights = ((1 + np.nan_to_num(misses) ** 2 / 4) ** -2.5).prod(axis=1)
    return replace(curves, weights=weights)
