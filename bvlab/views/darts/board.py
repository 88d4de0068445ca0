"""Prediction space: each axis is the prediction at one test input, and each dart is one fit."""

from collections.abc import Mapping

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.figures.complexity import COMPLEXITY
from bvlab.scene import prose
from bvlab.scene.axes import Scale, round_up
from bvlab.scene.frames import Coarse, FirstN, Phrases, Pick, Placed, after_blank
from bvlab.scene.marks import Area, Dots, Line, circle, note
from bvlab.scene.model import Chart, Click
from bvlab.scene.palette import BIAS, INK, MEAN, NOISE, TRUTH, VARIANCE
from bvlab.simulation.results import Simulation
from bvlab.stats.running import Running

THROWN, CHOSEN = "thrown", "dart"
MAX_DARTS = 100
_RINGS = np.linspace(0, 2 * np.pi, 61)


class Throws:
    """Darts at two queries. Arrays are (steps, 2, darts), and squared distances sum over both."""

    def __init__(self, result: Simulation, queries: list[int]) -> None:
        self.result, self.queries = result, queries
        self.bullseye = result.truth[queries]
        self.darts = result.predictions[:, :MAX_DARTS, queries].swapaxes(1, 2)
        self.count = self.darts.shape[2]
        self.labels = result.y_query[: self.count, queries].T
        running = Running.of(self.darts, self.labels, self.bullseye[:, None])
        self.mean = running.mean
        self.bias2, self.variance = running.bias2.sum(axis=1), running.variance.sum(axis=1)
        self.noise = running.noise[0, :, -1].sum()

    def reach(self) -> float:
        """Half the board's width: room for most darts at every step but the most extreme."""
        misses = np.abs(self.darts - self.bullseye[:, None]).max(axis=1)
        typical = np.quantile(misses, 0.9, axis=1)
        noise = self.result.pointwise.noise[0, self.queries].max() ** 0.5
        calm = max(typical[0], np.median(typical), 2.4 * noise)
        return Scale.up_to(1.15 * min(max(typical.max(), calm), 1.5 * calm)).high


def _rings(bullseye: Floats, reach: float) -> list[Area]:
    """Rings lie at round distances, and there are always five, so that a redraw is quick."""
    spacing = round_up(reach / 5.9, (1, 2, 2.5, 3, 4, 5, 10))
    radii = [radius if radius < reach else np.nan for radius in spacing * np.arange(1, 6)]
    return [
        Area(
            "ring",
            bullseye[0] + radius * np.cos(_RINGS),
            bullseye[1] + radius * np.sin(_RINGS),
            TRUTH,
            opacity=0.06,
            outlined=True,
        )
        for radius in radii
    ]


def _bullseye(point: Floats) -> Dots:
    return Dots("bullseye", point[:1], point[1:], TRUTH, size=20, symbol="cross")


def _arrow(start: Floats, ends: Floats, reach: float) -> Floats:
    """(..., 2, 5): a line from `start` to each of `ends` (..., 2), and the barbs of its head."""
    tip = ends[..., 0] + 1j * ends[..., 1]
    shaft = tip - complex(*start)
    barb = -np.exp(1j * np.angle(shaft)) * np.minimum(0.12 * reach, np.abs(shaft) / 2)
    path = np.stack(
        [tip - shaft, tip, tip + barb * np.exp(0.45j), tip, tip + barb / np.exp(0.45j)], -1
    )
    return np.stack([path.real, path.imag], axis=-2)


