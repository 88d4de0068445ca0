import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.interpolate import CubicSpline, make_smoothing_spline

from bvlab import validate
from bvlab.learners import SmoothingSpline
from bvlab.learners.batches import Training
from bvlab.learners.predicting import predict_small


def fit(x, y, at, penalties):
    return predict_small(
        SmoothingSpline(), Training(x[:, None], y[None], at[:, None]), tuple(penalties)
    )[:, 0]


@given(st.integers(5, 200), st.integers(0, 99))
def test_it_matches_scipy(n_rows, seed):
    rng, penalties = np.random.default_rng(seed), (1e-7, 1e-3, 10)
    # Not too close, where SciPy's banded system loses digits.
    x, y = np.sort(rng.choice(400, n_rows, replace=False)) / 200 - 1, rng.normal(size=n_rows)
    at, shuffled = np.r_[x, rng.uniform(x[0], x[-1], 30)], rng.permutation(n_rows)
    expected = [make_smoothing_spline(x, y, lam=penalty)(at) for penalty in penalties]
    assert_allclose(fit(x[shuffled], y[shuffled], at, penalties), expected, atol=1e-6)


@pytest.mark.parametrize("apart", [0, 1e-13])
def test_equal_inputs_count_as_their_mean_with_twice_the_weight(apart):
    x, y = np.linspace(-1, 1, 9), np.random.default_rng(0).normal(size=(2, 9))
    expected = make_smoothing_spline(x, y.mean(axis=0), np.full(9, 2.0), lam=0.01)(x)
    assert_allclose(fit(np.r_[x, x + apart], y.ravel(), x, [0.01])[0], expected, atol=1e-9)


def test_it_runs_from_interpolation_to_a_line_and_is_straight_outside():
    rng = np.random.default_rng(0)
    x, y, at = np.sort(rng.uniform(-1, 1, 12)), rng.normal(size=12), np.linspace(-2, 2, 41)
    exact, line = fit(x, y, at, [1e-15, 1e12])
    natural, ends = CubicSpline(x, y, bc_type="natural"), at.clip(x[0], x[-1])
    assert_allclose(exact, natural(ends) + natural(ends, 1) * (at - ends), rtol=1e-4)
    assert_allclose(line, np.polyval(np.polyfit(x, y, 1), at), atol=1e-9)


def test_a_single_input_gives_the_mean():
    assert_allclose(fit(np.ones(2), np.array([1.0, 3.0]), np.arange(3.0), [1]), 2)


def test_several_features_are_refused():
    with pytest.raises(ValueError, match="one numeric feature; got 2"):
        validate(SmoothingSpline(), np.random.default_rng(0).random((20, 2)), np.arange(20) / 3)
