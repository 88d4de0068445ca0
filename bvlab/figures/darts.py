"""Prediction space: each axis is the prediction at one test input, and each dart is one fit."""

from collections.abc import Mapping
from dataclasses import replace
from html import escape
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.fits import FunctionPlot
from bvlab.scene import marks, prose
from bvlab.scene.frames import Head, Pick, Placed, after_blank
from bvlab.scene.marks import Scale
from bvlab.scene.model import Bar, Button, Chart, Click, Control, Row, Scene, Slider, Text, Trace
from bvlab.scene.palette import BIAS, INK, MEAN, NOISE, TRUTH, VARIANCE
from bvlab.scene.prose import BIAS2_WORD, VARIANCE_WORD
from bvlab.simulation.results import Simulation
from bvlab.stats.running import Running

THROWN, CHOSEN = "thrown", "dart"
MAX_DARTS = 100


class Throws:
    """Darts at two queries. Arrays are (steps, 2, darts), and squared distances sum over both."""

    def __init__(self, result: Simulation, queries: list[int]) -> None:
        self.result, self.queries = result, queries
        self.bullseye = result.truth[queries]
        self.darts = result.predictions[result.order][:, :MAX_DARTS][..., queries].swapaxes(1, 2)
        self.count = self.darts.shape[2]
        self.labels = result.y_query[: self.count, queries].T
        running = Running.of(self.darts, self.labels, self.bullseye[:, None])
        self.mean = running.mean
        self.bias2, self.variance = running.bias2.sum(axis=1), running.variance.sum(axis=1)
        self.noise = running.noise[0, :, -1].sum()

    def reach(self) -> float:
        """Half the board's width: room for most darts at every step but the wildest."""
        misses = np.abs(self.darts - self.bullseye[:, None]).max(axis=1)
        typical = np.quantile(misses, 0.9, axis=1)
        calm = max(
            typical[0], np.median(typical), np.abs(self.labels.T - self.bullseye).max() / 1.2
        )
        return float(1.25 * min(max(typical.max(), calm), 1.5 * calm)) or 1.0


def darts_scene(
    result: Simulation, x1: float, x2: float, boards: Mapping[tuple[str, str], Simulation] | None
) -> Scene:
    plot = FunctionPlot(result)
    throws = Throws(result, [plot.nearest_query(x) for x in (x1, x2)])
    count = throws.count
    thrown = Control.counting(THROWN, count, start=min(30, count))
    chosen = Control.counting(CHOSEN, count, thrown.start, "no. {}", follows=THROWN)
    blocks: list[Bar | Row | Text] = [
        Bar([plot.axis.slider(start=2)]),
        Bar(
            [
                Button(thrown, "Throw one", 1),
                Button(thrown, "Throw ten", 10, seconds=1.5),
                Button(thrown, f"Throw all {count}", count, seconds=3),
                Button(thrown, "Clear", -count),
                Slider(chosen, "Chosen dart"),
            ]
        ),
        Row([_chosen_fit(plot, throws), _board(throws), _readings(plot.axis, throws)], size="main"),
        _verdict(plot.axis, throws),
    ]
    return Scene(blocks + (four_boards(boards) if boards else []))


def _chosen_fit(plot: FunctionPlot, throws: Throws) -> Chart:
    x = throws.result.X_query[throws.queries, 0]
    heights = after_blank(plot.y_scale.clip(throws.darts.swapaxes(1, 2)), axis=1)
    traces = [
        *plot.query_marks({"x₁": x[0], "x₂": x[1]}),
        *plot.one_dataset(throws.count, CHOSEN, CHOSEN),
        marks.dots("predictions", x, Pick(heights, COMPLEXITY, CHOSEN), VARIANCE, 16),
    ]
    title = f"One {prose.coloured('fit', VARIANCE)}"
    return replace(
        plot.chart("function", title, traces, right=8), click=Click(hint="Click to move x₁ or x₂")
    )


