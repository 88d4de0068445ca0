import numpy as np
from numpy.testing import assert_allclose
from scipy.special import ndtri

from bvlab.stats.normal import normal_quantile


def test_quantiles_match_scipy_from_tail_to_tail():
    tail = np.logspace(-200, -1, 400)
    p = np.r_[tail, np.linspace(0.01, 0.99, 999), 1 - tail[tail > 1e-15]]
    assert_allclose(normal_quantile(p), ndtri(p), rtol=1e-14, atol=1e-16)
