import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.svm import SVR

from bvlab import plot, simulate
from bvlab.experiments.scenario import Scenario
from bvlab.learners import KNN, Polynomial, Sklearn
from bvlab.problems import wave


def traces(figure):
    return {trace.name: trace for trace in figure.data}


def test_the_u_curve_draws_the_table_with_k_falling_to_the_right():
    result = simulate(wave(0.5), KNN([1, 4, 16]))
    drawn, frame = traces(plot(result)), result.to_frame()[::-1]
    assert_allclose(drawn["error"].x, -np.log10([16, 4, 1]))
    columns = {"bias²": "bias2", "training": "train_error", "○ test": "test_error"}
    for name in ("bias²", "variance", "noise", "error", "training", "○ test"):
        assert_allclose(drawn[name].y, frame[columns.get(name, name)])


def test_the_fits_are_the_real_ones():
    result = simulate(wave(0.5), KNN([1, 9]))
    drawn = traces(plot(result, "fits", complexity=9))
    assert_allclose(np.reshape(drawn["fits"].y, (20, -1))[:, :-1], result.predictions[1, :20])
    assert_allclose(drawn["mean fit"].y, result.mean_prediction[1])
    assert_allclose(drawn["dataset"].y, result.y_train[0])


def test_the_terms_along_x_stack_up_to_the_error():
    result = simulate(wave(0.5), KNN([9]))
    assert_allclose(traces(plot(result, "terms"))["bias²"].y[:200], result.pointwise.error.value[0])


def test_one_wild_fit_is_clipped_and_marked():
    result = simulate(wave(0.5), Polynomial(range(16)), n_train=30)
    figure = plot(result)
    assert figure.layout.yaxis.range[1] < 2 < 100 < result.terms.error.value.max()
    assert "▲ up to" in traces(figure)["warning"].text[0]


@pytest.mark.parametrize("log", [False, True])
@pytest.mark.parametrize("values", [["linear", "rbf"], ["rbf"]])
def test_values_need_not_be_numbers(values, log):
    figure = plot(simulate(wave(0.5), Sklearn(SVR(), "kernel", values), 20, 3), log=log)
    assert list(figure.layout.xaxis.ticktext) == values


def test_a_curve_that_ends_under_a_log_axis_says_so():
    names = traces(plot(Scenario().run(), log=True))["labels"].text
    assert [name.strip() for name in names if "↓" in name] == ["training ↓", "bias² ↓"]
