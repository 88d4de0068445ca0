"""Each beat as a view of its own, cut from the full view that its step names."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any

from bvlab.figures.complexity import COMPLEXITY
from bvlab.lecture.beside import beside_parts, beside_settings, joined, told_apart
from bvlab.lecture.lines import lines, printed_numbers
from bvlab.lecture.model import NO_FIGURE, Beat, Lecture, Step, Word
from bvlab.scene.axes import ChartAxis
from bvlab.scene.marks import EndLabels, Mark
from bvlab.scene.model import Bar, Block, Button, Chart, Control, Locate, Row, Scene, Slider, Text
from bvlab.scene.palette import SHADES
from bvlab.views.base import Run, View
from bvlab.views.menu import HOME
from bvlab.views.remedies.before_after import ANSWER
from bvlab.views.settings import Settings
from bvlab.views.shared import LEARNER, TRUTH_SETTINGS, summary
from bvlab.views.validation.folds import REVEAL

#: These would replace the charts that a step names, so only its file can set them.
_FIXED = ("compare", "against", "and", "extremes", "points")
#: Hiding this hides the marks that say where the best value is, and the sentences.
GIVEAWAYS = "giveaways"
_GIVEAWAY_MARKS = ("best", "tied", "ties", "chosen", "truly best", "clipped", "warning")
#: A control that never leaves its first step. Marks that wait for it stay hidden, and yet keep
#: their place in the chart, so that the beat which shows them is quick.
_NEVER = Control("hidden", [0], [], start=0)


def manifest(lecture: Lecture, path: str) -> dict[str, Any]:
    """See `Lecture` in `web/scripts/types.d.ts`. A beat's scene is at `path/step/beat`."""
    steps = []
    for number, step in enumerate(lecture.steps, start=1):
        beats = [
            beat_view(step, index, f"{path}/{number}").manifest()
            | {"axes": _learner(step.view.read(beat.words())), "full": _full_page(step, beat)}
            for index, beat in enumerate(step.beats)
        ]
        steps.append(
            {
                "headline": step.headline,
                "heading": step.heading,
                "text": step.text,
                "notes": step.notes,
                "answer": step.answer,
                "wordy": step.view is NO_FIGURE,
                "page": {"key": f"{path}/{number}", "selector": "beat", "views": beats},
            }
        )
    return {
        "key": path,
        "heading": lecture.heading,
        "introduction": lecture.introduction,
        "one_figure": lecture.one_figure,
        "remarks": lecture.remarks,
        "steps": steps,
        "colours": SHADES,
    }


def _full_page(step: Step, beat: Beat) -> dict[str, Any] | None:
    if step.page is None:
        return None
    link = {name: text for name, text in beat.words().items() if name in _FIXED}
    link |= {step.page.selector: step.view.key} if len(step.page.views) > 1 else {}
    return {"address": "" if step.page.key == HOME else step.page.key, "link": link}


def beat_at(path: str, lecture_at: Callable[[str], Lecture | None]) -> View | None:
    """The view at `address/step/beat`, if there is one."""
    address, step, index = [*path.rsplit("/", 2), "", ""][:3]
    lecture = lecture_at(address)
    steps = {str(n): each for n, each in enumerate(lecture.steps if lecture else (), start=1)}
    if step in steps and index in map(str, range(len(steps[step].beats))):
        return beat_view(steps[step], int(index), f"{address}/{step}")
    return None


def beat_view(step: Step, index: int, scope: str = "") -> View:
    """The settings that the beat names are on show. On a page's view, the rest are a click away."""
    beat, source = step.beats[index], step.view
    named = _texts(beat.controls)
    settings = [
        each.replace(
            family=scope,
            rare=each.name not in named,
            offered=each.name in named or bool(step.page and each.name not in _FIXED),
        )
        for each in source.settings
    ]
    return View(
        str(index),
        "Reveal" if beat.kind == "answer" else "Next",
        settings,
        partial(_scene, step, index, scope),
        seconds_each=source.seconds_each,
        start=source.read(beat.words()).link(),
    )


def _texts(words: Iterable[Word] | None) -> list[str]:
    return [word.text for word in words or ()]


def shown_parts(beat: Beat, full: Scene) -> list[Chart | Text]:
    if beat.show is None and full.in_lectures:
        return [full.parts()[name] for name in full.in_lectures]
    if beat.show is None:
        return [
            part
            for part in full.first_screen()
            if getattr(part, "style", "") not in ("lead", "line", "aside")
        ]
    parts = full.parts()
    return [parts[name] for name in dict.fromkeys(_texts(beat.show)) if name in parts]


def is_named(mark: str, names: Iterable[str]) -> bool:
    """A name also covers the marks that belong to it, such as "variance now"."""
    return any(f"{mark.lower()} ".startswith(f"{name} ") for name in names)


def _learner(settings: Settings) -> str:
    return summary(settings, LEARNER)


