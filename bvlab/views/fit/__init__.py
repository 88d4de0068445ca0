"""One model: one dataset, its fit, what that has learned, and its training and test error."""

from dataclasses import replace

import numpy as np

from bvlab._core.arrays import NEGLIGIBLE, Floats
from bvlab.figures.complexity import COMPLEXITY
from bvlab.figures.curves import Curve, UCurve
from bvlab.figures.inside import inside
from bvlab.figures.one_fit import OneFit
from bvlab.figures.sizes import against_size
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Pick
from bvlab.scene.marks import Line, Mark, note, upright
from bvlab.scene.model import Bar, Chart, Handle, Row, Scene, Text
from bvlab.scene.palette import HELD_OUT, INK, NOISE, TRAINING, TRUTH, VARIANCE
from bvlab.scene.prose import coloured
from bvlab.simulation.results import Lowest
from bvlab.stats.decomposition import Estimate
from bvlab.views import shared
from bvlab.views.base import Page, Run, View
from bvlab.views.fit import words, zeros
from bvlab.views.fit.experiment import THINNED, EarlierFits, LearningCurveRun, unseen_error
from bvlab.views.fit.sample import Sample
from bvlab.views.fit.settings import FIRST_ADDED, MAX_POINTS, MIN_POINTS, NOTICE, Edits, Points
from bvlab.views.scenario import Scenario
from bvlab.views.settings import Seed, Settings

TITLE = "One dataset, one fit"
GUIDE = f"""
- Drag a point to move it, and click or tap an empty place to add one. **Remove** takes away the
  point in the ring. By keyboard, Tab to the ring: the arrow keys move it, and Delete removes it.
- The middle chart is what the model has learned. Point at a part, or tap it, to see what that part
  does in the fit. With the chart in focus, the arrow keys go through the parts.
- The **test error** is exact here: the fit's mean squared distance from the truth, plus the noise.
- Weights are drawn on a scale that is straight near zero and logarithmic beyond. The constant is
  left out. A term or a unit that you point at is drawn from the mean of the targets.
- **Your points** takes two columns, with up to {MAX_POINTS} rows. The test error then comes from
  five folds, or with a dozen points or fewer from each in turn. The models, and so their weights,
  see x rescaled to run from −1 to 1.
- **Learning curve** gives both errors for other numbers of points, as medians over many datasets,
  since a few wild fits would carry a mean.
- **Why lasso gives zeros** fits two weights. Each ellipse joins weights that have the same training
  error. A penalty allows only so large a circle or diamond, and the fit is where the smallest
  ellipse touches it. Ridge's penalty there is n times λ, which puts the two on one footing.
"""

POINTS = Points("points", "Your points", None, family="fit")
DATASET = Seed("dataset", "Dataset", 0, button="New dataset", family="fit")
EDITS = Edits(
    "edits",
    "Points changed by hand",
    (),
    rare=True,
    family="fit",
    emptied_by=[*(each.name for each in shared.TRUTH_SETTINGS), "seed", DATASET.name, POINTS.name],
)
#: With a visitor's own points these have nothing to decide.
_OF_THE_TRUTH = [
    each.replace(when=lambda settings: not settings[POINTS])
    for each in (
        shared.PROBLEM,
        shared.NOISE.replace(default=0.4),
        shared.N.up_to(MAX_POINTS).replace(default=20, label="Points n"),
        DATASET,
        shared.EVEN,
    )
]
SETTINGS = (
    _OF_THE_TRUTH[0],
    shared.FORMULA,
    shared.LEARNER.replace(default="polynomial"),
    *_OF_THE_TRUTH[1:3],
    *shared.LEARNER_SETTINGS,
    *_OF_THE_TRUTH[3:],
    POINTS,
    # Its first dataset has no wide gap, with ten points or with twenty.
    shared.SEED.replace(default=253, rare=True, button="Another seed"),
    EDITS,
)


def _fitted(settings: Settings) -> tuple[Scenario, Sample, OneFit]:
    scenario, points = Scenario.of(settings), settings[POINTS]
    drawn = (
        Sample.own(points, scenario.seed) if points else Sample.drawn(scenario, settings[DATASET])
    )
    sample, learner = drawn.edited(settings[EDITS]), scenario.whole_learner()
    models = learner.fit_path(sample.training(), sample.values_for(learner))
    return scenario, sample, OneFit(models, sample.frame)


def _without_rounding(errors: Floats, sample: Sample) -> Floats:
    """With 0 for what is only the rounding of the arithmetic."""
    rounding = max(1e-14 * sample.y.var(), NEGLIGIBLE * np.mean(sample.y**2))
    return np.where(errors < rounding, 0, errors)


def _title(sample: Sample) -> str:
    truth = f", and the {coloured('truth', TRUTH)}" if sample.frame.truth else ""
    return f"The {coloured('fit', VARIANCE)} to {len(sample.x)} points{truth}"


