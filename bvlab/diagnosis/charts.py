"""The charts of a diagnosis: the learning curves with their forecast, and one feature's fit."""

from html import escape
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from bvlab._core.arrays import Floats
from bvlab.diagnosis import tables
from bvlab.diagnosis.findings import Findings
from bvlab.diagnosis.outlook import FACTORS, LISTED, ModelCurve
from bvlab.diagnosis.units import quoted, shortened
from bvlab.diagnosis.verdict import about_rows
from bvlab.figures.bars import bar_chart
from bvlab.figures.sizes import count_axis
from bvlab.scene.axes import ChartAxis, Scale
from bvlab.scene.frames import Share
from bvlab.scene.marks import (
    Area,
    Dots,
    EndLabels,
    Label,
    Line,
    Mark,
    across,
    there_and_back,
    upright,
)
from bvlab.scene.model import Chart
from bvlab.scene.palette import (
    BIAS,
    CLASSES,
    HELD_OUT,
    INK,
    MEAN,
    NOISE,
    TRAINING,
    TRUTH,
    VARIANCE,
    Colour,
)

_RIVALS = NOISE, MEAN, INK, CLASSES[2]
_DRAWN = LISTED[-1] >= FACTORS
_LONGEST_LABEL, _MOST_CATEGORIES, _ROWS_IN_A_MEAN = 22, 12, 5


def of_kind(found: Findings, kind: str, log: bool) -> Chart:
    charts = {"error": lambda: learning_chart(found, log)}
    if tables.term_shares(found):
        charts["terms"] = lambda: _terms_chart(found)
    if found.one_fit is not None:
        charts["fits"] = lambda: fit_chart(found, single_rows=True)
    if kind not in charts:
        raise ValueError(f"kind must be one of {', '.join(charts)} for this result; got {kind!r}.")
    return charts[kind]()


def _terms_chart(found: Findings) -> Chart:
    names, shares = zip(*tables.term_shares(found), strict=True)
    title = f"What the error of {escape(found.name)} is made of"
    texts = [f"{share}%" for share in shares]
    return bar_chart("terms", title, names, np.array(shares, float), texts, [VARIANCE, BIAS, NOISE])


