"""Links from 0.1.0 open whole.

The file has what that release wrote, and the first points of one mark. A point that it drew clipped
to the frame is null.
"""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from bvlab.scene.drawing import trace
from tests.views.reading import opened

RELEASED = json.loads(Path(__file__).with_name("released_links.json").read_text())


def check_points(points, case):
    released = np.array(case["first"], float)
    drawn = np.isfinite(released)
    assert_allclose(points[np.isfinite(points)][:8][drawn], released[drawn], rtol=1e-3, atol=0.004)


@pytest.mark.parametrize("case", RELEASED, ids=lambda case: case["link"])
def test_a_released_link_gives_its_picture(case):
    _, _, scene, positions = opened(case["link"].split("?")[0], case["settings"])
    chart = scene.parts()[case["chart"]]
    mark = next(mark for mark in chart.marks if mark.name == case["mark"])
    check_points(trace(chart, mark, positions)[case["axis"]], case)
