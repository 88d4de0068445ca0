"""Still pictures, which outlast the kernel: nbconvert, Quarto and GitHub all show SVG."""

import os
import re
import textwrap
from collections.abc import Mapping
from html import unescape
from typing import Any

from plotly.graph_objects import Figure

from bvlab.lecture.staging import restarted
from bvlab.scene.drawing import schema, title_lines
from bvlab.scene.frames import resolve
from bvlab.scene.model import Chart, Slider, Text
from bvlab.scene.svg import sheet, svg
from bvlab.views.base import Run, View

_WIDTH, _HEIGHT, _LETTERS_A_LINE = 960, 360, 115


def in_quarto() -> bool:
    """Its documents have no kernel, and would fetch Plotly and the widgets from other hosts."""
    return "QUARTO_FIG_WIDTH" in os.environ


class NotebookFigure(Figure):  # type: ignore[misc]
    """A Plotly figure that also leaves a still picture of itself in a notebook."""

    def _repr_mimebundle_(self, *arguments: Any, **options: Any) -> dict[str, Any]:
        drawn = {
            "data": [trace.to_plotly_json() for trace in self.data],
            "layout": self.layout.to_plotly_json(),
        }
        still = svg(drawn, self.layout.width or 760, self.layout.height or 440)
        live = {} if in_quarto() else super()._repr_mimebundle_(*arguments, **options)
        return {"image/svg+xml": still, **live}

    def _ipython_display_(self) -> None:
        self.show()

    def show(self, *arguments: Any, **options: Any) -> Any:
        from plotly.io import renderers

        # Any other renderer was chosen by the caller, or opens a browser.
        in_notebook = re.search("mimetype|notebook|vscode|colab", renderers.default)
        if arguments or options or not in_notebook:
            return super().show(*arguments, **options)
        from IPython.display import display

        return display(self._repr_mimebundle_(), raw=True)


def scene_svg(view: View, link: Mapping[str, str], run: Run, name: str) -> str:
    """A view's first charts side by side, over their words and the settings."""
    settings = view.read(link)
    scene = view.scene(settings, run)
    controls = restarted(scene.controls(), link, "")
    positions = scene.positions(**{key: control.start for key, control in controls.items()})
    parts = scene.first_screen()
    charts = [p for p in parts if isinstance(p, Chart) and positions.get(p.hidden_until, 1)]
    width = _WIDTH // max(len(charts), 1)
    pictures = []
    for chart in charts:
        drawn = schema(chart, positions)
        lines = textwrap.wrap(title_lines(chart)[0], width // 9)
        drawn["layout"]["title"] = {"text": "<br>".join(lines)}
        pictures.append(svg(drawn, width, _HEIGHT))
    readings = [
        f"{each.label}: {each.control.labels[positions[each.control.name]]}"
        for each in scene.widgets()
        if isinstance(each, Slider)
    ]
    texts = [
        unescape(re.sub("<[^>]*>", "", "".join(resolve(part.parts, positions))))
        for part in parts
        if isinstance(part, Text) and part.style.startswith(("equation", "sentence"))
    ]
    caption = ", ".join(filter(None, [*settings.phrases().values(), *readings]))
    lines = [line for text in (*texts, caption) for line in textwrap.wrap(text, _LETTERS_A_LINE)]
    return sheet(pictures, (width, _HEIGHT), lines, name)
