"""Every view, over the ends of its controls: what a figure says of its settings is true."""

import io
import json
import random
from dataclasses import replace

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from bvlab.learners import LEARNERS
from bvlab.scene import wire
from bvlab.scene.model import Chart, Text
from bvlab.views import bikes, shared
from bvlab.views.requests import VIEWS
from bvlab.views.scenario import Scenario
from bvlab.views.settings import Settings
from tests.views.reading import run

EVERY_VIEW = {**VIEWS, "bikes": bikes.VIEW}
SMALL = {"n": "25", "datasets": "15", "seed": "3"}
#: Links under which a view has other charts.
OTHER_LAYOUTS = {
    "tradeoff/tradeoff": [{"compare": "1"}, {"f": "x^3"}],
    "fit/fit": [
        {"learner": "lasso"},
        {"learner": "network"},
        {"points": "a~b~" + "_".join(map(str, range(60, 0, -1))) + "_9_70"},
    ],
    "classification/classification": [{"extremes": "1"}],
}
#: These matter only where they move the best complexity or the winner, as here they do not.
SELDOM = [("fits", "datasets"), ("folds", "one_se"), ("turn", "one_se")]
SELDOM += [
    ("paths", "datasets"),
    ("inside", "datasets"),
    ("knn", "against"),
    ("polynomial", "against"),
]
ACTIONS = {"pin": "step~tree~0.2~20~10~1", "point": "3~0.5~1", "edits": "3_0.5_1"}
ACTIONS["points"] = "a~b~1_1_2_4_3_2_4_8_6_3"
FORMULAS = ["1000x", "100sin(pi*x)", "1e5 sin(300x)", "999999", "0", "1e-12 x", "x > 0.999"]


def alternatives(field):
    """Other values of a control. The far ends of the sizes are slow, and are swept below."""
    if field["is"] == "Range":
        values = field["values"][:9] if field["name"] in SMALL else field["values"]
        return [values[0], values[-1]]
    if field["is"] == "Choice":
        return [key for key, _ in field["options"]][:5]
    return {"Switch": ["", "1"], "Seed": ["4", "5", "6"], "Typed": ["2x"]}.get(field["is"]) or [
        ACTIONS[field["name"]]
    ]


def drawing(part, scene):
    """All that a chart or a text shows, at any position of the scene's controls."""
    encoder = wire._Encoder()
    own = replace(part, words=(), phrases={}) if isinstance(part, Chart) else part
    text = json.dumps(replace(own, ignores=()), default=encoder.encode)
    starts = [each.start for name, each in scene.controls().items() if f'"{name}"' in text]
    return text, bytes(encoder.arrays), starts


def figures(scene):
    """The charts, and the texts that are their words."""
    charts = [part for part in scene.parts().values() if isinstance(part, Chart)]
    return {part.name: part for chart in charts for part in (chart, *chart.words)}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "layout"),
    [(path, layout) for path in EVERY_VIEW for layout in [{}, *OTHER_LAYOUTS.get(path, ())]],
)
def test_a_setting_changes_a_figure_unless_the_figure_says_that_it_ignores_it(path, layout):
    view = EVERY_VIEW[path]
    settings = view.read(SMALL | layout)
    scene = view.scene(settings, run)
    parts, wrong = figures(scene), []
    before = {name: drawing(part, scene) for name, part in parts.items()}
    # These switches choose which charts there are, and are never offered beside a single one.
    for field in (
        each for each in settings.fields() if each["name"] not in ("compare", "extremes")
    ):
        changed = set()
        for value in alternatives(field):
            emptied = {"f": ""} if field["name"] == "problem" else {}
            other = view.show(settings.link() | emptied | {field["name"]: value}, run)
            after = figures(other)
            changed |= {n for n in parts if n not in after or drawing(after[n], other) != before[n]}
        assert changed, f"{field['name']} changes nothing"
        for name, part in parts.items():
            with_words = {name, *(text.name for text in getattr(part, "words", ()))}
            if field["name"] in part.ignores and name in changed:
                wrong.append((name, "is changed by", field["name"]))
            dead = field["name"] not in part.ignores and not with_words & changed
            if dead and isinstance(part, Chart) and (name, field["name"]) not in SELDOM:
                wrong.append((name, "is not changed by", field["name"]))
    assert not wrong, str(wrong)


