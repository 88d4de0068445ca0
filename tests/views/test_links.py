"""Any link to any page gives a picture."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest

from bvlab.learners import LEARNERS
from bvlab.problems import PROBLEMS
from bvlab.views import PAGES
from tools.harness import ROOT

JUNK = st.sampled_from(
    ["", "nan", "-inf", "1e999", "-1", "0", "2.5", "<b>", "٣", "9" * 400, "~" * 5]
)
SMALL = st.integers(-5, 40).map(str)
SWITCH = st.sampled_from(["1", "0"])
PARAMETERS = {
    "problem": st.sampled_from(list(PROBLEMS)),
    "learner": st.sampled_from(list(LEARNERS)),
    "noise": st.floats(-1, 3).map(str),
    "seed": st.integers().map(str),
    "complexity": SMALL,
    **dict.fromkeys(["x", "x1", "x2", "qx", "qy", "overlap"], st.floats(-2, 2).map(str)),
    "view": st.sampled_from(["bootstrap"]),
    "scheme": st.sampled_from(["kfold", "holdout", "repeated", "loo"]),
    "rival": st.sampled_from(list(LEARNERS)),
    "folds": SMALL,
    "share": st.floats(-1, 2).map(str),
    "one_se": SWITCH,
    "start": st.sampled_from(["overfit", "underfit"]),
    "penalty": st.sampled_from(["0.01", "1"]),
    "against": st.sampled_from(list(LEARNERS)),
    "columns": st.sampled_from(["3~1~~~6", "10~0~1~2~0", "0~1~0~0~1", "99~0~~~1"]),
    "rivals": st.sampled_from(["tree~knn", "ridge"]),
    "log": SWITCH,
    "even": SWITCH,
    "extremes": SWITCH,
    "point": st.sampled_from(["3~0.5~1", "1e9~-7~1e300", "-1~nan~0"]),
    "compare": SWITCH,
    "pin": st.sampled_from(
        ["step~tree~0~10~10~1", "wave~knn~9~31~11~0", "formula~spline~0~2~10~1~1~x^2"]
    ),
}
# Sizes stay small to keep this quick; the browser tests take them to their maximum.
LINKS = st.fixed_dictionaries(
    {"n": SMALL, "datasets": SMALL},
    optional={name: values | JUNK | st.text(max_size=5) for name, values in PARAMETERS.items()}
    | {"f": st.sampled_from(["0", "999999", "x > 0.999", "1e-12 x", "1e5 sin(300x)", "|x|"])},
)


VIEWS = {view.key: view for page in PAGES.values() for view in page.views}
BARE = {"n": "nan", "datasets": "", "noise": "0", "problem": "cubic", "log": "1"}
TINY = {"n": "10", "datasets": "10", "noise": "0", "problem": "step", "learner": "tree"}


@pytest.mark.slow
@pytest.mark.parametrize("key", VIEWS)
@settings(max_examples=12)
@given(link=LINKS)
@example(link=BARE)
@example(link=TINY)
def test_any_link_gives_a_picture_and_the_link_that_it_writes_gives_the_same(key, link):
    view = VIEWS[key]
    chosen = view.read(link)
    again = view.read({name: text for name, text in chosen.link().items() if text})
    assert view.packet(chosen, chosen) == view.packet(again, again)


@pytest.mark.parametrize("key", VIEWS)
@given(link=LINKS, large=st.booleans())
def test_no_link_asks_for_unbounded_work_and_every_control_shows_its_value(key, link, large):
    chosen = VIEWS[key].read(link | ({"n": "1e9", "datasets": "1e9"} if large else {}))
    assert VIEWS[key].seconds(chosen) < 20
    for field in chosen.fields():
        offered = field.get("values") or dict(field.get("options", []))
        assert not offered or chosen.link()[field["name"]] in offered


@pytest.mark.slow
@settings(max_examples=12)
@given(link=LINKS)
@example(link=BARE)
def test_any_link_to_your_data_gives_a_picture(link):
    app = AppTest.from_file(str(ROOT / "pages" / "your_data.py"), default_timeout=60)
    # With a quick rival, or the page would try all its usual models.
    app.query_params.update(link | {"rivals": f"{link.get('rivals', '')}~tree"})
    app.run()
    assert not app.exception
    # A choice of columns that cannot work is explained instead.
    assert app.get("bidi_component") or ("columns" in link and app.error)


def test_a_draft_keeps_every_setting_but_the_number_of_datasets():
    view = VIEWS["tradeoff"]
    large = view.read({"n": "1000", "noise": "0.2"})
    assert view.drafted(large).link() == large.link() | {"datasets": "10"}
    small = view.read({"learner": "tree", "n": "50"})
    assert view.drafted(small) is small
