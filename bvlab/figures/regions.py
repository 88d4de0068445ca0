"""Maps of a two-feature classification problem, from a result on a square grid of queries."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np
from contourpy import contour_generator

from bvlab._core.arrays import Floats
from bvlab.figures.complexity import COMPLEXITY
from bvlab.scene import marks, prose
from bvlab.scene.frames import Coarse, Pick
from bvlab.scene.marks import Scale
from bvlab.scene.model import Chart, Click, Text, Trace
from bvlab.scene.palette import BIAS, CLASSES, INK, NOISE, TRUTH, VARIANCE
from bvlab.simulation.results import ClassSimulation
from bvlab.stats.zero_one import split_at_points

GLYPHS, SYMBOLS = "●▲■", ("circle", "triangle-up", "square")
BOUNDARIES_SHOWN = 12
_COLUMNS, _ROWS = 3, 2
#: The small maps repeat at this distance, in the units of the inputs, which run from -1 to 1.
_PERIOD = 2.1
_GAP = np.full((1, 2), np.nan)


def point_on_map(x: float, y: float) -> tuple[float, float]:
    """Where a click on any of the small maps falls in the input space."""
    return math.remainder(x, _PERIOD), math.remainder(y, _PERIOD)


class Maps:
    def __init__(self, result: ClassSimulation, query: tuple[float, float]) -> None:
        self.result = result
        self.side = math.isqrt(len(result.X_query))
        self.ticks = result.X_query[: self.side, 0]
        self.query = int(((result.X_query - query) ** 2).sum(axis=1).argmin())
        self.n_classes = len(result.labels)
        # (steps, datasets, classes, queries) and (steps, classes, queries)
        self.leads = _leads(result.predictions[result.order].swapaxes(-1, -2))
        self.shares = result.zero_one.shares[result.order]
        self.bayes_boundary = _joined(self._boundary(_leads(result.truth.T)))

    def _contour(self, field: Floats, closed: bool) -> Floats:
        """(points, 2): where the field turns positive. A closed outline follows the edge."""
        heights, ticks = field.reshape(self.side, self.side), self.ticks
        if closed:
            framed = np.full((self.side + 2, self.side + 2), -1.0)
            framed[1:-1, 1:-1] = heights
            heights, ticks = framed, np.r_[ticks[0], ticks, ticks[-1]]
        lines: Any = contour_generator(ticks, ticks, heights, line_type="ChunkCombinedNan").lines(
            1e-6
        )
        return _GAP if lines[0][0] is None else lines[0][0]

    def _boundary(self, leads: Floats) -> list[Floats]:
        # The last class's border is made of the others'.
        return [self._contour(lead, closed=False) for lead in leads[:-1]]

    def _live(self, outlines: Iterable[Floats]) -> tuple[Pick, Pick]:
        x, y = zip(*((Coarse(each[:, 0]), Coarse(each[:, 1])) for each in outlines), strict=True)
        return Pick(x, COMPLEXITY), Pick(y, COMPLEXITY)

    def _query_mark(self, shifts: Floats) -> Trace:
        x, y = (self.result.X_query[self.query] + shifts).T
        return marks.dots("query", x, y, INK, 19, "x")

    def _map(self, name: str, title: str, traces: list[Trace]) -> Chart:
        x, y = self.bayes_boundary.T
        traces = [_frames(np.zeros((1, 2))), *traces, marks.line("Bayes", x, y, TRUTH, 3.5, "dash")]
        axis = Scale(-1.02, 1.02).axis(visible=False)
        layout = marks.square_layout(axis, axis)
        return Chart(name, title, [*traces, self._query_mark(np.zeros((1, 2)))], layout, Click())

    def small_multiples(self) -> Chart:
        shifts = _PERIOD * np.array([(i, -j) for j in range(_ROWS) for i in range(_COLUMNS)])
        X, y = self.result.X_train[: len(shifts)], self.result.y_train[: len(shifts)]
        on_map = (np.abs(X) <= 1).all(axis=2)
        regions, points = [], []
        for index, (label, colour) in enumerate(zip(self.result.labels, CLASSES, strict=False)):
            outlines = (
                _joined(self._contour(step[i, index], True) + at for i, at in enumerate(shifts))
                for step in self.leads
            )
            regions.append(marks.area(f"region {label}", *self._live(outlines), colour, 0.24))
            rows = (X + shifts[:, None])[on_map & (y == label)]
            size = 6 if X.shape[1] <= 200 else 3.5
            points.append(
                marks.dots(f"class {label}", rows[:, 0], rows[:, 1], colour, size, SYMBOLS[index])
            )
        calls = [
            ["✖ → " + (_glyph(fit) or "tie") for fit in step[: len(shifts), :, self.query]]
            for step in self.leads
        ]
        corners = shifts + np.array([-0.97, -0.86])
        labels = marks.words("calls", corners[:, 0], corners[:, 1], Pick(calls, COMPLEXITY), INK)
        layout = marks.square_layout(
            Scale(-1.02, shifts[-1, 0] + 1.02).axis(visible=False),
            Scale(shifts[-1, 1] - 1.02, 1.02).axis(visible=False),
        )
        traces = [*regions, _frames(shifts), *points, self._query_mark(shifts), labels]
        title = "Six training sets, six answers"
        return Chart("regions", title, traces, layout, Click(hint="Click to move the ✖"), grow=1.2)

    def boundaries(self) -> Chart:
        lines = (
            _joined(part for fit in step for part in self._boundary(fit)) for step in self.leads
        )
        title = (
            f"{prose.coloured(f'{self.leads.shape[1]} boundaries', VARIANCE)} and the "
            f"{prose.coloured('Bayes boundary', TRUTH)}"
            "<small>Each comes from another training set</small>"
        )
        return self._map(
            "boundaries", title, [marks.line("fits", *self._live(lines), VARIANCE, 1.4, "", 0.45)]
        )

    def bias_map(self) -> Chart:
        _, effect, _ = split_at_points(self.shares, self.result.truth.T)
        title = (
            f"Where the {prose.coloured('bias', BIAS)} is"
            "<small>Consensus adds over 0.02, 0.2, 0.5 of error</small>"
        )
        return self._map("bias-map", title, self._shades(effect, (0.02, 0.2, 0.5), BIAS))

    def disagreement_map(self) -> Chart:
        title = (
            f"Where the fits {prose.coloured('disagree', VARIANCE)}"
            "<small>Over 5, 20, 35% differ from the consensus</small>"
        )
        shades = self._shades(1 - self.shares.max(axis=1), (0.05, 0.2, 0.35), VARIANCE)
        return self._map("disagreement-map", title, shades)

    def _shades(self, fields: Floats, levels: Iterable[float], colour: Any) -> list[Trace]:
        return [
            marks.area(
                f"over {level}",
                *self._live(self._contour(f - level, True) for f in fields),
                colour,
                0.3,
            )
            for level in levels
        ]

    def tally(self) -> Text:
        total = self.result.n_datasets
        parts: list[Any] = [f'At the ✖, {total} fits vote <span class="bv-term">']
        for index, colour in enumerate(CLASSES[: self.n_classes]):
            shares = self.shares[:, index, self.query]
            bars = [
                f' <span class="bv-meter" style="width:{8 * share:.2f}em"></span> '
                for share in shares
            ]
            votes = Pick([f"{round(total * share, 1):g}" for share in shares], COMPLEXITY)
            parts += [
                *prose.term(GLYPHS[index], votes, colour)[:-1],
                "</b>",
                Pick(bars, COMPLEXITY),
                "</span> ",
            ]
        chances = zip(GLYPHS, self.result.truth[self.query], CLASSES, strict=False)
        truth = ", ".join(
            prose.coloured(f"{glyph}\u00a0{p:.0%}", colour) for glyph, p, colour in chances
        )
        return Text(
            [*parts, f'</span>&ensp;<span class="bv-term">True chances: {truth}</span>'],
            "line",
            "tally",
        )


def _leads(probabilities: Floats) -> Floats:
    """How far each class is ahead of the best other one. Classes are the last axis but one."""
    others = [
        np.delete(probabilities, index, axis=-2).max(axis=-2)
        for index in range(probabilities.shape[-2])
    ]
    return probabilities - np.stack(others, axis=-2)


def _glyph(leads: Floats) -> str:
    return "".join(glyph for glyph, lead in zip(GLYPHS, leads, strict=False) if lead > 1e-9)


def _joined(lines: Iterable[Floats]) -> Floats:
    return np.concatenate([part for line in lines for part in (line, _GAP)])


def _frames(shifts: Floats) -> Trace:
    x, y = (
        shifts[:, :1] + np.array([-1, 1, 1, -1, -1]),
        shifts[:, 1:] + np.array([-1, -1, 1, 1, -1]),
    )
    return marks.line("frames", x, y, NOISE, width=1)