@pytest.mark.parametrize("path", VIEWS)
def test_a_figure_s_words_are_those_on_the_page_and_no_sum_is_left_over(path):
    scene = VIEWS[path].show(SMALL, run)
    on_page = {name: part for name, part in scene.parts().items() if isinstance(part, Text)}
    owned = {name: part for name, part in figures(scene).items() if isinstance(part, Text)}
    for name, text in owned.items():
        assert drawing(text, scene) == drawing(on_page[name], scene)
    sums = {name for name, text in on_page.items() if text.style in ("equation", "sentence")}
    assert sums <= set(owned)


def ends(view, seed):
    """A link with every slider at an end, but for the two sizes, of which one stays small."""
    rng, link = random.Random(seed), {}
    for name in view.read({}).link():
        field = next((each for each in view.read(link).fields() if each["name"] == name), {})
        if "options" in field:
            link[name] = rng.choice(field["options"])[0]
        elif "values" in field:
            link[name] = field["values"][0 if name == "datasets" else rng.choice([0, -1])]
        elif field.get("is") == "Switch":
            link[name] = rng.choice(["", "1"])
    link["n"] = str(min(int(link.get("n", 0)), 60))
    return link | ({"f": rng.choice(FORMULAS)} if seed % 2 else {})


@pytest.mark.slow
@pytest.mark.parametrize("path", EVERY_VIEW)
def test_nothing_raises_at_the_ends_of_the_sliders_or_for_extreme_formulas(path):
    view = EVERY_VIEW[path]
    for seed in range(12):
        settings = view.read(ends(view, 100 * len(path) + seed))
        assert view.packet(settings, settings, run), settings.link()
        assert view.read(settings.link()).link() == settings.link()


@pytest.mark.parametrize(
    ("path", "link"),
    [
        ("validation/folds", {"scheme": "repeated", "folds": "10", "n": "10"}),
        ("validation/duel", {"scheme": "repeated", "folds": "10", "n": "10"}),
        ("validation/replay", {"f": "100sin(pi*x)", "n": "20", "datasets": "20"}),
    ],
)
def test_links_that_once_raised_give_a_picture(path, link):
    assert figures(VIEWS[path].show(link, run))


def test_reading_an_undeclared_setting_is_an_error():
    settings = Settings([shared.NOISE], {"n": "30"})
    with pytest.raises(KeyError, match="reads 'n', but declares only"):
        settings[shared.N]


@pytest.mark.parametrize("setting", shared.SCENARIO, ids=lambda each: each.name)
def test_every_setting_reaches_the_result_the_pin_and_the_python(setting, capsys):
    view = VIEWS["tradeoff/tradeoff"]
    links = [{"learner": key} | extra for extra in ({}, {"f": "x"}) for key in LEARNERS]
    base = next(found for link in links if setting in (found := view.read(SMALL | link)))
    field = next(each for each in base.fields() if each["name"] == setting.name)
    value = next(each for each in alternatives(field) if each != base.link()[setting.name])
    settings = view.read(base.link() | {setting.name: value})
    assert Scenario.of(settings) != Scenario.of(base)

    pin = next(each for each in settings.fields() if each["name"] == "pin")["actions"][0][1]
    pinned = view.read({"pin": pin})
    assert pinned[next(s for s in view.settings if s.name == "pin")] == Scenario.of(settings)

    before, export = (view.scene(each, run).below[-1] for each in (base, settings))
    exec(export.python, names := {})
    assert export.csv != before.csv
    table = pd.read_csv(io.StringIO(export.csv))
    assert_frame_equal(names["result"].to_frame(), table, check_exact=True)
