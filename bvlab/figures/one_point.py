"""One query point: draw a training set, fit, predict, draw a target, score, and repeat."""

from dataclasses import replace
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.figures.complexity import COMPLEXITY
from bvlab.figures.curves import calm_top
from bvlab.figures.fits import FunctionPlot
from bvlab.scene import marks, prose
from bvlab.scene.frames import Coarse, Head, Pick, after_blank
from bvlab.scene.marks import Scale
from bvlab.scene.model import Bar, Button, Chart, Click, Control, Row, Text
from bvlab.scene.palette import BIAS, INK, MEAN, NOISE, TRUTH, VARIANCE
from bvlab.simulation.results import Simulation
from bvlab.stats.running import Running

STAGES = ("Training set", "Fit", "Predict", "Target", "Score")
#: Later draws are scored but not pictured: their curves would be too much to send.
PICTURED = 100
PREDICTED, TARGETED, SCORED = "predicted", "targeted", "scored"
_BINS = 45


class Point:
    """The draws at one query. Tables are (steps, draws)."""

    def __init__(self, result: Simulation, x: float) -> None:
        self.plot = FunctionPlot(result)
        query = self.plot.nearest_query(x)
        self.x, self.truth = float(result.X_query[query, 0]), float(result.truth[query])
        self.predictions = result.predictions[result.order, :, query]
        self.targets = result.y_query[:, query]
        self.count = len(self.targets)
        self.running = Running.of(self.predictions, self.targets, self.truth)
        terms = result.pointwise
        self.noise = float(terms.noise[0, query])
        self.bias2, self.variance, self.error = (
            term.value[result.order, query] for term in (terms.bias2, terms.variance, terms.error)
        )
        self.decimals = prose.decimals_for(self.error.min())
        self.so_far = {
            name: prose.numbers(after_blank(table, axis=1), self.decimals, COMPLEXITY, SCORED)
            for name, table in vars(self.running).items()
            if name != "mean"
        }
        self.clock = self._clock()

    def _clock(self) -> Control:
        """Five ticks for each draw, and all that follows from the tick."""
        ticks = np.arange(len(STAGES) * self.count + 1)
        draw, stage = np.divmod(ticks + len(STAGES) - 1, len(STAGES))
        pictured = np.where(draw <= PICTURED, draw, 0)
        derived = {
            "stage": np.where(ticks, stage + 1, 0),
            "draw": draw,
            "data shown": pictured,
            "fit shown": pictured * (stage >= 1),
            "prediction shown": draw * (stage >= 2),
            "target shown": draw * (stage >= 3),
            "score shown": draw * (stage >= 4),
            PREDICTED: draw - (stage < 2),
            TARGETED: draw - (stage < 3),
            SCORED: draw - (stage < 4),
        }
        start = len(STAGES) * min(40, self.count)
        tables = {name: table.tolist() for name, table in derived.items()}
        return Control("tick", ticks.tolist(), [], start, derived=tables)

    def draw_buttons(self) -> list[Button]:
        ticks = len(STAGES)
        return [
            Button(self.clock, "Draw one", ticks, seconds=1.2, unit=ticks),
            Button(self.clock, "Draw a hundred", 100 * ticks, seconds=3, unit=ticks),
            Button(self.clock, "Clear", -ticks * self.count),
        ]


def loop_blocks(point: Point) -> list[Bar | Row | Text]:
    axis = point.plot.axis
    stages = [
        "".join(
            f'<span class="{"bv-now" * (number == now)}">{number} {name}</span>'
            for number, name in enumerate(STAGES, start=1)
        )
        for now in range(len(STAGES) + 1)
    ]
    buttons = [Button(point.clock, "Next step", 1), *point.draw_buttons()]
    return [
        Bar([axis.slider(start=2)]),
        Bar([*buttons, Text([Pick(stages, "stage")], "steps", "stages")]),
        Row([_this_draw(point), _distributions(point), _running_loss(point)], size="medium"),
        _sum_so_far(point),
        _long_run(point),
    ]