class _LearningChart:
    def __init__(self, found: Findings, log: bool, goal: float | None) -> None:
        self.goal = goal
        self.found, self.units, self.own = found, found.units, found.curves[found.model]
        # A forecast from too few rows would only mislead.
        self.n_ahead = 1 if found.doubt and found.doubt.total else int(_DRAWN.sum())
        self.ahead = found.n_rows * FACTORS[: self.n_ahead]
        self.scale = self._scale(log)
        later = found.better_later or found.outlook.best[self.n_ahead - 1]
        #: The model that overtakes the diagnosed one.
        self.later = None if later == found.model else later

    def _scale(self, log: bool) -> Scale:
        """Around the diagnosed model's own curves, so that nothing far away flattens them."""
        measured, today = self.own.measured, self.found.error
        band = [each[: self.n_ahead] for each in self.found.outlook.error]
        ends = [self.end(each) for each in self.found.curves.values()]
        if self.goal is not None:
            ends.append(self.goal)
        errors = np.r_[measured.error, *band, ends, today].clip(
            0, max(5 * today, measured.error[-1])
        )
        shown = self.units.shown(errors)
        training = self.units.shown(measured.train_error[-2:])
        near = np.abs(training - self.units.shown(today)) < 2.2 * np.ptp(shown)
        shown = np.r_[shown, training[near]]
        if log and shown.max() > 0:
            return Scale.logarithmic(max(shown.min(), 0), shown.max())
        scale = Scale.around(shown, 0.13)
        return Scale(max(scale.low, -0.02 * scale.high), scale.high) if shown.min() >= 0 else scale

    def end(self, curve: ModelCurve) -> float:
        return curve.today if curve.too_short else float(curve.ahead.errors[self.n_ahead - 1])

    def heights(self, errors: Any) -> Floats:
        return self.scale.clip(self.units.shown(errors))

    def line(self, name: str, rows: Any, errors: Any, colour: Colour, **style: Any) -> Mark:
        pairs = zip(errors, rows, strict=True)
        readings = [f"{self.units.text(error)} with {n:,.0f} rows" for error, n in pairs]
        line = Line(name, np.log(rows), self.heights(errors), colour, **style)
        return line.reads(name, colour, readings)

    def training_label(self) -> Label:
        """On the better side of the curve. If that is off the axis, it gives the value."""
        measured, up = self.own.measured, self.units.rises
        text = f"training {'score' if up else 'error'}"
        shares = self.scale.share(self.heights(measured.train_error))[:-1]
        # The label runs to the right, where it must not meet the held-out curve.
        gaps = np.abs(shares - self.scale.share(self.heights(measured.error[-1])))
        if (clear := np.flatnonzero((shares > 0.1) & (shares < 0.85) & (gaps > 0.06))[:1]).size:
            side = "top right" if up else "bottom right"
            at = np.log(measured.rows[clear])
            return Label("training label", at, Share(shares[clear]), [text], TRAINING, side=side)
        error = np.nan_to_num(measured.train_error[-1])
        share = float(self.scale.share(self.heights(error)))
        text = f"\u00a0{text}"
        if not 0 <= share <= 1:
            text += f" {self.units.text(error)} {'↑' if share > 1 else '↓'}"
        place = float(np.clip(share + (0.03 if up else -0.03), 0.04, 0.9))
        at = np.log(measured.rows[-1:] if self.n_ahead > 1 else measured.rows[:1])
        return Label("training label", at, Share([place]), [text], TRAINING, side="middle right")

    def rival(self, name: str, curve: ModelCurve, colour: Colour) -> list[Mark]:
        measured, width = curve.measured, 3.5 if name == self.later else 1.8
        rows = np.r_[measured.rows[-1], self.ahead]
        errors = np.r_[measured.error[-1], curve.ahead.errors[: self.n_ahead]]
        ahead = self.line(f"{name}, forecast", rows, errors, colour, width=width, dash="dash")
        line = self.line(name, measured.rows, measured.error, colour, width=width)
        return [line] if curve.too_short else [line, ahead]

    def crossing(self) -> list[Mark]:
        if not self.later:
            return []
        own, other = (self.found.curves[name] for name in (self.found.model, self.later))
        if other.measured.error[-1] < own.measured.error[-1]:
            return []
        places = np.log(np.r_[own.measured.rows[-1], self.ahead])
        ours, theirs = (
            np.r_[each.measured.error[-1], each.ahead.errors[: self.n_ahead]]
            for each in (own, other)
        )
        if not (under := np.flatnonzero(theirs < ours)).size:
            return []
        pair = [under[0], under[0] - 1]
        place = np.interp(0, (theirs - ours)[pair], places[pair])
        height = self.heights(np.interp([place], places, ours))
        text = f"\u00a0they cross near {about_rows(np.exp(place))}"
        side = "bottom" if self.units.rises else "top"
        side += " right" if place < np.log(3 * self.found.n_rows) else " left"
        return [
            Dots("crossing", [place], height, TRUTH, size=13),
            Label("crossing label", [place], height, [text], TRUTH, side=side),
        ]

    def own_marks(self) -> list[Mark]:
        measured, places = self.own.measured, np.log(self.own.measured.rows)
        whiskers = self.heights(measured.error[:, None] + np.outer(measured.error_se, [-1, 1]))
        rows = np.r_[measured.rows[-1], self.ahead]
        errors = np.r_[measured.error[-1], self.own.ahead.errors[: self.n_ahead]]
        return [
            self.line("training error", measured.rows, measured.train_error, TRAINING, width=3),
            Line(
                "standard error", places[:, None].repeat(2, axis=1), whiskers, HELD_OUT, width=1.5
            ),
            self.line("held out", measured.rows, measured.error, HELD_OUT, width=4.5),
            Dots("held-out points", places, self.heights(measured.error), HELD_OUT, size=10),
            self.line("forecast", rows, errors, HELD_OUT, width=4.5, dash="dash"),
            self.training_label(),
        ]

    def chart(self) -> Chart:
        found, measured, future = self.found, self.own.measured, np.log(self.ahead)
        ticks = np.r_[measured.rows[:-1], found.forecast.rows[: 1 if self.n_ahead == 1 else None]]
        every_size = [each.measured.rows[-2:] for each in found.curves.values()]
        _, x = count_axis(ticks, "training rows", np.r_[ticks, *every_size])
        _, low, high = (each[: self.n_ahead] for each in found.outlook.error)
        band = there_and_back(future, future), self.heights(there_and_back(high, low))
        marks: list[Mark] = [
            Area("interval", *band, HELD_OUT, opacity=0.15),
            upright("today", future[0], INK, top=0.93, width=1.5, opacity=0.45),
            Label("your rows", future[:1], Share([0.97]), ["your rows"], INK),
        ]
        labels, others = [], cycle(_RIVALS)
        for name, curve in found.curves.items():
            colour = (
                HELD_OUT if curve is self.own else TRUTH if name == self.later else next(others)
            )
            end = self.units.shown(self.end(curve))
            labels.append((shortened(name, _LONGEST_LABEL), colour, end))
            marks += [] if curve is self.own else self.rival(name, curve, colour)
        levels = [("baseline", "ignoring the features", NOISE, found.baseline_error)]
        if self.goal is not None:
            levels.append(("goal", "your goal", TRUTH, self.goal))
        for name, label, colour, error in levels:
            height = self.units.shown(error)
            if 0.02 < self.scale.share(height) < 0.92:
                marks.append(across(name, height, colour, width=2, dash="dot"))
                labels.append((label, colour, height))
        ends = EndLabels.of([(escape(name), *rest) for name, *rest in labels])  # type: ignore[misc]
        marks += [*self.own_marks(), *self.crossing(), ends]
        title = "The learning curve" + (", and its forecast (dashed)" if self.n_ahead > 1 else "")
        return Chart("curve", title, marks, x, self._y_axis(), grow=1.35)

    def _y_axis(self) -> ChartAxis:
        axis = self.scale.axis(escape(self.units.title))
        if not self.units.share or self.scale.log:
            return axis
        places = self.scale.round_places(axis.max_ticks)
        return self.scale.axis(axis.title, ticks={at: f"{100 * at:z.4g}%" for at in places})


