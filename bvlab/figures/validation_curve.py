"""The validation loss against complexity, with its folds and the training loss."""

from collections.abc import Sequence

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.figures.complexity import ComplexityAxis
from bvlab.figures.curves import calm_top
from bvlab.resampling.cross_validation import Validation
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.marks import Dots, EndLabels, Line, Mark, note
from bvlab.scene.model import Chart
from bvlab.scene.palette import HELD_OUT, INK, TRAINING

_MAX_FOLDS_DRAWN = 24


class ValidationCurve:
    def __init__(self, result: Validation, chosen: int, log: bool = False) -> None:
        self.result, self.chosen = result, chosen
        self.axis = ComplexityAxis(result.learner, result.values)
        self.train = result.train_losses.mean(axis=1)
        typical_fold = np.quantile(result.losses[chosen], 0.8)
        self.scale = Scale.up_to(max(1.2 * calm_top(result.loss, 1.15), 1.1 * typical_fold))
        if log:
            lowest = min(self.train.min(), result.loss.min())
            self.scale = Scale.logarithmic(lowest, result.loss.max())
        self.labels = [
            ("validation", HELD_OUT, result.loss[-1]),
            ("training", TRAINING, self.train[-1]),
        ]

    def _readings(self, losses: Floats) -> list[str]:
        texts = prose.numbers(losses, prose.decimals_for(self.result.loss.min()))
        return [f"{text} at {label}" for text, label in zip(texts, self.axis.labels, strict=True)]

    def chart(
        self,
        name: str,
        title: str,
        y_title: str = "",
        *,
        more: Sequence[Mark] = (),
        labels: EndLabels | None = None,
    ) -> Chart:
        x, loss, scale = self.axis.places, self.result.loss, self.scale
        folds = scale.clip(self.result.losses.T[:_MAX_FOLDS_DRAWN])
        peak = f"▲ up to {prose.rough(loss.max())}" if loss.max() > scale.high else ""
        chosen = [self.chosen]
        marks = [
            Line("folds", x, folds, HELD_OUT, width=1, opacity=0.35),
            Line("training", x, scale.clip(self.train), TRAINING, dash="dot").reads(
                "training loss", TRAINING, self._readings(self.train)
            ),
            *more,
            Line("validation", x, scale.clip(loss), HELD_OUT, width=5)
            .reads("validation loss", HELD_OUT, self._readings(loss))
            .with_ghost(),
            Dots("chosen", x[chosen], loss[chosen], INK, size=19, symbol="star").with_ghost(),
            labels or EndLabels.of(self.labels),
            note("warning", peak, x=0.99, side="middle left", while_held="hidden"),
        ]
        axes = self.axis.axis(ends=False), scale.axis(y_title)
        return Chart(name, title, marks, *axes)
