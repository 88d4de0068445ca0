"""Marks with what they must look like, for Python's look-up and for the browser's."""

import numpy as np

from bvlab.scene.axes import Scale
from bvlab.scene.frames import Coarse, FirstN, Phrases, Pick, Placed, Share
from bvlab.scene.marks import EndLabels, Label, Line
from bvlab.scene.model import Chart, Control, Row, Scene
from bvlab.scene.palette import INK

NAN = np.nan
POSITIONS = {"a": 1, "b": 2, "off": 0}
LINE_HEIGHT = 0.06
_CUBE = np.arange(12.0).reshape(2, 3, 2)
_SHARED = Pick(_CUBE, "a", "b")
_LABELS = [("low", INK, -5), ("one", INK, 5), ("gone", INK, NAN), ("two", INK, 5), ("up", INK, 99)]
_PAD = "\u00a0\u00a0"

#: A name, a mark's x and y, and the x and y that are drawn. The x axis is 1 to 100, on a log scale.
_LINES = [
    ("plain", [1, 2], np.array([3, NAN]), [1, 2], [3, NAN]),
    ("picked", _SHARED, _SHARED, [10, 11], [10, 11]),
    ("rows", [1, 2], Pick(_CUBE, "a"), [1, 2, NAN] * 3, [6, 7, NAN, 8, 9, NAN, 10, 11, NAN]),
    ("ragged", [1], Pick([Coarse(np.ones(3)), Coarse(np.array([7.0]))], "a"), [1], [7]),
    ("coarse", [1, 2, 3], Coarse(np.array([-2.5, NAN, 7.25])), [1, 2, 3], [-2.5, NAN, 7.25]),
    ("far", [1, 2], Coarse(np.array([3.3, 45.0]), Scale(0, 10)), [1, 2], [3.3, 45]),
    ("head", [1, 2, 3], FirstN(Pick(_CUBE[..., 0], "a"), "b"), [1, 2, 3], [6, 8, NAN]),
    ("placed", [1, 2], Placed(np.array([0, 1.0]), Pick([0, 3], "a"), 2), [1, 2], [2, 5]),
    ("shares", Share([0, 0.5]), Share(np.array([[0.1, 1]])), [1, 10, NAN], [1, 10, NAN]),
]
CASES = [
    *((Line(name, x, y, INK), {"x": across, "y": up}) for name, x, y, across, up in _LINES),
    (Line("hidden", [1], [2], INK, only_with="off"), {"x": [1], "y": [NAN]}),
    (Label("listed", [1], [2], Pick([["p"], ["q"]], "a"), INK), {"text": ["q"]}),
    (
        Label(
            "phrases", [1], [2], Pick(Phrases(["p", "q", "r"], np.array([[0], [1], [2]])), "b"), INK
        ),
        {"text": ["r"]},
    ),
    (
        EndLabels.of(_LABELS),
        {
            "y": [0.2, 4.7, NAN, 5.3, 9.8],
            "text": [_PAD + name for name in ("low ↓", "one", "gone", "two", "up ↑")],
        },
    ),
]
CHART = Chart("cases", "", [m for m, _ in CASES], Scale(1, 100, True).axis(), Scale(0, 10).axis())
SCENE = Scene(
    "",
    [Row([CHART])],
    further_controls=[
        Control.counting(name, last, 0) for name, last in (("a", 1), ("b", 2), ("off", 1))
    ],
)


def check(drawn, expected):
    for name, values in expected.items():
        if name == "text":
            assert list(drawn[name]) == values
        else:
            np.testing.assert_allclose(np.array(drawn[name], float), values, atol=0.004)
