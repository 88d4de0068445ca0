"""The fold diagram: a row for each fold, with its training and validation blocks and its loss."""

from collections.abc import Sequence

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Pick, Texts
from bvlab.scene.marks import Area, Label, Line, Mark, boxes
from bvlab.scene.model import Chart, Click, Control, Slider
from bvlab.scene.palette import HELD_OUT, INK, NOISE, TRAINING, Colour

#: Links call the fold on show by the lecture's word.
FOLD = "turn"
#: With more folds than this, only the current one has room for its loss.
MAX_LABELLED = 12


class FoldDiagram:
    """Rows run from 0 to 1 across, in their shuffled order, so that each fold is one block."""

    def __init__(self, held_out_shares: Floats, repeats: int = 1, test_set: bool = True) -> None:
        self.n_folds = len(held_out_shares)
        ends = held_out_shares.reshape(repeats, -1).cumsum(axis=1).ravel()
        self.stop = ends if self.n_folds > 1 else np.ones(1)
        self.start = self.stop - held_out_shares
        # From the top down, between a line of headings and a line for the score.
        self.pitch = min(0.8 / self.n_folds, 0.16)
        self.y = 0.9 - self.pitch * (np.arange(self.n_folds) + 0.5)
        self.foot = 0.9 - self.pitch * self.n_folds - 0.06
        self.right = 1.26 if test_set else 1.0
        self.test_set = test_set
        self.crowded = self.n_folds > MAX_LABELLED

    def slider(self) -> Slider:
        folds = list(range(1, self.n_folds + 1))
        control = Control(FOLD, folds, [f"{fold} of {self.n_folds}" for fold in folds], start=0)
        return Slider(control, "Turn", seconds=[min(1.2, 10 / self.n_folds)] * self.n_folds)

    def training_blocks(self, name: str, colour: Colour, half: float, opacity: float) -> Area:
        left = np.r_[np.zeros(self.n_folds), self.stop]
        right = np.r_[self.start, np.ones(self.n_folds)]
        wide = right - left > 1e-9
        y = np.tile(self.y, 2)[wide]
        return boxes(name, left[wide], right[wide], y, colour, half_height=half, opacity=opacity)

    def column(
        self, number: int, heading: str, losses: Texts, score: Texts, colour: Colour = INK
    ) -> list[Mark]:
        """The folds' losses over their mean. If the diagram is `crowded`, the current one alone."""
        x = self.right + 0.17 + 0.3 * number
        y = Pick(self.y[:, None], FOLD) if self.crowded else self.y
        return [
            Label("heading", [x], [0.95], [heading], colour),
            Label(
                f"losses {number}", [x] * (1 if self.crowded else self.n_folds), y, losses, colour
            ),
            Line("rule", [x - 0.12, x + 0.12], [self.foot + 0.045] * 2, colour, width=2),
            Label(f"score {number}", [x], [self.foot], score, colour),
        ]

    def chart(
        self,
        name: str,
        title: str,
        columns: Sequence[list[Mark]],
        more: Sequence[Mark] = (),
        live: bool = True,
    ) -> Chart:
        half = self.pitch * (0.36 if self.n_folds <= 30 else 0.5)
        summary = "mean" if self.n_folds > 1 else "score"
        key = ["training", "validation"], [TRAINING, HELD_OUT]
        marks = [
            self.training_blocks("training", TRAINING, half, opacity=0.3),
            boxes(
                "validation", self.start, self.stop, self.y, HELD_OUT, half_height=half, opacity=0.9
            ),
            Label("blocks", [0.19, 0.72], [0.95] * 2, *key),
            Label("mean", [self.right], [self.foot], [summary], INK, side="middle left"),
            *more,
            *(mark for column in columns for mark in column),
        ]
        if self.test_set:
            middle, reach = self.y.mean(), self.pitch * (self.n_folds - 1) / 2 + half
            marks += [
                boxes("test", 1.08, self.right, [middle], NOISE, half_height=reach, opacity=0.3),
                Label("test", [1.17], [0.95], ["test"], NOISE),
            ]
        if live:
            frame = self.y[:, None] + max(self.pitch / 2, 0.006) * np.array([-1, -1, 1, 1, -1])
            x = [-0.02, 1.02, 1.02, -0.02, -0.02]
            marks.append(Line("turn", x, Pick(frame, FOLD), INK, width=2.5))
        scales = Scale(-0.04, self.right + 0.04 + 0.3 * len(columns)), Scale(0, 1)
        across, up = (scale.axis(visible=False) for scale in scales)
        click = Click(FOLD, y=self.y) if live else None
        return Chart(name, title, marks, across, up, right=0, click=click)
