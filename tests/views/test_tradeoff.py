import io
from itertools import cycle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal
from sklearn.neighbors import KNeighborsRegressor

from bvlab.learners import LEARNERS
from bvlab.problems import REGRESSION_PROBLEMS
from bvlab.views.tradeoff import VIEW
from tests.views.reading import drawn, words


@pytest.mark.parametrize("learner", ["knn", "tree", "polynomial"])
def test_the_diagnosis_follows_the_curve(learner):
    scene = VIEW.show({"learner": learner})
    best = scene.positions()["complexity"]
    said = [words(scene, "diagnosis", complexity=step) for step in (0, best, best + 4)]
    assert [text.split(":")[0] for text in said] == [
        "Underfitting",
        "The sweet spot",
        "Overfitting",
    ]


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


def test_a_moved_point_is_really_refitted_and_leaves_the_terms_alone():
    still, moved = VIEW.show({}), VIEW.show({"point": "7~0.3~-1.8"})
    x, y = drawn(moved, "fits", "dataset")
    assert np.flatnonzero(x != drawn(still, "fits", "dataset")[0]).tolist() == [7]
    for step, k in ((0, 50), (39, 11), (49, 1)):
        grid, fit = drawn(moved, "fits", "refit", complexity=step)
        assert_allclose(fit, KNeighborsRegressor(k).fit(x[:, None], y).predict(grid[:, None]))
        assert words(moved, "sum", complexity=step) == words(still, "sum", complexity=step)
    assert fit[grid == 0.3] == -1.8


@pytest.mark.parametrize("learner", LEARNERS)
def test_the_fit_before_a_move_is_the_first_of_the_faint_ones(learner):
    scene = VIEW.show({"learner": learner, "n": "30", "datasets": "10", "point": "99~1~0"})
    before, fits = drawn(scene, "fits", "fit before"), drawn(scene, "fits", "fits")
    assert_allclose(before[:, :200], fits[:, :200], atol=1e-9)


def test_the_title_counts_the_fits_that_are_drawn():
    for datasets, title in (("200", "20 of 200 fits"), ("15", "15 fits")):
        scene = VIEW.show({"datasets": datasets})
        assert scene.parts()["fits"].title.startswith(title)
        assert drawn(scene, "fits", "fits").shape[1] == 200 * int(title[:2])


def test_a_formula_and_evenly_spaced_inputs_reach_the_picture_the_python_and_a_pin():
    link = {"problem": "step", "f": "3x^2", "even": "1", "learner": "spline"}
    table, names = exported(link)
    assert_frame_equal(names["result"].to_frame(), table, check_exact=True)
    scene = VIEW.show(link)
    x, truth = drawn(scene, "fits", "truth")
    assert_allclose(truth, 3 * x**2)
    assert_allclose(drawn(scene, "fits", "dataset")[0], np.linspace(-1, 1, 100))
    pin = VIEW.read(link).fields()[-2]["actions"][0][1]
    other = VIEW.show({"pin": pin, "learner": "spline"})
    assert_allclose(drawn(other, "error", "pinned"), drawn(scene, "error", "error"))
    assert "f(x) = 3x^2, evenly spaced inputs" in other.parts()["error"].title