def _scene(step: Step, index: int, scope: str, chosen: Settings, run: Run) -> Scene:
    beat = step.beats[index]
    written = step.view.read(beat.words())
    settings = step.view.read(chosen.given)
    full = step.view.scene(settings, run)
    # The step's words and its complexities are for one learner on one problem.
    subjects = [summary(each, *TRUTH_SETTINGS, LEARNER) for each in (settings, written)]
    words = beat.words()
    if _learner(settings) != _learner(written):
        words.pop("complexity", None)
    words |= _revealed(step, index, full)
    controls = restarted(full.controls(), words, f"{scope} {_learner(settings)}")

    others = _other_scenes(step, written, run) if settings.link() == written.link() else []
    own = [
        _cut(step, index, _widened(part, others)) if isinstance(part, Chart) else part
        for part in shown_parts(beat, full)
    ]
    parts, further = _with_second(step, index, own, settings, controls, run)
    if GIVEAWAYS in _texts(beat.hide):
        parts = [each for each in parts if not getattr(each, "style", "").startswith("sentence")]
    titles = iter(_texts(beat.titles) if subjects[0] == subjects[1] else ())
    parts = [_titled(part, next(titles, "")) if isinstance(part, Chart) else part for part in parts]
    texts = [p for p in parts if isinstance(p, Text) and p.style not in ("panel", "proof")]
    figures = [part for part in parts if all(part is not text for text in texts)]
    blocks: list[Block] = [Row(figures)] if figures else []
    blocks += _bars(beat, full, controls, [part.name for part in figures])
    # Words and numbers would give a sketch's answer away.
    pending = " bv-unseen" if step.sketch and index < step.answer else ""
    blocks += [Row([replace(text, style=text.style + pending)], "plain") for text in texts]
    speaks = any(each.speaks for each in step.beats)
    if speaks and subjects[0] != subjects[1]:
        left = escape(_left_behind(replace(beat, controls=()), written, settings))
        notice = f"This step’s words are left out. They were written for {left}."
        blocks.append(Text([notice], "aside", "written for"))
    elif speaks:
        numbers = printed_numbers(full, own) if any(each.goals for each in step.beats) else {}
        blocks.append(lines(step, index, numbers, _left_behind(beat, written, settings)))
    everything = [*controls.values(), *further, _NEVER]
    return Scene(step.headline, blocks, further_controls=everything, notice=full.notice)


def _titled(chart: Chart, title: str) -> Chart:
    """Its smaller lines stay."""
    _, tag, rest = chart.title.partition("<small>")
    return replace(chart, title=title + tag + rest) if title else chart


def _with_second(
    step: Step,
    index: int,
    own: list[Chart | Text],
    settings: Settings,
    controls: Mapping[str, Control],
    run: Run,
) -> tuple[list[Chart | Text], list[Control]]:
    """The step's own parts and those of the figure beside them; and that figure's own controls."""
    beat = step.beats[index]
    if not beat.beside:
        return own, []
    view, other = beside_settings(step, beat, settings)
    scene, fixed = view.scene(other, run), {name: w.text for name, w in beat.beside.link.items()}
    theirs = restarted(scene.controls(), fixed, next(iter(controls.values()), _NEVER).scope)
    hidden = replace(beat, controls=())
    parts = [
        _hiding(hidden, p) if isinstance(p, Chart) else p for p in beside_parts(beat, scene, own)
    ]
    parts, further = joined(parts, theirs, controls, fixed)
    phrases = [settings.phrases(), other.phrases()]
    if any(each.name.endswith(f" {COMPLEXITY}") for each in further):
        # The slider moves only the step's own figure, so it cannot speak for the second.
        has_slider = beat.controls is None or COMPLEXITY in _texts(beat.controls)
        for side, each in [*zip(phrases, (controls, theirs), strict=True)][has_slider:]:
            if control := each.get(COMPLEXITY):
                side[COMPLEXITY] = control.labels[control.start]
    twins = {part.name: part for part in own if isinstance(part, Chart)}
    for place, part in enumerate(parts):
        if not isinstance(part, Chart):
            continue
        # A click on it would move a setting of the other figure.
        part = replace(part, click=None if isinstance(part.click, Locate) else part.click)
        twin = twins.get(name := part.name.partition(" ")[2]) if view is step.view else None
        if twin and (twin.y.title, twin.y.visible) != (part.y.title, part.y.visible):
            twins[name] = told_apart(twin, *phrases)
        elif twin:
            # Two of a kind are compared on one scale.
            y = _widest(twin.y, part.y)
            twins[name] = told_apart(_on_axes(twin, twin.x, y), *phrases)
            part = _on_axes(part, part.x, y)
        shown = phrases[1] if twin else {COMPLEXITY: phrases[1].get(COMPLEXITY, "")}
        part = told_apart(part, shown, phrases[0] if twin else {})
        parts[place] = replace(part, phrases=other.phrases())
    return [*(twins.get(part.name, part) for part in own), *parts], further