def board(throws: Throws) -> Chart:
    def running(table: Floats) -> Pick:
        return Pick(after_blank(table, axis=1), COMPLEXITY, THROWN)

    reach = throws.reach()
    scales = [Scale(centre - reach, centre + reach) for centre in throws.bullseye]
    x, y = (FirstN(Pick(throws.darts[:, i], COMPLEXITY), THROWN) for i in (0, 1))
    chosen_x, chosen_y = (
        Pick(Coarse(after_blank(throws.darts[:, i, :, None], 1), scales[i]), COMPLEXITY, CHOSEN)
        for i in (0, 1)
    )
    mean_x, mean_y = (running(throws.mean[:, i]) for i in (0, 1))
    arrow = after_blank(_arrow(throws.bullseye, throws.mean.swapaxes(1, 2), reach), axis=1)
    arrow_x, arrow_y = (Pick(Coarse(arrow[:, :, i], scales[i]), COMPLEXITY, THROWN) for i in (0, 1))
    outside = (np.abs(throws.darts - throws.bullseye[:, None]) > reach).any(axis=1).cumsum(axis=1)
    notes = ["", *(f"{n} off the board" for n in range(1, outside.max() + 1))]
    strays = Pick(Phrases(notes, np.pad(outside, ((0, 0), (1, 0)))[..., None]), COMPLEXITY, THROWN)
    centre_x, centre_y = (Placed(np.zeros(1), 0, mean) for mean in (mean_x, mean_y))
    marks = [
        *_rings(throws.bullseye, reach),
        Dots(
            "labels",
            throws.labels[0],
            throws.labels[1],
            NOISE,
            size=8,
            symbol="x-thin",
            opacity=0.55,
        ),
        Dots("darts", x, y, VARIANCE, size=10, opacity=0.85),
        Line(
            "spread", *circle(mean_x, mean_y, running(throws.variance**0.5)), VARIANCE
        ).with_ghost(),
        Dots("chosen", chosen_x, chosen_y, INK, size=21, symbol="circle-open"),
        _bullseye(throws.bullseye),
        Line("bias", arrow_x, arrow_y, BIAS, width=4.5).with_ghost(),
        Dots("mean", centre_x, centre_y, MEAN, size=11, symbol="diamond"),
        note("clipping", strays, x=0.98, colour=NOISE, side="middle left", while_held="hidden"),
    ]
    axes = scales[0].axis("prediction at x₁"), scales[1].axis("prediction at x₂")
    title = (
        f"{prose.coloured('● darts', VARIANCE)} and {prose.coloured('× labels', NOISE)} "
        f"around the {prose.coloured('✚ truth', TRUTH)}"
    )
    return Chart("board", title, marks, *axes, square=True, click=Click(CHOSEN, x, y, first=1))


def four_boards(boards: Mapping[tuple[str, str], Simulation]) -> list[Chart]:
    throws = {corner: Throws(result, [0, 1]) for corner, result in boards.items()}
    reach = 1.1 * max(
        np.quantile(np.abs(each.darts[0].T - each.bullseye), 0.995) for each in throws.values()
    )
    charts = []
    for (bias, variance), each in throws.items():
        result, centre = each.result, each.bullseye
        arrow = _arrow(centre, each.mean[0, :, -1], reach)
        marks = [
            *_rings(centre, reach),
            Dots("darts", each.darts[0, 0], each.darts[0, 1], VARIANCE, opacity=0.8),
            _bullseye(centre),
            Line("bias", arrow[0], arrow[1], BIAS, width=4),
        ]
        x, y = (Scale(at - reach, at + reach).axis(visible=False) for at in centre)
        title = (
            f"{prose.coloured(f'{bias} bias', BIAS)}, "
            f"{prose.coloured(f'{variance} variance', VARIANCE)}"
            f"<small>{result.learner.label}, {result.learner.axis.name} = {result.values[0]}, "
            f"n = {result.X_train.shape[1]}<br>bias² {each.bias2[0, -1]:.2f}, "
            f"variance {each.variance[0, -1]:.2f}</small>"
        )
        phrases = {
            "problem": f"Smooth wave, σ = {result.terms.noise[0] ** 0.5:g}, {each.count} datasets"
        }
        charts.append(Chart(f"{bias}-{variance}", title, marks, x, y, square=True, phrases=phrases))
    return charts
