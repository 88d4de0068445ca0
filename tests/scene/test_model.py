"""A scene refuses, when it is built, what the browser could not draw."""

import numpy as np
import pytest

from bvlab.scene.axes import Scale
from bvlab.scene.frames import Coarse, FirstN, Phrases, Pick, Placed
from bvlab.scene.marks import Line
from bvlab.scene.model import Bar, Chart, Click, Control, Row, Scene, Slider, Text
from bvlab.scene.palette import INK

K = Control("k", [1, 2, 3], [], 0, derived={"half": [0, 0, 1]})
AXIS = Scale(0, 1).axis()


def chart(y=(0,), **options):
    return Row([Chart("chart", "", [Line("line", [0], y, INK)], AXIS, AXIS, **options)])


@pytest.mark.parametrize(
    ("blocks", "message"),
    [
        ([chart(Pick(np.zeros((3, 1)), "depth"))], "mark 'line', follows 'depth'"),
        ([chart(Pick(np.zeros((4, 1)), "k"))], "4 frame.* for 'k', which has 3"),
        ([chart(Pick(Coarse(np.zeros((3, 3, 1))), "k", "half"))], "3 frame.* for 'half'"),
        ([chart(FirstN([0], "count"))], "follows 'count'"),
        ([chart(Placed(np.zeros(1), 1, Pick([0, 1], "k")))], "2 frame"),
        ([chart(click=Click("dart"))], "follows 'dart'"),
        ([chart(hidden_until="answer")], "follows 'answer'"),
        ([Text([Pick([["a", "b"], ["a", "b"], ["a"]], "k", "half")])], "1 frame"),
        ([Text([Pick(Phrases(["a"], np.zeros(2, int)), "k")])], "2 frame"),
        ([chart(), chart()], "name of its own"),
        ([Bar([Slider(K, "k", along="other")])], "which is no chart"),
    ],
)
def test_a_scene_is_checked(blocks, message):
    with pytest.raises(ValueError, match=message):
        Scene("", blocks, further_controls=[K])


def test_a_control_is_checked():
    with pytest.raises(ValueError, match="no step 2"):
        Control("k", [1, 2], [], 2)
    with pytest.raises(ValueError, match="needs 2 entries"):
        Control("k", [1, 2], ["one"], 0)
