"""Charts in Plotly's schema.

They are plain dictionaries: building Plotly's own objects would take longer than the simulation.
"""

import math
import re
from collections.abc import Mapping
from html import escape
from typing import Any

import numpy as np

from bvlab.scene.axes import ChartAxis, room_for
from bvlab.scene.frames import joined, resolve, spread
from bvlab.scene.marks import FONT, Area, EndLabels, Label, Mark
from bvlab.scene.model import Chart
from bvlab.scene.palette import NOISE, PAPER

#: A line of text, as a share of a still figure's height.
_LINE_HEIGHT = 0.06


def layout(chart: Chart) -> dict[str, Any]:
    x, y = _axis(chart.x), _axis(chart.y)
    if chart.square:
        x, y = x | {"constrain": "domain"}, y | {"constrain": "domain", "scaleanchor": "x"}
    # Small numbers are long, as in 0.0005.
    usual = 62 if 0 < chart.y.scale.high < 0.02 else 46
    numbers = room_for(chart.y.ticks.values()) - 10 if chart.y.ticks else usual
    left = numbers + (16 if chart.y.title else 0) if chart.y.visible else 8
    bottom = (50 if chart.x.title else 28) if chart.x.visible else 8
    return {
        "xaxis": x,
        "yaxis": y,
        "font": FONT,
        "showlegend": False,
        "margin": {"l": left, "r": chart.right_margin(), "t": 12, "b": bottom},
        "paper_bgcolor": PAPER.light,
        "plot_bgcolor": PAPER.light,
    }


def _axis(axis: ChartAxis) -> dict[str, Any]:
    scale = axis.scale
    ticks: dict[str, Any] = {"nticks": axis.max_ticks}
    if abs(scale.high) < 1e-3:
        # Or 2·10⁻⁹ would read "2n".
        ticks["exponentformat"] = "e"
    if axis.ticks is not None:
        ticks = {"tickvals": list(axis.ticks), "ticktext": list(axis.ticks.values())}
    elif scale.log:
        decades = math.log10(scale.high / scale.low)
        ticks = {"dtick": math.ceil(decades / 7) if decades > 2.2 else "D2", "tickformat": "~g"}
        ticks["minorloglabels"] = "complete"
    return {
        "type": "log" if scale.log else "linear",
        "range": [math.log10(end) if scale.log else end for end in (scale.low, scale.high)],
        "visible": axis.visible,
        "title": {"text": axis.title, "font": FONT, "standoff": 6},
        "showgrid": False,
        "zeroline": False,
        "showline": True,
        "linecolor": NOISE.light,
        "ticks": "outside",
        "ticklen": 4,
        "tickangle": 0,
        "tickcolor": NOISE.light,
        **ticks,
    }


def trace(chart: Chart, mark: Mark, positions: Mapping[str, int]) -> dict[str, Any]:
    """One mark, at the given positions of the controls."""
    x, y = joined(
        resolve(mark.x, positions, chart.x.scale), resolve(mark.y, positions, chart.y.scale)
    )
    if mark.only_with and not positions[mark.only_with]:
        y = np.full_like(y, np.nan)
    drawn = {"name": mark.name, "x": x, "y": y, **mark.style()}
    if isinstance(mark, Label):
        drawn["text"] = resolve(mark.text, positions)
    if isinstance(mark, EndLabels):
        shares = chart.y.scale.share(y)
        arrows = np.select([shares > 1, shares < 0], [" ↑", " ↓"], "")
        names = zip(drawn["text"], arrows, strict=True)
        drawn["text"] = [f"\u00a0\u00a0{name}{arrow}" for name, arrow in names]
        drawn["y"] = chart.y.scale.at(spread(shares, _LINE_HEIGHT))
    return drawn


def schema(chart: Chart, positions: Mapping[str, int]) -> dict[str, Any]:
    """The whole chart but for its title."""
    return {
        "data": [trace(chart, mark, positions) for mark in chart.marks],
        "layout": layout(chart),
    }


def title_lines(chart: Chart) -> list[str]:
    return re.sub("<[^>]*>", "", chart.title.replace("<small>", "\n")).split("\n")


def figure(chart: Chart, positions: Mapping[str, int]) -> dict[str, Any]:
    """The whole chart, to stand alone as a Plotly figure."""
    traces = [trace(chart, mark, positions) | _hover(mark) for mark in chart.marks]
    for each in traces:
        # On a page, the style sheet keeps a label legible where a curve runs through it.
        each.get("textfont", {})["shadow"] = ", ".join([f"0 0 3px {PAPER.light}"] * 6)
    title = "<br>".join(title_lines(chart))
    frame: dict[str, Any] = layout(chart) | {"template": "none"}
    frame["title"] = {"text": title, "y": 1, "yanchor": "top", "pad": {"t": 24}}
    frame["margin"]["t"] += 40 + 28 * title.count("<br>")
    return {"data": _css_colours(traces), "layout": _css_colours(frame)}


def _hover(mark: Mark) -> dict[str, Any]:
    if mark.pointing is None or isinstance(mark, Area):
        return {"hoverinfo": "skip"}
    label, readings = escape(mark.pointing.label).replace("%", "&#37;"), mark.pointing.readings
    if readings is None:
        return {"hovertemplate": f"{label}: (%{{x:.3g}}, %{{y:.3g}})<extra></extra>"}
    return {"hovertext": [f"{label} {escape(each)}" for each in readings], "hoverinfo": "text"}


def _css_colours(value: Any) -> Any:
    """Plotly's Python validator takes rgba(), but not the #rrggbbaa that browsers take."""
    match value:
        case dict():
            return {key: _css_colours(item) for key, item in value.items()}
        case list():
            return [_css_colours(item) for item in value]
        case str() if re.fullmatch("#[0-9a-f]{8}", value):
            red, green, blue, alpha = bytes.fromhex(value[1:])
            return f"rgba({red},{green},{blue},{alpha / 255:.2f})"
    return value
