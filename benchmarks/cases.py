"""A user's table drawn from a large one, so that fresh rows can tell what was true."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeVar
from zlib import crc32

import numpy as np
from joblib import Memory
from platformdirs import user_cache_path
from sklearn import ensemble, linear_model, neighbors, svm, tree
from sklearn.base import clone
from sklearn.compose import TransformedTargetRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks.tables import HELD_OUT, TUNING, Population, Table, name_of
from bvlab._core.arrays import Ints

_Function = TypeVar("_Function")
FACTOR = 4
#: A regressor and a classifier of each kind.
ESTIMATORS = {
    "linear": (linear_model.Ridge(), linear_model.LogisticRegression()),
    "k-NN": (neighbors.KNeighborsRegressor(10), neighbors.KNeighborsClassifier(15)),
    "tree": (
        tree.DecisionTreeRegressor(min_samples_leaf=5),
        tree.DecisionTreeClassifier(max_depth=4),
    ),
    "forest": (
        ensemble.RandomForestRegressor(20, max_features=0.33),
        ensemble.RandomForestClassifier(20),
    ),
    "boosting": (
        ensemble.HistGradientBoostingRegressor(max_iter=30, learning_rate=0.2, max_depth=4),
        ensemble.HistGradientBoostingClassifier(max_iter=15, learning_rate=0.2, max_depth=4),
    ),
    "kernel": (TransformedTargetRegressor(svm.SVR(), transformer=StandardScaler()), None),
    "least squares": (linear_model.LinearRegression(), linear_model.LogisticRegression(C=100)),
    "strong ridge": (linear_model.Ridge(30), linear_model.LogisticRegression(C=0.03)),
    "one neighbour": (neighbors.KNeighborsRegressor(1), neighbors.KNeighborsClassifier(1)),
    "full tree": (tree.DecisionTreeRegressor(), tree.DecisionTreeClassifier()),
    "shallow tree": (
        tree.DecisionTreeRegressor(max_depth=2),
        tree.DecisionTreeClassifier(max_depth=2),
    ),
}
_USUAL = ("linear", "k-NN", "tree", "forest", "boosting")
_TEST_ROWS = 3000
#: The truth takes long to measure and never depends on bvlab, so it is kept between runs.
remembered: Callable[[_Function], _Function] = Memory(
    user_cache_path("bvlab") / "benchmarks", verbose=0
).cache
_TABLES = {
    (kind, name_of(table)): table
    for half in (TUNING, HELD_OUT)
    for kind, tables in half.items()
    for table in tables
}


@lru_cache(1)
def _population(table: Table) -> Population:
    return table()


@dataclass(frozen=True)
class Case:
    kind: str
    table_name: str
    #: Keys of `ESTIMATORS`.
    models: tuple[str, ...]
    #: The user's rows; or groups, if the kind is "few groups".
    size: int
    #: Which of the draws is the user's.
    number: int = 0

    @property
    def table(self) -> Population:
        return _population(_TABLES[self.kind, self.table_name])

    def estimators(self) -> dict[str, Any]:
        chosen = {name: ESTIMATORS[name][self.table.classes] for name in self.models}
        return {name: make_pipeline(StandardScaler(), each) for name, each in chosen.items()}

    def draw(self, number: int) -> tuple[list[Ints], Ints]:
        """Four tables of the user's size, of which the last is the latest; and test rows."""
        table, most = self.table, FACTOR * self.size
        rng = np.random.default_rng([crc32(self.table_name.encode()), self.size, number])
        if table.timed:
            ahead = self.size // 15
            end = rng.integers(most, len(table.y) - ahead)
            return np.split(np.arange(end - most, end), FACTOR), np.arange(end, end + ahead)
        groups = np.arange(len(table.y)) if table.groups is None else table.groups
        places = rng.permutation(groups.max() + 1)[groups]
        order = places.argsort(kind="stable")
        ends = self.size * np.arange(1, FACTOR + 1)
        if self.kind == "few groups":
            ends = np.searchsorted(places[order], ends)
        *parts, rest = np.split(order, ends)
        return parts, rest[-_TEST_ROWS:]

    def arguments(self) -> dict[str, Any]:
        """The user's table, as `diagnose` takes it."""
        rows, table = self.draw(self.number)[0][-1], self.table
        groups = None if table.groups is None else table.groups[rows]
        time = rows if table.timed else None
        return {"X": table.X[rows], "y": table.y[rows], "groups": groups, "time": time}

    def loss(self, fitted: Any, X: Any, y: Any) -> float:
        if not self.table.classes:
            return float(np.mean((fitted.predict(X) - y) ** 2))
        seen = y[:, None] == fitted.classes_
        squares = ((fitted.predict_proba(X) - seen) ** 2).sum() + (~seen.any(axis=1)).sum()
        return float(squares / len(y))

    def fresh_loss(self, estimator: Any, train: Ints, test: Ints) -> float:
        X, y = self.table.X, self.table.y
        return self.loss(clone(estimator).fit(X[train], y[train]), X[test], y[test])


