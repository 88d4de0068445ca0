"""Classification: decision regions, and the splits of two losses."""

from dataclasses import replace
from html import escape

from bvlab._core.arrays import Floats
from bvlab.experiments.base import Run
from bvlab.experiments.maps import MapsRun
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.curves import Curve, UCurve, term_curves, u_curve
from bvlab.figures.sums import sum_of_terms
from bvlab.learners import LEARNERS
from bvlab.problems import CLASSIFICATION_PROBLEMS
from bvlab.scene import prose
from bvlab.scene.frames import Pick
from bvlab.scene.model import Bar, Chart, Row, Scene, Text
from bvlab.scene.palette import BIAS, NOISE, TRAINING, VARIANCE
from bvlab.scene.prose import VARIANCE_WORD, coloured
from bvlab.simulation.results import ClassSimulation
from bvlab.views import shared
from bvlab.views.base import Page, View
from bvlab.views.classification.maps import Maps
from bvlab.views.settings import Range, Settings, evenly
from bvlab.views.shared import DATASETS, SEED, N, datasets_within, export, scenario, usual_seconds

MAX_ROWS = MAX_DATASETS = 500
DATASETS_ON_MAPS = 100
GUIDE = f"""
A count of wrong labels does not split like a squared loss. Take the **consensus** at each point,
the label that most training sets lead to. Then:

- **Noise** is the Bayes error: how often even the likeliest label is wrong.
- The **bias effect** is the further error of always giving the consensus.
- The **variance effect** is what leaving the consensus adds. Where the consensus is wrong,
  leaving it helps, so this term can be negative.

A tie shares its vote equally, and stays blank on the small maps. The maps and the votes use at
most the first {DATASETS_ON_MAPS} datasets. The Brier score is summed over the classes.
"""

PROBLEM = shared.PROBLEM.but(
    default="moons",
    options={key: preset.label for key, preset in CLASSIFICATION_PROBLEMS.items()},
    explanations={key: preset.lesson for key, preset in CLASSIFICATION_PROBLEMS.items()},
    family="classification",
)
LEARNER = shared.LEARNER.among(key for key, learner in LEARNERS.items() if learner.classifies)
OVERLAP = shared.NOISE.but(
    name="overlap",
    label="Noise (class overlap)",
    stops=evenly(0.1, 1, 0.05),
    wording="overlap {}",
    hint="How far the classes run into each other.",
)
ACROSS = Range("qx", "✖ across", -0.1, evenly(-1, 1, 0.05), precision=0.05, rare=True)
UP = ACROSS.but(name="qy", label="✖ up", default=0.1)


def _seconds_each(settings: Settings) -> float:
    # Two features and the maps make every fit dearer.
    return 10 * usual_seconds(settings)


def scene(settings: Settings, run: Run) -> Scene:
    chosen = replace(scenario(settings, max_values=14), noise=settings[OVERLAP])
    on_grid = MapsRun(replace(chosen, datasets=min(chosen.datasets, DATASETS_ON_MAPS)))
    run.together(on_grid, chosen)
    maps = Maps(run(on_grid), {each.name: settings[each] for each in (ACROSS, UP)})
    result = run(chosen)
    assert isinstance(result, ClassSimulation)
    brier, curves = u_curve(result), term_curves(result)
    axis, errors = brier.axis, _error_rate_chart(result, brier.axis)
    verdicts = [_verdict(result, axis, step) for step in range(len(axis.values))]
    title = "Brier score: squared loss on the probabilities splits as in regression"
    return Scene(
        "Bias and variance when the answer is a label",
        [
            Row([maps.small_multiples(), errors]),
            Bar([axis.slider(result.zero_one_choice.best, along=errors.name)]),
            maps.votes(),
            _sum_of_effects(result),
            Text([Pick(verdicts, COMPLEXITY)]),
        ],
        [
            Row([maps.boundaries(), maps.bias_map(), maps.disagreement_map()], "lower"),
            Row([brier.chart("brier", title, "Brier score", curves, brier.scale(curves))], "lower"),
            sum_of_terms(result),
            export("classification", [chosen], [result]),
        ],
    )


def _error_rate_chart(result: ClassSimulation, axis: ComplexityAxis) -> Chart:
    split = result.zero_one
    u = UCurve(axis, split.error_rate, result.zero_one_choice, name="error rate")
    curves = [
        Curve("training", result.train_error_rate, TRAINING, dash="dot"),
        Curve("noise", split.bayes_error, NOISE),
        Curve("bias effect", split.bias_effect.value, BIAS),
        Curve("variance effect", split.variance_effect.value, VARIANCE),
    ]
    return u.chart("zero-one", "0-1 loss: the share of wrong labels", "", curves, u.scale(curves))


def _sum_of_effects(result: ClassSimulation) -> Text:
    def live(column: Floats) -> Pick:
        return prose.live(column, 3, COMPLEXITY)

    split = result.zero_one
    parts = prose.equation(
        prose.term("noise", live(split.bayes_error), NOISE),
        prose.term("bias effect", live(split.bias_effect.value), BIAS),
        prose.term("variance effect", live(split.variance_effect.value), VARIANCE),
        total=prose.term("error rate", live(split.error_rate.value)),
    )
    return Text(parts + prose.aside("±\u00a0", live(2 * split.error_rate.se)), "equation")


def _verdict(result: ClassSimulation, axis: ComplexityAxis, index: int) -> str:
    split, here = result.zero_one, escape(axis.labels[index])
    bias, variance = split.bias_effect.value[index], split.variance_effect.value[index]
    share = prose.percent(split.disagreement.value[index])
    strays = f"at {here}, {share} of the predictions differ from the consensus"
    if variance < -2 * split.variance_effect.se[index]:
        return f"<b>Variance helps:</b> {strays}, and mostly where the consensus is wrong."
    if result.zero_one_choice.tied[index]:
        return f"<b>Balanced:</b> {strays}, and no other value does clearly better."
    if bias > variance:
        return (
            f"<b>Underfitting:</b> at {here} the consensus is often wrong "
            f"({coloured('bias', BIAS)}); "
            f"on {prose.percent(split.helped[index])} of the inputs, {VARIANCE_WORD} even helps."
        )
    return f"<b>Unsteady:</b> {strays}, which is usually right ({VARIANCE_WORD})."


VIEW = View(
    "classification",
    "Classification",
    (
        *(PROBLEM, LEARNER, OVERLAP, N.up_to(MAX_ROWS)),
        *(datasets_within(_seconds_each, DATASETS.up_to(MAX_DATASETS)), SEED, ACROSS, UP),
    ),
    scene,
    seconds_each=_seconds_each,
)
PAGE = Page(VIEW.key, VIEW.label, [VIEW], GUIDE)
