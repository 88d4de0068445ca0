"""Classification: decision regions, and the splits of two losses."""

from html import escape

from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.curves import Curve, UCurve, term_curves, u_curve
from bvlab.figures.sums import sum_of_terms
from bvlab.learners import LEARNERS
from bvlab.problems import CLASSIFICATION_PROBLEMS
from bvlab.scene import prose
from bvlab.scene.model import Bar, Chart, Row, Scene, Text
from bvlab.scene.palette import BIAS, NOISE, TRAINING, VARIANCE
from bvlab.scene.sums import Sum
from bvlab.simulation.results import ClassSimulation
from bvlab.views import shared
from bvlab.views.base import Page, Run, View
from bvlab.views.classification.experiment import MapsRun
from bvlab.views.classification.maps import Maps
from bvlab.views.classification.words import verdict
from bvlab.views.learner_choice import learner_named
from bvlab.views.scenario import Scenario, export
from bvlab.views.settings import Range, Settings, Switch, evenly
from bvlab.views.shared import DATASETS, SEED, N, datasets_within, usual_seconds
from bvlab.views.standing import lowest_error_rate

MAX_ROWS = MAX_DATASETS = 500
DATASETS_ON_MAPS = 100
GUIDE = f"""
A count of wrong labels does not split like a squared loss. Take the **majority** at each
point, the label that most training sets lead to. Then:

- **Noise** is the Bayes error: how often even the likeliest label is wrong.
- The **bias effect** is the further error of always giving the majority.
- The **variance effect** is what leaving the majority adds. Where the majority is wrong,
  leaving it helps, so this term can be negative.

A tie shares its vote equally, and stays blank on the maps. The maps and the votes use at
most the first {DATASETS_ON_MAPS} datasets. The Brier score is summed over the classes.
"""

PROBLEM = shared.PRESET.replace(
    default="moons",
    options={key: preset.label for key, preset in CLASSIFICATION_PROBLEMS.items()},
    explanations={key: preset.lesson for key, preset in CLASSIFICATION_PROBLEMS.items()},
    family="classification",
)
LEARNER = shared.LEARNER.among(
    key for key, learner in LEARNERS.items() if learner.classifies
).replace(unlisted=())
OVERLAP = shared.NOISE.replace(
    name="overlap",
    label="Noise (class overlap)",
    stops=evenly(0.1, 1, 0.05),
    wording="overlap {}",
    hint="How far the classes run into each other.",
)
ACROSS = Range("qx", "✖ across", -0.1, evenly(-1, 1, 0.05), precision=0.05, rare=True)
UP = ACROSS.replace(name="qy", label="✖ up", default=0.1)
EXTREMES = Switch(
    "extremes",
    "Stiff beside flexible",
    when=lambda settings: learner_named(settings[LEARNER]).axis.overfits,
)
_EFFECTS = (("noise", NOISE), ("bias effect", BIAS), ("variance effect", VARIANCE))


def _seconds_each(settings: Settings) -> float:
    # Two features and the maps make every fit dearer.
    return (3 if settings[LEARNER] == "network" else 10) * usual_seconds(settings)


