"""What a simulation returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from bvlab._core.arrays import NEGLIGIBLE, Bools, Floats, label_array
from bvlab._core.randomness import learner_seeds
from bvlab.learners import Batch, Learner
from bvlab.learners.batches import Stage, Training
from bvlab.learners.predicting import whole_path
from bvlab.problems import Problem
from bvlab.simulation.tail import MAX_MISSED
from bvlab.stats.decomposition import Estimate
from bvlab.stats.losses import LOSSES
from bvlab.stats.paths import PathResult
from bvlab.stats.zero_one import ZeroOne

if TYPE_CHECKING:
    from pandas import DataFrame


def invisible_error(truth: Floats, noise: float) -> float:
    """With no noise, a hundred-thousandth of the truth's spread or so. Noise is always seen."""
    spread = float(np.var(truth))
    return NEGLIGIBLE if noise or spread < NEGLIGIBLE else 5 * 10.0 ** (np.log10(spread) // 1 - 5)


@dataclass(frozen=True)
class Terms:
    """The split of the squared error. `error` is the sum of the other three."""

    bias2: Estimate
    variance: Estimate
    noise: Floats
    error: Estimate

    @classmethod
    def of(cls, unbiased: Sequence[Estimate], noise: ArrayLike) -> "Terms":
        """The terms, from unbiased estimates of bias², variance and error."""
        bias2, variance, error = (estimate.floored() for estimate in unbiased)
        noises = np.full(bias2.value.shape, noise)
        # When a variance reads low its standard error does too, so ±2 would miss too often. This
        # widening reaches about as high as an interval built on the log scale.
        skew = variance.relative_se()
        share = np.minimum(variance.se, error.se) / np.maximum(error.se, 1e-300)
        total = Estimate(bias2.value + variance.value + noises, error.se * (1 + share**2 * skew))
        return cls(bias2, Estimate(variance.value, variance.se * (1 + skew)), noises, total)

    def columns(self) -> dict[str, Floats]:
        estimates = {"bias2": self.bias2, "variance": self.variance, "error": self.error}
        return {
            "bias2": self.bias2.value,
            "variance": self.variance.value,
            "noise": self.noise,
            "error": self.error.value,
        } | {f"{name}_se": estimate.se for name, estimate in estimates.items()}


@dataclass(frozen=True)
class Lowest:
    """Where a curve is lowest. Indices and masks refer to the result's `values`."""

    best: int
    #: The neighbours of the best value whose error is within two standard errors of it.
    tied: Bools


@dataclass(frozen=True, repr=False, eq=False)
class Simulation(PathResult):
    """One learner on many datasets from one problem, as `simulate` returns it.

    Attributes
    ----------
    values : tuple of length n_values
        The complexities that were fitted. `best` is the one with the lowest error.
    choice.tied, unsettled : ndarray of shape (n_values,)
        Whether a value is tied with the best, and whether rare datasets carry its variance. An
        unsettled variance likely reads too low, and its standard error does not hold.
    X_query : ndarray of shape (n_queries, n_features)
    truth : ndarray of shape (n_queries,)
    mean_prediction : ndarray of shape (n_values, n_queries)
    predictions : ndarray of shape (n_values, keep, n_queries)
        For classes these three hold probabilities, along a further axis that follows `labels`.
    X_train : ndarray of shape (keep, n_train, n_features)
    y_train : ndarray of shape (keep, n_train)

    Examples
    --------
    >>> import bvlab
    >>> result = bvlab.simulate(bvlab.problems.step(), bvlab.learners.Tree([1, 4]), keep=3)
    >>> result.best, result.predictions.shape
    (1, (2, 3, 200))
    """

    problem: Problem
    learner: Learner
    n_datasets: int
    seed: int
    #: Averaged over the queries: (values,).
    terms: Terms
    #: At each query: (values, queries).
    pointwise: Terms
    test_error: Floats
    train_error: Floats
    choice: Lowest
    #: Values at which rare datasets carry the variance, so that it likely reads too low.
    unsettled: Bools
    #: (values, queries): roughly what datasets too rare to be met would add to the variance.
    missed_variance: Floats
    X_query: Floats
    #: (queries,)
    truth: Floats
    #: (values, queries): the mean fit from which the bias was measured.
    mean_prediction: Floats
    #: The first datasets: (values, datasets, queries), (datasets, rows, features),
    #: (datasets, rows) and, for the fresh targets at the queries, (datasets, queries).
    predictions: Floats
    X_train: Floats
    y_train: NDArray[Any]
    y_query: NDArray[Any]

    _common = (
        *("problem", "learner", "n_datasets", "seed", "labels"),
        *("X_query", "truth", "X_train", "y_train", "y_query"),
    )

    @property
    def best(self) -> Any:
        """The complexity with the lowest error."""
        return self.values[self.choice.best]

    @property
    def invisible(self) -> float:
        """An error too small for any picture to show."""
        return invisible_error(self.truth, self.terms.noise[0])

    def unsettled_at(self, queries: list[int]) -> Bools:
        """As `unsettled`, at some queries. Most extreme fits are so at the edges alone."""
        variance = self.pointwise.variance
        here = variance.value[:, queries]
        missed = self.missed_variance[:, queries] > MAX_MISSED * here
        # Twice the standard error that Gaussian predictions would have.
        erratic = variance.se[:, queries] > 2 * (2 / self.n_datasets) ** 0.5 * here
        return self.unsettled & (missed | erratic).any(axis=1)

    def first_training_set(self) -> Training:
        """Of a regression, with the learner's seed for it."""
        X, (seed,) = self.X_train[0], learner_seeds(self.seed, range(1)).tolist()
        return Training(X, self.y_train[:1], X[:0], seed)

    def refit(self, count: int, at: Floats, values: tuple[Any, ...], seeds_from: int = 0) -> Stage:
        """The first datasets, fitted again; with the learner's seeds of later ones, if asked."""
        X, y, labels = self.X_train[:count], self.y_train[:count, None], self.problem.labels
        targets = y if labels is None else (y == label_array(labels)[:, None]).astype(float)
        seeds = learner_seeds(self.seed, range(seeds_from, seeds_from + len(X)))
        batch = Batch(X, targets, np.broadcast_to(at, (len(X), *at.shape)), seeds, labels)
        return whole_path(self.learner, batch, values)

    def seed_variance(self) -> Estimate:
        """The part of the variance that comes from the learner's own seed, for each value.

        The datasets that were kept are fitted again with other seeds. Half the mean squared
        difference is the seed's part, which averaging over seeds removes. The rest is the data's.

        Examples
        --------
        >>> from bvlab import learners, problems, simulate
        >>> simulate(problems.wave(), learners.Tree([3])).seed_variance().value.tolist()
        [0.0]
        """
        count = len(self.X_train)
        again = self.refit(count, self.X_query, self.values, self.n_datasets).predictions
        first = self.predictions.reshape(*again.shape[:2], len(self.X_query), -1).swapaxes(2, 3)
        halves = ((again - first) ** 2).sum(axis=2).mean(axis=2) / 2
        halves[halves < NEGLIGIBLE] = 0
        se = halves.std(axis=1) / (count - 1) ** 0.5 if count > 1 else halves[:, 0] * np.nan
        return Estimate(halves.mean(axis=1), se)

    @property
    def loss_name(self) -> str:
        """The loss that the terms split."""
        return "squared" if self.problem.labels is None else "brier"

    def columns(self) -> dict[str, Any]:
        """The columns of `to_frame`, by name."""
        terms = list(self.terms.columns().items())
        measured = [("test_error", self.test_error), ("train_error", self.train_error)]
        columns = [("complexity", self.complexities()), *terms[:4], *measured, *terms[4:]]
        return dict(columns) | self._of_labels() | {"unsettled": self.unsettled}

    def _of_labels(self) -> dict[str, Floats]:
        return {}

    def to_frame(self) -> "DataFrame":
        """A row for each complexity."""
        import pandas as pd

        return pd.DataFrame(self.columns())

    def pointwise_frame(self) -> "DataFrame":
        """A row for each complexity and query. `query` is the row of `X_query`."""
        import pandas as pd

        n_queries = len(self.X_query)
        return pd.DataFrame(
            {
                "complexity": pd.Series(self.complexities()).repeat(n_queries).to_numpy(),
                "query": np.tile(np.arange(n_queries), len(self.values)),
            }
            | {name: column.ravel() for name, column in self.pointwise.columns().items()}
        )

    def __repr__(self) -> str:
        return (
            f"<Simulation of {self.learner.label} on {self.n_datasets} datasets: "
            f"lowest {LOSSES[self.loss_name].title} {self.terms.error.value[self.choice.best]:.4g} "
            f"at {self.learner.axis.name} = {self.best}>"
        )


@dataclass(frozen=True, repr=False, eq=False)
class ClassSimulation(Simulation):
    """The inherited terms split the Brier score, summed over the classes.

    `truth`, `mean_prediction` and `predictions` are probabilities, with a last axis for `labels`.
    """

    labels: tuple[Any, ...]
    zero_one: ZeroOne
    zero_one_choice: Lowest
    test_error_rate: Floats
    train_error_rate: Floats

    def _of_labels(self) -> dict[str, Floats]:
        """The terms of 0-1 loss, which follow those of the Brier score."""
        split = self.zero_one
        estimates = {
            "bias_effect": split.bias_effect,
            "variance_effect": split.variance_effect,
            "error_rate": split.error_rate,
            "disagreement": split.disagreement,
        }
        return {
            "bayes_error": split.bayes_error,
            **{name: estimate.value for name, estimate in estimates.items()},
            "test_error_rate": self.test_error_rate,
            "train_error_rate": self.train_error_rate,
            **{f"{name}_se": estimate.se for name, estimate in estimates.items()},
        }
