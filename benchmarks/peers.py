"""The best plain scikit-learn code for each built-in learner's path, and loops around it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
from sklearn import ensemble, linear_model, tree
from sklearn.kernel_approximation import RBFSampler
from sklearn.neighbors import NearestNeighbors
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import OneHotEncoder, PolynomialFeatures, StandardScaler

from bvlab._core.arrays import Floats, Ints

#: From X, y, new rows, ascending values and a number of classes (or 0) to each value's
#: predictions, as (points, outputs).
Path = Callable[[Floats, Any, Floats, Sequence[Any], int], Iterator[Floats]]


def knn(X: Floats, y: Any, new: Floats, ks: Sequence[int], classes: int) -> Iterator[Floats]:
    nearest = y[NearestNeighbors(n_neighbors=ks[-1]).fit(X).kneighbors(new, return_distance=False)]
    if not classes:
        yield from (nearest.cumsum(axis=1)[:, np.array(ks) - 1] / ks).T[..., None]
        return
    counts, points = np.zeros((len(new), classes)), np.arange(len(new))
    for k in range(1, ks[-1] + 1):
        counts[points, nearest[:, k - 1]] += 1
        if k in ks:
            yield counts / k


def _widened(found: Floats, y: Any, classes: int) -> Floats:
    if found.shape[1] == max(classes, 1):
        return found
    probabilities = np.zeros((len(found), classes))
    probabilities[:, np.unique(y)] = found
    return probabilities


def one_tree(
    X: Floats, y: Any, new: Floats, depths: Sequence[int], classes: int
) -> Iterator[Floats]:
    kind = tree.DecisionTreeClassifier if classes else tree.DecisionTreeRegressor
    model = kind(max_depth=depths[-1]).fit(X, y)
    paths = model.decision_path(new)
    for depth in depths:
        nodes = paths.indices[np.minimum(paths.indptr[:-1] + depth, paths.indptr[1:] - 1)]
        yield _widened(model.tree_.value[nodes, 0], y, classes)


def _ensemble(share: bool) -> Path:
    def path(
        X: Floats, y: Any, new: Floats, counts: Sequence[int], classes: int
    ) -> Iterator[Floats]:
        kind = ensemble.RandomForestClassifier if classes else ensemble.RandomForestRegressor
        tried = ("sqrt" if classes else 1 / 3) if share else None
        total, single = np.zeros(1), new.astype(np.float32)
        for count, each in enumerate(kind(counts[-1], max_features=tried).fit(X, y), start=1):
            total = total + each.tree_.predict(single).reshape(len(new), -1)
            if count in counts:
                yield _widened(total / count, y, classes)

    return path


def boosting(X: Floats, y: Any, new: Floats, rounds: Sequence[int], _: int) -> Iterator[Floats]:
    model = ensemble.HistGradientBoostingRegressor(
        learning_rate=0.3,
        max_iter=rounds[-1],
        max_depth=2,
        min_samples_leaf=1,
        early_stopping=False,
    )
    for done, fit in enumerate(model.fit(X, y).staged_predict(new), start=1):
        if done in rounds:
            yield fit[:, None]


def ridge(X: Floats, y: Any, new: Floats, penalties: Sequence[float], _: int) -> Iterator[Floats]:
    # One penalty for each copy of the targets, so that the columns' products are made once.
    model = linear_model.Ridge(np.array(penalties)).fit(X, np.tile(y[:, None], len(penalties)))
    yield from model.predict(new).T[..., None]


def lasso(X: Floats, y: Any, new: Floats, penalties: Sequence[float], _: int) -> Iterator[Floats]:
    centre, level = X.mean(axis=0), y.mean()
    weights = linear_model.lasso_path(X - centre, y - level, alphas=np.array(penalties))[1]
    yield from ((new - centre) @ weights + level).T[::-1, :, None]


def perceptron(kind: Any, n_rows: int, **more: Any) -> Any:
    """scikit-learn's network, set to do the work that ours does."""
    never = {"shuffle": False, "n_iter_no_change": 10**6, "alpha": 0}
    return kind(hidden_layer_sizes=(16,), activation="tanh", batch_size=n_rows, **never, **more)


def network(
    X: Floats, y: Any, new: Floats, epochs: Sequence[int], classes: int
) -> Iterator[Floats]:
    model = perceptron(MLPClassifier if classes else MLPRegressor, len(X), warm_start=True)
    X, new = X.astype(np.float32), new.astype(np.float32)
    for more in np.diff(epochs, prepend=0):
        model.set_params(max_iter=more).fit(X, y)
        yield (
            _widened(model.predict_proba(new), y, classes)
            if classes
            else model.predict(new)[:, None]
        )


