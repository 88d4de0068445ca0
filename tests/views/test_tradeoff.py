import io
from itertools import cycle

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from bvlab.learners import LEARNERS
from bvlab.problems import REGRESSION_PROBLEMS
from bvlab.views.tradeoff import VIEW
from tests.views.reading import words


@pytest.mark.parametrize("learner", ["knn", "tree", "polynomial"])
def test_the_diagnosis_follows_the_curve(learner):
    scene = VIEW.show({"learner": learner})
    best = scene.positions()["complexity"]
    said = [words(scene, "diagnosis", complexity=step) for step in (0, best, best + 4)]
    assert [text.split(":")[0] for text in said] == ["Underfitting", "Balanced", "Overfitting"]


def exported(link):
    export = VIEW.show({"noise": "0.35", "n": "23", "datasets": "12", "seed": "7", **link}).below[
        -1
    ]
    exec(export.python, names := {})
    return pd.read_csv(io.StringIO(export.csv)), names


@pytest.mark.parametrize(("problem", "learner"), list(zip(cycle(REGRESSION_PROBLEMS), LEARNERS)))
def test_the_python_gives_the_same_numbers_and_prints_them_all(problem, learner, capsys):
    table, names = exported({"problem": problem, "learner": learner})
    assert_frame_equal(names["result"].to_frame(), table, check_exact=True)
    assert capsys.readouterr().out.splitlines()[0].split() == list(table)


def test_a_comparison_exports_every_chosen_learner():
    table, names = exported({"compare": "1", "against": "ridge", "and": "tree"})
    assert table.learner.unique().tolist() == ["knn", "ridge", "tree"]
    for key, rows in table.groupby("learner"):
        assert rows.error.tolist() == names[key].to_frame().error.tolist()
