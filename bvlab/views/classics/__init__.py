"""Textbook figures, made again from our own fits."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from bvlab.figures.curves import Curve, term_curves, u_curve
from bvlab.figures.fits import CLOUD_KEY, FunctionPlot
from bvlab.figures.sums import TERMS, decimals_of, printed_terms
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import every_frame
from bvlab.scene.marks import Dots, EndLabels, Line, Mark
from bvlab.scene.model import Chart, Row, Scene, Text
from bvlab.scene.palette import BIAS, MEAN, NOISE, TRAINING, TRUTH, VARIANCE
from bvlab.simulation.results import Simulation
from bvlab.views import shared
from bvlab.views.base import Page, Run, View
from bvlab.views.classics.experiment import LOG_PENALTIES, SHAPES, Classic
from bvlab.views.scenario import Scenario
from bvlab.views.settings import Settings

TITLE = "Classic figures"
GUIDE = """
Each figure follows the set-up of a textbook's, and is computed here from our own fits. The sliders
start at the book's values. Thin lines are single fits, the bold line estimates the mean of all
possible fits, and the dashed line is the truth.

- *Learning From Data* gives bias² 0.50 and variance 0.25 for the constant, and 0.21 and 1.69 for
  the line. It calls the squared term "bias".
- Bishop's model has 24 Gaussian bumps. Ours are as wide as they are far apart, and the intercept is
  not penalised.
- *An Introduction to Statistical Learning* does not give its three curves, so ours only resemble
  them, and side by side their inputs are evenly spaced. It measures a spline's flexibility in
  degrees of freedom, which rise as the penalty falls.
