"""A still chart as SVG, for a report that must show with no script: in mail, or in a notebook."""

import re
from collections.abc import Iterator
from html import escape, unescape
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.scene.axes import ChartAxis
from bvlab.scene.drawing import trace
from bvlab.scene.model import Chart
from bvlab.scene.palette import INK, NOISE, PAPER

_WIDTH, _HEIGHT, _LEFT, _TOP, _BOTTOM = 760, 380, 104, 12, 52
_DASHES = {"solid": "none", "dash": "10 7", "dot": "2 5"}


def svg(chart: Chart) -> str:
    """Draws lines, areas, dots and labels, on axes that are not logarithmic."""
    # The reader's font may be wider than the app's.
    width, height = round(_WIDTH - _LEFT - 1.2 * chart.right_margin()), _HEIGHT - _TOP - _BOTTOM
    shapes: list[str] = []
    words: list[str] = []
    for mark in chart.marks:
        drawn = trace(chart, mark, {})
        x, y = (
            width * chart.x.scale.share(drawn["x"]),
            height * (1 - chart.y.scale.share(drawn["y"])),
        )
        if drawn["mode"] == "text":
            words += _words(drawn, x, y)
        else:
            shapes.append(_shape(drawn, x, y))
    for share, label in _ticks(chart.x, 0.09):
        words.append(_text(label, share * width, height + 18))
    for share, label in _ticks(chart.y, 0.08):
        words.append(_text(label, -8, (1 - share) * height, "end"))
    y_title = _text(chart.y.title, -height / 2, 12 - _LEFT)
    title = escape(unescape(re.sub("<[^>]*>", "", chart.title)))
    return (
        f'<svg viewBox="{-_LEFT} {-_TOP} {_WIDTH} {_HEIGHT}" role="img" font-size="15" '
        f'aria-label="{title}">'
        f'<svg width="{width}" height="{height}" style="overflow:hidden">{"".join(shapes)}</svg>'
        f'<path d="M0 0V{height}H{width}" fill="none" stroke="{NOISE.light}"/>{"".join(words)}'
        f"{_text(chart.x.title, width / 2, height + 42)}"
        f'<g transform="rotate(-90)">{y_title}</g></svg>'
    )


def _shape(drawn: dict[str, Any], x: Floats, y: Floats) -> str:
    known = np.isfinite(x + y)
    if drawn["mode"] == "markers":
        fill, radius = drawn["marker"]["color"], 0.45 * drawn["marker"]["size"]
        return "".join(
            f'<circle cx="{a:.1f}" cy="{b:.1f}" r="{radius:.1f}" fill="{fill}"/>'
            for a, b in zip(x[known], y[known], strict=True)
        )
    moves = np.where(np.r_[False, known[:-1]], "L", "M")
    path = "".join(
        f"{m}{a:.1f} {b:.1f}" for m, a, b in zip(moves[known], x[known], y[known], strict=True)
    )
    line = drawn["line"]
    return (
        f'<path d="{path}" fill="{drawn.get("fillcolor", "none")}" stroke="{line["color"]}" '
        f'stroke-width="{line["width"]}" stroke-dasharray="{_DASHES[line.get("dash", "solid")]}"/>'
    )


def _words(drawn: dict[str, Any], x: Floats, y: Floats) -> Iterator[str]:
    height, side = drawn["textposition"].split()
    anchor = {"left": "end", "center": "middle", "right": "start"}[side]
    y = y + {"top": -13, "middle": 0, "bottom": 15}[height]
    colours = np.broadcast_to(drawn["textfont"]["color"], len(x))
    for text, a, b, colour in zip(drawn["text"], x, y, colours, strict=True):
        yield _text(text, a, b, anchor, colour, weight=600)


def _text(
    html: str,
    x: float,
    y: float,
    anchor: str = "middle",
    colour: str = INK.light,
    weight: int = 400,
) -> str:
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" dy="0.35em" text-anchor="{anchor}" fill="{colour}" '
        f'font-weight="{weight}" stroke="{PAPER.light}" stroke-width="4" paint-order="stroke">'
        f"{escape(unescape(html))}</text>"
    )


def _ticks(axis: ChartAxis, room: float) -> Iterator[tuple[float, str]]:
    """Shares of the axis with their labels, at least `room` apart."""
    scale, last = axis.scale, -1.0
    steps = scale.round_places(axis.max_ticks)
    for place, label in (axis.ticks or {each: f"{each:z,.10g}" for each in steps}).items():
        if (share := float(scale.share(place))) - last >= room:
            yield share, label
            last = share
