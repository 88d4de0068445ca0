"""Checks that a lecture's figures have all that it names. That means computing them."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from bvlab.lecture.beside import beside_settings
from bvlab.lecture.lines import is_met, printed_numbers
from bvlab.lecture.model import Beat, Remark, Step, Word, unknown
from bvlab.lecture.staging import GIVEAWAYS, is_named, shown_parts
from bvlab.scene.frames import Pick, every_frame
from bvlab.scene.model import Chart, Scene, Text
from bvlab.views.base import Run
from bvlab.views.settings import RefusedError, Settings

_SWITCHED = ("1", "0", "true", "false", "yes", "no", "on", "off")


def mistakes(run: Run, step: Step) -> Iterator[Word]:
    scenes: dict[str, Scene] = {}
    before = Beat(0)
    for beat in step.beats:
        try:
            settings = step.view.read(beat.words())
        except RefusedError as error:
            yield Word(str(error), beat.link[error.name].line)
            return
        if (key := str(settings.link())) not in scenes:
            scenes[key] = step.view.scene(settings, run)
        for name, word in beat.link.items() - before.link.items():
            yield from value_mistakes(name, word, settings, scenes[key])
        yield from _names(step, beat, before, settings, scenes[key])
        yield from _goals(beat, settings, scenes[key])
        if beat.beside and (beat.beside, beat.show_beside) != (before.beside, before.show_beside):
            yield from _second_figure(run, step, beat, settings)
        before = beat


def _second_figure(run: Run, step: Step, beat: Beat, own: Settings) -> Iterator[Word]:
    assert beat.beside
    try:
        view, settings = beside_settings(step, beat, own)
    except RefusedError as error:
        yield Word(str(error), beat.beside.link[error.name].line)
        return
    scene = view.scene(settings, run)
    for name, word in beat.beside.link.items():
        yield from value_mistakes(name, word, settings, scene)
    yield from _unknown_parts(beat.show_beside, scene)


def _unknown_parts(words: Sequence[Word] | None, scene: Scene) -> Iterator[Word]:
    parts = [name for name in scene.parts() if name]
    for word in words or ():
        if word.text not in parts:
            yield unknown(word, "a chart or text of this view", parts)


def _goals(beat: Beat, settings: Settings, scene: Scene) -> Iterator[Word]:
    numbers = printed_numbers(scene, shown_parts(beat, scene))
    refits = any(word.text in settings.link() for word in beat.controls or ())
    met = []
    for goal in beat.goals:
        if goal.term not in numbers:
            yield unknown(Word(goal.term, goal.line), "a number of this view", sorted(numbers))
            return
        number = numbers[goal.term]
        frames = np.ravel(every_frame(number) if isinstance(number, Pick) else number)
        met.append([is_met(goal, str(each)) for each in frames])
    # Numbers that follow the same controls must meet their goals at one position.
    together = len(set(map(len, met))) == 1
    if met and not refits and not (np.all(met, axis=0).any() if together else all(map(any, met))):
        yield Remark("No position of the controls on show meets this task.", beat.goals[0].line)


def value_mistakes(name: str, word: Word, settings: Settings, scene: Scene) -> Iterator[Word]:
    fields, controls = {each["name"]: each for each in settings.fields()}, scene.controls()
    if name in controls:
        yield from _number(name, word, controls[name].values, only_these=True)
    elif name not in fields:
        yield unknown(Word(name, word.line), "a setting of this view", [*fields, *controls])
    elif (field := fields[name])["is"] in ("Range", "Seed"):
        yield from _number(name, word, field.get("values") or [0, field["last"]], "values" in field)
    elif field["is"] in ("Choice", "Switch"):
        accepted = list(dict(field["options"])) if "options" in field else _SWITCHED
        labels = [label.lower() for _, label in field.get("options", ())]
        if word.text.lower() not in (*accepted, *labels):
            yield unknown(word, f"a value of {name}", accepted)
    elif word.text and not settings.link()[name]:
        yield Word(f"“{word.text}” is not a value of {name}. Copy one from a link.", word.line)


def _number(name: str, word: Word, values: Sequence[Any], only_these: bool) -> Iterator[Word]:
    low, high = min(map(float, values)), max(map(float, values))
    try:
        number = float(word.text)
    except ValueError:
        number = math.nan
    if not low <= number <= high:
        yield Word(f"{name} runs from {low:g} to {high:g} here; got “{word.text}”.", word.line)
        return
    nearest = min(map(float, values), key=lambda each: abs(each - number))
    if only_these and not math.isclose(nearest, number, rel_tol=1e-3):
        said = f"This figure has no {name} of {word.text}, and plays {nearest:g}, the nearest."
        yield Remark(said, word.line)


def _names(
    step: Step, beat: Beat, before: Beat, settings: Settings, scene: Scene
) -> Iterator[Word]:
    yield from _unknown_parts(beat.show, scene)
    widgets = [each.control.name for each in scene.widgets() if not isinstance(each, Text)]
    controls = list(dict.fromkeys([*widgets, *settings.link()]))
    for word in beat.controls or ():
        if word.text not in controls:
            yield unknown(word, "a control of this view", controls)
    charts = [part for part in shown_parts(beat, scene) if isinstance(part, Chart)]
    marks = list(dict.fromkeys(mark.name for chart in charts for mark in chart.marks))
    for word in set(beat.hide) - set(before.hide):
        if (
            marks
            and word.text != GIVEAWAYS
            and not any(is_named(mark, [word.text]) for mark in marks)
        ):
            # Any can be hidden, but the curves are what is likely meant.
            curves = [mark.name for chart in charts for mark in chart.marks if mark.pointing]
            yield unknown(word, "a mark on the charts shown", dict.fromkeys(curves or marks))
    names = [chart.name for chart in charts]
    if beat.titles != before.titles and len(beat.titles) > len(charts) and not beat.beside:
        yield Word(
            f"There are {len(beat.titles)} titles for {len(charts)} chart(s).", beat.titles[0].line
        )
    if (
        step.sketch
        and len(step.beats) > 1
        and beat is step.beats[step.answer - 1]
        and step.sketch.text not in names
    ):
        yield unknown(step.sketch, "one of the charts shown", names)
