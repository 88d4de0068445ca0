"""The code in the docs runs."""

import inspect
import re
import shutil
import subprocess
import sys
from dataclasses import is_dataclass

import pytest

import bvlab
from tools.harness import ROOT


def snippets(name):
    return re.findall(r"```python\n(.*?)```", (ROOT / name).read_text("utf-8"), re.DOTALL)


def test_the_readmes_example():
    first, second = snippets("README.md")
    exec(first, names := {})
    assert len(names["result"].to_frame()) == 50
    assert names["figure"].data
    exec(second, names)
    assert names["result"].forecast.index.tolist() == [1, 2, 4, 10]


FOLLOWED = """
import io
import pandas as pd
from bvlab.cli import main
from bvlab.views import PAGES

assert PAGES["gap"].views[0].show({"learner": "shrunk"}).parts()["gap"].words
view, link = PAGES["tradeoff"].views[0], {"learner": "boosting", "rate": "0.7", "datasets": "10"}
for each in (link, {"learner": "shrunk"}):
    export = view.show(each).below[-1]
    exec(export.python, names := {})
    pd.testing.assert_frame_equal(names["result"].to_frame(), pd.read_csv(io.StringIO(export.csv)))
assert "Boosting(rate=0.7)" in view.show(link).below[-1].python
assert "rate" in PAGES["fit"].views[0].read(link).link()
pin = next(field for field in view.read(link).fields() if field["name"] == "pin")["actions"][0][1]
assert "rate 0.7" in view.show({"pin": pin}).parts()["error"].title
assert "Pinned: Step" in view.show({"pin": "step~tree~0.2~20~15~1"}).parts()["error"].title
pd.DataFrame({"x": range(80), "y": [n % 7 * 1.5 for n in range(80)]}).to_csv("t.csv", index=False)
main(["diagnose", "t.csv", "--target", "y", "--learner", "shrunk", "--no-remedies"])
"""


@pytest.mark.slow
def test_following_the_contributors_guide_adds_a_learner_a_setting_and_a_view(tmp_path):
    shutil.copytree(ROOT / "bvlab", tmp_path / "bvlab")
    learner, setting, view = snippets("docs/contributing.md")
    for code in (learner, view):
        file = tmp_path / code.splitlines()[0].removeprefix("# ")
        file.parent.mkdir(exist_ok=True)
        file.write_text(code, "utf-8")
    edits = {
        "shared.py": [
            ("\nLEARNER_SETTINGS:", f"\n{setting}LEARNER_SETTINGS:"),
            ("(DEGREE, WIDTH, PENALTY)", "(DEGREE, WIDTH, PENALTY, RATE)"),
        ],
        "__init__.py": [
            ("    darts,\n", "    darts, gap,\n"),
            ("darts.PAGE,", "darts.PAGE, gap.PAGE,"),
        ],
    }
    for name, changes in edits.items():
        file = tmp_path / "bvlab" / "views" / name
        for old, new in changes:
            file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    done = subprocess.run([sys.executable, "-c", FOLLOWED], cwd=tmp_path, capture_output=True)
    assert b"Shrunken mean" in done.stdout, done.stderr.decode()


PUBLIC = [
    *(getattr(bvlab, name) for name in bvlab.__all__ if name not in ("learners", "problems")),
    *bvlab.learners.LEARNERS.values(),
    *bvlab.problems.PROBLEMS.values(),
    *(bvlab.learners.Sklearn, bvlab.problems.Regression, bvlab.problems.Classification),
    bvlab.problems.formula,
]


@pytest.mark.parametrize("public", PUBLIC, ids=lambda public: public.__name__)
def test_a_public_name_documents_its_parameters_and_has_an_example(public):
    text = inspect.getdoc(public)
    assert re.search(r"Examples\n-+\n>>> ", text), "Its docstring needs an Examples section."
    if not is_dataclass(public):
        section = re.search(r"Parameters\n-+\n(.*?)\n\n", text, re.DOTALL)[1]
        listed = ", ".join(re.findall(r"^\**(\w.*?) : ", section, re.MULTILINE)).split(", ")
        assert listed == list(inspect.signature(public).parameters)
