import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from bvlab.scene.frames import every_frame
from bvlab.scene.sums import Sum
from tests.views.reading import value

COLUMN = st.lists(st.floats(-5, 1000), min_size=3, max_size=3)


@given(COLUMN, COLUMN, st.floats(0, 3), st.integers(0, 4))
def test_a_sum_adds_up_as_printed_and_stays_near_the_numbers(a, b, c, places):
    total = Sum([a, b, c], places, "step")
    terms = np.array([[value(text) for text in every_frame(each)] for each in total.terms])
    totals = [value(text) for text in every_frame(total.total)]
    assert terms.sum(axis=0).tolist() == totals
    assert np.abs(terms.astype(float) - [a, b, [c] * 3]).max() <= 1.5001 * 10.0**-places
    assert np.abs(np.array(totals, float) - np.add(a, b) - c).max() <= 0.5001 * 10.0**-places


def test_the_noise_stays_put_and_a_zero_stays_zero():
    total = Sum([[0.0064, 0.0, 0.0], [0.0283, 0.1114, 0.2], 0.1224], 3, "step")
    assert [every_frame(each) for each in total.terms] == [
        ["0.007", "0.000", "0.000"],
        ["0.028", "0.112", "0.200"],
        ["0.122", "0.122", "0.122"],
    ]


def test_tiny_and_huge_terms():
    total = Sum([[1.234e-12, 0.5, 0], [4.56e-13, 0.01234, 3e9], 0], 14, "step")
    assert every_frame(total.total) == ["1.69e−12", "0.5123", "3e9"]
    assert every_frame(total.sign) == [" <i>=</i> ", " <i>=</i> ", " <i>≈</i> "]
