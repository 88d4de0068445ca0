import numpy as np
import pytest
from numpy.polynomial import Legendre
from numpy.testing import assert_allclose

from bvlab.views.model_space import VIEW
from bvlab.views.model_space.experiment import ModelSpaceRun
from bvlab.views.scenario import Scenario
from tests.views.reading import drawn, printed


@pytest.mark.parametrize("problem", ["wave", "step", "cubic", "chirp"])
def test_bias2_is_the_sum_of_two_squared_distances(problem):
    space = ModelSpaceRun(Scenario(problem=problem, learner="polynomial", n=20)).run()
    result = space.result
    x = result.X_query[:, 0]
    for degree in result.values:
        best = Legendre.fit(x, result.truth, degree)(x)
        assert_allclose(space.best_member[degree], best, atol=1e-9)
    bias2 = ((result.mean_prediction - result.truth) ** 2).mean(axis=1)
    assert_allclose(space.model_bias2 + space.estimation_bias2, bias2, rtol=1e-8, atol=1e-15)
    assert (np.diff(space.model_bias2) < 1e-15).all()


def test_the_best_line_through_a_sine_has_its_closed_form():
    space = ModelSpaceRun(Scenario(problem="fan", learner="polynomial")).run()
    assert space.model_bias2[:2] == pytest.approx([0.5, 0.5 - 3 / np.pi**2], abs=0.002)


@pytest.mark.parametrize("degree", [0, 1, 3, 7])
def test_the_picture_is_to_scale(degree):
    scene = VIEW.show({"n": "100", "datasets": "60"})
    result = ModelSpaceRun(Scenario(learner="polynomial", datasets=60)).run().result

    def distances(chart, origin):
        fits, point = (drawn(scene, chart, mark, complexity=degree) for mark in ("fits", origin))
        return ((fits - point) ** 2).sum(axis=0)

    def from_curve(curve):
        return ((result.predictions[degree] - curve) ** 2).mean(axis=1)

    assert_allclose(distances("side", "truth"), from_curve(result.truth))
    assert_allclose(distances("above", "mean fit"), from_curve(result.mean_prediction[degree]))
    terms = printed(scene, "sum", complexity=degree)
    gap = drawn(scene, "side", "best member", complexity=degree)[1, 0]
    assert gap**2 == pytest.approx(float(terms["model bias²"]), abs=0.001)