"""
_ISL = "James, Witten, Hastie and Tibshirani, <cite>An Introduction to Statistical Learning</cite>"


def _scene(credit: str, charts: list[Chart], *below: Chart) -> Scene:
    lead = Text([f"After {credit}."], "lead", "credit")
    return Scene(
        TITLE,
        [lead, Row([each.saying(lead) for each in charts])],
        [Row(below, "lower")] if below else [],
    )


def _fits(name: str, title: str, result: Simulation, step: int, count: int) -> Chart:
    plot, printed = FunctionPlot(result), printed_terms(result)
    fits, mean = (
        plot.y_scale.clip(plot.along_x(each))
        for each in (result.predictions[step, :count], result.mean_prediction[step])
    )
    terms = [
        prose.term(term, every_frame(texts)[step], colour)
        for (term, colour), texts in zip(TERMS[:2], printed.terms, strict=False)
    ]
    doubt = f" ({prose.TOO_LOW})" if result.unsettled[step] else ""
    numbers = ", ".join("".join(term) for term in terms)
    return plot.chart(
        name, f"{title}: {CLOUD_KEY}<small>{numbers}{doubt}</small>", plot.cloud(fits, mean)
    )


def _terms(name: str, title: str, result: Simulation) -> Chart:
    u, curves = u_curve(result), term_curves(result)
    return u.chart(name, title, "squared error", curves, u.scale(curves), follows_slider=False)


def two_points(settings: Settings, run: Run) -> Scene:
    result = run(Classic("two points", Scenario.of(settings)))
    models = {"constant": "A constant", "line": "A straight line"}
    charts = [_fits(*model, result, step, 40) for step, model in enumerate(models.items())]
    wide = Scale(-2.2, 2.2) if result.terms.noise[0] < 0.2 else charts[0].y.scale
    errors = result.terms.error.value
    winner = ("the constant beats the line", "the line beats the constant")[int(errors.argmin())]
    return _scene(
        "Abu-Mostafa, Magdon-Ismail and Lin, <cite>Learning From Data</cite>, example 2.8: "
        f"with {prose.counted(settings[shared.N], 'point')} on sin(πx), {winner}",
        [replace(chart, y=wide.axis("target")) for chart in charts],
    )


def penalties(settings: Settings, run: Run) -> Scene:
    result = run(Classic("penalties", Scenario.of(settings)))
    charts = [
        _fits(
            name,
            f"ln λ = {prose.number(log, 2)}",
            result,
            int(np.abs(np.log(result.values) - log).argmin()),
            20,
        )
        for name, log in zip(("large", "middling", "small"), LOG_PENALTIES, strict=True)
    ]
    return _scene(
        "Bishop, <cite>Pattern Recognition and Machine Learning</cite>, figures 3.5 and 3.6: "
        "ridge regression on sin(2πx), with three penalties",
        charts,
        _terms("error", "The terms against the penalty", result),
    )


def flexibilities(settings: Settings, run: Run) -> Scene:
    result = run(Classic(next(iter(SHAPES)), Scenario.of(settings)))
    plot, u = FunctionPlot(result), u_curve(result)
    steps = {"stiffest": 0, "best": result.choice.best, "most flexible": len(result.values) - 1}
    curves = [
        Curve("training", result.train_error, TRAINING, dash="dot"),
        Curve("noise", result.terms.noise, NOISE),
    ]
    title, scale = "Their error on new data, over all datasets", u.scale(curves)
    errors = u.chart("error", title, "squared error", curves, scale, follows_slider=False)
    fits: list[Mark] = [plot.points(result.X_train[0, :, 0], result.y_train[0]), plot.truth_line()]
    places: list[Mark] = []
    labels = [("truth", TRUTH, plot.truth[-1])]
    for (name, step), colour in zip(steps.items(), (BIAS, MEAN, VARIANCE), strict=True):
        fit = plot.y_scale.clip(plot.along_x(result.predictions[step, 0]))
        fits.append(Line(name, plot.x, fit, colour).reads(name, colour))
        labels.append((name, colour, fit[-1]))
        height = errors.y.scale.clip(u.height[[step]])
        places.append(
            Dots(f"{name} error", u.axis.places[[step]], height, colour, size=17, symbol="square")
        )
    title = "Three smoothing splines on one dataset"
    chart = plot.chart("fits", title, [*fits, EndLabels.of(labels)])
    errors = replace(
        errors, marks=[*(mark for mark in errors.marks if mark.name != "best"), *places]
    )
    return _scene(f"{_ISL}, figure 2.9", [chart, errors])


def three_problems(settings: Settings, run: Run) -> Scene:
    # Random inputs would leave the flexible end of the wiggly problem unsettled.
    even = Scenario.of(settings).replace(even=True)
    experiments = {name: Classic(name, even) for name in SHAPES}
    charts, truths, best = [], [], set()
    for number, (name, experiment) in enumerate(experiments.items(), start=1):
        result = run(experiment)
        # With no noise, all that are flexible enough are exact.
        best.add(result.best if result.terms.noise[0] else None)
        lowest = prose.number(result.terms.error.value[result.choice.best], decimals_of(result))
        charts.append(_terms(f"error-{number}", f"{name}: lowest error {lowest}", result))
        truths.append(_fits(f"fits-{number}", "At its best", result, result.choice.best, 20))
    lesson = "the best flexibility depends on the problem"
    if len(best) == 1:
        lesson = "at these settings, one flexibility suits all three problems"
    return _scene(f"{_ISL}, figure 2.12: {lesson}", charts, *truths)


def _view(
    key: str,
    label: str,
    scene: Callable[[Settings, Run], Scene],
    *,
    noise: float,
    n: int,
    datasets: int,
    cost: float,
) -> View:
    """The defaults are the book's, and `cost` is in trees, as a learner's is."""

    def seconds_each(settings: Settings) -> float:
        return cost * shared.fitting_seconds(settings[shared.N], "tree")

    counts = shared.DATASETS.replace(
        stops=sorted({*shared.DATASETS.stops, datasets}), default=datasets
    )
    settings = (
        shared.NOISE.replace(default=noise, family=key),
        shared.N.up_to(200).replace(default=n, family=key),
        shared.datasets_within(seconds_each, counts.replace(family=key)),
        shared.SEED,
    )
    return View(key, label, settings, scene, seconds_each=seconds_each)


PAGE = Page(
    "classics",
    TITLE,
    [
        _view(
            "two_points",
            "Two points on a sine",
            two_points,
            noise=0.0,
            n=2,
            datasets=5000,
            cost=0.2,
        ),
        _view("penalties", "Three penalties", penalties, noise=0.3, n=25, datasets=100, cost=2),
        _view(
            "flexibilities",
            "Three flexibilities",
            flexibilities,
            noise=1.0,
            n=50,
            datasets=200,
            cost=3,
        ),
        _view("problems", "Three problems", three_problems, noise=1.0, n=50, datasets=100, cost=9),
    ],
    GUIDE,
)
LINKS = Text(
    [
        "Textbook figures, from our own fits: ",
        " · ".join(
            f'<a href="./{PAGE.key}?view={view.key}">{view.label}</a>' for view in PAGE.views
        ),
    ],
    "lead",
    "classics",
)
