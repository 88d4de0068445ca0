"""The models that the page and the command offer, and how much of each a few seconds allow."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from sklearn.linear_model import LinearRegression, LogisticRegression

from bvlab.learners import LEARNERS, Learner, Sklearn
from bvlab.resampling.nested import FITTED_PER_FOLD, FOLDS

#: The sizes of one fold's fits, as shares of the largest, and how many there are of each.
_FITS = ((1, 1), (0.5, 2.5), (0.25, 2), (0.125, 2))
_MIN_SAMPLED = 100


class Shape(NamedTuple):
    """The size of one fit."""

    rows: float
    width: int
    #: The number of classes, or 0.
    classes: int
    scored: float

    @property
    def cells(self) -> float:
        return self.rows * self.width

    @property
    def outputs(self) -> int:
        return self.classes if self.classes > 2 else 1


@dataclass(frozen=True)
class Model:
    label: str
    #: Makes the learner, given whether the targets are classes.
    learner: Callable[[bool], Learner]
    #: Roughly the time of one fit. It is a formula, so that a slow moment changes no result.
    seconds: Callable[[Shape], float]
    classifies: bool = True
    label_for_classes: str = ""

    def name(self, classes: bool) -> str:
        return (classes and self.label_for_classes) or self.label

    def fold_seconds(self, largest: Shape) -> float:
        fits = [(largest._replace(rows=share * largest.rows), count) for share, count in _FITS]
        scoring = largest.scored * (3e-8 * largest.width + 2e-6 * largest.outputs)
        return sum(count * (self.seconds(shape) + scoring) for shape, count in fits)

    def budget(self, largest: Shape, n_folds: int, seconds: float) -> tuple[int | None, float]:
        """`diagnose`'s budget, or None if all the folds fit in the time; and the time it takes."""
        each = self.fold_seconds(largest)
        if each * n_folds <= seconds:
            return None, each * n_folds
        while each > seconds and largest.rows > _MIN_SAMPLED:
            largest = largest._replace(rows=0.9 * largest.rows)
            each = self.fold_seconds(largest)
        n_folds = max(int(seconds / each), 1)
        n_folds -= n_folds % FOLDS if n_folds > FOLDS else 0
        return max(math.ceil(1.02 * FITTED_PER_FOLD * largest.rows * n_folds), 100), each * n_folds


def _linear(classes: bool) -> Learner:
    return Sklearn(
        LogisticRegression(max_iter=300) if classes else LinearRegression(), prepare=True
    )


def _histogram_boosting(classes: bool) -> Learner:
    kind = HistGradientBoostingClassifier if classes else HistGradientBoostingRegressor
    # By default it would stop early on large training sets only, and so be two models.
    return Sklearn(kind(early_stopping=False), prepare=True)


def _linear_seconds(fit: Shape) -> float:
    return 0.004 + fit.cells * (6e-8 * fit.outputs + 1e-10 * fit.width)


def _histogram_seconds(fit: Shape) -> float:
    leaves = min(fit.rows / 700, 1)
    return fit.outputs * (
        0.02 + leaves * (0.1 + 0.005 * fit.width) + 6e-7 * fit.cells + 5e-6 * fit.scored
    )


def _trees_seconds(fit: Shape, n_trees: int, tried: float) -> float:
    growing = 5e-8 * fit.rows * math.log2(fit.rows + 1) * max(tried, 2) * (1 + fit.classes / 30)
    return n_trees * (4e-4 + growing + 1e-7 * fit.scored)


def _forest_seconds(fit: Shape) -> float:
    return _trees_seconds(fit, 50, fit.width**0.5 if fit.classes else fit.width / 3)


_SECONDS: dict[str, Callable[[Shape], float]] = {
    "knn": lambda fit: 0.002 + 2 * fit.rows * fit.scored * (3e-9 + 3e-11 * fit.width),
    "tree": lambda fit: 0.004 + _trees_seconds(fit, 1, fit.width / 2),
    "polynomial": lambda fit: 0.012 + 1e-5 * fit.rows + _linear_seconds(fit),
    "ridge": lambda fit: _linear_seconds(fit) + 3e-10 * min(fit.rows, fit.width) ** 3,
    "lasso": lambda fit: 0.01 + 2 * _linear_seconds(fit) + 2e-4 * fit.width + 2e-6 * fit.width**2,
    "network": lambda fit: 0.03 + fit.rows * (2e-5 + 5e-7 * fit.width + 5e-6 * fit.classes),
    "forest": _forest_seconds,
    "bagged_trees": lambda fit: _trees_seconds(fit, 20, fit.width),
    "boosting": lambda fit: 0.025 + 1.2e-3 * fit.width + 3e-7 * fit.cells,
    "random_features": lambda fit: 0.04 + 2e-5 * (fit.rows + fit.scored) + 1e-7 * fit.cells,
}
#: More trees never hurt, so these are not tuned.
_TREES = {"forest": [50], "bagged_trees": [20]}


def _of_learner(kind: type[Learner]) -> Model:
    """A learner that has no formula for its time goes by its `cost` beside a tree's."""
    seconds = _SECONDS.get(kind.key, lambda fit: kind.cost * _SECONDS["tree"](fit))
    return Model(kind.label, lambda classes: kind(_TREES.get(kind.key)), seconds, kind.classifies)


#: Two of scikit-learn's, and every learner.
MODELS = {
    "linear": Model("Linear regression", _linear, _linear_seconds, True, "Logistic regression"),
    "histogram_boosting": Model("Histogram boosting", _histogram_boosting, _histogram_seconds),
} | {key: _of_learner(kind) for key, kind in LEARNERS.items()}


def offered(classes: bool) -> dict[str, str]:
    """Their names, by key."""
    return {
        key: each.name(classes) for key, each in MODELS.items() if each.classifies or not classes
    }


def usual(n_rows: int) -> list[str]:
    """k-NN's time grows with the square of the rows."""
    quick = ["linear", "forest", "histogram_boosting"]
    return [*quick, "knn"] if n_rows <= 20_000 else quick
