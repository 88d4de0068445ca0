import re

import numpy as np
import pytest

from bvlab.views.classics import PAGE
from tests.views.reading import drawn, run


def terms(key):
    charts = PAGE.view(key).show({}, run).blocks[1].charts
    return np.array([re.findall(r"<b>([\d.]+)</b>", chart.title) for chart in charts], float)


def test_two_points_give_the_published_values():
    assert terms("two_points") == pytest.approx(np.array([[0.5, 0.25], [0.21, 1.69]]), rel=0.04)


def test_a_smaller_penalty_trades_bias_for_variance():
    bias2, variance = np.diff(terms("penalties"), axis=0).T
    assert (bias2 < 0).all()
    assert (variance > 0).all()


def test_the_stiffest_spline_is_the_least_squares_line():
    scene = PAGE.view("flexibilities").show({}, run)
    x, line = drawn(scene, "fits", "stiffest")
    assert line == pytest.approx(
        np.polyval(np.polyfit(*drawn(scene, "fits", "dataset"), 1), x), abs=0.02
    )


def test_the_best_flexibility_follows_the_problem():
    scene = PAGE.view("problems").show({}, run)
    curved, straight, wiggly = (drawn(scene, f"error-{n}", "best")[0, 0] for n in (1, 2, 3))
    assert straight < curved < wiggly
