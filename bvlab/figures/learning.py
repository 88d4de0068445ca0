"""The charts of a diagnosis: the learning curve with its forecast, and the choice of setting."""

from html import escape
from typing import Any

import numpy as np

from bvlab.figures.complexity import ComplexityAxis
from bvlab.figures.curves import calm_top
from bvlab.figures.sizes import count_axis
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Share
from bvlab.scene.marks import Area, Dots, Line, Mark, Words, there_and_back
from bvlab.scene.model import Chart
from bvlab.scene.palette import BIAS, HELD_OUT, INK, NOISE, VARIANCE, Colour
from bvlab.stats.losses import LOSSES


def learning_chart(found: Any, log: bool = False) -> Chart:
    """`found` is a `Diagnosis`."""
    curve, ahead = found.learning_curve, found.forecast
    sizes, errors = np.r_[curve.rows, ahead.rows], np.r_[curve.error, ahead.error]
    # The largest measured size lies too close to the table's own for a label.
    _, x = count_axis(np.delete(sizes, len(curve) - 1), "training rows", sizes)
    measured, future = np.split(np.log(sizes), [len(curve)])
    high, low = (found.error * (1 - ahead[end].to_numpy()) for end in ("gain_low", "gain_high"))
    scale = Scale.up_to(1.15 * min(errors.max(), 5 * curve.error.iloc[-1]))
    if found.baseline_error < 2 * scale.high:
        scale = Scale.up_to(max(0.9 * scale.high, 1.18 * found.baseline_error))
    if log:
        scale = Scale.logarithmic(np.nanmin([*curve.variance, *low]), errors.max())

    def line(
        name: str, at: Any, heights: Any, rows: Any, colour: Colour, **style: Any
    ) -> list[Mark]:
        texts = prose.numbers(heights, prose.decimals_for(found.error))
        readings = [f"{text} with {n:,} rows" for text, n in zip(texts, rows, strict=True)]
        return [
            Line(name, at, scale.clip(heights), colour, **style).reads(name, colour, readings),
            Dots(f"{name} points", at, scale.clip(heights), colour, size=10),
        ]

    def label(text: str, at: Any, height: float, colour: Colour, side: str) -> Words:
        """A little off its line."""
        share = scale.share(height) + (0.015 if side.startswith("top") else -0.02)
        return Words(f"{text} label", at, scale.at([share]), [text], colour, side=side)

    whiskers = scale.clip(curve.error.to_numpy()[:, None] + np.outer(curve.error_se, [-1, 1]))
    band = there_and_back(future, future), scale.clip(there_and_back(high, low))
    baseline, under = found.baseline_error, scale.share(low[-1]) > 0.1
    marks: list[Mark] = [
        Area("interval", *band, HELD_OUT),
        Line("baseline", Share([0, 1]), scale.clip([baseline] * 2), NOISE, width=2, dash="dot"),
        Line("today", future[[0, 0]], Share([0, 0.93]), INK, width=1.5, opacity=0.45),
        Words("your rows", future[:1], Share([0.97]), ["your rows"], INK),
        Line("standard error", measured[:, None].repeat(2, axis=1), whiskers, INK, width=1.5),
        *line("error", measured, curve.error, curve.rows, INK, width=4.5),
        *line("forecast", future, ahead.error, ahead.rows, HELD_OUT, width=4.5, dash="dash"),
        label(
            "forecast",
            future[-1:],
            low[-1] if under else high[-1],
            HELD_OUT,
            "bottom left" if under else "top left",
        ),
    ]
    if len(curve) > 1:
        marks.append(label("\u00a0error", measured[-2:-1], curve.error.iloc[-2], INK, "top right"))
    if baseline < scale.high:
        side = "top left" if baseline > found.error else "bottom left"
        marks.append(label("ignoring the features", Share([0.99]), baseline, NOISE, side))
    if (split := curve.variance.notna().to_numpy()).any():
        terms = [
            ("bias² + noise", curve.bias2_noise[split], BIAS),
            ("variance", curve.variance[split], VARIANCE),
        ]
        terms.sort(key=lambda term: term[1].iloc[-1])
        ends = [heights.iloc[-1] for _, heights, _ in terms]
        gaps = np.diff(scale.share([0, *ends, curve.error[split].iloc[-1]]))
        for rank, (name, heights, colour) in enumerate(terms):
            # Falling curves leave room below to the left, and above to the right.
            side = "bottom left" if gaps[rank] > (gaps[2] if rank else 0.09) else "top right"
            marks += line(name, measured[split], heights, curve.rows[split], colour)
            marks.append(label(name, measured[split][-1:], ends[rank], colour, side))
    y = scale.axis(LOSSES[found.loss_name].title)
    return Chart(
        "curve",
        f"The learning curve of {escape(found.name)}",
        marks,
        x,
        y,
        right=24,
        grow=1.6,
    )


def setting_chart(found: Any) -> Chart:
    axis, best = ComplexityAxis(found.learner, found.values), [int(found.path.argmin())]
    scale = Scale.up_to(1.2 * calm_top(found.path, 1.15))
    texts = prose.numbers(found.path, prose.decimals_for(found.error))
    readings = [f"{text} at {label}" for text, label in zip(texts, axis.labels, strict=True)]
    marks = [
        Line("validation", axis.places, scale.clip(found.path), HELD_OUT, width=5).reads(
            "validation loss", HELD_OUT, readings
        ),
        Dots("chosen", axis.places[best], found.path[best], INK, size=19, symbol="star"),
    ]
    title = f"Validation picks {escape(found.setting)}"
    return Chart("setting", title, marks, axis.axis(), scale.axis(LOSSES[found.loss_name].title))
