"""Any link to any page gives a picture."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from streamlit.testing.v1 import AppTest

from app import PAGES
from bvlab.learners import LEARNERS
from bvlab.problems import PROBLEMS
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
    "view": st.sampled_from(
        [
            "folds",
            "duel",
            "replay",
            "leak",
            "bootstrap",
            "penalty",
            "bagging",
            "boosting",
            "useless",
        ]
    ),
    "scheme": st.sampled_from(["kfold", "holdout", "repeated", "loo"]),
    "rival": st.sampled_from(list(LEARNERS)),
    "folds": SMALL,
    "share": st.floats(-1, 2).map(str),
    "one_se": SWITCH,
    "start": st.sampled_from(["overfit", "underfit"]),
    "penalty": st.sampled_from(["0.01", "1"]),
    "step": SMALL,
    "columns": st.sampled_from(["3~1~~~6", "10~0~1~2~0", "0~1~0~0~1", "99~0~~~1"]),
    "rivals": st.sampled_from(["tree~knn", "ridge"]),
    "log": SWITCH,
    "compare": SWITCH,
    "pin": st.sampled_from(["step~tree~0~10~10~1", "wave~knn~9~31~11~0"]),
}
# Sizes stay small to keep this quick; the browser tests take them to their maximum.
LINKS = st.fixed_dictionaries(
    {"n": SMALL, "datasets": SMALL},
    optional={name: values | JUNK | st.text(max_size=5) for name, values in PARAMETERS.items()},
)


def open_page(page, link):
    # AppTest cannot run an st.App file, so this does what the shell does around a page.
    app = AppTest.from_string(
        "import runpy\n"
        "from bvlab.ui import shell\n"
        f"shell.begin_run({page!r})\n"
        f"runpy.run_path({str(ROOT / 'pages' / f'{page}.py')!r})",
        default_timeout=60,
    )
    app.query_params.update(link)
    return app.run()


@pytest.mark.parametrize("page", PAGES)
@settings(max_examples=12)
@given(link=LINKS)
@example(link={"n": "nan", "datasets": "", "noise": "0", "problem": "cubic", "log": "1"})
@example(link={"n": "10", "datasets": "10", "noise": "0", "problem": "step", "learner": "tree"})
def test_any_link_gives_a_picture(page, link):
    app = open_page(page, link)
    assert not app.exception
    # A choice of columns that cannot work is explained instead.
    assert app.get("bidi_component") or ("columns" in link and app.error)
