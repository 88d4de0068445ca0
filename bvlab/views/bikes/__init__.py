"""The tour's figures: one concrete example in real units, with one new thing on each chart."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.curves import term_curves, u_curve
from bvlab.figures.sums import TERMS, printed_terms
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Coarse, FirstN, Pick
from bvlab.scene.marks import Area, Dots, Line, Mark, note, there_and_back
from bvlab.scene.model import Bar, Button, Chart, Control, Row, Scene, Slider, Text
from bvlab.scene.palette import BIAS, HELD_OUT, INK, MEAN, NOISE, TRUTH, VARIANCE, Colour
from bvlab.scene.prose import coloured
from bvlab.simulation.results import Simulation
from bvlab.views.base import Run, View
from bvlab.views.bikes.experiment import CLOSES, DAYS_KEPT, OPENS, QUERIES_A_COUNT, BikesRun
from bvlab.views.settings import Range, Settings

DAY, DAYS = "day", "days"
#: How many points of the days' curves, laid end to end, are drawn.
_POINTS = "points of the days"
NOISE_IN_BIKES = Range("noise", "Noise, in bikes", 20, range(0, 31, 2), seconds=4)
_HIRES = Scale(0, 235)
_CURVE = coloured("curve", VARIANCE)


def _chart(name: str, title: str, marks: Sequence[Mark]) -> Chart:
    hours = Scale(OPENS - 0.4, CLOSES + 0.4).axis(
        ticks={hour: f"{hour}:00" for hour in (6, 9, 12, 15, 18, 21)}
    )
    return Chart(name, title, marks, hours, _HIRES.axis("bikes hired in half an hour"), right=6)


def _heights(table: Floats, *by: str) -> Pick:
    return Pick(Coarse(table, _HIRES), *by)


def scene(settings: Settings, run: Run) -> Scene:
    result = run(BikesRun(settings[NOISE_IN_BIKES]))
    numbers = list(range(1, DAYS_KEPT))
    day = Control(DAY, numbers, [f"day {number}" for number in numbers], start=0)
    # Each curve is followed by a break.
    points = {_POINTS: [number * (len(result.truth) + 1) for number in numbers]}
    days = Control(DAYS, numbers, list(map(str, numbers)), start=len(numbers) - 1, derived=points)
    u, curves = u_curve(result, checks=None), term_curves(result)
    errors = u.chart("error", "The test error, squared", "", curves, u.scale(curves))
    widgets: list[Slider | Button] = [
        _slider(u.axis),
        Button(day, "Another day", steps=1),
        Slider(days, "Days", seconds=[0.15] * len(numbers)),
    ]
    total = Text(printed_terms(result).equation(*TERMS, total="error"), "equation", "sum")
    rows = [Row([chart]) for chart in (*_one_day(result), *_many_days(result), errors)]
    return Scene("Bikes", [rows[0], Bar(widgets)], [*rows[1:], *_misses(result), total])


def _slider(axis: ComplexityAxis) -> Slider:
    slider = axis.slider(start=0, along="error")
    labels = [f"{value} of {len(axis.values)}" for value in axis.values]
    return replace(slider, label="Flexibility", control=replace(slider.control, labels=labels))


def _one_day(result: Simulation) -> list[Chart]:
    x, times, fits = result.X_query[:, 0], result.X_train[0, :, 0], result.predictions[:, :-1]
    today, tomorrow = result.y_train[:-1], result.y_train[1:]
    counts = Dots("counts", times, Pick(today, DAY), INK, size=9).reads("bikes:", NOISE)
    fit = Line("fit", x, _heights(fits, COMPLEXITY, DAY), VARIANCE, width=3.5).reads(
        "it expects", VARIANCE
    )

    def misses(targets: Floats) -> Pick:
        ends = np.broadcast_arrays(fits[..., ::QUERIES_A_COUNT], targets)
        return _heights(np.stack(ends, axis=-1), COMPLEXITY, DAY)

    def named(text: str) -> Mark:
        texts = [[text.format(day, day + 1)] for day in range(1, DAYS_KEPT)]
        return note("day", Pick(texts, DAY), x=0.02, side="middle right")

    columns = times[:, None].repeat(2, axis=1)
    own = Line("misses", columns, misses(today), NOISE, width=1.5)
    new = [
        Line("misses", columns, misses(tomorrow), HELD_OUT, width=2),
        fit,
        Dots("counts", times, Pick(tomorrow, DAY), HELD_OUT, size=11, symbol="diamond"),
        named("curve from day {}, counts from day {}"),
    ]
    truth = f"The counts around the {coloured('true pattern', TRUTH)}"
    return [
        _chart("counts", "One day’s counts", [counts, named("day {}")]),
        _chart("fit", f"A {_CURVE} fitted to one day", [own, fit, counts, named("day {}")]),
        _chart("new-day", f"Yesterday’s {_CURVE}, {coloured('today’s counts', HELD_OUT)}", new),
        _chart("noise", truth, [_truth(result), counts, named("day {}")]),
    ]


def _truth(result: Simulation) -> Line:
    line = Line("truth", result.X_query[:, 0], result.truth, TRUTH, width=3.5, dash="dash")
    return line.reads("true pattern", TRUTH)


def _many_days(result: Simulation) -> list[Chart]:
    x, mean = result.X_query[:, 0], result.mean_prediction
    curves = np.pad(result.predictions[:, :-1], ((0, 0), (0, 0), (0, 1)), constant_values=np.nan)
    heights = FirstN(_heights(curves.reshape(len(curves), -1), COMPLEXITY), _POINTS)
    fits = Line(
        "fits", np.tile(np.r_[x, np.nan], DAYS_KEPT - 1), heights, VARIANCE, width=1.4, opacity=0.45
    )
    average = Line("mean fit", x, _heights(mean, COMPLEXITY), MEAN, width=5).reads("average", BIAS)
    gap = _heights(there_and_back(mean, result.truth), COMPLEXITY)
    bias = Area("bias", there_and_back(x, x), gap, BIAS, opacity=0.3).reads("a gap of", BIAS)
    mean_word = coloured("average curve", MEAN)
    return [
        _chart("days", f"One {_CURVE} for each day", [fits]),
        _chart(
            "bias",
            f"The {mean_word} and the {coloured('true pattern', TRUTH)}",
            [bias, average, _truth(result)],
        ).ignoring(NOISE_IN_BIKES.name),
        _chart("variance", f"Each day’s {_CURVE} around the {mean_word}", [fits, average]),
    ]


def _misses(result: Simulation) -> list[Text]:
    def typical(name: str, squares: Floats, colour: Colour, *by: str) -> list[Any]:
        return [
            *prose.term(name, prose.live(squares**0.5, 0, COMPLEXITY, *by), colour),
            "\u00a0bikes",
        ]

    fits = result.predictions[:, :-1, ::QUERIES_A_COUNT]
    own, new = (((fits - y) ** 2).mean(axis=2) for y in (result.y_train[:-1], result.y_train[1:]))
    lines = {
        "miss": typical("Training error:", own, INK, DAY),
        "misses": [
            *typical("Training error:", own, INK, DAY),
            "; ",
            *typical("test error:", new, HELD_OUT, DAY),
        ],
        "gap": typical("Typical gap:", result.terms.bias2.value, BIAS),
        "spread": typical("Typical spread:", result.terms.variance.value, VARIANCE),
    }
    return [Text(parts, "equation", name) for name, parts in lines.items()]


VIEW = View("bikes", "Bikes", [NOISE_IN_BIKES], scene, seconds_each=lambda settings: 0.02)
