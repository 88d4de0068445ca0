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
from bvlab.scene.palette import BIAS, HELD_OUT, INK, NOISE, VARIANCE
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
        top = 2 * max(errors.max(), 1e-300)
        scale = Scale(max(np.nanmin([*curve.variance, *low]) / 2, top / 1e5), top, log)

    def line(name: str, at: Any, heights: Any, rows: Any, colour: Any, **style: Any) -> list[Mark]:
        texts = prose.numbers(heights, prose.decimals_for(found.error))
        readings = [f"{text} with {n:,} rows" for text, n in zip(texts, rows, strict=True)]
        return [
            Line(name, at, scale.clip(heights), colour, **style).reads(name, colour, readings),
            Dots(f"{name} points", at, scale.clip(heights), colour, size=10),
        ]

    whiskers = curve.error.to_numpy()[:, None] + np.outer(curve.error_se, [-1, 1])
    marks: list[Mark] = [
        Area(
            "interval",
            there_and_back(future, future),
            scale.clip(there_and_back(high, low)),
            HELD_OUT,
        ),
        Line(
            "baseline",
            Share([0, 1]),
            scale.clip([found.baseline_error] * 2),
            NOISE,
            width=2,
            dash="dot",
        ),
        Line("today", future[[0, 0]], Share([0, 0.93]), INK, width=1.5, opacity=0.45),
        Words("your rows", future[:1], Share([0.97]), ["your rows"], INK),
        Line(
            "standard error",
            measured[:, None].repeat(2, axis=1),
            scale.clip(whiskers),
            INK,
            width=1.5,
        ),
        *line("error", measured, curve.error, curve.rows, INK, width=4.5),
        Words(
            "measured",
            measured[-2:-1],
            curve.error.to_numpy()[-2:-1],
            ["\u00a0error"] * (len(curve) > 1),
            INK,
            side="top right",
        ),
        *line("forecast", future, ahead.error, ahead.rows, HELD_OUT, width=4.5, dash="dash"),
    ]
    split = curve.variance.notna().to_numpy()
    terms = [("bias² + noise", curve.bias2_noise, BIAS), ("variance", curve.variance, VARIANCE)]
    marks.append(
        Words(
            "forecast label",
            future[-1:],
            low[-1:],
            ["forecast"],
            HELD_OUT,
            side="bottom left" if scale.share(low[-1]) > 0.1 else "top left",
        )
    )
    if found.baseline_error < scale.high:
        marks.append(
            Words(
                "baseline label",
                Share([0.99]),
                [found.baseline_error],
                ["ignoring the features"],
                NOISE,
                side="top left" if found.baseline_error > found.error else "bottom left",
            )
        )
    if split.any():
        for name, heights, colour in terms:
            marks += line(name, measured[split], heights[split], curve.rows[split], colour)
        # Falling curves leave room below to the left, and above to the right.
        last = {name: heights[split].iloc[-1] for name, heights, _ in terms}
        levels = scale.share(sorted([0, *last.values(), curve.error[split].iloc[-1]]))
        for rank, (name, _, colour) in enumerate(sorted(terms, key=lambda term: last[term[0]])):
            below, above = np.diff(levels)[rank : rank + 2]
            side = "bottom left" if below > (above if rank else 0.07) else "top right"
            marks.append(
                Words(
                    f"{name} label", measured[split][-1:], [last[name]], [name], colour, side=side
                )
            )
    name = escape(f"{found.model} ({found.setting})" if found.setting else found.model)
    y = scale.axis(LOSSES[found.loss_name].title)
    return Chart(
        "curve",
        f"The learning curve of {name}",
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
