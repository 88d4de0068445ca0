import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.svm import SVR

from bvlab import plot, simulate
from bvlab.experiments.scenario import Scenario
from bvlab.figures.tradeoff import diagnosis
from bvlab.learners import KNN, Polynomial, Sklearn
from bvlab.problems import wave
from bvlab.scene import marks
from bvlab.scene.frames import resolve
from bvlab.scene.palette import COLOURS, PAPER


def traces(figure):
    return {trace.name: trace for trace in figure.data}


def test_the_u_curve_draws_the_table_with_k_falling_to_the_right():
    result = simulate(wave(0.5), KNN([1, 4, 16]))
    drawn, frame = traces(plot(result)), result.to_frame()[::-1]
    assert_allclose(drawn["error"].x, [0, 0.5, 1])
    columns = {"bias²": "bias2", "training": "train_error", "○ test": "test_error"}
    for name in ("bias²", "variance", "noise", "error", "training", "○ test"):
        assert_allclose(drawn[name].y, frame[columns.get(name, name)])


def test_the_fits_are_the_real_ones():
    result = simulate(wave(0.5), KNN([1, 9]))
    drawn = traces(plot(result, "fits", complexity=9))
    assert_allclose(drawn["fits"].y.reshape(20, -1)[:, :-1], result.predictions[1, :20])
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


@pytest.mark.parametrize("learner", ["knn", "tree", "polynomial"])
def test_the_diagnosis_follows_the_curve(learner):
    result = Scenario(learner=learner).run()
    best = result.order.tolist().index(result.choice.best)
    first, middle, later = (
        resolve(diagnosis(result).parts, {"complexity": step})[0] for step in (0, best, best + 4)
    )
    assert first.startswith("<b>Underfitting")
    assert middle.startswith("<b>Balanced")
    assert later.startswith("<b>Overfitting")


@given(st.lists(st.floats(-1, 2), min_size=1, max_size=9))
def test_end_labels_stay_in_the_frame_and_apart(heights):
    labels = [("name", PAPER, height) for height in heights]
    placed = np.sort(marks.end_labels(1, marks.Scale(0, 1), labels, gap=0.1)["y"])
    assert 0 <= placed[0] <= placed[-1] <= 1
    assert (np.diff(placed) > 0.0999).all()


def luminance(colour):
    channels = np.array(list(bytes.fromhex(colour[1:]))) / 255
    linear = np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4)
    return linear @ [0.2126, 0.7152, 0.0722] + 0.05


@pytest.mark.parametrize("colour", [colour for colour in COLOURS if colour != PAPER])
def test_every_colour_reads_as_text_in_both_themes(colour):
    assert luminance(PAPER.light) / luminance(colour.light) >= 4.5
    assert luminance(colour.dark) / luminance(PAPER.dark) >= 4.5


def test_a_curve_that_ends_under_a_log_axis_says_so():
    names = traces(plot(Scenario().run(), log=True))["labels"].text
    assert [name.strip() for name in names if "↓" in name] == ["training ↓", "bias² ↓"]
