"""An error band is drawn only where it holds."""

import numpy as np
import pytest
from numpy.polynomial.legendre import legvander
from scipy.stats import binom, dirichlet
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures

from bvlab import simulate
from bvlab.learners import KNN, Polynomial, Ridge, Sklearn, Tree
from bvlab.problems import wave

DEGREES = range(16)


def long_run_variance(problem, n, draws=3000):
    """By importance sampling of the empty stretches at the edges. The noise is integrated out."""
    rng = np.random.default_rng(0)
    crowds = [n - 1, (n - 1) / 3, (n - 1) / 9]
    gaps = np.concatenate([rng.dirichlet([1, 1, crowd], draws // 3) for crowd in crowds])
    densities = np.array([dirichlet.pdf(gaps.T, [1, 1, crowd]) for crowd in crowds])
    weights = densities[0] / densities.sum(axis=0)
    weights /= weights.sum()
    inside = np.c_[np.zeros(draws), np.ones(draws), rng.random((draws, n - 2))]
    x = 2 * (gaps[:, :1] + gaps[:, 2:] * inside) - 1
    truth = problem.f(x.reshape(-1, 1)).reshape(x.shape)
    # In this basis, the mean square of a polynomial is the sum of its squared coefficients.
    q, r = np.linalg.qr(legvander(x, DEGREES[-1]) * np.sqrt(2 * np.array(DEGREES) + 1))
    inverse, projected = np.linalg.inv(r), np.einsum("drk,dr->dk", q, truth)
    variances = []
    for size in np.array(DEGREES) + 1:
        part = inverse[:, :size, :size]
        fits = np.einsum("djk,dk->dj", part, projected[:, :size])
        spread = ((fits - weights @ fits) ** 2).sum(axis=1)
        variances.append(weights @ (spread + problem.noise**2 * (part**2).sum(axis=(1, 2))))
    return np.array(variances)


@pytest.mark.slow
@pytest.mark.parametrize(("n", "calm"), [(30, 1), (60, 3), (100, 6), (300, 12)])
def test_the_bands_that_are_drawn_hold(n, calm):
    problem = wave(0.5)
    degrees, truth = DEGREES[: n // 2], long_run_variance(problem, n)[: n // 2]
    results = [simulate(problem, Polynomial(degrees), n, seed=seed, keep=1) for seed in range(100)]
    drawn = ~np.array([result.unsettled for result in results])
    variances = [result.terms.variance for result in results]
    holds = drawn & np.array([abs(each.value - truth) <= 2 * each.se for each in variances])
    # No degree falls short of 85% by more than chance would.
    assert binom.cdf(holds.sum(axis=0), drawn.sum(axis=0), 0.85).min() > 0.05
    assert holds.sum() >= 0.9 * drawn.sum()
    assert drawn[:, : calm + 1].mean(axis=0).min() >= 0.85


@pytest.mark.parametrize("learner", [KNN(), Tree(), Ridge([0.01, 1, 100])], ids=repr)
def test_learners_without_a_tail_keep_their_bands(learner):
    assert not simulate(wave(0.5), learner).unsettled.any()


def test_an_estimator_is_probed_too():
    pipeline = make_pipeline(PolynomialFeatures(), LinearRegression())
    learner = Sklearn(pipeline, "polynomialfeatures__degree", [1, 10])
    assert simulate(wave(0.5), learner, 60, 20).unsettled.tolist() == [False, True]


def test_the_middle_of_the_range_is_settled_where_the_edges_are_not():
    result = simulate(wave(0.5), Polynomial([11]), X_query=np.linspace(-1, 1, 21))
    assert result.unsettled_at([0]).all()
    assert not result.unsettled_at([8, 12]).any()
