"""Gradient boosting for squared loss: each round is one step of the path."""

from collections.abc import Iterable, Iterator

import numpy as np

from bvlab._core import checks
from bvlab._core.arrays import Floats
from bvlab._core.randomness import scramble
from bvlab.learners.base import Axis, Batch, Learner, Stage, Training, ladder, staged
from bvlab.learners.growing import Trees

MAX_ROUNDS = 10_000
#: The most that scikit-learn's histograms take, and how many of them go to each tail.
_BINS, _BINS_IN_A_TAIL = 255, 40


class Boosting(Learner):
    """Gradient boosting: from the mean, each round adds a small tree fitted to what is left.

    Parameters
    ----------
    values : iterable of int, optional
        The numbers of rounds. By default, a range that suits the size of the data.
    rate : float, default=0.3
        The share of each tree that is added; above 0 and at most 1.
    depth : int, default=2
        The depth of each tree.

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> simulate(problems.wave(), learners.Boosting([1, 10, 100]), n_datasets=20).best
    10
    """

    key = "boosting"
    label = "Boosting"
    explanation = "Adds small trees, each fitted to what the others missed. More rounds bend more."
    axis = Axis("rounds", "boosting rounds", log=True)
    cost = 25
    extrapolates = False

    def __init__(
        self, values: Iterable[int] | None = None, rate: float = 0.3, depth: int = 2
    ) -> None:
        super().__init__(values)
        self.rate = checks.finite_number("rate", rate)
        if not 0 < self.rate <= 1:
            raise ValueError(f"rate must be above 0 and at most 1; got {rate!r}.")
        self.depth = checks.whole_number("depth", depth, 1)

    def check_value(self, value: object) -> int:
        return checks.whole_number("Each number of rounds in values", value, 1, MAX_ROUNDS)

    def default_values(self, n_rows: int, n_features: int) -> Iterable[int]:
        return ladder(100, most=20)

    def predict_path(self, batch: Batch, values: tuple[int, ...]) -> Floats:
        path, rounds, n_rows = batch.empty_path(len(values)), np.array(values), batch.X.shape[1]
        everywhere = np.concatenate([batch.X, batch.X_new], axis=1)
        level = batch.y.mean(axis=2, keepdims=True)
        targets, fit = batch.y - level, np.zeros((*batch.y.shape[:2], everywhere.shape[1]))
        all_seeds = scramble(batch.seeds, np.arange(1, max(values) + 1)[:, None]).view(np.int64)
        for done, seeds in enumerate(all_seeds, start=1):
            residuals = Batch(batch.X, targets - fit[..., :n_rows], everywhere, seeds)
            fit += self.rate * Trees(residuals, self.depth).predict([self.depth])[0]
            if done in values:
                path[rounds == done] = fit[..., n_rows:] + level
        return path

    def is_large(self, X: Floats, n_outputs: int, batched: bool) -> bool:
        smallest = 8000 if X.shape[1] == 1 else 2500 * batched
        return n_outputs == 1 and X.size > smallest

    def predict_large(self, one: Training, values: tuple[int, ...]) -> Iterator[Stage]:
        """Boosts with scikit-learn's histograms, on binned features."""
        from sklearn.ensemble import HistGradientBoostingRegressor

        model = HistGradientBoostingRegressor(
            learning_rate=self.rate,
            max_iter=max(values),
            max_depth=self.depth,
            max_leaf_nodes=None,
            min_samples_leaf=1,
            early_stopping=False,
            random_state=one.seed % 2**32,
        )
        X, X_new = _binned(one.X, one.X_new) if len(one.X) > _BINS else (one.X, one.X_new)
        for done, fit in enumerate(model.fit(X, one.y[0]).staged_predict(X_new), start=1):
            if done in values:
                yield from staged(values, done, fit[None].copy())


def _binned(X: Floats, X_new: Floats) -> tuple[Floats, Floats]:
    """Each value's bin. The bins narrow to single rows at the ends of each feature.

    Bins of equal counts would lump the extreme rows together, where a curve is often steepest.
    """
    binned = np.empty(X.shape, order="F"), np.empty(X_new.shape)
    for feature, column in enumerate(X.T):
        ordered = np.sort(column)
        gaps = np.flatnonzero(np.diff(ordered))
        if len(gaps) >= _BINS:
            tail = np.array(ladder(len(gaps) // 8, _BINS_IN_A_TAIL)) - 1
            even = np.linspace(0, len(X) - 2, _BINS - 1 - 2 * len(tail))
            middle = gaps.searchsorted(even).clip(max=len(gaps) - 1)
            gaps = gaps[np.unique(np.r_[tail, middle, len(gaps) - 1 - tail])]
        edges = (ordered[gaps] + ordered[gaps + 1]) / 2
        for out, values in zip(binned, (column, X_new[:, feature]), strict=True):
            out[:, feature] = edges.searchsorted(values)
    return binned
