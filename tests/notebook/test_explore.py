"""What a notebook keeps without a browser. tests/browser/test_jupyter.py has the live view."""

import re
from xml.etree import ElementTree

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from sklearn.tree import DecisionTreeRegressor

import bvlab
from bvlab.learners import Function, Sklearn
from bvlab.views import PAGES
from bvlab.views.shared import LEARNER
from tests.learners.test_plain import neighbours
from tools.harness import ROOT


def still(widget):
    picture = widget._in_turn(widget._still).result()["image/svg+xml"]
    return " ".join(ElementTree.fromstring(picture).itertext())


def test_the_still_picture_has_the_numbers_of_ones_own_model():
    own = Function(neighbours, [9, 1, 3])
    said = still(bvlab.explore(own, noise=0.3, n=30, datasets=40, complexity=3))
    row = bvlab.simulate(bvlab.problems.wave(0.3), own, 30, 40).to_frame().iloc[2]
    assert f"= error {row.error:.3f}" in said
    assert "Smooth wave, neighbours, σ = 0.3, n = 30" in said
    assert "own" not in dict(LEARNER.control("knn", None)["options"])


@pytest.mark.slow
@pytest.mark.parametrize(
    "page", ["tradeoff", "fit", "darts", "one_point", "validation", "remedies"]
)
def test_ones_own_model_reaches_the_pages_that_offer_learners(page):
    own = Sklearn(DecisionTreeRegressor(), "max_depth", [1, 3, None])
    fewer = {} if page == "fit" else {"datasets": 10}
    assert "DecisionTreeRegressor" in still(bvlab.explore(own, f"/{PAGES[page].key}", **fewer))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"view": "/dart"}, "view must be one of /, /fit"),
        ({"view": "/remedies?view=bags"}, "view must name one of rows"),
        ({"learner": "tre"}, "“tre” is not a value of learner"),
        ({"sigma": 1}, "“sigma” is not a setting of this view. Use one of: problem"),
        ({"noise": 7}, "noise runs from 0 to 1.5"),
        ({"f": "3y"}, "f: The formula"),
        ({"learner": lambda X, y, new: np.zeros(len(new)), "view": "/classics"}, "left out here"),
    ],
)
def test_a_bad_argument_is_named(arguments, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        bvlab.explore(**arguments)


@pytest.mark.slow
def test_the_lab_runs_with_its_solutions_and_its_figures_survive_nbconvert(monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    lab = nbformat.read(ROOT / "lab" / "lab.ipynb", 4)
    solutions = re.findall(r"```python\n(.*?)```", (ROOT / "lab/solutions.md").read_text(), re.S)
    exercises = [cell for cell in lab.cells if "exercise" in cell.metadata.get("tags", ())]
    for cell, solution in zip(exercises, solutions, strict=True):
        assert solution.startswith(cell.source.removesuffix("raise NotImplementedError"))
        cell.source = solution
    NotebookClient(lab).execute()
    page, _ = HTMLExporter().from_notebook_node(lab)
    calls = sum(len(re.findall(r"bvlab\.(?:plot|explore)\(", cell.source)) for cell in lab.cells)
    assert page.count('src="data:image/svg+xml') == calls == 3
