"""A linear model's weights, and their paths along a penalty."""

import math
from collections.abc import Sequence
from html import escape
from typing import cast

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.figures.complexity import COMPLEXITY
from bvlab.figures.inside.parts import INSIDE, PART, Inside, one_of, pointed, remark
from bvlab.figures.one_fit import OneFit
from bvlab.learners import Lasso
from bvlab.learners.bases import Bumps, Powers
from bvlab.learners.linear_model import LinearModel
from bvlab.learners.penalised import Penalised
from bvlab.scene import prose
from bvlab.scene.axes import ChartAxis, Scale
from bvlab.scene.frames import Coarse, Phrases, Pick, Placed, Share, after_blank, padded
from bvlab.scene.marks import Area, Dots, EndLabels, Label, Line, Mark, across
from bvlab.scene.model import Chart, Click
from bvlab.scene.palette import INK, NOISE, VARIANCE

#: The axis reaches at most this many powers of ten from its unit.
_DECADES = 6
_ROUNDING = 1e-13
_MOST_NAMES, _MOST_LETTERS, _MOST_VALUES = 10, 36, 6


class Weights:
    """The weights of some models, on an axis that is straight near zero and logarithmic beyond."""

    def __init__(self, fit: OneFit) -> None:
        models, self.frame = cast(Sequence[LinearModel], fit.models), fit.frame
        self.has_zeros = isinstance(fit.learner, Lasso)
        self.widest = max(models, key=lambda model: len(model.coefficients))
        self.counts = np.array([len(model.coefficients) - 1 for model in models])
        self.constants = [model.coefficients[0] for model in models]
        # One more than any model has, so that even a constant has a table.
        table = padded([np.r_[model.coefficients[1:], np.nan] for model in models])
        #: (steps, terms)
        self.table = table[:, : max(self.counts.max(), 1)]
        self.names = [escape(name) for name in self.widest.term_names[1:]] or [""]
        self.unit = 10.0 ** round(math.log10((fit.frame.y.high - fit.frame.y.low) / 4))
        self.table[np.abs(self.table) < _ROUNDING * self.unit] = 0
        self.heights = self._height(self.table)
        self.reach = float(np.fmax.reduce(np.abs(self.heights), axis=None, initial=0.5))
        self.scale = Scale(-1.3 * self.reach, 1.3 * self.reach)

    def _height(self, weights: Floats) -> Floats:
        return np.arcsinh((weights / self.unit).clip(-(10.0**_DECADES), 10.0**_DECADES))

    def axis(self) -> ChartAxis:
        top = np.sinh(self.reach)
        sizes = [0.5, 1, 2, 5] if top < 10 else 10.0 ** np.arange(_DECADES + 1)
        inside = [size for size in sizes[::-1] if 0.25 < np.arcsinh(size) / self.reach <= 1.01]
        kept = self.unit * np.array(inside[:: math.ceil(len(inside) / 3)])
        weights = np.r_[-kept, 0, kept[::-1]]
        ticks = dict(zip(self._height(weights).tolist(), map(_brief, weights), strict=True))
        return self.scale.axis("weight", ticks=ticks)

    def remarks(self) -> Pick:
        """Of all the weights, or of the one that is pointed at."""
        texts: list[str] = []
        indices = np.empty((len(self.table), 1 + len(self.names), 1), np.int64)
        for step, (row, count) in enumerate(zip(self.table, self.counts, strict=True)):
            indices[step] = len(texts)
            indices[step, 1 : count + 1, 0] += np.arange(1, count + 1)
            used = row[:count]
            texts.append(_summary(used, self.has_zeros))
            pairs = zip(self.names, used.tolist(), strict=False)
            texts += [f"{name} has weight {_brief(weight)}" for name, weight in pairs]
        return Pick(Phrases(texts, indices), COMPLEXITY, PART)

    def bars(self, before: int | None = None) -> Chart:
        """With a step in `before`, its weights stay in view as outlines."""
        counts = np.maximum(self.counts, 1)[:, None]
        places = np.where(np.isnan(self.table), np.nan, (np.arange(len(self.names)) + 0.5) / counts)
        x = places[..., None] + 0.38 / counts[..., None] * np.array([-1, -1, 1, 1])
        y = self.heights[..., None] * np.array([0, 1, 1, 0])
        outline_x, outline_y = (each.reshape(len(each), -1) for each in (x, y))
        bars = Pick(Coarse(outline_x), COMPLEXITY), Pick(Coarse(outline_y, self.scale), COMPLEXITY)
        lit = (Pick(Coarse(after_blank(each, axis=1)), COMPLEXITY, PART) for each in (x, y))
        zeros = Pick(np.where((self.table == 0) & self.has_zeros, 0, np.nan), COMPLEXITY)
        marks: list[Mark] = [
            across("zero", 0, NOISE, width=1),
            Area("weights", *bars, VARIANCE, opacity=0.8),
            Area("pointed at", next(lit), next(lit), INK, opacity=1),
            Dots("zeros", Pick(places, COMPLEXITY), zeros, NOISE, size=9, symbol="circle-open"),
            self._names(places),
            self._values(places),
            remark(self.remarks()),
        ]
        title = f"Its {prose.coloured('weights', VARIANCE)}"
        if before is not None:
            outlines = Line("before", outline_x[before], outline_y[before], INK, width=1.2)
            marks.insert(1, outlines)
            # Weights that all have one sign make up for a constant, which has no bar.
            offset = self.constants[before] if len(set(np.sign(self.table[before]))) == 1 else 0
            constant = f", with constant {_brief(offset)}" if offset else ""
            title += f" <i>outlined: before{constant}</i>"
        hover = Click(PART, Pick(places, COMPLEXITY), first=1)
        x_axis = Scale(0, 1).axis(self._what(), ticks={})
        return Chart(INSIDE, title, marks, x_axis, self.axis(), hover=hover)

    def _values(self, places: Floats) -> Label:
        """Each weight as a number, across the zero line from its bar, while there is room."""
        few = self.counts[:, None] <= _MOST_VALUES
        table, x = self.table[:, :_MOST_VALUES], np.where(few, places, np.nan)[:, :_MOST_VALUES]
        texts = [
            ["" if math.isnan(each) else _brief(each) for each in row] for row in table.tolist()
        ]
        y = Share(Pick(np.where(table < 0, 0.545, 0.455), COMPLEXITY))
        return Label("values", Pick(x, COMPLEXITY), y, Pick(texts, COMPLEXITY), VARIANCE)

    def _what(self) -> str:
        if isinstance(self.widest.basis, Bumps):
            return "its bumps, from left to right"
        if not isinstance(self.widest.basis, Powers):
            return "its terms"
        rescaled = (self.frame.centre, self.frame.half) != (0, 1)
        return "powers of x, rescaled to run from −1 to 1" if rescaled else "its powers of x"

    def _names(self, places: Floats) -> Label:
        """As many names under the bars as have room. "bump 3" is named 3."""
        names = [name.rpartition(" ")[2] if name[-1:].isdigit() else name for name in self.names]
        most = min(_MOST_NAMES, max(_MOST_LETTERS // max(*map(len, names), 1), 2))
        named = [range(0, count, math.ceil(count / most) or 1) for count in self.counts]
        x = padded([np.r_[row[some], np.nan] for row, some in zip(places, named, strict=True)])
        texts = [[*(names[i] for i in some), *[""] * (x.shape[1] - len(some))] for some in named]
        y = Share([0.04] * x.shape[1])
        return Label("names", Pick(x, COMPLEXITY), y, Pick(texts, COMPLEXITY), INK)


def _summary(weights: Floats, has_zeros: bool) -> str:
    if not len(weights):
        return "a constant has no weights"
    if has_zeros and (zeros := int((weights == 0).sum())):
        return f"{zeros} of {len(weights)} {'is' if zeros == 1 else 'are'} exactly 0"
    return f"the largest is {_brief(weights[np.abs(weights).argmax()])}"


def _brief(weight: float) -> str:
    if not math.isfinite(weight):
        return "too large to write"
    return (
        f"{weight:z,.0f}".replace("-", "−")
        if 100 <= abs(weight) < 1e5
        else prose.three_digits(weight)
    )


def weights(fit: OneFit) -> Inside:
    found, frame = Weights(fit), fit.frame
    x, level = frame.grid[::2], float(fit.y.mean())
    terms = np.zeros((len(found.names), len(x)))
    terms[: found.counts.max()] = found.widest.basis(frame.inputs(x)).T
    size = Pick(after_blank(found.table, axis=1), COMPLEXITY, PART)
    over = [
        across("level", level, NOISE, width=1, only_with=PART),
        Line("its term", x, Placed(pointed(terms), size, level), INK),
    ]
    more = [_paths(fit, found)] if isinstance(fit.learner, Penalised) else []
    return Inside(found.bars(), one_of(len(found.names), "weights"), over=over, more=more)


def _paths(fit: OneFit, found: Weights) -> Chart:
    x, paths = fit.axis.places, found.heights.T
    now = Pick(x[:, None].repeat(len(paths), axis=1), COMPLEXITY), Pick(found.heights, COMPLEXITY)
    marks: list[Mark] = [
        across("zero", 0, NOISE, width=1),
        fit.axis.cursor(),
        Line("paths", x, paths, VARIANCE, width=2, opacity=0.7),
        Line("pointed at", x, pointed(paths), INK, width=4),
        Dots("now", *now, VARIANCE, size=10),
        remark(found.remarks()),
    ]
    if len(paths) <= _MOST_NAMES:
        ends = zip(found.names, paths[:, -1], strict=True)
        marks.append(EndLabels.of([(name, VARIANCE, end) for name, end in ends]))
    hover = Click(PART, np.tile(x, len(paths)), paths.ravel(), first=1, each=len(x))
    axes = fit.axis.axis(ends=False), found.axis()
    title = "Each weight’s path, as the penalty falls"
    return Chart("paths", title, marks, *axes, click=fit.axis.click(), hover=hover)
