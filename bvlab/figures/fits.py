"""Pictures along the input axis: the fits, and where their error lies."""

import numpy as np

from bvlab._core.arrays import Floats, Ints
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.scene import marks
from bvlab.scene.frames import Coarse, Pick, after_blank
from bvlab.scene.marks import Scale
from bvlab.scene.model import Chart, Trace
from bvlab.scene.palette import BIAS, INK, MEAN, NOISE, TRUTH, VARIANCE
from bvlab.scene.prose import rough
from bvlab.simulation.results import Simulation

FITS_SHOWN = 20
LABEL_ROOM = 84


class FunctionPlot:
    """The frame that every picture of a one-feature regression shares."""

    def __init__(self, result: Simulation) -> None:
        if result.X_query.shape[1] != 1:
            raise ValueError(
                f"This figure needs a problem with one feature; got {result.X_query.shape[1]}. "
                'kind="error" works with any number.'
            )
        if result.problem.labels is not None:
            raise ValueError('This figure needs a regression problem; kind="error" takes any.')
        self.result = result
        self.axis = ComplexityAxis(result.learner, result.values, result.order)
        self.left_to_right: Ints = result.X_query[:, 0].argsort()
        self.x = result.X_query[self.left_to_right, 0]
        self.truth = result.truth[self.left_to_right]
        reach = 2.2 * np.sqrt(result.pointwise.noise[0].max())
        self.x_scale = Scale.around(self.x, 0.01)
        self.y_scale = Scale.around([self.truth.min() - reach, self.truth.max() + reach], 0.12)

    def arranged(self, table: Floats) -> Floats:
        """A (values, ..., queries) array from simple to flexible, and from left to right."""
        return table[self.result.order][..., self.left_to_right]

    def curves(self, table: Floats) -> Coarse:
        return Coarse(self.y_scale.clip(self.arranged(table)))

    def truth_line(self) -> Trace:
        return marks.line("truth", self.x, self.truth, TRUTH, width=3.5, dash="dash")

    def nearest_query(self, x: float) -> int:
        return int(np.abs(self.result.X_query[:, 0] - x).argmin())

    def one_dataset(self, count: int, data: str, fit: str) -> list[Trace]:
        """The training set and the fit that two controls choose, counting from 1."""
        result = self.result
        x, y = result.X_train[:count, :, 0], self.y_scale.clip(result.y_train[:count])
        fits = after_blank(self.curves(result.predictions[:, :count]).array, axis=1)
        live_x, live_y = (Pick(Coarse(after_blank(table)), data) for table in (x, y))
        return [
            marks.dots(
                "dataset", live_x, live_y, INK, size=6 if x.shape[1] <= 200 else 3.5, opacity=0.55
            ),
            self.truth_line(),
            marks.line("fit", self.x, Pick(Coarse(fits), COMPLEXITY, fit), VARIANCE),
        ]

    def query_marks(self, names: dict[str, float]) -> list[Trace]:
        x, scale = np.array(list(names.values())), self.y_scale
        return [
            marks.line(
                "queries", x[:, None].repeat(2, axis=1), scale.at([0, 0.93]), INK, 1.5, "dot"
            ),
            marks.words(
                "query names", x, scale.at([0.97] * len(x)), list(names), INK, "middle center"
            ),
        ]

    def chart(self, name: str, title: str, traces: list[Trace], right: int = LABEL_ROOM) -> Chart:
        layout = marks.layout(self.x_scale.axis("input x"), self.y_scale.axis("target"), right)
        return Chart(name, title, traces, layout)


def fits_chart(result: Simulation, name: str = "fits") -> Chart:
    plot = FunctionPlot(result)
    scale = plot.y_scale
    shown = result.predictions[:, :FITS_SHOWN]
    n_shown = shown.shape[1]
    mean = scale.clip(plot.arranged(result.mean_prediction))
    escaped = ((shown < scale.low) | (shown > scale.high)).any(axis=2).sum(axis=1)[result.order]
    x, y = result.X_train[0, :, 0], result.y_train[0]
    labels = [
        ("truth", TRUTH, plot.truth[-1]),
        ("mean fit", MEAN, mean[:, -1]),
        (f"{n_shown} fits", VARIANCE, plot.arranged(shown[:, 0])[:, -1]),
        ("dataset 1", INK, y[x.argmax()]),
    ]
    traces = [
        marks.area(
            "bias",
            marks.there_and_back(plot.x, plot.x),
            Pick(Coarse(marks.there_and_back(mean, plot.truth)), COMPLEXITY),
            BIAS,
        ),
        marks.line("fits", plot.x, Pick(plot.curves(shown), COMPLEXITY), VARIANCE, 1.3, "", 0.36),
        marks.dots("dataset", x, y, INK, size=6 if len(x) <= 200 else 3.5, opacity=0.55),
        marks.line("mean fit", plot.x, Pick(mean, COMPLEXITY), MEAN, width=5),
        plot.truth_line(),
        marks.end_labels(plot.x_scale.high, scale, labels, by=[COMPLEXITY]),
        _clipping_note(
            plot.x_scale,
            scale,
            [
                f"↕ {count} of {n_shown} fits run off the chart" if count else ""
                for count in escaped
            ],
        ),
    ]
    return plot.chart(name, f"One fit for each of {result.n_datasets} datasets", traces)


def terms_along_x_chart(result: Simulation) -> Chart:
    plot = FunctionPlot(result)
    terms = result.pointwise
    layers = [
        ("noise", NOISE, terms.noise),
        ("variance", VARIANCE, terms.variance.value),
        ("bias²", BIAS, terms.bias2.value),
    ]
    tops = np.cumsum([plot.arranged(layer[2]) for layer in layers], axis=0)
    bottoms = np.concatenate([np.zeros_like(tops[:1]), tops[:-1]])
    # The simplest fits set the height: the flexible ones can be extreme at the edges.
    peaks = tops[-1].max(axis=1)
    calm = min(peaks[: plot.axis.step_of(result.choice.best) + 1].max(), 2 * peaks[0])
    scale = Scale(0, 1.08 * min(tops.max(), max(calm, 3 * terms.noise.max())) or 1)
    outline = marks.there_and_back(plot.x, plot.x)
    bands = scale.clip(marks.there_and_back(tops, bottoms))
    traces = [
        marks.area(name, outline, Pick(Coarse(band), COMPLEXITY), colour, opacity=0.7)
        for (name, colour, _), band in zip(layers, bands, strict=True)
    ]
    middles = (tops + bottoms)[..., -1] / 2
    labels = [(name, colour, y) for (name, colour, _), y in zip(layers, middles, strict=True)]
    traces += [
        marks.end_labels(plot.x_scale.high, scale, labels, by=[COMPLEXITY], gap=0.12),
        _clipping_note(
            plot.x_scale,
            scale,
            [
                f"↑ clipped: the peak is {rough(peak)}" if peak > scale.high else ""
                for peak in peaks
            ],
        ),
    ]
    layout = marks.layout(plot.x_scale.axis("input x"), scale.axis("error"), LABEL_ROOM)
    return Chart("along-x", "Where the error is: the three terms, stacked along x", traces, layout)


def _clipping_note(x: Scale, y: Scale, texts: list[str]) -> Trace:
    live = Pick([[text] for text in texts], COMPLEXITY)
    return marks.words("clipping", x.at([0.5]), y.at([0.97]), live, NOISE, "middle center")
