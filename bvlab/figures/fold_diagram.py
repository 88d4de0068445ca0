"""The fold diagram: a row for each turn, with its training and validation blocks and its loss."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.scene import marks
from bvlab.scene.frames import Pick
from bvlab.scene.marks import Scale, boxes
from bvlab.scene.model import Chart, Click, Control, Slider, Trace
from bvlab.scene.palette import CLASSES, INK, NOISE, TRAINING, Colour

TURN = "turn"
HELD_OUT = CLASSES[1]
#: With more turns than this, only the current one has room for its loss.
MAX_LABELLED = 12


def turn_slider(n_turns: int) -> Slider:
    turns = list(range(1, n_turns + 1))
    control = Control(TURN, turns, [f"{turn} of {n_turns}" for turn in turns], start=0)
    return Slider(control, "Turn", [min(1.2, 10 / n_turns)] * n_turns)


class FoldDiagram:
    """Rows run from 0 to 1 across, in their shuffled order, so that each fold is one block."""

    def __init__(self, held_out_shares: Floats, n_folds: int, test_set: bool = True) -> None:
        self.n_turns = len(held_out_shares)
        ends = held_out_shares.reshape(-1, n_folds).cumsum(axis=1).ravel()
        self.stop = ends if n_folds > 1 else np.ones(self.n_turns)
        self.start = self.stop - held_out_shares
        # From the top down, between a line of headings and a line for the score.
        self.pitch = min(0.8 / self.n_turns, 0.16)
        self.y = 0.9 - self.pitch * (np.arange(self.n_turns) + 0.5)
        self.foot = 0.9 - self.pitch * self.n_turns - 0.06
        self.right = 1.26 if test_set else 1.0
        self.test_set = test_set

    def training_blocks(self, name: str, half: float, colour: Colour, opacity: float) -> Trace:
        left, right = (
            np.r_[np.zeros(self.n_turns), self.stop],
            np.r_[self.start, np.ones(self.n_turns)],
        )
        wide = right - left > 1e-9
        return boxes(name, left[wide], right[wide], np.tile(self.y, 2)[wide], half, colour, opacity)

    def column(
        self, number: int, heading: str, losses: Any, score: Any, colour: Colour = INK
    ) -> list[Trace]:
        """Each turn's loss, and their mean. `losses` is a list of texts, or a Pick of lists."""
        x = [self.right + 0.17 + 0.3 * number]
        y: Any = self.y
        if self.n_turns > MAX_LABELLED:
            y = Pick(self.y[:, None], TURN)
            table, by = (losses.table, losses.by) if isinstance(losses, Pick) else (losses, ())
            losses = Pick(np.array(table, object)[..., None].tolist(), *by, TURN)
        return [
            marks.words("heading", x, [0.95], [heading], colour, "middle center"),
            marks.words(
                f"losses {number}",
                x * (1 if isinstance(y, Pick) else self.n_turns),
                y,
                losses,
                colour,
                "middle center",
            ),
            marks.line("rule", [x[0] - 0.12, x[0] + 0.12], [self.foot + 0.045] * 2, colour, 2),
            marks.words(f"score {number}", x, [self.foot], score, colour, "middle center"),
        ]

    def chart(
        self,
        name: str,
        title: str,
        columns: Sequence[list[Trace]],
        more: Sequence[Trace] = (),
        live: bool = True,
    ) -> Chart:
        half = self.pitch * (0.36 if self.n_turns <= 30 else 0.5)
        edge = self.right + 0.04 + 0.3 * len(columns)
        traces = [
            self.training_blocks("training", half, TRAINING, 0.3),
            boxes("validation", self.start, self.stop, self.y, half, HELD_OUT, 0.9),
            marks.words(
                "blocks", [0, 0.4], [0.95] * 2, ["training", "validation"], [TRAINING, HELD_OUT]
            ),
            marks.words("mean", [self.right], [self.foot], ["mean"], INK, "middle left"),
            *more,
            *(trace for column in columns for trace in column),
        ]
        if self.test_set:
            middle, reach = self.y.mean(), self.pitch * (self.n_turns - 1) / 2 + half
            traces += [
                boxes("test", 1.08, self.right, [middle], reach, NOISE, 0.3),
                marks.words("test", [1.17], [0.95], ["test"], NOISE, "middle center"),
            ]
        if live:
            frame = self.y[:, None] + max(self.pitch / 2, 0.006) * np.array([-1, -1, 1, 1, -1])
            traces.append(
                marks.line("turn", [-0.02, 1.02, 1.02, -0.02, -0.02], Pick(frame, TURN), INK, 2.5)
            )
        layout = marks.layout(
            Scale(-0.04, edge).axis(visible=False), Scale(0, 1).axis(visible=False), 0
        )
        return Chart(name, title, traces, layout, Click(TURN, y=self.y) if live else None)
