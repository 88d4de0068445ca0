"""Least squares on random waves, which can have more coefficients than there are rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bvlab._core import checks
from bvlab._core.arrays import Floats
from bvlab.learners.base import Axis, Learner, ladder
from bvlab.learners.bases import numbered
from bvlab.learners.batches import Batch, Stage, Training
from bvlab.learners.fitted import FittedModel
from bvlab.learners.linear_model import LinearModel
from bvlab.learners.normal_equations import nested_fits

MAX_FEATURES = 5000
_DEFAULT_MAX_FEATURES = 300
_WORST_CONDITION, _NUMBERS_AT_ONCE = 1e5, 150_000
# Each wave carries a fine zigzag: about this many to a standard deviation, and this high.
_RIPPLES, _RIPPLE_HEIGHT = 500, 0.35


@dataclass(frozen=True, eq=False)
class Waves:
    """Random features. More of them keep the earlier ones."""

    centre: Floats
    spread: Floats
    #: (waves, 2, features + 2) standard normal numbers.
    draws: Floats

    @classmethod
    def of(cls, X: Floats, count: int, seed: int) -> "Waves":
        spread = X.std(axis=0)
        draws = np.random.default_rng(seed).standard_normal((count, 2, X.shape[1] + 2))
        return cls(X.mean(axis=0), np.where(spread > 0, spread, 1), draws)

    def __call__(self, X: Floats) -> Floats:
        return 2**0.5 * self._cosines(X) + _RIPPLE_HEIGHT * (4 * self._zigzags(X) - 1)

    def sums(self, weights: Floats, X: Floats) -> Floats:
        """`weights @ self(X).T`. On a line, the cosines at a few points give all the others."""
        zigzags = 4 * (weights @ self._zigzags(X).T) - weights.sum(axis=1, keepdims=True)
        # Through this many Chebyshev points, a polynomial follows the fastest wave to rounding.
        radians = np.abs(self.draws[:, 0, 2]).max() * np.ptp(X[:, 0]) / self.spread[0]
        count = radians + 11 * radians ** (1 / 3) + 4
        if X.shape[1] == 1 and radians > 0 and count < len(X) / 2:
            nodes, interpolation = _through_chebyshev_points(X[:, 0], int(count))
            cosines = weights @ self._cosines(nodes[:, None]).T @ interpolation
        else:
            cosines = weights @ self._cosines(X).T
        return np.asarray(2**0.5 * cosines + _RIPPLE_HEIGHT * zigzags)

    def _angles(self, X: Floats, part: int, speed: float, unit: float) -> Floats:
        """(points, waves). Each phase is the weight of a constant input."""
        draws, inputs = self.draws[:, part], np.ones((len(X), X.shape[1] + 1))
        inputs[:, 1:] = (X - self.centre) / self.spread / X.shape[1] ** 0.5
        rates = speed * draws[:, 1:]
        rates[:, 0] = np.arctan2(draws[:, 0], draws[:, 1]) / unit
        return inputs @ rates.T

    def _cosines(self, X: Floats) -> Floats:
        angles = self._angles(X, 0, 1 + 1 / X.shape[1], 1)
        return np.cos(angles, out=angles)

    def _zigzags(self, X: Floats) -> Floats:
        """From 0 to a half. Without them, no exact fit to two close and noisy points is gentle."""
        turns = self._angles(X, 1, _RIPPLES, 2 * np.pi)
        turns -= np.rint(turns)
        return np.abs(turns, out=turns)

    def names(self, features: Sequence[str]) -> list[str]:
        return numbered("wave", len(self.draws))


def _through_chebyshev_points(x: Floats, count: int) -> tuple[Floats, Floats]:
    """The points, and their (points, x) shares in the barycentric formula for interpolation."""
    angles = np.pi * (np.arange(count) + 0.5) / count
    nodes = x.min() + np.ptp(x) * (1 + np.cos(angles)) / 2
    gaps = x - nodes[:, None]
    shares = ((-1.0) ** np.arange(count) * np.sin(angles))[:, None] / np.where(gaps, gaps, 1e-300)
    return nodes, shares / shares.sum(axis=0)


class RandomFeatures(Learner):
    """Least squares on random waves, of which there may be more than rows.

    Of the fits that are equally good, it takes the one with the smallest coefficients. The targets
    are centred first.

    Parameters
    ----------
    values : iterable of int, optional
        The numbers of features. By default, a range that suits the size of the data.
    penalty : float, default=0
        A ridge penalty, which is multiplied by the number of features.

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> learner = learners.RandomFeatures([5, 20, 200])
    >>> few, as_many, more = simulate(problems.wave(), learner, n_train=20).to_frame().error
    >>> few < as_many > more
    True
    """

    key = "random_features"
    label = "Random features"
    explanation = (
        "Adds up random waves. With more waves than points, it takes the gentlest exact fit."
    )
    axis = Axis("features", "number of features", log=True, overfits=False)
    linear = True
    cost = 100
    extrapolates = False

    def __init__(self, values: Iterable[int] | None = None, penalty: float = 0.0) -> None:
        super().__init__(values)
        self.penalty = checks.finite_number("penalty", penalty, low=0)

    def check_value(self, value: object) -> int:
        return checks.whole_number("Each number of features in values", value, 1, MAX_FEATURES)

    def default_values(self, n_rows: int, n_features: int) -> Iterable[int]:
        # The peak is at as many features as rows.
        return sorted(
            {
                *ladder(min(4 * n_rows, _DEFAULT_MAX_FEATURES), most=13),
                min(n_rows, _DEFAULT_MAX_FEATURES),
            }
        )

    def is_large(self, X: Floats, n_outputs: int, batched: bool) -> bool:
        # With rows to spare, the ripples keep the features far from dependent.
        spare = len(X) >= 1.5 * max(self.values or [_DEFAULT_MAX_FEATURES])
        return spare and (X.shape[1] > 1 or len(X) > 1000)

    def predict_large(self, one: Training, values: tuple[int, ...]) -> Iterator[Stage]:
        waves, penalties = Waves.of(one.X, max(values), one.seed), self.penalty * np.array(values)
        yield Stage(slice(None), nested_fits(waves, one, values, penalties))

    def predict_path(self, batch: Batch, values: tuple[int, ...]) -> Floats:
        step = max(_NUMBERS_AT_ONCE // (batch.X.shape[1] * max(values)), 1)
        parts = (batch.part(slice(start, start + step)) for start in range(0, len(batch.X), step))
        return np.concatenate([self._predictions(part, values) for part in parts], axis=1)

    def _predictions(self, batch: Batch, values: tuple[int, ...]) -> Floats:
        path = batch.empty_path(len(values))
        seeds, level = batch.seeds.tolist(), batch.y.mean(axis=2, keepdims=True)
        waves = [Waves.of(X, max(values), seed) for X, seed in zip(batch.X, seeds, strict=True)]
        designs = np.array([each(X) for each, X in zip(waves, batch.X, strict=True)])
        for dataset, weights in enumerate(self._weights(designs, batch.y - level, values)):
            predictions = waves[dataset].sums(
                weights.reshape(-1, max(values)), batch.X_new[dataset]
            )
            path[:, dataset] = predictions.reshape(path[:, dataset].shape) + level[dataset]
        return path

    def _weights(self, designs: Floats, y: Floats, values: tuple[int, ...]) -> Floats:
        """(datasets, values, outputs, waves), for centred targets."""
        weights = np.zeros((len(y), len(values), y.shape[1], max(values)))
        for index, count in enumerate(values):
            # In proportion to the count, so that one penalty is equally strong at every count.
            weights[:, index, :, :count] = least_norm(designs[..., :count], y, self.penalty * count)
        return weights

    def fit_path(self, one: Training, values: tuple[int, ...]) -> list[FittedModel]:
        waves, level = Waves.of(one.X, max(values), one.seed), one.y.mean()
        path = self._weights(waves(one.X)[None], one.y[None] - level, values)[0, :, 0]
        return [
            LinearModel(self, n, one, replace(waves, draws=waves.draws[:n]), np.r_[level, row[:n]])
            for n, row in zip(values, path, strict=True)
        ]


def least_norm(designs: Floats, y: Floats, penalty: float = 0) -> Floats:
    """(datasets, outputs, terms): the smallest of the weights with the least penalised error.

    The normal equations solve all the datasets at once. The few for which they would lose too many
    digits are solved again, one by one.
    """
    flipped, is_wide = designs.swapaxes(1, 2), designs.shape[2] > designs.shape[1]
    grams = designs @ flipped if is_wide else flipped @ designs
    grams += penalty * np.eye(grams.shape[1])
    try:
        inverses = np.linalg.inv(grams)
    except np.linalg.LinAlgError:
        inverses = np.full_like(grams, np.nan)
    weights = y @ inverses @ designs if is_wide else y @ designs @ inverses
    condition = np.abs(grams).max(axis=(1, 2)) * np.abs(inverses).max(axis=(1, 2))
    for each in np.flatnonzero(~(condition < _WORST_CONDITION)) if not penalty else ():
        weights[each] = np.linalg.lstsq(designs[each], y[each].T, 1e-12)[0].T
    return np.asarray(weights)