def polynomial(X: Floats, y: Any, new: Floats, degrees: Sequence[int], _: int) -> Iterator[Floats]:
    powers = PolynomialFeatures(degrees[-1]).fit(X)
    design, at, total = powers.transform(X), powers.transform(new), powers.powers_.sum(axis=1)
    for count in np.searchsorted(total, degrees, "right"):
        yield (
            linear_model.LinearRegression()
            .fit(design[:, :count], y)
            .predict(at[:, :count])[:, None]
        )


def random_features(
    X: Floats, y: Any, new: Floats, counts: Sequence[int], _: int
) -> Iterator[Floats]:
    waves = RBFSampler(n_components=counts[-1]).fit(X)
    design, at = waves.transform(X), waves.transform(new)
    for count in counts:
        yield (
            linear_model.LinearRegression()
            .fit(design[:, :count], y)
            .predict(at[:, :count])[:, None]
        )


PATHS: dict[str, Path] = {
    "knn": knn,
    "tree": one_tree,
    "polynomial": polynomial,
    "ridge": ridge,
    "bagged_trees": _ensemble(share=False),
    "forest": _ensemble(share=True),
    "boosting": boosting,
    "random_features": random_features,
    "lasso": lasso,
    "network": network,
}


class Peer:
    """Does the work of `validate`, `estimate` and `simulate`, without their standard errors."""

    def __init__(self, key: str, values: Sequence[Any], classes: int) -> None:
        self.path, self.values, self.classes = PATHS[key], sorted(values), classes

    def predict(self, X: Any, y: Any, train: Ints, new: Ints) -> Iterator[Floats]:
        categories = isinstance(X, pd.DataFrame)
        rows = X.iloc if categories else X
        coder = (
            OneHotEncoder(sparse_output=False, handle_unknown="ignore")
            if categories
            else StandardScaler()
        )
        return self.path(
            coder.fit_transform(rows[train]),
            y[train],
            coder.transform(rows[new]),
            self.values,
            self.classes,
        )

    def losses(self, fit: Floats, y: Any) -> Floats:
        return fit.argmax(axis=1) != y if self.classes else (fit[:, 0] - y) ** 2

    def squared(self, fit: Floats, y: Any) -> float:
        targets = np.eye(self.classes)[y] if self.classes else y[:, None]
        return float(((fit - targets) ** 2).sum(axis=1).mean())

    def validate(self, X: Any, y: Any, splits: Sequence[tuple[Ints, Ints]]) -> Floats:
        """The held-out loss, and the training loss on at most 2,000 rows."""
        table = []
        for train, held in splits:
            rows = np.r_[held, train[:: -(-len(train) // 2000)]]
            losses = np.array(
                [self.losses(fit, y[rows]) for fit in self.predict(X, y, train, rows)]
            )
            table.append([losses[:, : len(held)].mean(axis=1), losses[:, len(held) :].mean(axis=1)])
        return np.mean(table, axis=0)

    def estimate(self, X: Any, y: Any, repeats: int) -> list[float]:
        """Four disjoint training sets a repeat, each scored on the others' share of 3,600 rows."""
        rng, terms = np.random.default_rng(0), []
        for _ in range(repeats):
            part, scored = rng.permutation(len(y)) % 4, rng.permutation(len(y))[:3600]
            unseen = [scored[part[scored] != each] for each in range(4)]
            paths = [
                self.predict(X, y, np.flatnonzero(part == each), unseen[each]) for each in range(4)
            ]
            shared = {(a, b): part[unseen[a]] != b for a in range(4) for b in range(4)}
            for fits in zip(*paths, strict=True):
                terms += [
                    self.squared(fit, y[rows]) for fit, rows in zip(fits, unseen, strict=True)
                ]
                if self.classes:
                    terms += [
                        self.losses(f, y[r]).mean() for f, r in zip(fits, unseen, strict=True)
                    ]
                terms += [
                    np.mean((fits[a][shared[a, b]] - fits[b][shared[b, a]]) ** 2)
                    for a, b in combinations(range(4), 2)
                ]
        return terms

    def simulate(self, X: Floats, y: Any, queries: Floats) -> list[float]:
        """Each fit's training and test errors, and the variance and votes at the queries."""
        sums, terms = np.zeros((2, len(self.values), len(queries), max(self.classes, 1))), []
        votes, points = np.zeros_like(sums[0]), np.arange(len(queries))
        for rows, targets in zip(X, y, strict=True):
            # Any targets serve to time the test error.
            scored = np.r_[np.resize(targets, len(queries)), targets]
            path = self.path(rows, targets, np.r_[queries, rows], self.values, self.classes)
            for step, fit in enumerate(path):
                sums[:, step] += fit[: len(queries)], fit[: len(queries)] ** 2
                terms.append(self.squared(fit, scored))
                if self.classes:
                    labels = fit.argmax(axis=1)
                    votes[step, points, labels[points]] += 1
                    terms.append(np.mean(labels != scored))
        return [*terms, np.mean(sums[1] / len(X) - (sums[0] / len(X)) ** 2)]
