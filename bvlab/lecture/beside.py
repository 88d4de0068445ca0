"""A second figure, from another link, beside a step's own."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from html import escape
from typing import Any

from bvlab.lecture.model import Beat, Step
from bvlab.scene.frames import FirstN, Pick, Placed, Share
from bvlab.scene.marks import Mark
from bvlab.scene.model import Chart, Click, Control, Scene, Text
from bvlab.views.base import View
from bvlab.views.settings import Settings

_PREFIX = "beside "
#: The fields that name a control.
_NAMING = ("control", "only_with", "hidden_until")


def beside_settings(step: Step, beat: Beat, own: Settings) -> tuple[View, Settings]:
    """Without a view of its own, it is the step's figure with the settings that it names."""
    assert beat.beside
    view, words = beat.beside.view, {name: word.text for name, word in beat.beside.link.items()}
    if view:
        return view, view.read(words)
    emptied = {each.name: "" for each in step.view.settings if words.keys() & set(each.emptied_by)}
    return step.view, step.view.read({**own.given, **emptied, **words})


def beside_parts(beat: Beat, scene: Scene, own: list[Chart | Text]) -> list[Chart | Text]:
    """By default the same charts as the step's own, or else the other view's first."""
    assert beat.beside
    parts = scene.parts()
    if beat.show_beside is not None:
        return [parts[word.text] for word in beat.show_beside if word.text in parts]
    same: list[Chart | Text] = [
        parts[p.name] for p in own if isinstance(p, Chart) and p.name in parts
    ]
    charts = [part for part in scene.first_screen() if isinstance(part, Chart)]
    return same or [*charts[:1]]


def joined(
    parts: list[Chart | Text],
    controls: Mapping[str, Control],
    own: Mapping[str, Control],
    fixed: Mapping[str, Any],
) -> tuple[list[Chart | Text], list[Control]]:
    """The parts, and the controls that they bring.

    One that the step's figure has too moves both, unless the second link has `fixed` it.
    """
    apart = [
        control
        for name, control in controls.items()
        if name in fixed or name not in own or _steps(own[name]) != _steps(control)
    ]
    names = {name: _PREFIX + name for each in apart for name in (each.name, *each.derived)}
    renamed = [
        replace(
            each,
            name=names[each.name],
            derived={names[name]: table for name, table in each.derived.items()},
            follows="",
            lapses=False,
        )
        for each in apart
    ]
    return [replace(_renamed(part, names), name=_PREFIX + part.name) for part in parts], renamed


def _steps(control: Control) -> tuple[list[Any], dict[str, list[int]]]:
    return list(control.values), {name: list(table) for name, table in control.derived.items()}


def _renamed(value: Any, names: Mapping[str, str]) -> Any:
    """A copy that follows other controls."""
    if isinstance(value, Pick):
        return Pick(value.table, *(names.get(name, name) for name in value.by))
    if isinstance(value, list | tuple):
        return [_renamed(each, names) for each in value]
    if not isinstance(value, Chart | Text | Mark | Click | FirstN | Placed | Share):
        return value
    assert is_dataclass(value)
    held = {each.name: getattr(value, each.name) for each in fields(value)}
    changed: dict[str, Any] = {
        name: names.get(each, each) if name in _NAMING else _renamed(each, names)
        for name, each in held.items()
    }
    return replace(value, **changed)


def told_apart(chart: Chart, phrases: Mapping[str, str], others: Mapping[str, str]) -> Chart:
    """With what sets it apart from the other figure under its title."""
    differing = ", ".join(
        text for name, text in phrases.items() if text and text != others.get(name)
    )
    title, tag, rest = chart.title.partition("<small>")
    said = f"<small>{escape(differing)}</small>" if differing else ""
    return replace(chart, title=f"{title}{said}{tag}{rest}")
