"""Pictures along the input axis: the fits, and where their error lies."""

from collections.abc import Sequence

import numpy as np

from bvlab._core.arrays import Floats, Ints
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.stacked import Stack, layers_of
from bvlab.scene.axes import Scale, room_for
from bvlab.scene.frames import Coarse, Pick, Share, Values, after_blank
from bvlab.scene.marks import (
    Area,
    Dots,
    EndLabels,
    Label,
    Line,
    Mark,
    note,
    there_and_back,
    upright,
)
from bvlab.scene.model import Chart, Locate
from bvlab.scene.palette import BIAS, INK, MEAN, NOISE, PAPER, TRUTH, VARIANCE
from bvlab.scene.prose import coloured, rough
from bvlab.simulation.results import Simulation

FITS_SHOWN = 20
CLOUD_KEY = f"{coloured('fits', VARIANCE)}, {coloured('mean', MEAN)}, {coloured('truth', TRUTH)}"
_LABEL_ROOM = room_for(["● dataset"])


class FunctionPlot:
    """The frame that every picture of a one-feature regression shares."""

    def __init__(self, result: Simulation) -> None:
        if result.X_query.shape[1] != 1:
            raise ValueError(
                f"This figure needs a problem with one feature; got {result.X_query.shape[1]}. "
                'kind="error" works with any number.'
            )
        self.result = result
        self.axis = ComplexityAxis(result.learner, result.values)
        ascending = (np.diff(result.X_query[:, 0]) >= 0).all()
        self._left_to_right: Ints | slice = (
            slice(None) if ascending else result.X_query[:, 0].argsort()
        )
        self.x, self.truth = self.along_x(result.X_query[:, 0]), self.along_x(result.truth)
        reach = 2.2 * np.sqrt(result.pointwise.noise[0].max())
        self.x_scale = Scale.around(self.x, 0.01)
        self.y_scale = Scale.around([self.truth.min() - reach, self.truth.max() + reach], 0.08)

    def along_x(self, table: Floats) -> Floats:
        """A (..., queries) array from left to right."""
        return table[..., self._left_to_right]

    def heights(self, table: Floats, *by: str) -> Pick:
        return Pick(Coarse(table, self.y_scale), *by)

    def truth_line(self) -> Line:
        return Line("truth", self.x, self.truth, TRUTH, width=3.5, dash="dash").reads(
            "truth", TRUTH
        )

    def cloud(self, fits: Values, mean: Values) -> list[Mark]:
        """Single fits, their mean and the truth. `CLOUD_KEY` names their colours."""
        return [
            Line("fits", self.x, fits, VARIANCE, width=1.3, opacity=0.4).reads("one fit", VARIANCE),
            Line("mean fit", self.x, mean, MEAN, width=5).reads("mean fit", BIAS),
            self.truth_line(),
        ]

    def points(self, x: Values, y: Values) -> Dots:
        size = 6 if self.result.X_train.shape[1] <= 200 else 3.5
        return Dots("dataset", x, y, INK, size=size, opacity=0.5).reads("noisy target", NOISE)

    def nearest_query(self, x: float) -> int:
        return int(np.abs(self.result.X_query[:, 0] - x).argmin())

    def one_dataset(self, count: int, data: str, fit: str) -> list[Mark]:
        """The training set and the fit that two controls choose, counting from 1."""
        result = self.result
        x, y = after_blank(result.X_train[:count, :, 0]), after_blank(result.y_train[:count])
        fits = after_blank(self.along_x(result.predictions[:, :count]), axis=1)
        return [
            self.points(Pick(Coarse(x), data), self.heights(y, data)),
            self.truth_line(),
            Line("fit", self.x, self.heights(fits, COMPLEXITY, fit), VARIANCE).reads(
                "fit", VARIANCE
            ),
        ]

    def query_marks(self, names: dict[str, float]) -> list[Mark]:
        x, rises = np.array(list(names.values())), np.abs(np.diff(self.truth))
        # No fit can tell on which side of a jump a point right on it lies.
        jumps = (self.x[1:] - np.diff(self.x) / 2)[rises > np.ptp(self.truth) / 3]
        labels = [
            f"{name}, on a jump" if any(np.abs(jumps - at) < 0.015) else name
            for name, at in names.items()
        ]
        return [
            upright("queries", x, INK, top=0.93, width=1.5, dash="dot"),
            Label("query names", x, Share([0.97] * len(x)), labels, INK),
        ]

    def chart(
        self,
        name: str,
        title: str,
        marks: Sequence[Mark],
        *,
        right: int | None = None,
        click: Locate | None = None,
    ) -> Chart:
        axes = self.x_scale.axis("input x"), self.y_scale.axis("target")
        return Chart(name, title, marks, *axes, right=right, click=click)