def _revealed(step: Step, index: int, full: Scene) -> dict[str, str]:
    """What a page keeps hidden waits for the step's answer, unless a later line says otherwise."""
    answer, controls, link = step.beats[step.answer], full.controls(), step.beats[index].link
    if answer.kind != "answer":
        return {}
    names = [name for name in (ANSWER, REVEAL) if name in controls]
    if index < step.answer:
        # A link that was pasted from the page holds the guess that was made there.
        pasted = step.beats[0].link
        return {name: "0" for name in names if link.get(name) == pasted.get(name)}
    return {
        name: str(controls[name].values[-1])
        for name in names
        if name not in link or link[name].line < answer.line
    }


def restarted(
    controls: Mapping[str, Control], words: Mapping[str, str], scope: str
) -> dict[str, Control]:
    def start(control: Control) -> int:
        if control.name not in words:
            return start(controls[control.follows]) if control.follows else control.start
        misses = [abs(value - float(words[control.name])) for value in control.values]
        return misses.index(min(misses))

    return {name: replace(each, start=start(each), scope=scope) for name, each in controls.items()}


def _bars(beat: Beat, full: Scene, controls: Mapping[str, Control], charts: list[str]) -> list[Bar]:
    """A slider that lies along a chart gets a line of its own."""
    offered = full.widgets(first_screen=beat.controls is None)
    sliders = [widget.control.name for widget in offered if isinstance(widget, Slider)]
    steps = [
        widget.control.name
        for widget in offered
        if isinstance(widget, Button) and widget.to is None
    ]
    named = [*sliders, *steps] if beat.controls is None else _texts(beat.controls)
    widgets = {
        widget.label: replace(widget, control=controls[widget.control.name])
        for widget in offered
        if not isinstance(widget, Text) and widget.control.name in named
    }
    along: list[Slider | Button] = []
    rest: list[Slider | Button] = []
    for widget in widgets.values():
        if isinstance(widget, Slider) and widget.along in charts:
            along.append(widget)
        else:
            rest.append(replace(widget, along="") if isinstance(widget, Slider) else widget)
    return [Bar(each) for each in (along, rest) if each]


def _other_scenes(step: Step, own: Settings, run: Run) -> list[Scene]:
    """The scenes of the step's other beats that refit the same learner."""
    everyone = (step.view.read(beat.words()) for beat in step.beats)
    distinct = {str(each.link()): each for each in everyone if _learner(each) == _learner(own)}
    return [step.view.scene(each, run) for each in distinct.values() if each.link() != own.link()]


def _widest(*axes: ChartAxis) -> ChartAxis:
    alike = (axis for axis in axes if axis.scale.log == axes[0].scale.log)
    return max(alike, key=lambda axis: abs(axis.scale.high - axis.scale.low))


def _widened(chart: Chart, others: list[Scene]) -> Chart:
    """The chart on axes that serve all the beats, so that what a press changes shows."""
    twins = [twin for each in others if isinstance(twin := each.parts().get(chart.name), Chart)]
    charts = [chart, *twins]
    return _on_axes(chart, _widest(*(c.x for c in charts)), _widest(*(c.y for c in charts)))


def _on_axes(chart: Chart, x: ChartAxis, y: ChartAxis) -> Chart:
    if (x.scale, y.scale) == (chart.x.scale, chart.y.scale):
        return chart
    marks = [_hidden(mark) if mark.while_held == "hidden" else mark for mark in chart.marks]
    return replace(chart, marks=marks, x=x, y=y)


def _hidden(mark: Mark) -> Mark:
    return replace(mark, only_with=_NEVER.name)


def _hiding(beat: Beat, chart: Chart) -> Chart:
    hide = _texts(beat.hide)
    hide += _GIVEAWAY_MARKS if GIVEAWAYS in hide else ()
    marks = [_hidden(mark) if is_named(mark.name, hide) else mark for mark in chart.marks]
    marks = [mark.without(hide) if isinstance(mark, EndLabels) else mark for mark in marks]
    handle = (
        chart.handle if chart.handle and chart.handle.setting in _texts(beat.controls) else None
    )
    # A hint would speak of marks that may be hidden.
    click = (
        replace(chart.click, hint="") if isinstance(chart.click, Locate) and hide else chart.click
    )
    return replace(chart, marks=marks, handle=handle, click=click)


def _cut(step: Step, index: int, chart: Chart) -> Chart:
    chart = _hiding(step.beats[index], chart)
    if not step.sketch or step.sketch.text != chart.name:
        return chart
    if index >= step.answer:
        return replace(chart, sketch="closed")
    return replace(
        chart, marks=[_hidden(mark) for mark in chart.marks], click=None, hover=None, sketch="open"
    )


def _left_behind(beat: Beat, written: Settings, now: Settings) -> str:
    """The settings that the words were written for, where they have been changed since.

    The words are taken to speak of the whole range of a control that the beat itself offers.
    """
    current, invited = now.phrases(), _texts(beat.controls)
    changed = [
        phrase or "other settings"
        for name, phrase in written.phrases().items()
        if phrase != current.get(name) and name not in invited
    ]
    return ", ".join(dict.fromkeys(changed))
