"""Maps of a two-feature classification problem."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.figures.complexity import COMPLEXITY, where
from bvlab.figures.outlines import leads_of, outlines
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Coarse, Pick, Values
from bvlab.scene.marks import Area, Dots, Label, Line, Mark
from bvlab.scene.model import Chart, Locate, Text
from bvlab.scene.palette import BIAS, CLASSES, INK, NOISE, TRUTH, VARIANCE, Colour
from bvlab.scene.sums import apportioned
from bvlab.stats.zero_one import split_at_points
from bvlab.views.classification.experiment import GridFits

GLYPHS, SYMBOLS = "●▲■", ("circle", "triangle-up", "square")
_COLUMNS, _ROWS = 3, 2
#: The small maps repeat at this distance, in the units of the inputs, which run from -1 to 1.
_PERIOD = 2.1
_ORIGIN = np.zeros((1, 2))
_BAYES = prose.coloured("best possible boundary", TRUTH)


class Maps:
    def __init__(self, result: GridFits, query: Mapping[str, float]) -> None:
        """`query` holds the settings that place the ✖ across and up."""
        self.result, self.n_classes = result, len(result.labels)
        self.query = int(((result.grid - list(query.values())) ** 2).sum(axis=1).argmin())
        self.across, self.up = ([name] for name in query)
        self.leads = leads_of(result.fits)
        # The last class's border is made of the others'.
        self.bayes_boundary = outlines(leads_of(result.truth)[:-1], closed=False)

    def _query_mark(self, shifts: Floats) -> Dots:
        x, y = (self.result.grid[self.query] + shifts).T
        return Dots("query", x, y, INK, size=19, symbol="x")

    def _bayes(self, shifts: Floats) -> Line:
        x, y = self.bayes_boundary[:, None] + shifts.T[..., None]
        return Line("Bayes", x, y, TRUTH, width=3.5 if len(shifts) == 1 else 2.5, dash="dash")

    def _map(self, name: str, title: str, marks: Sequence[Mark]) -> Chart:
        marks = [_frames(_ORIGIN), *marks, self._bayes(_ORIGIN), self._query_mark(_ORIGIN)]
        axis, click = Scale(-1.02, 1.02).axis(visible=False), Locate(self.across, self.up)
        return Chart(name, title, marks, axis, axis, square=True, click=click)

    def _datasets(self, shifts: Floats, step: int | None = None) -> list[Mark]:
        """The first datasets over their fits' regions, at one step or at the slider's."""
        X, classes = self.result.X_train[: len(shifts)], self.result.classes[: len(shifts)]
        leads, on_map = self.leads[:, : len(shifts)], (np.abs(X) <= 1).all(axis=2)
        regions, points = [], []
        for index, (label, colour) in enumerate(zip(self.result.labels, CLASSES, strict=False)):
            traced = _traced(leads[:, :, index], step, closed=True, shifts=shifts)
            regions.append(Area(f"region {label}", *traced, colour, opacity=0.24))
            x, y = (X + shifts[:, None])[on_map & (classes == index)].T
            size = 6 if X.shape[1] <= 200 else 3.5
            points.append(Dots(f"class {label}", x, y, colour, size=size, symbol=SYMBOLS[index]))
        return [*regions, *points]

    def _boundaries(self, step: int | None = None) -> Line:
        lines = _traced(self.leads[:, :, :-1], step, closed=False)
        return Line("fits", *lines, VARIANCE, width=1.4, opacity=0.45)

    def small_multiples(self) -> Chart:
        shifts = _PERIOD * np.array([(i, -j) for j in range(_ROWS) for i in range(_COLUMNS)])
        at_query = self.leads[:, : len(shifts), :, self.query]
        calls = [["✖ → " + (_glyph(fit) or "tie") for fit in step] for step in at_query]
        x, y = (shifts + np.array([-0.97, -0.86])).T
        labels = Label("calls", x, y, Pick(calls, COMPLEXITY), INK, side="middle right")
        marks = [*self._datasets(shifts), _frames(shifts), self._bayes(shifts)]
        return Chart(
            "regions",
            f"Six training sets, and the {_BAYES}",
            [*marks, self._query_mark(shifts), labels],
            Scale(-1.02, shifts[-1, 0] + 1.02).axis(visible=False),
            Scale(shifts[-1, 1] - 1.02, 1.02).axis(visible=False),
            square=True,
            click=Locate(self.across, self.up, hint="Click to move the ✖", period=_PERIOD),
        )

    def one_model(self, name: str, title: str, step: int | None, captions: list[str]) -> Chart:
        """One dataset's regions under several datasets' boundaries, with a caption beneath."""
        texts = (
            Pick([[each] for each in captions], COMPLEXITY) if step is None else [captions[step]]
        )
        marks = [
            *self._datasets(_ORIGIN, step),
            self._boundaries(step),
            Label("caption", [0], [-1.2], texts, INK),
        ]
        boundaries = prose.coloured(f"{self.leads.shape[1]} fits’ boundaries", VARIANCE)
        key = f"<small>{boundaries}, {_BAYES}</small>"
        return replace(self._map(name, title + key, marks), y=Scale(-1.4, 1.02).axis(visible=False))

    def boundaries(self) -> Chart:
        title = (
            f"{prose.coloured(f'{self.leads.shape[1]} boundaries', VARIANCE)} and the {_BAYES}"
            "<small>Each comes from another training set</small>"
        )
        return self._map("boundaries", title, [self._boundaries()])

    def bias_map(self) -> Chart:
        _, effect, _ = split_at_points(self.result.shares, self.result.truth)
        title = (
            f"Where the {prose.coloured('bias', BIAS)} is"
            "<small>The majority adds over 0.02, 0.2, 0.5 of error</small>"
        )
        return self._map("bias-map", title, _shades(effect, (0.02, 0.2, 0.5), BIAS))

    def disagreement_map(self) -> Chart:
        title = (
            f"Where the fits {prose.coloured('disagree', VARIANCE)}"
            "<small>Over 5, 20, 35% differ from the majority</small>"
        )
        shades = _shades(1 - self.result.shares.max(axis=1), (0.05, 0.2, 0.35), VARIANCE)
        return self._map("disagreement-map", title, shades)

    def votes(self) -> Text:
        total = self.result.n_datasets
        parts: list[Any] = [f'At the ✖, {total} fits vote <span class="bv-term">']
        # A fit that ties shares its vote.
        tenths = apportioned(
            10 * total * self.result.shares[..., self.query].T, np.array([10 * total])
        )
        for index, colour in enumerate(CLASSES[: self.n_classes]):
            shares = self.result.shares[:, index, self.query]
            bars = [
                f' <span class="bv-meter" style="width:{8 * share:.2f}em"></span> '
                for share in shares
            ]
            votes = Pick([f"{count / 10:g}" for count in tenths[index]], COMPLEXITY)
            parts += [
                *prose.term(GLYPHS[index], votes, colour)[:-1],
                "</b>",
                Pick(bars, COMPLEXITY),
                "</span> ",
            ]
        percents = apportioned(100 * self.result.truth[:, self.query], np.array(100))
        chances = zip(GLYPHS, percents, CLASSES, strict=False)
        truth = ", ".join(
            prose.coloured(f"{glyph}\u00a0{p:.0f}%", colour) for glyph, p, colour in chances
        )
        parts.append(where((tenths % 10).sum(axis=0) > 0, "(ties are shared)"))
        parts.append(f'</span>&ensp;<span class="bv-term">True chances: {truth}</span>')
        return Text(parts, "line", "votes")


def _traced(
    fields: Floats, step: int | None, closed: bool, shifts: Floats | None = None
) -> tuple[Values, Values]:
    """The outlines of `fields[step]`, or with no step, of whichever the slider chooses."""
    if step is not None:
        x, y = outlines(fields[step], closed, shifts)
        return x, y
    across, up = zip(*(outlines(each, closed, shifts) for each in fields), strict=True)
    return Pick([*map(Coarse, across)], COMPLEXITY), Pick([*map(Coarse, up)], COMPLEXITY)


def _shades(fields: Floats, levels: Iterable[float], colour: Colour) -> list[Area]:
    return [
        Area(f"over {level}", *_traced(fields - level, None, closed=True), colour, opacity=0.3)
        for level in levels
    ]


def _glyph(leads: Floats) -> str:
    return "".join(glyph for glyph, lead in zip(GLYPHS, leads, strict=False) if lead > 1e-9)


def _frames(shifts: Floats) -> Line:
    x = shifts[:, :1] + np.array([-1, 1, 1, -1, -1])
    return Line("frames", x, shifts[:, 1:] + np.array([-1, -1, 1, 1, -1]), NOISE, width=1)