def learning_chart(found: Findings, log: bool = False, goal: float | None = None) -> Chart:
    return _LearningChart(found, log, goal).chart()


def fit_chart(found: Findings, single_rows: bool) -> Chart:
    """Without `single_rows`, each point is the mean of several rows."""
    assert found.one_fit is not None
    label, target = found.one_fit.attrs["class"], found.source.target
    places, x_axis = _places(found.one_fit.x, escape(shortened(found.source.features.columns[0])))
    table = found.one_fit.assign(x=places).dropna().sort_values("x")
    points = table
    if not single_rows:
        runs = np.arange(len(table)) * min(max(len(table) // _ROWS_IN_A_MEAN, 1), 40) // len(table)
        few_values = places.nunique() <= _MOST_CATEGORIES
        groups = table.groupby(table.x.to_numpy() if few_values else runs)
        points = groups.mean()[groups.size() >= min(_ROWS_IN_A_MEAN, groups.size().max())]
    fit = table.groupby("x").fit.mean()
    scale = Scale.around(np.r_[points.y, np.quantile(fit, [0.02, 0.98])])
    marks = [
        Dots("rows", points.x.to_numpy(), points.y.to_numpy(), NOISE, opacity=0.55),
        Line("fit", fit.index.to_numpy(float), scale.clip(fit.to_numpy()), MEAN).reads("fit", MEAN),
    ]
    y_title = "target" if target is None else shortened(target)
    y_title = f"chance of {quoted(label)}" if found.source.classes else y_title
    data = "The data" if single_rows else "Means of neighbouring rows"
    title = f'{data}, and <span class="bv-mean">one fit</span>'
    return Chart("fit", title, marks, x_axis, scale.axis(escape(y_title)))


def _places(column: "pd.Series[Any]", title: str) -> tuple["pd.Series[float]", ChartAxis]:
    """Where a feature's values lie along an axis. Rare categories lie nowhere."""
    ticks = None
    if types.is_datetime64_any_dtype(column):
        places = (column - column.min()).dt.total_seconds() / 86_400
        days = np.linspace(0, places.max(), 4)
        ticks = {day: f"{column.min() + pd.Timedelta(days=day):%Y-%m-%d}" for day in days.tolist()}
    elif types.is_numeric_dtype(column):
        places = column.astype(float)
    else:
        names = column.value_counts().index[:_MOST_CATEGORIES]
        places = column.astype(object).map({name: i for i, name in enumerate(names)}).astype(float)
        ticks = {float(place): escape(shortened(name, 12)) for place, name in enumerate(names)}
    return places, Scale.around(places.dropna()).axis(title, ticks=ticks)
