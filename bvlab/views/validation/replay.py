"""The duel replayed on many datasets: how well each scheme chooses."""

from html import escape

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.figures.bars import bar_chart, rows_axis
from bvlab.figures.complexity import ComplexityAxis
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.marks import Dots
from bvlab.scene.model import Chart, Row, Scene, Text
from bvlab.scene.palette import HELD_OUT, TRUTH
from bvlab.views.base import Run, View
from bvlab.views.scenario import Scenario
from bvlab.views.settings import Settings
from bvlab.views.shared import (
    DATASETS,
    LEARNER,
    NOISE,
    SEED,
    TRUTH_SETTINGS,
    datasets_within,
    fitting_seconds,
    widening,
)
from bvlab.views.validation.folds import TITLE
from bvlab.views.validation.replay_experiment import (
    LEAVE_ONE_OUT,
    Replay,
    ReplayRun,
    mean_over_datasets,
)
from bvlab.views.validation.schemes import MAX_VALUES, OF_THE_LEARNER, RIVAL, N


def _seconds_each(settings: Settings) -> float:
    # A replay fits each dataset about fifteen times over, but mostly predicts at few rows.
    return (
        10 * fitting_seconds(settings[N], settings[LEARNER], settings[RIVAL]) * widening(settings)
    )


def scene(settings: Settings, run: Run) -> Scene:
    replay = run(ReplayRun(Scenario.of(settings, MAX_VALUES), settings[RIVAL]))
    right, excess = mean_over_datasets(replay.right), mean_over_datasets(replay.excess)
    decimals = max(prose.decimals_for(excess.value.max()) - 1, 0)
    names = " or ".join(escape(learner.label) for learner in replay.learners)
    sentence = (
        f"Over {replay.right.shape[1]} datasets, hold-out picks the better learner "
        f"{right.value[0]:.0%} of the time and 10-fold {right.value[2]:.0%}, at a cost of "
        f"{prose.number(excess.value[0], decimals)} and {prose.number(excess.value[2], decimals)}."
    )
    if (right.value + 2 * right.se).min() < 0.5:
        sentence += " Here a scheme picks the worse learner more often than tossing a coin would."
    if LEAVE_ONE_OUT not in replay.schemes:
        sentence += " Leave-one-out would take too long at these sizes."
    top = [
        _means(
            "right",
            f"How often it picks the truly better one: {names}",
            replay,
            100 * replay.right,
            0,
            "%",
        ),
        _spread(replay).ignoring(RIVAL.name),
    ]
    bottom = [
        _means(
            "excess",
            "What the choice costs: risk above the best candidate",
            replay,
            replay.excess,
            decimals,
        ),
        _means(
            "optimism",
            "How far the winner’s score flatters it: risk − score",
            replay,
            replay.optimism,
            decimals,
        ),
    ]
    verdict = Text([sentence], name="verdict")
    top[0], bottom[0] = top[0].saying(verdict), bottom[0].saying(verdict)
    return Scene(TITLE, [Row(top), Row(bottom), verdict])


def _means(
    name: str, title: str, replay: Replay, outcomes: Floats, decimals: int, unit: str = ""
) -> Chart:
    """Means over the datasets, with two standard errors each way."""
    mean, colours = mean_over_datasets(outcomes), [HELD_OUT] * len(outcomes)
    texts = [text + unit for text in prose.numbers(mean.value, decimals)]
    scale = Scale(0, 119) if unit else None
    return bar_chart(
        name, title, replay.schemes, mean.value, texts, colours, margins=2 * mean.se, scale=scale
    )


def _spread(replay: Replay) -> Chart:
    learner = replay.learners[0]
    values = learner.values or ()
    axis = ComplexityAxis(learner, learner.axis.in_order(values))
    marks = []
    for row, chosen in enumerate(axis.place(values)[np.vstack([replay.chosen, replay.best])]):
        x, counts = np.unique(chosen, return_counts=True)
        colour = HELD_OUT if row < len(replay.schemes) else TRUTH
        sizes = (42 * np.sqrt(counts / len(chosen)).clip(0.08, 0.7)).tolist()
        marks.append(Dots("choices", x, np.full(len(x), row), colour, size=sizes, opacity=0.75))
    across = Scale.around(axis.places, 0.06).axis(ticks=axis.axis().ticks)
    title = (
        f"Which {escape(learner.axis.name)} it picks for {learner.label} <i>Larger: more often</i>"
    )
    return Chart("spread", title, marks, across, rows_axis([*replay.schemes, "Truly best"]))


VIEW = View(
    "replay",
    "Replay",
    (
        *TRUTH_SETTINGS,
        LEARNER,
        RIVAL,
        NOISE,
        N,
        datasets_within(_seconds_each, DATASETS.up_to(500)),
        SEED,
        *OF_THE_LEARNER,
    ),
    scene,
    seconds_each=lambda settings: 3 * _seconds_each(settings),
)