def _rings(bullseye: Floats, reach: float) -> list[Trace]:
    gap = marks.round_up(reach / 6)
    return [
        marks.area("ring", *marks.circle(bullseye[0], bullseye[1], radius), TRUTH, opacity=0.06)
        | {"line": {"color": TRUTH.faded(0.4), "width": 1}}
        for radius in np.arange(gap, reach, gap)
    ]


def _bullseye(point: Floats) -> Trace:
    return marks.dots("bullseye", point[:1], point[1:], TRUTH, 20, "cross")


def _arrow(start: Floats, ends: Floats, reach: float) -> Floats:
    """(..., 2, 5): a line from `start` to each of `ends` (..., 2), and the barbs of its head."""
    tip = ends[..., 0] + 1j * ends[..., 1]
    shaft = tip - complex(*start)
    barb = -np.exp(1j * np.angle(shaft)) * np.minimum(0.12 * reach, np.abs(shaft) / 2)
    path = np.stack(
        [tip - shaft, tip, tip + barb * np.exp(0.45j), tip, tip + barb / np.exp(0.45j)], -1
    )
    return np.stack([path.real, path.imag], axis=-2)


def _board(throws: Throws) -> Chart:
    def running(table: Floats) -> Pick:
        return Pick(after_blank(table, axis=1), COMPLEXITY, THROWN)

    reach = throws.reach()
    scales = [Scale(centre - reach, centre + reach) for centre in throws.bullseye]
    x, y = (Head(Pick(throws.darts[:, i], COMPLEXITY), THROWN) for i in (0, 1))
    chosen = (Pick(after_blank(throws.darts[:, i, :, None], 1), COMPLEXITY, CHOSEN) for i in (0, 1))
    mean_x, mean_y = (running(throws.mean[:, i]) for i in (0, 1))
    arrow = _arrow(throws.bullseye, throws.mean.swapaxes(1, 2), reach)
    outside = (np.abs(throws.darts - throws.bullseye[:, None]) > reach).any(axis=1).cumsum(axis=1)
    notes = [[[""], *([f"{n} off the board" if n else ""] for n in row)] for row in outside]
    centre = [Placed(np.zeros(1), 0, mean) for mean in (mean_x, mean_y)]
    traces = [
        *_rings(throws.bullseye, reach),
        marks.dots("labels", throws.labels[0], throws.labels[1], NOISE, 8, "x-thin", 0.55),
        marks.dots("darts", x, y, VARIANCE, 10, opacity=0.85),
        marks.line(
            "spread", *marks.circle(mean_x, mean_y, running(throws.variance**0.5)), VARIANCE
        ),
        marks.dots("chosen", next(chosen), next(chosen), INK, 21, "circle-open"),
        _bullseye(throws.bullseye),
        marks.line("bias", running(arrow[:, :, 0]), running(arrow[:, :, 1]), BIAS, width=4.5),
        marks.dots("mean", centre[0], centre[1], MEAN, 11, "diamond"),
        marks.words(
            "clipping",
            scales[0].at([0.98]),
            scales[1].at([0.96]),
            Pick(notes, COMPLEXITY, THROWN),
            NOISE,
            "middle left",
        ),
    ]
    layout = marks.square_layout(
        scales[0].axis("prediction at x₁"), scales[1].axis("prediction at x₂")
    )
    title = (
        f"{prose.coloured('● darts', VARIANCE)} and {prose.coloured('× labels', NOISE)} "
        f"around the {prose.coloured('✚ truth', TRUTH)}"
    )
    return Chart("board", title, traces, layout, Click(CHOSEN, x, y, first=1), grow=1.45)