@remembered
def true_errors(kind: str, table_name: str, model: str, size: int) -> tuple[float, float]:
    """With the user's rows and with four times as many, over fresh draws that share test rows."""
    case = Case(kind, table_name, (model,), size)
    estimator, table = case.estimators()[model], case.table
    n_draws = 12 if kind == "few groups" else min((16_000 if table.timed else 2400) // size + 2, 60)
    small: list[float] = []
    large: list[float] = []
    for number in range(100, 100 + n_draws):
        parts, test = case.draw(number)
        for errors, sets in (
            (small, parts[-1:] if table.timed else parts),
            (large, [np.hstack(parts)]),
        ):
            # With one class in it, a table has no fit and no diagnosis.
            usable = (rows for rows in sets if len(np.unique(table.y[rows])) > 1)
            errors += [case.fresh_loss(estimator, rows, test) for rows in usable]
    return float(np.mean(small)), float(np.mean(large))


def true_gain(case: Case) -> float:
    """Of the best model at each size."""
    errors = [true_errors(case.kind, case.table_name, model, case.size) for model in case.models]
    today, later = np.min(errors, axis=0)
    return float(1 - later / today)


def forecast_cases(held_out: bool) -> Iterator[Case]:
    for kind, tables in (HELD_OUT if held_out else TUNING).items():
        for place, table in enumerate(tables):
            for models, size, n_draws in _designs(kind, place, _population(table)):
                for number in range(n_draws):
                    yield Case(kind, name_of(table), models, size, number)


def _designs(
    kind: str, place: int, table: Population
) -> Iterator[tuple[tuple[str, ...], int, int]]:
    """The models, the size, and how many of the user's tables are drawn."""
    n_rows, width = table.X.shape
    largest = n_rows // (FACTOR + 1)
    if kind == "crossing curves":
        yield from ((("linear", "boosting"), size, 3) for size in (120, 250, 500))
    elif kind == "many columns":
        for share in (0.25, 0.5, 0.75, 0.9):
            yield from (((m,), round(width / share), 1) for m in ("least squares", "linear"))
        for model in ("strong ridge", "forest"):
            yield from (((model,), round(width / share), 1) for share in (0.4, 0.8))
    else:
        sizes = {"few groups": (5, 9, 16), "rare class": (300, 800, 2000)}.get(
            kind, (200, 600, 2000)
        )
        models = (*_USUAL, "kernel") if kind == "ordinary" and not table.classes else _USUAL
        for turn, model in enumerate(models):
            # The quick estimators run at two of the sizes, and the slow ones at one.
            for step in range(2 if turn < 3 else 1):
                size = min(sizes[(place + turn + step) % 3], largest)
                yield (model,), size, 1 if kind == "ordinary" else 2
