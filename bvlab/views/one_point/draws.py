"""One query point: draw a training set, fit, predict, draw a target, score, and repeat."""

from dataclasses import replace
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.figures.complexity import COMPLEXITY, where
from bvlab.figures.curves import calm_top
from bvlab.figures.fits import FunctionPlot
from bvlab.figures.stacked import Stack
from bvlab.figures.sums import TERMS
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Coarse, FirstN, Pick, Share, after_blank
from bvlab.scene.marks import Area, Dots, Label, Line, note
from bvlab.scene.model import Bar, Button, Chart, Control, Locate, Row, Text
from bvlab.scene.palette import BIAS, INK, MEAN, NOISE, TRUTH, VARIANCE
from bvlab.scene.sums import Sum
from bvlab.simulation.results import Simulation
from bvlab.stats.running import Running

STAGES = ("Training set", "Fit", "Predict", "Target", "Score")
PREDICTED, TARGETED, SCORED = "predicted", "targeted", "scored"
_BINS = 45


class Point:
    """The draws at one query. Tables are (steps, draws)."""

    def __init__(self, result: Simulation, x: float) -> None:
        self.plot = FunctionPlot(result)
        query = self.plot.nearest_query(x)
        self.x, self.truth = float(result.X_query[query, 0]), float(result.truth[query])
        self.predictions = result.predictions[:, :, query]
        self.targets = result.y_query[:, query]
        self.count = len(self.targets)
        self.running = Running.of(self.predictions, self.targets, self.truth)
        terms = result.pointwise
        self.noise = float(terms.noise[0, query])
        self.bias2, self.variance, self.error = (
            term.value[:, query] for term in (terms.bias2, terms.variance, terms.error)
        )
        self.decimals = prose.decimals_for(self.error.min())
        self.unsettled = result.unsettled_at([query])
        self.so_far = self._printed()
        self.clock = self._clock()

    def _printed(self) -> dict[str, Any]:
        """The running moments, rounded so that each line of the derivation adds up."""
        now = {name: after_blank(table, axis=1) for name, table in vars(self.running).items()}
        style = self.decimals, COMPLEXITY, SCORED
        outer, inner = ("miss", "noise", "cross"), ("bias2", "variance")
        loss = Sum([now[name] for name in outer], *style)
        miss = Sum([now[name] for name in inner], *style, total=loss)
        rest = now["noisy_bias2"] - now["bias2"] - now["noise"]
        noisy = Sum([now["bias2"], now["noise"], rest], *style)
        return {
            **dict(zip((*outer, *inner), (*loss.terms, *miss.terms), strict=True)),
            "loss": loss.total,
            "sign": loss.sign,
            "noisy_bias2": noisy,
        }

    def _clock(self) -> Control:
        """Five ticks for each draw, and all that follows from the tick."""
        ticks = np.arange(len(STAGES) * self.count + 1)
        draw, stage = np.divmod(ticks + len(STAGES) - 1, len(STAGES))
        derived = {
            "stage": np.where(ticks, stage + 1, 0),
            "draw": draw,
            "fit shown": draw * (stage >= 1),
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
            Button(self.clock, "Draw one", steps=ticks, seconds=1.2, multiple=ticks),
            Button(self.clock, "Draw a hundred", steps=100 * ticks, seconds=3, multiple=ticks),
            Button(self.clock, "Clear", steps=-ticks * self.count),
        ]


def loop_blocks(point: Point, click: Locate) -> list[Bar | Row | Text]:
    axis = point.plot.axis
    stages = [
        "".join(
            f'<span class="{"bv-now" if number == now else ""}">{number} {name}</span>'
            for number, name in enumerate(STAGES, start=1)
        )
        for now in range(len(STAGES) + 1)
    ]
    buttons = [Button(point.clock, "Next step", steps=1), *point.draw_buttons()]
    words = _at_this_x(point)
    return [
        Bar([*buttons, Text([Pick(stages, "stage")], "steps", "stages")]),
        Row([chart.saying(words) for chart in (_this_draw(point, click), _distributions(point))]),
        Bar([axis.slider(start=2)]),
        words,
    ]


def settling_blocks(point: Point) -> list[Bar | Row | Text]:
    words = sum_so_far(point), _long_run(point)
    return [Bar(point.draw_buttons()), Row([_running_loss(point).saying(*words)], "lower"), *words]


def _this_draw(point: Point, click: Locate) -> Chart:
    plot, x = point.plot, [point.x]
    predictions = after_blank(point.predictions, axis=1)[..., None]
    targets = after_blank(point.targets)[:, None]
    misses = np.concatenate(np.broadcast_arrays(predictions, targets), axis=-1)
    scores = prose.live(
        (predictions - targets) ** 2,
        max(point.decimals - 1, 2),
        COMPLEXITY,
        "score shown",
        before="loss ",
    )
    names = [[f"draw {n}" if n else ""] for n in range(point.count + 1)]
    predicted = plot.heights(predictions, COMPLEXITY, "prediction shown")
    marks = [
        *plot.query_marks({f"x = {prose.number(point.x, 2)}": point.x}),
        *plot.one_dataset(point.count, "draw", "fit shown"),
        Line("miss", x * 2, plot.heights(misses, COMPLEXITY, "score shown"), INK, width=5),
        Dots("prediction", x, predicted, VARIANCE, size=17),
        Dots("target", x, Pick(targets, "target shown"), NOISE, size=17, symbol="x"),
        note("draw", Pick(names, "draw"), x=0.03, y=0.05, side="middle right"),
        note("score", scores, x=0.99, y=0.05, side="middle left"),
    ]
    return replace(plot.chart("function", "One draw", marks, click=click), grow=1.15)