def _this_draw(point: Point) -> Chart:
    plot, x = point.plot, [point.x]
    predictions = after_blank(plot.y_scale.clip(point.predictions), axis=1)[..., None]
    targets = after_blank(plot.y_scale.clip(point.targets))[:, None]
    gaps = np.concatenate(np.broadcast_arrays(predictions, targets), axis=-1)
    losses = prose.numbers((point.predictions - point.targets) ** 2, 2)
    scores = [[[""], *([f"loss {loss}"] for loss in row)] for row in losses]
    names = [
        [f"draw {n}" + ", not pictured" * (n > PICTURED) if n else ""]
        for n in range(point.count + 1)
    ]
    foot = plot.y_scale.at([0.05])
    traces = [
        *plot.query_marks({f"x = {prose.number(point.x, 2)}": point.x}),
        *plot.one_dataset(PICTURED, "data shown", "fit shown"),
        marks.line("miss", x * 2, Pick(Coarse(gaps), COMPLEXITY, "score shown"), INK, width=5),
        marks.dots(
            "prediction", x, Pick(Coarse(predictions), COMPLEXITY, "prediction shown"), VARIANCE, 17
        ),
        marks.dots("target", x, Pick(targets, "target shown"), NOISE, 17, "x"),
        marks.words("draw", plot.x_scale.at([0.03]), foot, Pick(names, "draw"), INK),
        marks.words(
            "score",
            plot.x_scale.at([0.99]),
            foot,
            Pick(scores, COMPLEXITY, "score shown"),
            INK,
            "middle left",
        ),
    ]
    chart = plot.chart("function", "One draw", traces, right=8)
    return replace(chart, click=Click(hint="Click to move x"), grow=1.15)


def _stacked(values: Floats, scale: Scale) -> Floats:
    """For each draw, how many earlier ones share its bin, plus a half."""
    bins = np.floor(scale.share(values) * _BINS).clip(-1, _BINS)
    order = bins.argsort(kind="stable")
    ranks = np.arange(len(bins)) - np.searchsorted(bins[order], bins[order])
    return ranks[order.argsort()] + 0.5


def _distributions(point: Point) -> Chart:
    """Predictions pile up to the left and targets to the right, on the first chart's scale."""

    def so_far(*ends: Floats | float) -> Pick:
        table = np.stack(np.broadcast_arrays(*ends), axis=-1)
        return Pick(Coarse(after_blank(scale.clip(table), axis=1)), COMPLEXITY, PREDICTED)

    scale, mean, deviation = point.plot.y_scale, point.running.mean, point.noise**0.5
    piles = np.array([_stacked(row, scale) for row in point.predictions])
    left = -0.22 - 0.75 * piles / np.maximum(piles.max(axis=1, keepdims=True), 12)
    heights = point.truth + deviation * np.linspace(-3.5, 3.5, 61)
    # The bell is as wide as the piles of targets should grow.
    bin_height = (scale.high - scale.low) / _BINS
    expected = point.count * min(bin_height / (deviation * (2 * np.pi) ** 0.5 or bin_height), 1)
    right = _stacked(point.targets, scale)
    unit = 0.75 / max(right.max(), expected)
    bell = 0.22 + unit * expected * np.exp(-(np.linspace(-3.5, 3.5, 61) ** 2) / 2)
    spread = point.running.variance**0.5
    traces = [
        marks.area(
            "p(t | x)", np.r_[0.22, bell, 0.22], np.r_[heights[0], heights, heights[-1]], NOISE
        ),
        marks.dots("targets", 0.22 + unit * right, Head(point.targets, TARGETED), NOISE, 6),
        marks.dots(
            "predictions",
            Pick(Coarse(left), COMPLEXITY),
            Head(Pick(point.predictions, COMPLEXITY), PREDICTED),
            VARIANCE,
            6,
            opacity=0.8,
        ),
        marks.line("truth", [0, 1], [point.truth] * 2, TRUTH, dash="dash"),
        marks.line("mean", [-1, 0], so_far(mean, mean), MEAN),
        marks.line("variance", [-0.13] * 2, so_far(mean - spread, mean + spread), VARIANCE, 7),
        marks.line("bias", [0, 0], so_far(mean, point.truth), BIAS, 9),
        marks.line("noise", [0.13] * 2, point.truth + deviation * np.array([-1, 1]), NOISE, 7),
        marks.words(
            "names",
            [-0.68, 0, 0.6],
            scale.at([0.05] * 3),
            ["√variance", "bias", "√noise"],
            [VARIANCE, BIAS, NOISE],
            "middle center",
        ),
    ]
    layout = marks.layout(Scale(-1, 1).axis(" ", tickvals=[]), scale.axis(), right=8)
    title = f"{prose.coloured('Predictions', VARIANCE)} beside {prose.coloured('p(t | x)', NOISE)}"
    return Chart("distributions", title, traces, layout, grow=0.9)