def scene(settings: Settings, run: Run) -> Scene:
    chosen = Scenario.of(settings, max_values=14).replace(noise=settings[OVERLAP])
    on_grid = MapsRun(chosen.replace(datasets=min(chosen.datasets, DATASETS_ON_MAPS)))
    maps = Maps(run(on_grid), {each.name: settings[each] for each in (ACROSS, UP)})
    result = run(chosen)
    assert isinstance(result, ClassSimulation)
    brier, curves, split = u_curve(result), term_curves(result), result.zero_one
    effects = Sum(
        [split.bayes_error, split.bias_effect.value, split.variance_effect.value], 3, COMPLEXITY
    )
    axis, errors = brier.axis, _error_rate_chart(result, brier.axis, effects)
    margin = prose.aside("±\u00a0", prose.live(2 * split.error_rate.se, 3, COMPLEXITY))
    unused = ACROSS.name, UP.name, EXTREMES.name
    rates = Text(effects.equation(*_EFFECTS, total="error rate") + margin, "equation", "effects")
    words = rates.ignoring(*unused), verdict(result, axis).ignoring(*unused)
    errors = errors.ignoring(*unused).saying(*words)
    total, votes = sum_of_terms(result, total="Brier score").ignoring(*unused), maps.votes()
    title = "Brier score: squared loss on the probabilities splits as in regression"
    squared = brier.chart("brier", title, "Brier score", curves, brier.scale(curves))
    losses = [errors, squared.ignoring(*unused).saying(total)]
    if settings[EXTREMES]:
        main, along = _extremes(maps, result, axis), ""
    else:
        plain = _training_and_test(result, axis).ignoring(*unused).saying(words[1])
        main = [maps.small_multiples().ignoring(DATASETS.name).saying(votes), plain]
        along = plain.name
    lower = maps.boundaries(), maps.bias_map(), maps.disagreement_map()
    charts = [chart.name for chart in main] if settings[EXTREMES] else ["regions", errors.name]
    return Scene(
        "Bias and variance when the answer is a label",
        [Row(main), Bar([axis.slider(result.zero_one_choice.best, along=along)]), votes, words[1]],
        [
            Row([chart.saying(*words) for chart in lower], "lower"),
            Row(losses, "lower"),
            words[0],
            total,
            export("classification", [chosen], [result]),
        ],
        in_lectures=(*charts, "effects", "verdict"),
    )


def _training_and_test(result: ClassSimulation, axis: ComplexityAxis) -> Chart:
    split, choice = result.zero_one, lowest_error_rate(result)
    u = UCurve(axis, split.error_rate, choice, name="new points", checks=None)
    curves = [
        Curve("its own points", result.train_error_rate, TRAINING, dash="dot"),
        Curve("best possible", split.bayes_error, NOISE),
    ]
    return u.chart("rates", "The share of wrong labels", "", curves, u.scale(curves))


def _extremes(maps: Maps, result: ClassSimulation, axis: ComplexityAxis) -> list[Chart]:
    """The stiffest model that has a boundary, the slider's, and the most flexible."""
    split = result.zero_one
    captions = [
        f"{escape(label)}: error rate {rate}<br>{prose.percent(share)} differ from the majority"
        for label, rate, share in zip(
            axis.labels,
            prose.numbers(split.error_rate.value, 3),
            split.disagreement.value,
            strict=True,
        )
    ]
    panels = {
        "stiff": ("Stiff", int(axis.values[0] == 0)),
        "chosen": ("Your choice", None),
        "flexible": ("Flexible", len(captions) - 1),
    }
    return [maps.one_model(name, title, step, captions) for name, (title, step) in panels.items()]


def _error_rate_chart(result: ClassSimulation, axis: ComplexityAxis, printed: Sum) -> Chart:
    split = result.zero_one
    u = UCurve(
        axis, split.error_rate, lowest_error_rate(result), name="error rate", printed=printed.total
    )
    heights = split.bayes_error, split.bias_effect.value, split.variance_effect.value
    curves = [Curve("training", result.train_error_rate, TRAINING, dash="dot")] + [
        Curve(name, height, colour, printed=texts)
        for (name, colour), height, texts in zip(_EFFECTS, heights, printed.terms, strict=True)
    ]
    return u.chart("zero-one", "0-1 loss: the share of wrong labels", "", curves, u.scale(curves))


VIEW = View(
    "classification",
    "Classification",
    (
        *(PROBLEM, LEARNER, OVERLAP, N.starting_at(shared.MIN_ROWS).up_to(MAX_ROWS)),
        *(datasets_within(_seconds_each, DATASETS.up_to(MAX_DATASETS)), EXTREMES, SEED, ACROSS, UP),
        *(each.replace(rare=True) for each in shared.LEARNER_SETTINGS),
    ),
    scene,
    seconds_each=_seconds_each,
)
PAGE = Page(VIEW.key, VIEW.label, [VIEW], GUIDE)
