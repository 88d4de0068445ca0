"""Every built-in learner beside plain scikit-learn, in processor time on one thread.

Run with `python -m benchmarks.learners [WORD ...]` for the cases whose names hold all the words.
A whole number is the seed of the random shapes, and "memory" measures the largest cases instead.
"""

import multiprocessing
import resource
import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold
from threadpoolctl import threadpool_limits

import bvlab
from benchmarks.peers import PATHS, Peer
from benchmarks.timing import header, row
from bvlab._core.arrays import Floats
from bvlab.learners import LEARNERS
from bvlab.problems import Classification, Regression

_DATASETS, _REPEATS, _FOLDS = 20, 2, 3
Work = Callable[[], object]


@dataclass(frozen=True)
class Case:
    call: str
    learner: str
    rows: int
    features: int
    classes: int = 0
    #: With any, every feature is categorical, with so many levels.
    levels: int = 0

    def __str__(self) -> str:
        kinds = [f"{self.classes} classes"] * bool(self.classes) + [f"{self.levels} levels"] * bool(
            self.levels
        )
        return ", ".join([f"{self.call} {self.learner} {self.rows:,} × {self.features}", *kinds])

    def works(self) -> tuple[Work, Callable[[Any], Work]]:
        """Ours, and from its result, the peer's for the same values."""
        learner = LEARNERS[self.learner]()
        if self.call == "simulate":
            problem = (
                Classification(self._chances, n_features=self.features)
                if self.classes
                else Regression(_signal, 0.5, n_features=self.features)
            )
            return partial(
                bvlab.simulate, problem, learner, self.rows, _DATASETS
            ), lambda result: partial(
                self._peer(result).simulate, result.X_train, result.y_train, result.X_query
            )
        X, y = self._table()
        task = "classification" if self.classes else "regression"
        if self.call == "estimate":
            ours = partial(bvlab.estimate, learner, X, y, task=task, cuts=_REPEATS)
            return ours, lambda result: partial(self._peer(result).estimate, X, y, _REPEATS)
        splits = list(KFold(_FOLDS, shuffle=True, random_state=0).split(y))
        validate = partial(bvlab.validate, learner, X, y, splits, task=task)
        return validate, lambda result: partial(self._peer(result).validate, X, y, splits)

    def _peer(self, result: Any) -> Peer:
        return Peer(self.learner, result.values, self.classes)

    def _chances(self, X: Floats) -> Floats:
        weights = np.exp(-((3 * _signal(X)[:, None] - np.linspace(-4, 4, self.classes)) ** 2))
        return weights / weights.sum(axis=1, keepdims=True)

    def _table(self) -> tuple[Any, Any]:
        rng = np.random.default_rng(0)
        X = rng.uniform(-1, 1, (self.rows, self.features))
        y: Any = _signal(X) + rng.normal(0, 0.5, self.rows)
        y = y.argsort().argsort() * self.classes // self.rows if self.classes else y
        return pd.DataFrame(((X + 1) / 2 * self.levels).astype(int)).astype(
            "category"
        ) if self.levels else X, y


def _signal(X: Floats) -> Floats:
    return np.sin(3 * X[:, 0]) + X[:, 1] * X[:, 2]


def cases(seed: int) -> Iterator[Case]:
    rng = np.random.default_rng(seed)
    for key in PATHS:
        classifies, slow = LEARNERS[key].classifies, key in ("bagged_trees", "forest")
        yield Case("validate", key, 30, 5)
        yield Case("validate", key, 20_000 if slow else 100_000, 5)
        yield Case("validate", key, 400 if slow else 2000, 800, 10 * classifies)
        yield Case("validate", key, 2000, 5, levels=12)
        yield Case("estimate", key, 4000, 5, 100 * classifies)
        yield Case("simulate", key, 100, 5)
        for call, most in (("validate", 8000), ("estimate", 8000), ("simulate", 400)):
            rows, features, classes = np.exp(
                rng.uniform(np.log([60, 5, 2]), np.log([most, 100, 30]))
            )
            labelled = classifies and rng.random() < 0.6
            yield Case(call, key, int(rows), int(features), int(min(classes, rows / 10)) * labelled)


def processor_seconds(*works: Work) -> list[float]:
    """The least of a few runs of each, in turns, so that a slow spell falls on all."""
    times: list[list[float]] = []
    while len(times) < 5 and np.sum(times) < 1.5:
        times.append([])
        for work in works:
            start = time.process_time()
            work()
            times[-1].append(time.process_time() - start)
    return list(np.min(times, axis=0))


def speeds(words: list[str]) -> None:
    seed, ratios = next((int(word) for word in words if word.isdigit()), 0), []
    header("Case", "scikit-learn", "bvlab", "Ratio")
    for case in cases(seed):
        if all(word in str(case) for word in words if not word.isdigit()):
            ours, peer = case.works()
            theirs, own = processor_seconds(peer(ours()), ours)
            ratios.append(own / theirs)
            row(case, f"{theirs:.3f} s", f"{own:.3f} s", f"{ratios[-1]:.2f}")
    print(f"\nGeometric mean {statistics.geometric_mean(ratios):.2f}; worst {max(ratios):.2f}")


LARGEST = (
    Case("validate", "tree", 30_000, 784, 10),
    Case("validate", "tree", 50_000, 50, 100),
    Case("validate", "random_features", 1_000_000, 5),
    Case("estimate", "knn", 4000, 5, 100),
)


def _extra_megabytes(case: Case) -> float:
    ours, _ = case.works()
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    with threadpool_limits(1):
        ours()
    return (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1000


def memory() -> None:
    header("Case", "The table", "Peak memory beyond it")
    for case in LARGEST:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            extra = pool.apply(_extra_megabytes, [case])
        row(case, f"{8e-6 * case.rows * case.features:.0f} MB", f"{extra:.0f} MB")


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    with threadpool_limits(1):
        memory() if "memory" in sys.argv else speeds(sys.argv[1:])
