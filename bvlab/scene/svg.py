"""A figure in Plotly's schema as SVG, for where no script runs: mail, paper, a saved notebook."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from html import escape, unescape
from typing import Any

import numpy as np
from contourpy import contour_generator

from bvlab._core.arrays import Floats
from bvlab.scene.axes import Scale
from bvlab.scene.palette import INK, NOISE, PAPER

Schema = Mapping[str, Any]
_DASHES = {"dash": "10 7", "dot": "2 5"}
#: The height of a line of text, and the width of a letter.
_LINE, _LETTER = 19, 8.2
#: Outlines of a mark of radius 1. Any other is a circle.
_SYMBOLS: dict[str, list[tuple[float, float]]] = {
    "square": [(-1, -1), (1, -1), (1, 1), (-1, 1)],
    "diamond": [(0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)],
    "triangle": [(0, -1.2), (1.15, 0.8), (-1.15, 0.8)],
    "star": [
        (size * math.sin(n * math.pi / 5), -size * math.cos(n * math.pi / 5))
        for n, size in enumerate([1.3, 0.55] * 5)
    ],
}
_CROSSES = {"cross": "M-1 0H1M0 -1V1", "x": "M-.7 -.7L.7 .7M-.7 .7L.7 -.7"}


def svg(figure: Schema, width: int = 760, height: int = 380, label: str = "") -> str:
    """Draws the lines, areas, dots, texts and contours of one pair of axes. `label` is HTML."""
    layout, traces = figure["layout"], figure["data"]
    across, up = (_Ruler(layout.get(f"{side}axis", {}), side, traces) for side in "xy")
    title = _lines(layout.get("title", {}).get("text", ""))
    y_ticks, margin = list(up.ticks(_LINE / height * 1.4)), layout.get("margin", {})
    numbers = _LETTER * max((len(unescape(text)) for _, text in y_ticks), default=0)
    left = round(numbers + (36 if up.title else 14))
    top, bottom = (
        12 + round(1.2 * _LINE * len(title)),
        (52 if across.title else 30) if across.visible else 8,
    )
    # The reader's font may be wider than the app's.
    room = [round(width - left - 1.2 * margin.get("r", 12)), height - top - bottom]
    if "scaleanchor" in layout.get("yaxis", {}):
        spans = [abs(each.scale.high - each.scale.low) for each in (across, up)]
        room = [round(span * min(np.divide(room, spans))) for span in spans]
    w, h = room

    shapes, words = list[str](), list[str]()
    for trace in traces:
        if trace.get("type") == "contour":
            shapes += [
                _path(w * across.share(x), h * (1 - up.share(y)), trace)
                for x, y in _contours(trace)
            ]
        elif trace.get("type", "scatter") == "scatter" and "x" in trace and "y" in trace:
            x, y, mode = (
                w * across.share(trace["x"]),
                h * (1 - up.share(trace["y"])),
                trace.get("mode", "lines"),
            )
            shapes += [_path(x, y, trace)] if "lines" in mode else []
            shapes += _dots(x, y, trace.get("marker", {})) if "markers" in mode else []
            inside = (np.abs(x - w / 2) <= w / 2 + 1) & (np.abs(y - h / 2) <= h / 2 + 1)
            words += _words(np.where(inside, x, np.nan), y, trace) if "text" in mode else []
    words += [_text(text, share * w, h + 18) for share, text in across.ticks(55 / w)]
    words += [_text(text, -8, (1 - share) * h, "end") for share, text in y_ticks]
    words += [
        _text(text, width / 2 - left, 16 + 1.2 * _LINE * n - top, weight=600)
        for n, text in enumerate(title)
    ]
    axes = f"M0 0V{h}" * up.visible + f"M0 {h}H{w}" * across.visible
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-left} {-top} {width} {height}" '
        f'width="{width}" height="{height}" role="img" font-size="15" font-family="sans-serif" '
        f'aria-label="{_plain(label or " ".join(title))}">'
        f'<rect x="{-left}" y="{-top}" width="{width}" height="{height}" fill="{PAPER.light}"/>'
        f'<svg width="{w}" height="{h}" style="overflow:hidden">{"".join(shapes)}</svg>'
        f'<path d="{axes}" fill="none" stroke="{NOISE.light}"/>{"".join(words)}'
        f"{_text(across.title, w / 2, h + 42)}"
        f'<g transform="rotate(-90)">{_text(up.title, -h / 2, 12 - left)}</g></svg>'
    )


def sheet(pictures: Sequence[str], size: tuple[int, int], lines: Sequence[str], name: str) -> str:
    """Pictures of one size side by side, over lines of plain text."""
    each, top = size
    width, height = each * max(len(pictures), 1), round(top + 1.3 * _LINE * (len(lines) + 0.5))
    placed = (f'<g transform="translate({n * each})">{p}</g>' for n, p in enumerate(pictures))
    words = (
        _text(escape(line), width / 2, top + 1.3 * _LINE * (n + 0.7))
        for n, line in enumerate(lines)
    )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" id="{name}" viewBox="0 0 {width} {height}" '
        f'width="{width}" height="{height}" font-size="15" font-family="sans-serif">'
        f'<rect width="100%" height="100%" fill="{PAPER.light}"/>'
        f"{''.join(placed)}{''.join(words)}</svg>"
    )


def _numbers(values: Any) -> Floats:
    """What is no number is left out."""
    try:
        return np.asarray(values, float)
    except (TypeError, ValueError):
        return np.full(len(values), np.nan)


class _Ruler:
    def __init__(self, axis: Schema, side: str, traces: list[Schema]) -> None:
        self.axis, self.visible = axis, axis.get("visible", True)
        self.title = axis.get("title", {}).get("text", "").strip() if self.visible else ""
        ends, log = axis.get("range"), axis.get("type") == "log"
        if ends and None not in ends:
            low, high = (10.0**end if log else end for end in ends)
            self.scale = Scale(low, high, log=log)
        else:
            values = np.concatenate([[], *(_numbers(each.get(side, [])) for each in traces)])
            self.scale = Scale.around([*values[np.isfinite(values)]] or [0])

    def share(self, values: Any) -> Floats:
        with np.errstate(all="ignore"):
            return self.scale.share(_numbers(values)).clip(-50, 50)

    def ticks(self, room: float) -> Iterator[tuple[float, str]]:
        """Shares of the axis with their labels, at least `room` apart."""
        scale, last = self.scale, -1.0
        if "tickvals" in self.axis:
            ticks = list(
                zip(
                    self.axis["tickvals"],
                    self.axis.get("ticktext", self.axis["tickvals"]),
                    strict=False,
                )
            )
        elif scale.log:
            powers = range(math.floor(math.log10(scale.low)), math.ceil(math.log10(scale.high)) + 1)
            digits = (1, 2, 5) if len(powers) < 5 else (1,)
            ticks = [(d * 10.0**power, f"{d * 10.0**power:g}") for power in powers for d in digits]
        else:
            low, high = sorted([scale.low, scale.high])
            places = Scale(low, high).round_places(self.axis.get("nticks", 6))
            ticks = [(each, f"{each:z,.10g}".replace("-", "−")) for each in places]
        for share, text in sorted((float(self.share(place)), str(text)) for place, text in ticks):
            if self.visible and 0 <= share <= 1 + 1e-9 and share - last >= room:
                yield share, text
                last = share


def _paint(kind: str, colour: Any) -> str:
    """The attributes of a fill or a stroke. Many readers of SVG take opacity only on its own."""
    if not isinstance(colour, str):
        return f'{kind}="{INK.light}"'
    if re.fullmatch("#[0-9a-f]{8}", colour):
        return f'{kind}="{colour[:7]}" {kind}-opacity="{int(colour[7:], 16) / 255:.2f}"'
    if found := re.fullmatch(r"rgba\((.*),\s*([\d.]+)\)", colour):
        return f'{kind}="rgb({escape(found[1])})" {kind}-opacity="{found[2]}"'
    return f'{kind}="{escape(colour)}"'


def _path(x: Floats, y: Floats, trace: Schema) -> str:
    known, line = np.isfinite(x + y), trace.get("line", {})
    moves = np.where(np.r_[False, known[:-1]], "L", "M")[known]
    path = "".join(f"{m}{a:.1f} {b:.1f}" for m, a, b in zip(moves, x[known], y[known], strict=True))
    fill = trace.get("fillcolor", "none") if trace.get("fill") == "toself" else "none"
    return path and (
        f'<path d="{path}" {_paint("fill", fill)} fill-rule="evenodd" '
        f'{_paint("stroke", line.get("color"))} stroke-width="{line.get("width", 2)}" '
        f'stroke-linejoin="round" stroke-dasharray="{_DASHES.get(line.get("dash"), "none")}"/>'
    )


def _contours(trace: Schema) -> Iterator[tuple[Floats, Floats]]:
    generator, levels = contour_generator(trace["x"], trace["y"], trace["z"]), trace["contours"]
    for level in np.arange(levels["start"], levels["end"], levels["size"]):
        yield from ((line[:, 0], line[:, 1]) for line in map(_numbers, generator.lines(level)))


def _dots(x: Floats, y: Floats, marker: Schema) -> Iterator[str]:
    symbol, colour = str(marker.get("symbol", "circle")), marker.get("color")
    shape, known = symbol.partition("-")[0], np.isfinite(x + y)
    radii = 0.45 * np.broadcast_to(marker.get("size", 7), len(x))
    hollow = symbol.endswith("open") or shape in _CROSSES
    yield (
        f'<g {_paint("stroke", colour)} fill="none" stroke-width="1.5">'
        if hollow
        else f"<g {_paint('fill', colour)}>"
    )
    for a, b, radius in zip(x[known], y[known], radii[known], strict=True):
        if shape in _CROSSES:
            thickness = 0.3 if symbol.endswith("thin") else 0.55
            placed = f'transform="translate({a:.1f} {b:.1f}) scale({radius:.1f})"'
            yield f'<path d="{_CROSSES[shape]}" {placed} stroke-width="{thickness}"/>'
        elif shape in _SYMBOLS:
            corners = " ".join(
                f"{a + radius * i:.1f},{b + radius * j:.1f}" for i, j in _SYMBOLS[shape]
            )
            yield f'<polygon points="{corners}"/>'
        else:
            yield f'<circle cx="{a:.1f}" cy="{b:.1f}" r="{radius:.1f}"/>'
    yield "</g>"


def _words(x: Floats, y: Floats, trace: Schema) -> Iterator[str]:
    level, side = trace.get("textposition", "middle center").split()
    anchor = {"left": "end", "center": "middle", "right": "start"}[side]
    colours = np.broadcast_to(trace.get("textfont", {}).get("color", INK.light), len(x))
    for text, a, b, colour in zip(
        np.atleast_1d(trace.get("text", [])), x, y, colours, strict=False
    ):
        lines = _lines(str(text))
        first = {"top": 0.3 - len(lines), "middle": (1 - len(lines)) / 2, "bottom": 0.8}[level]
        for number, line in enumerate(lines if np.isfinite(a + b) else ()):
            yield _text(line, a, b + _LINE * (first + number), anchor, str(colour), weight=600)


def _lines(html: str) -> list[str]:
    return html.split("<br>") if html else []


def _plain(html: str) -> str:
    return escape(unescape(re.sub("<[^>]*>", "", html)))


def _text(
    html: str,
    x: float,
    y: float,
    anchor: str = "middle",
    colour: str = INK.light,
    weight: int = 400,
) -> str:
    return html and (
        f'<text x="{x:.1f}" y="{y:.1f}" dy="0.35em" text-anchor="{anchor}" '
        f'{_paint("fill", colour)} font-weight="{weight}" stroke="{PAPER.light}" stroke-width="4" '
        f'stroke-linejoin="round" paint-order="stroke">{_plain(html)}</text>'
    )