def _running_loss(point: Point) -> Chart:
    calm = calm_top(point.error, 1)
    scale = Scale(0, 1.35 * calm if calm > 1e-12 else 1)
    layers = [
        ("noise", NOISE, point.noise),
        ("variance", VARIANCE, point.variance),
        ("bias²", BIAS, point.bias2),
    ]
    traces, labels, bottom = [], [], np.zeros_like(point.error)
    for name, colour, height in layers:
        top = bottom + height
        outline = Pick(scale.clip(np.column_stack([bottom, top, top, bottom])), COMPLEXITY)
        traces.append(marks.area(name, [0, 0, point.count, point.count], outline, colour, 0.35))
        labels.append((name, colour, (bottom + top) / 2))
        bottom = top
    loss = Head(Pick(Coarse(scale.clip(point.running.loss)), COMPLEXITY), SCORED)
    notes = [["↑ off the chart" if error > scale.high else ""] for error in point.error]
    traces += [
        marks.line("mean loss", np.arange(1, point.count + 1), loss, INK, width=3.5),
        marks.end_labels(point.count, scale, labels, by=[COMPLEXITY]),
        marks.words(
            "clipping", [point.count], scale.at([0.96]), Pick(notes, COMPLEXITY), INK, "middle left"
        ),
    ]
    layout = marks.layout(Scale(0, point.count).axis("draws", nticks=4), scale.axis(), right=72)
    return Chart("loss", "Mean loss (line) settles on the sum", traces, layout)


def sum_parts(point: Point) -> list[Any]:
    now = point.so_far
    return prose.equation(
        prose.term("bias²", now["bias2"], BIAS),
        prose.term("variance", now["variance"], VARIANCE),
        prose.term("noise", now["noise"], NOISE),
        prose.term("cross term", now["cross"]),
        total=prose.term("mean loss", now["loss"]),
    )


def _sum_so_far(point: Point) -> Text:
    counts = [f"These {n} draws:" if n != 1 else "This draw:" for n in range(point.count + 1)]
    return Text(
        [*prose.aside(Pick(counts, SCORED)), " ", *sum_parts(point)], "equation", "sum so far"
    )


def _long_run(point: Point) -> Text:
    def live(table: Floats | float) -> Any:
        return prose.numbers(np.broadcast_to(table, point.error.shape), point.decimals, COMPLEXITY)

    parts = prose.equation(
        prose.term("bias²", live(point.bias2), BIAS),
        prose.term("variance", live(point.variance), VARIANCE),
        prose.term("noise", live(point.noise), NOISE),
        total=prose.term("expected loss", live(point.error)),
    )
    doubt = point.plot.axis.where_unsettled(point.plot.result.unsettled, " (unsettled)")
    return Text(
        ["In the long run the cross term vanishes, and they approach ", *parts, doubt], "line"
    )