def fits_chart(
    result: Simulation, points: tuple[Floats, Floats] | None = None, own_fit: Floats | None = None
) -> Chart:
    """`points` stand in for the first dataset, and `own_fit` is where its fit ends at each step."""
    plot = FunctionPlot(result)
    scale, shown = plot.y_scale, plot.along_x(result.predictions[:, :FITS_SHOWN])
    n_shown, mean = shown.shape[1], plot.along_x(result.mean_prediction)
    x, y = points or (result.X_train[0, :, 0], result.y_train[0])
    inside = scale.at([0.01, 0.99])
    labels = [
        ("truth", TRUTH, plot.truth[-1]),
        ("mean fit", MEAN, mean[:, -1]),
        ("fits", VARIANCE, np.median(shown[..., -1], axis=1).clip(*inside)),
        ("● dataset", NOISE, y[x.argmax()].clip(*inside)),
    ]
    miss = plot.heights(there_and_back(mean, plot.truth), COMPLEXITY)
    fits, *bold = plot.cloud(plot.heights(shown, COMPLEXITY), Pick(scale.clip(mean), COMPLEXITY))
    marks = [
        Area("bias", there_and_back(plot.x, plot.x), miss, BIAS).reads("size of the bias", BIAS),
        fits,
        plot.points(x, y),
        *bold,
        *_remarks(plot, shown, mean),
    ]
    if own_fit is not None:
        labels.append(("its fit", INK, own_fit))
    title = f"{n_shown} fits, each to another dataset"
    if n_shown < result.n_datasets:
        title = f"{n_shown} of {result.n_datasets} fits, each to another dataset"
    marks.append(EndLabels.of(labels, [COMPLEXITY]))
    return plot.chart("fits", title, marks, right=_LABEL_ROOM)


def _remarks(plot: FunctionPlot, shown: Floats, mean: Floats) -> list[Mark]:
    scale = plot.y_scale
    escaped = ((shown.min(axis=2) < scale.low) | (shown.max(axis=2) > scale.high)).sum(axis=1)
    # The estimate of bias² takes out what chance adds to the mean's distance from the truth.
    chance = ((mean - plot.truth) ** 2).mean(axis=1) - plot.result.terms.bias2.value
    remarks: list[list[str]] = [[] for _ in escaped]
    for lines, count, swing in zip(remarks, escaped, chance, strict=True):
        if count:
            verb = "runs" if count == 1 else "run"
            lines.append(f"↕ {count} of {shown.shape[1]} {verb} off the chart")
        if swing > (0.03 * (scale.high - scale.low)) ** 2:
            lines.append("bias² leaves out the mean fit’s chance swings")
    texts = Pick([["<br>".join(lines)] for lines in remarks], COMPLEXITY)
    bottoms = np.array([1 - 0.075 * len(lines) for lines in remarks])[:, None]
    paper = Share(Pick(np.where([1, 0, 0, 1], bottoms, 1), COMPLEXITY))
    return [
        Area("headroom", Share([0, 0, 1, 1]), paper, PAPER, opacity=1, while_held="hidden"),
        note("clipping", texts, y=0.999, colour=NOISE, side="bottom center", while_held="hidden"),
    ]


def terms_along_x_chart(result: Simulation) -> Chart:
    plot = FunctionPlot(result)
    layers = plot.along_x(layers_of(result.pointwise).swapaxes(1, 2)).swapaxes(1, 2)
    stack = Stack(plot.x, layers)
    # The simplest fits set the height: the flexible ones can be extreme at the edges.
    peaks = stack.tops[..., -1].max(axis=1)
    calm = min(peaks[: result.choice.best + 1].max(), 2 * peaks[0])
    scale = Scale.up_to(1.05 * min(peaks.max(), max(calm, 3 * result.pointwise.noise.max())))
    notes = [[f"↑ clipped: the peak is {rough(p)}" if p > scale.high else ""] for p in peaks]
    marks = [
        *stack.areas(lambda table: Pick(Coarse(table, scale), COMPLEXITY), opacity=0.7),
        stack.labels([COMPLEXITY]),
        note("clipping", Pick(notes, COMPLEXITY), colour=NOISE, while_held="hidden"),
    ]
    title = "Where the error is: the three terms, stacked along x"
    axes = plot.x_scale.axis("input x"), scale.axis("error")
    return Chart("along-x", title, marks, *axes, right=_LABEL_ROOM)
