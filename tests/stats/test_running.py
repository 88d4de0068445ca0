import numpy as np
import pytest
from numpy.testing import assert_allclose

from bvlab.stats.running import Running
from bvlab.views.darts.board import Throws
from bvlab.views.darts.experiment import FourBoards


def test_running_moments_are_those_of_the_draws_so_far():
    h, t = np.random.default_rng(0).normal(2, 1, (2, 30))
    running = Running.of(h, t, 1.5)
    assert_allclose(running.bias2 + running.variance + running.noise + running.cross, running.loss)
    for count in (1, 7, 30):
        now = {name: table[count - 1] for name, table in vars(running).items()}
        assert now["variance"] == pytest.approx(h[:count].var())
        assert now["bias2"] == pytest.approx((h[:count].mean() - 1.5) ** 2)
        assert now["loss"] == pytest.approx(np.mean((h - t)[:count] ** 2))
        assert now["noisy_bias2"] == pytest.approx(np.mean((h[:count].mean() - t[:count]) ** 2))


@pytest.mark.parametrize("seed", range(20))
def test_each_classic_board_lands_in_its_corner(seed):
    for (bias, variance), result in FourBoards(seed).run().items():
        throws = Throws(result, [0, 1])
        for level, value in ((bias, throws.bias2[0, -1]), (variance, throws.variance[0, -1])):
            assert value > 0.15 if level == "high" else value < 0.06