def one_fit(settings: Settings, run: Run) -> Scene:
    scenario, sample, fit = _fitted(settings)
    axis, parts = fit.axis, inside(fit)
    train, test = (
        _without_rounding(e, sample) for e in (fit.train_error, unseen_error(fit, sample))
    )
    earlier: list[Mark] = []
    if dataset := settings[DATASET]:
        fits = run(EarlierFits(scenario, dataset, tuple(axis.values)))
        heights = sample.frame.heights(fits, COMPLEXITY)
        earlier.append(
            Line("fits", sample.frame.grid[THINNED], heights, VARIANCE, width=1.5, opacity=0.4)
        )
    handle = Handle(
        EDITS.name,
        "Drag a point, or add one",
        sample.x,
        sample.y,
        int(sample.y.argmax()),
        numbers=sample.numbers,
        first_added=FIRST_ADDED,
        counts=(MIN_POINTS, MAX_POINTS),
    )
    decimals = prose.decimals_for(np.nanmin(test) or np.nanmax(test) / 100)
    texts = words.printed(train, decimals), words.printed(test, decimals)
    said = words.errors_line(*texts), words.verdict(axis, train, test)
    errors = _error_chart(fit, sample, train, test, texts)
    charts = (
        replace(parts.fit_chart(fit, _title(sample), earlier), handle=handle),
        parts.chart,
        errors,
    )
    start = int(np.nanargmin(test)) if axis.learner.axis.overfits else 3
    link = {
        name: text
        for name, text in settings.link().items()
        if text and name not in (DATASET.name, EDITS.name)
    }
    return Scene(
        TITLE,
        [
            words.introduction(axis, sample),
            Row([chart.saying(*said) for chart in charts]),
            Bar([parts.following(axis.slider(start, along=errors.name, scope="fit"))]),
            *said,
            Text([NOTICE], "aside", "notice")
            if settings[POINTS]
            else words.onward(axis, dataset, link, scenario.learner().values or ()),
        ],
        [Row([chart.saying(*said) for chart in parts.more], "lower")] if parts.more else [],
        [parts.part],
        notice=NOTICE if settings[POINTS] else "",
    )


def _error_chart(
    fit: OneFit, sample: Sample, train: Floats, test: Floats, texts: tuple[Pick, Pick]
) -> Chart:
    best, tested = int(np.nanargmin(test)), ~np.isnan(test)
    # The curve stays level over the last steps, if too few rows were left to fit them.
    heights = np.where(tested, test, test[tested][-1])
    u = UCurve(
        fit.axis,
        Estimate(heights, np.zeros_like(heights)),
        Lowest(best, np.arange(len(test)) == best),
        name="test",
        colour=HELD_OUT,
        checks=None,
        printed=texts[1],
    )
    u.total = replace(u.total, doubtful=None if tested.all() else ~tested)
    curves = [Curve("training", train, TRAINING, printed=texts[0])]
    if sample.noise:
        curves.insert(
            0, Curve("noise", np.full(len(test), sample.noise), NOISE, dash="dot", width=2)
        )
    title = f"{coloured('Training', TRAINING)} and {coloured('test', HELD_OUT)} error"
    scale = Scale.up_to(max(u.scale(curves).high, 1.2 * train[0]))
    return replace(u.chart("error", title, "", curves, scale), grow=1.1)


def learning_curve(settings: Settings, run: Run) -> Scene:
    (scenario, sample, fit), points = _fitted(settings), settings[POINTS]
    edits = settings[EDITS] if points else ()
    curve = run(LearningCurveRun(scenario, tuple(fit.axis.values), points, edits))
    train, test = (_without_rounding(each, sample) for each in (curve.train, curve.test))
    curve = replace(curve, train=train, test=test)
    now = len(curve.sizes) - 1 if points else curve.sizes.tolist().index(scenario.n)
    # Tall enough for the simplest model, and for the best one with few points.
    scale = Scale.up_to(
        1.6 * max(np.nanmax(curve.test[:, -1:][0], initial=0), np.nanmin(curve.test[:, now]))
    )
    lines = [("training", TRAINING, curve.train), ("test", HELD_OUT, curve.test)]
    over = f"The median of {curve.repeats} datasets of each size"
    if points:
        over = f"The mean of {curve.repeats} random parts of your points, each tested on the rest"
    title = f"The learning curve<small>{over}</small>"
    chart = against_size("sizes", title, curve.sizes, lines, scale)
    place = np.log(curve.sizes[now])
    marks = [
        upright("now", place, INK, top=0.9, width=2, opacity=0.45),
        note(
            "now name",
            f"n = {curve.sizes[now]}",
            x=float(chart.x.scale.share(place).clip(0.08, 0.92)),
            y=0.95,
        ),
    ]
    sentence = words.size_verdict(fit.axis, curve, now)
    unused = () if points else (DATASET.name, EDITS.name)
    chart = replace(chart, marks=[*marks, *chart.marks], grow=1.3).saying(
        sentence.ignoring(*unused)
    )
    start = int(np.nanargmin(curve.test[:, now])) if fit.learner.axis.overfits else 3
    return Scene(
        TITLE,
        [
            words.introduction(fit.axis, sample),
            Row([fit.chart(_title(sample)), chart.ignoring(*unused)]),
            Bar([fit.axis.slider(start, scope="fit")]),
            *chart.words,
        ],
        notice=NOTICE if points else "",
    )


def _seconds(settings: Settings) -> float:
    return shared.fitting_seconds(MAX_POINTS, settings[shared.LEARNER])


PAGE = Page(
    "fit",
    "One model",
    [
        View("fit", "The fit", SETTINGS, one_fit, seconds_each=_seconds, saves=True),
        View(
            "learning_curve",
            "Learning curve",
            SETTINGS,
            learning_curve,
            seconds_each=lambda settings: 60 * _seconds(settings),
        ),
        zeros.VIEW,
    ],
    GUIDE,
)
