import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bvlab.scene.drawing import trace
from bvlab.scene.frames import spread
from tests.scene.fixtures import CASES, CHART, POSITIONS, check


@pytest.mark.parametrize(("mark", "expected"), CASES, ids=[mark.name for mark, _ in CASES])
def test_a_mark_is_looked_up(mark, expected):
    check(trace(CHART, mark, POSITIONS), expected)


@given(st.lists(st.floats(-1, 2), min_size=1, max_size=9))
def test_end_labels_stay_in_the_frame_and_apart(heights):
    placed = np.sort(spread(np.array(heights), 0.1))
    assert 0 <= placed[0] <= placed[-1] <= 1
    assert (np.diff(placed) > 0.0999).all()
