"""What more rows would do: for each model, and for the best model at each size."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from bvlab._core.arrays import Floats
from bvlab.diagnosis.budgets import is_too_small
from bvlab.diagnosis.pipelines import n_weights
from bvlab.resampling.dataset import Dataset
from bvlab.resampling.learning_curve import Trial
from bvlab.resampling.nested import FEW_GROUPS
from bvlab.stats.curve_shapes import Evidence, MeasuredCurve
from bvlab.stats.forecast import Forecast, Interval, answer, forecast, lowest

#: The multiple of the rows that the answer is about, those that are listed, and the largest tried.
FACTOR, LISTED, REACH = 4, (1, 2, 4, 10), 100
FACTORS = np.unique(np.r_[LISTED, np.geomspace(1.1, REACH, 40)])
AT_FACTOR = int(np.searchsorted(FACTORS, FACTOR))
#: With fewer of these, nothing can be told; and with fewer than the second, never "no".
_MIN_ROWS, _RARE_ROWS, _GROUPS = 40, (10, 50), (5, FEW_GROUPS)


@dataclass(frozen=True)
class ModelCurve:
    measured: MeasuredCurve
    ahead: Forecast
    #: Whether it rose at the largest size for no reason that is known.
    rises: bool
    #: Whether it is a rival's, and was measured on too small a sample to compete in the forecast.
    too_short: bool = False

    @property
    def today(self) -> float:
        return float(self.measured.error[-1]) if self.too_short else self.ahead.error

    @property
    def later(self) -> float:
        """The error with four times the rows."""
        return float(self.ahead.errors[AT_FACTOR])


def model_curve(trial: Trial) -> ModelCurve:
    data, curve = trial.data, trial.curve()
    evidence = Evidence(
        len(data),
        data.classes is not None,
        _n_rare(data) * _sampled_share(trial),
        n_weights(trial.learner, data),
        None if data.time is None else trial.offset(),
    )
    rises = bool(curve.last_rise()) and not evidence.explains_a_rise(curve)
    return ModelCurve(curve, forecast(curve, evidence, FACTORS), rises)


def beside(curve: ModelCurve, trial: Trial, own: Trial) -> ModelCurve:
    """The curve, moved to the level that it has against `own` on the folds that they share."""
    shared, mean = min(len(trial.folds), len(own.folds)), own.held_out.mean
    ratio = mean(trial.losses[:shared]) / max(mean(own.losses[:shared]), 1e-300)
    shift = ratio * own.error / trial.error if min(ratio, trial.error) > 0 else 1
    measured = curve.measured._replace(error=shift * curve.measured.error)
    ahead = replace(curve.ahead, error=shift * curve.ahead.error)
    too_short = 2 * measured.rows[-1] < own.folds[0].levels[0].n_rows
    return ModelCurve(measured, ahead, curve.rises, bool(too_short))


def _n_rare(data: Dataset) -> float:
    """The rows outside the commonest class, or the groups that have such rows."""
    if data.classes is None:
        return np.inf
    return len(np.unique(data.groups[data.classes != np.bincount(data.classes).argmax()]))


def _sampled_share(trial: Trial) -> float:
    fold = trial.folds[0]
    return fold.levels[0].n_rows / fold.n_train


class Doubt(NamedTuple):
    """Why the table cannot tell."""

    #: "rows", "class", "classes", "groups", "budget" or "rise".
    about: str
    number: int
    #: Whether even a clear fall would prove nothing.
    total: bool


def doubt_of(trial: Trial, curve: ModelCurve) -> Doubt | None:
    data = trial.data
    n_groups, n_rare = int(data.groups.max()) + 1, _n_rare(data)
    if len(data) < _MIN_ROWS or len(curve.measured.rows) < 2:
        return Doubt("rows", len(data), True)
    if is_too_small(trial.folds[0].levels[0].n_rows, trial.folds[0].n_train):
        return Doubt("budget", round(trial.folds[0].levels[0].n_rows), True)
    if n_groups < _GROUPS[1]:
        return Doubt("groups", n_groups, n_groups < _GROUPS[0] or n_rare < _GROUPS[0])
    if data.classes is not None and n_rare < _RARE_ROWS[1]:
        rows = int(len(data) - np.bincount(data.classes).max())
        if rows >= _RARE_ROWS[1] and n_rare < _RARE_ROWS[0]:
            return Doubt("groups", n_groups, False)
        if rows < min(len(data) / 4, _RARE_ROWS[1]):
            return Doubt("class", rows, rows < _RARE_ROWS[0])
    if data.labels:
        n_others = len(data) - data.targets.sum(axis=1).max()
        for_each = int(n_others * _sampled_share(trial) / (len(data.labels) - 1))
        if for_each < 2 * _RARE_ROWS[0] and not curve.rises:
            return Doubt("classes", for_each, False)
    return Doubt("rise", 0, True) if curve.rises else None


@dataclass(frozen=True)
class Outlook:
    """The lowest error that the models reach, at each of `FACTORS`."""

    n_rows: int
    #: The diagnosed model's.
    measured: MeasuredCurve
    #: The share by which today's error falls; and the error, whose interval also holds today's own.
    gain: Interval
    error: Interval
    #: The model that reaches it.
    best: list[str]

    @classmethod
    def of(
        cls, curves: Mapping[str, ModelCurve], spreads: Mapping[str, float], n_rows: int
    ) -> "Outlook":
        """The first curve is the diagnosed model's. `spreads` are as `lowest` takes them."""
        own, names = next(iter(curves.values())), list(curves)
        today = max(own.ahead.error, 1e-300)
        medians = np.array([curve.ahead.errors for curve in curves.values()])
        # Today's best was chosen by measurement, which a forecast does not overrule.
        medians[1:, 0] = np.inf
        changes = lowest(
            [each.ahead for each in curves.values()], [spreads[n] for n in names]
        ).changes
        middle = medians.min(axis=0)
        spread = own.measured.error_se[-1] / max(own.measured.error[-1], 1e-300)
        level = spread * np.random.default_rng(3).standard_normal((len(changes), 1))
        gain = Interval.of(-np.expm1(changes)).around(1 - middle / today)
        error = Interval.of(own.ahead.error * np.exp(level + changes)).around(middle)
        return cls(n_rows, own.measured, gain, error, [names[i] for i in medians.argmin(axis=0)])

    def solved(self) -> "Outlook":
        """The outlook of a model that has no error left to remove."""
        zeros, flat = np.zeros(len(FACTORS)), np.full(len(FACTORS), self.error.middle[0])
        return replace(self, gain=Interval(zeros, zeros, zeros), error=Interval(flat, flat, flat))

    def answer(self, doubt: Doubt | None) -> str:
        found = answer(*(float(each[AT_FACTOR]) for each in self.gain))
        return "unsure" if doubt and (doubt.total or found == "no") else found

    def to_frame(self, perfect: float | None) -> pd.DataFrame:
        columns = {
            "rows": (FACTORS * self.n_rows).astype(int),
            "error": self.error.middle,
            **dict(zip(("gain", "gain_low", "gain_high"), self.gain, strict=True)),
        }
        if perfect is not None:
            middle, low, high = (perfect - each for each in self.error)
            columns |= {"score": middle, "score_low": high, "score_high": low}
        table = pd.DataFrame(columns)[np.isin(FACTORS, LISTED)]
        return table.set_axis(pd.Index(LISTED, name="factor"))

    def rows_for(self, error: float) -> tuple[float, float, float]:
        measured, rows = self.measured, np.r_[self.measured.rows, FACTORS * self.n_rows]
        margin = 1.645 * measured.error_se
        paths = measured.error, measured.error - margin, measured.error + margin
        middle, low, high = (
            _first_reached(rows, np.r_[before, after], error)
            for before, after in zip(paths, self.error, strict=True)
        )
        # A goal that today's rows miss is not reached with fewer.
        if middle > self.n_rows:
            low = max(low, self.n_rows)
        return middle, min(low, middle), max(high, middle)


def _first_reached(rows: Floats, errors: Floats, goal: float) -> float:
    """The size at which a curve comes down to the goal, after any peak that it still has ahead."""
    reached = errors <= goal
    if not reached.any():
        return np.inf
    # A linear model can dip to the goal at a few rows, and rise again before it falls for good.
    place = int(np.flatnonzero(reached & ~np.r_[False, reached[:-1]])[-1])
    if place == 0:
        return float(rows[0])
    pair = [place, place - 1]
    return float(round(np.exp(np.interp(goal, errors[pair], np.log(rows[pair])))))