def _readings(axis: ComplexityAxis, throws: Throws) -> Text:
    terms, order = throws.result.pointwise, throws.result.order
    limits = [
        t[order][:, throws.queries].sum(axis=1)
        for t in (terms.bias2.value, terms.variance.value, terms.noise)
    ]
    noise = np.full_like(throws.bias2, throws.noise)
    rows = [
        ("bias²", "arrow length²", BIAS, throws.bias2, limits[0]),
        ("variance", "circle radius²", VARIANCE, throws.variance, limits[1]),
        ("noise", "labels’ spread²", NOISE, noise, limits[2]),
        ("error", "their sum", INK, throws.bias2 + throws.variance + noise, sum(limits)),
    ]
    decimals = prose.decimals_for(float(np.min(sum(limits))))
    parts: list[Any] = [
        "<table><thead><tr><th>term</th><th>these<br>",
        Pick([f"{n} dart{'s' * (n != 1)}" for n in range(throws.count + 1)], THROWN),
        "</th><th>long<br>run</th></tr></thead><tbody>",
    ]
    for name, meaning, colour, now, limit in rows:
        parts += [
            f'<tr class="bv-{colour.name}"><th>{name}<small>{meaning}</small></th>',
            f'<td data-term="{name}"><b>',
            prose.numbers(after_blank(now, axis=1), decimals, COMPLEXITY, THROWN),
            "</b></td><td>",
            prose.numbers(limit, decimals, COMPLEXITY),
            "</td></tr>",
        ]
    doubt = axis.where_unsettled(
        throws.result.unsettled, "<small>The long run is unsettled here.</small>"
    )
    return Text([*parts, "</tbody></table>", doubt], "panel", "readings")


def _verdict(axis: ComplexityAxis, throws: Throws) -> Text:
    def sentence(label: str, count: int, bias2: float, variance: float) -> str:
        if count < 2:
            return "Each dart is the pair of predictions from one training set. Throw a few."
        if bias2 + variance < 1e-20:
            return f"At {label} every dart hits the bullseye."
        if bias2 > 2 * variance:
            return (
                f"At {label} the darts land together but off the mark: more {BIAS2_WORD} than "
                f"{VARIANCE_WORD}."
            )
        if variance > 2 * bias2:
            return (
                f"At {label} the darts scatter around the bullseye: more {VARIANCE_WORD} than "
                f"{BIAS2_WORD}."
            )
        return f"At {label} the darts miss through {BIAS2_WORD} and {VARIANCE_WORD} alike."

    table = [
        [
            sentence(escape(label), n, *terms)
            for n, terms in enumerate(zip([0, *b], [0, *v], strict=True))
        ]
        for label, b, v in zip(
            axis.labels, throws.bias2.tolist(), throws.variance.tolist(), strict=True
        )
    ]
    return Text([Pick(table, COMPLEXITY, THROWN)])


def four_boards(boards: Mapping[tuple[str, str], Simulation]) -> list[Bar | Row | Text]:
    throws = {corner: Throws(result, [0, 1]) for corner, result in boards.items()}
    reach = 1.1 * max(
        np.quantile(np.abs(each.darts[0].T - each.bullseye), 0.995) for each in throws.values()
    )
    charts = []
    for (bias, variance), each in throws.items():
        result, centre = each.result, each.bullseye
        arrow = _arrow(centre, each.mean[0, :, -1], reach)
        traces = [
            *_rings(centre, reach),
            marks.dots("darts", each.darts[0, 0], each.darts[0, 1], VARIANCE, 7, opacity=0.8),
            _bullseye(centre) | {"opacity": 0.8},
            marks.line("bias", arrow[0], arrow[1], BIAS, width=4),
        ]
        axes = (Scale(at - reach, at + reach).axis(visible=False) for at in centre)
        title = (
            f"{prose.coloured(f'{bias} bias', BIAS)}, "
            f"{prose.coloured(f'{variance} variance', VARIANCE)}"
            f"<small>{result.learner.label}, {result.learner.axis.name} = {result.values[0]}, "
            f"n = {result.X_train.shape[1]}<br>bias² {each.bias2[0, -1]:.2f}, "
            f"variance {each.variance[0, -1]:.2f}</small>"
        )
        charts.append(Chart(f"{bias}-{variance}", title, traces, marks.square_layout(*axes)))
    heading = "The four classic boards: real fits to the smooth wave, on one scale"
    return [Text([heading], "heading"), Row(charts, size="short")]
