"""Why lasso gives zeros and ridge does not: two weights, fitted to many datasets."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from bvlab._core.arrays import Floats, Progress
from bvlab._core.randomness import learner_seeds
from bvlab.learners import Batch, Lasso, Ridge
from bvlab.problems import Regression
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Coarse, Pick, Share
from bvlab.scene.marks import Area, Dots, Line, Mark, across, note
from bvlab.scene.model import Bar, Chart, Control, Row, Scene, Slider, Text
from bvlab.scene.palette import BIAS, INK, MEAN, NOISE, TRAINING, TRUTH, VARIANCE
from bvlab.scene.prose import coloured
from bvlab.scene.sums import Sum
from bvlab.stats.normal import normal_quantile
from bvlab.views import shared
from bvlab.views.base import Run, View
from bvlab.views.settings import Range, Settings, evenly

TRUE_WEIGHTS = np.array([1.0, 0.2])
PENALTY = "penalty"
PENALTIES = evenly(0, 1, 0.025)
_ANGLES = np.linspace(0, 2 * np.pi, 121)
_CIRCLE = np.array([np.cos(_ANGLES), np.sin(_ANGLES)])
_DIAMOND = np.array([[1.0, 0, -1, 0, 1], [0, 1, 0, -1, 0]])

_LEAD = (
    f"A model with two weights. On each {coloured('ellipse', TRAINING)}, one dataset’s training "
    f"error is the same. The {coloured('● fit', INK)} is where an ellipse first touches the "
    f"{coloured('shape', BIAS)} that the penalty allows. The {coloured('dots', VARIANCE)} are the "
    f"fits to other datasets, with their {coloured('◆ mean', MEAN)} and the "
    f"{coloured('✚ truth', TRUTH)}."
)

CORRELATION = Range(
    "correlation",
    "Correlation of the inputs",
    0.6,
    evenly(-0.9, 0.9, 0.1),
    precision=0.01,
    wording="correlation {}",
    hint="Inputs that move together make it hard to tell their weights apart.",
)
NOISE_LEVEL = shared.NOISE.replace(default=1.0, family="zeros")
N = shared.N.starting_at(5).up_to(200).replace(default=20, label="Points n", family="zeros")
DATASETS = shared.DATASETS.up_to(500).replace(rare=True)


def _correlated(correlation: float, quantiles: Floats) -> Floats:
    first, second = normal_quantile(quantiles).T
    return np.column_stack([first, correlation * first + (1 - correlation**2) ** 0.5 * second])


@dataclass(frozen=True)
class TwoWeights:
    #: By learner: (penalties, datasets, 2). With no penalty they are those of least squares.
    weights: dict[str, Floats]
    #: A step d from the first dataset's best weights adds d @ curvature @ d to its training error.
    curvature: Floats


@dataclass(frozen=True)
class TwoWeightsRun:
    correlation: float
    noise: float
    n: int
    datasets: int
    seed: int

    def run(self, progress: Progress | None = None) -> TwoWeights:
        inputs = partial(_correlated, self.correlation)
        problem = Regression(lambda X: X @ TRUE_WEIGHTS, self.noise, n_features=2, inputs=inputs)
        X, _, y = problem.sample(self.seed, range(self.datasets), self.n)
        batch = Batch(X, y, X[:, :0], learner_seeds(self.seed, range(self.datasets)))
        weights = {
            "ridge": Ridge().coefficients_path(batch, tuple(self.n * each for each in PENALTIES)),
            "lasso": Lasso().coefficients_path(batch, tuple(PENALTIES)),
        }
        return TwoWeights(weights, np.cov(X[0].T, ddof=0))


def scene(settings: Settings, run: Run) -> Scene:
    sizes = settings[N], settings[DATASETS], settings[shared.SEED]
    found = run(TwoWeightsRun(settings[CORRELATION], settings[NOISE_LEVEL], *sizes))
    ridge, lasso = found.weights.values()
    zeros = {name: (each == 0).any(axis=2).sum(axis=1) for name, each in found.weights.items()}
    total, labels = lasso.shape[1], [f"λ = {each:g}" for each in PENALTIES]
    counts = zip(labels, zeros["lasso"], zeros["ridge"], strict=True)
    sentences = [
        f"<b>The diamond has corners.</b> At {label}, lasso sets a weight to exactly 0 "
        f"in {some or 'none'} of {total} datasets, and ridge in {other or 'none'}."
        for label, some, other in counts
    ]
    sentences[0] = "<b>With no penalty</b> both are least squares, which aims at the truth."
    verdict = Text([Pick(sentences, PENALTY)], "sentence bv-brief", "verdict")
    charts = [
        _panel("ridge", "Ridge keeps the weights in a circle", ridge, _CIRCLE, 2, found.curvature),
        _panel("lasso", "Lasso keeps them in a diamond", lasso, _DIAMOND, 1, found.curvature),
    ]
    sums = [_distances(name, weights) for name, weights in found.weights.items()]
    # It opens where the first dataset's fit has just reached a corner.
    start = min(int(np.r_[(lasso[:, 0] == 0).any(axis=1), True].argmax()) + 1, 20)
    slider = Slider(
        Control(PENALTY, PENALTIES, labels, max(start, 8)), "Penalty", seconds=[0.15] * len(labels)
    )
    return Scene(
        "Why lasso gives zeros",
        [
            Text([_LEAD], "lead", "introduction"),
            Row([chart.saying(own, verdict) for chart, own in zip(charts, sums, strict=True)]),
            Bar([slider]),
            Row(sums, "plain"),
            verdict,
        ],
    )


def _distances(name: str, weights: Floats) -> Text:
    """The weights' mean squared distance from the truth, split as a prediction's is."""
    bias2 = ((weights.mean(axis=1) - TRUE_WEIGHTS) ** 2).sum(axis=1)
    split = Sum([bias2, weights.var(axis=1).sum(axis=1)], 3, PENALTY)
    parts = split.equation(("bias²", BIAS), ("variance", VARIANCE), total="weights’ error")
    return Text([f"{name.capitalize()}: ", *parts], "line bv-half", f"{name} sum")


def _panel(
    name: str, title: str, weights: Floats, shape: Floats, norm: int, curvature: Floats
) -> Chart:
    own, lowest = weights[:, 0], weights[0, 0]
    # Along this outline around the lowest point, the training error has risen by 1.
    ellipse = np.linalg.solve(np.linalg.cholesky(curvature).T, _CIRCLE)
    rises = np.einsum("pi,ij,pj->p", own - lowest, curvature, own - lowest)
    touching = lowest[:, None] + rises[:, None, None] ** 0.5 * ellipse
    rings = lowest[:, None] + np.array([0.25, 0.5, 0.75, 1])[:, None, None] * ellipse
    allowed = np.linalg.norm(own, norm, axis=1)[:, None, None] * shape

    def live(table: Floats) -> tuple[Pick, Pick]:
        """From (penalties, 2, points)."""
        return Pick(table[:, 0], PENALTY), Pick(table[:, 1], PENALTY)

    cloud = (Pick(Coarse(weights[:, 1:, side]), PENALTY) for side in (0, 1))
    written = [[f"({prose.number(a, 2)}, {prose.number(b, 2) if b else 0})"] for a, b in own]
    marks: list[Mark] = [
        across("axis", 0, NOISE, width=1),
        Line("other axis", [0, 0], Share([0, 1]), NOISE, width=1),
        Area("allowed", *live(allowed), BIAS, opacity=0.15),
        Line("allowed edge", *live(allowed), BIAS, width=2.5),
        Line("contours", rings[:, 0], rings[:, 1], TRAINING, width=1, opacity=0.5),
        Dots("fits", next(cloud), next(cloud), VARIANCE, size=6, opacity=0.45),
        Line("touching", *live(touching), TRAINING),
        Dots("least squares", lowest[:1], lowest[1:], TRAINING, size=9),
        Dots("truth", TRUE_WEIGHTS[:1], TRUE_WEIGHTS[1:], TRUTH, size=18, symbol="cross"),
        Dots("mean", *live(weights.mean(axis=1)[..., None]), MEAN, size=14, symbol="diamond"),
        Dots("fit", *live(own[..., None]), INK, size=16),
        note("weights", Pick(written, PENALTY), x=0.98, y=0.05, side="middle left"),
    ]
    axes = Scale(-1.3, 2).axis("first weight"), Scale(-1, 1.15).axis("second weight")
    return Chart(name, title, marks, *axes, square=True)


VIEW = View(
    "zeros",
    "Why lasso gives zeros",
    (CORRELATION, NOISE_LEVEL, N, DATASETS, shared.SEED),
    scene,
    seconds_each=lambda settings: 5e-5,
    saves=True,
)
