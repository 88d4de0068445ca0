"""A lecture on paper: every step's text, its figures as still pictures, and what its beats say."""

from collections.abc import Iterator

from bvlab.lecture.lines import beat_line
from bvlab.lecture.model import Lecture, Step
from bvlab.lecture.staging import beat_view
from bvlab.scene.drawing import schema
from bvlab.scene.frames import resolve
from bvlab.scene.model import Chart, Scene, Slider, Text
from bvlab.scene.svg import svg
from bvlab.views.base import Run

#: A still chart's size, alone in its row and beside others.
_ALONE, _BESIDE = (760, 330), (480, 340)


def handout(lecture: Lecture, run: Run) -> str:
    steps = (
        f"<section><h2>{number}. {step.heading}</h2>"
        f"{step.text}{''.join(_beats(step, run))}</section>"
        for number, step in enumerate(lecture.steps, start=1)
    )
    return f"<h1>{lecture.heading}</h1>{lecture.introduction}{''.join(steps)}"


def _beats(step: Step, run: Run) -> Iterator[str]:
    """A figure is drawn as it is left: before other charts take its place, and at the end."""
    for index, (beat, after) in enumerate(zip(step.beats, [*step.beats[1:], None], strict=True)):
        if beat.speaks:
            yield "".join(beat_line(beat, answered=True, numbers={})).replace(
                "<details", "<details open"
            )
        if after is None or (after.show, after.beside) != (beat.show, beat.beside):
            yield still(beat_view(step, index).show({}, run))


def still(scene: Scene) -> str:
    """Its charts and texts, as HTML that needs no script."""
    positions, parts = scene.positions(), scene.first_screen()
    charts = [part for part in parts if isinstance(part, Chart)]
    size = _ALONE if len(charts) == 1 else _BESIDE
    figures = "".join(
        f"<figure><figcaption>{chart.title}</figcaption>"
        f"{svg(schema(chart, positions), *size)}</figure>"
        for chart in charts
    )
    sliders = [each for each in scene.widgets() if isinstance(each, Slider)]
    readings = ", ".join(
        f"{s.label}: {s.control.labels[positions[s.control.name]]}" for s in sliders
    )
    texts = "".join(
        f'<div class="bv-text bv-{part.style}">{"".join(resolve(part.parts, positions))}</div>'
        for part in parts
        if isinstance(part, Text) and part.style != "lines"
    )
    return f'<div class="bv-still"><div>{figures}</div><small>{readings}</small>{texts}</div>'