def _piled(values: Floats, scale: Scale) -> Floats:
    """For each draw, how many earlier ones share its bin, plus a half."""
    bins = np.floor(scale.share(values) * _BINS).clip(-1, _BINS)
    order = bins.argsort(kind="stable")
    ranks = np.arange(len(bins)) - np.searchsorted(bins[order], bins[order])
    return ranks[order.argsort()] + 0.5


def _distributions(point: Point) -> Chart:
    """Predictions pile up to the left and targets to the right, on the first chart's scale."""

    def so_far(*ends: Floats | float) -> Pick:
        table = after_blank(np.stack(np.broadcast_arrays(*ends), axis=-1), axis=1)
        return point.plot.heights(table, COMPLEXITY, PREDICTED)

    scale, mean, deviation = point.plot.y_scale, point.running.mean, point.noise**0.5
    piles = np.array([_piled(row, scale) for row in point.predictions])
    left = -0.22 - 0.75 * piles / np.maximum(piles.max(axis=1, keepdims=True), 12)
    deviations = np.linspace(-3.5, 3.5, 61)
    heights = point.truth + deviation * np.r_[deviations[0], deviations, deviations[-1]]
    # The bell is as wide as the piles of targets should grow.
    bin_height = (scale.high - scale.low) / _BINS
    expected = point.count * min(bin_height / (deviation * (2 * np.pi) ** 0.5 or bin_height), 1)
    right = _piled(point.targets, scale)
    width = 0.75 / max(right.max(), expected)
    bell = 0.22 + width * expected * np.r_[0, np.exp(-(deviations**2) / 2), 0]
    spread = point.running.variance**0.5
    predicted = FirstN(Pick(point.predictions, COMPLEXITY), PREDICTED)
    noise = point.truth + deviation * np.array([-1, 1])
    marks = [
        Area("p(t | x)", bell, heights, NOISE),
        Line("outline", bell, heights, NOISE, width=1.5).with_ghost(),
        Dots("targets", 0.22 + width * right, FirstN(point.targets, TARGETED), NOISE, size=6),
        Dots(
            "predictions", Pick(Coarse(left), COMPLEXITY), predicted, VARIANCE, size=6, opacity=0.8
        ),
        Line("truth", [0, 1], [point.truth] * 2, TRUTH, dash="dash"),
        Line("mean", [-1, 0], so_far(mean, mean), MEAN),
        Line("variance", [-0.13] * 2, so_far(mean - spread, mean + spread), VARIANCE, width=7),
        Line("bias", [0, 0], so_far(mean, point.truth), BIAS, width=9),
        Line("noise", [0.13] * 2, noise, NOISE, width=7),
        Label(
            "names",
            [-0.64, 0.03, 0.62],
            Share([0.05] * 3),
            ["√variance", "bias", "√noise"],
            [VARIANCE, BIAS, NOISE],
        ),
    ]
    title = f"{prose.coloured('Predictions', VARIANCE)} beside {prose.coloured('targets', NOISE)}"
    axes = Scale(-1, 1).axis(" ", ticks={}), scale.axis()
    return Chart("distributions", title, marks, *axes, right=8, grow=0.95)


def _running_loss(point: Point) -> Chart:
    scale = Scale.up_to(1.3 * calm_top(point.error, 1))
    layers = np.stack(np.broadcast_arrays(point.noise, point.variance, point.bias2), axis=-1)
    stack = Stack([0, point.count], layers[:, None])
    loss = FirstN(Pick(scale.clip(point.running.loss, beyond=200), COMPLEXITY), SCORED)
    marks = [
        *stack.areas(lambda table: Pick(scale.clip(table, beyond=200), COMPLEXITY), opacity=0.35),
        Line("mean loss", np.arange(1, point.count + 1), loss, INK, width=3.5)
        .reads("mean loss", INK)
        .with_ghost(),
        stack.labels([COMPLEXITY]),
    ]
    axes = Scale(0, point.count).axis("draws", max_ticks=4), scale.axis()
    title = "The mean loss (line), over the sum of the terms"
    return Chart("loss", title, marks, *axes)


def _sum_parts(point: Point) -> list[Any]:
    now = point.so_far
    terms = prose.added(
        prose.term("bias²", now["bias2"], BIAS),
        prose.term("variance", now["variance"], VARIANCE),
        prose.term("noise", now["noise"], NOISE),
        prose.term("cross term", now["cross"]),
    )
    return [*terms, now["sign"], *prose.term("mean loss", now["loss"])]


def sum_so_far(point: Point) -> Text:
    counts = [f"These {n} draws:" if n != 1 else "This draw:" for n in range(point.count + 1)]
    return Text(
        [*prose.aside(Pick(counts, SCORED)), " ", *_sum_parts(point)], "equation", "sum so far"
    )


def _expected(point: Point) -> list[Any]:
    terms = Sum([point.bias2, point.variance, point.noise], point.decimals, COMPLEXITY)
    doubt = where(point.unsettled, f" <small>({prose.TOO_LOW})</small>")
    return [*terms.equation(*TERMS, total="expected loss"), doubt]


def _at_this_x(point: Point) -> Text:
    lead = "The loss is (prediction − target)². Over many draws at this x:"
    return Text([*prose.aside(lead), "<br>", *_expected(point)], "equation", "sum")


def _long_run(point: Point) -> Text:
    lead = "In the long run the cross term vanishes, and they approach "
    return Text([lead, *_expected(point)], "line", "long run")
