"""The library beside its peers, on one thread. Run with `python -m benchmarks.engine`."""

import io
import statistics
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from mlxtend.evaluate import bias_variance_decomp
from sklearn.ensemble import BaggingRegressor
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, validation_curve
from sklearn.neighbors import KNeighborsRegressor
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures
from sklearn.tree import DecisionTreeRegressor
from threadpoolctl import threadpool_limits

import bvlab
from benchmarks.peers import perceptron
from benchmarks.timing import header, memory_samples, row, seconds
from bvlab.diagnosis import models
from bvlab.diagnosis.job import TableJob
from bvlab.learners import KNN, LEARNERS, BaggedTrees, Learner, Network, Polynomial, Tree
from bvlab.problems import wave
from bvlab.tables.selecting import Selection
from bvlab.views.base import run_afresh
from bvlab.views.requests import VIEWS, SceneRequest

PROBLEM = wave(noise=0.5)
N_DATASETS = 200


def sweep(
    name: str, learner: Learner, peer: Callable[[int], Any], rounds: int = N_DATASETS
) -> None:
    """mlxtend runs `rounds` of its 200 rounds, and its time is scaled up to all of them."""
    data = bvlab.simulate(PROBLEM, learner)
    arrays = data.X_train[0], data.y_train[0], data.X_query, data.y_query[0]
    theirs, ours = 0.0, []
    # In turns, so that a slow spell of the machine falls on both.
    for value in data.values:
        theirs += seconds(partial(bias_variance_decomp, peer(value), *arrays, "mse", rounds, 0))
        ours.append(
            seconds(lambda: bvlab.simulate(PROBLEM, learner, 100, N_DATASETS).to_frame(), 3)
        )
    theirs *= N_DATASETS / rounds
    median = statistics.median(ours)
    row(name, f"{theirs:.2f} s", f"{1000 * median:.1f} ms", f"{theirs / median:.0f}×")


def sweeps() -> None:
    header("Sweep", "mlxtend", "bvlab", "Speed-up")
    sweep("k = 1..50", KNN(range(1, 51)), KNeighborsRegressor)
    sweep("depth 1..12", Tree(range(1, 13)), lambda d: DecisionTreeRegressor(max_depth=d))
    sweep(
        "degree 0..15",
        Polynomial(range(16)),
        lambda degree: make_pipeline(PolynomialFeatures(degree), LinearRegression()),
    )
    bagged = partial(BaggingRegressor, DecisionTreeRegressor())
    sweep("1..50 bagged trees", BaggedTrees(range(1, 51)), bagged, rounds=10)


def validation() -> None:
    data = bvlab.simulate(PROBLEM, KNN([1]), 500, 2)
    X, y, ks = data.X_train[0], data.y_train[0], range(1, 51)
    folds = KFold(10, shuffle=True, random_state=0)
    options = {"param_range": ks, "cv": folds, "scoring": "neg_mean_squared_error"}
    peer = partial(validation_curve, KNeighborsRegressor(), X, y, param_name="n_neighbors")
    theirs = seconds(partial(peer, **options), 3)
    ours = seconds(lambda: bvlab.validate(KNN(ks), X, y, folds).to_frame(), 15)
    header("10 folds, 500 rows", "validation_curve", "bvlab", "Speed-up")
    row("k = 1..50", f"{theirs:.2f} s", f"{1000 * ours:.1f} ms", f"{theirs / ours:.0f}×")


def networks() -> None:
    """The peer trains 10 of the networks, and its time is scaled up to all of them."""
    header("Networks, rows, epochs", "A loop over MLPRegressor", "bvlab", "Speed-up")
    for count, n_rows, epochs in ((50, 40, 1000), (200, 100, 500), (200, 20, 300), (100, 300, 500)):
        work = partial(bvlab.simulate, PROBLEM, Network([epochs]), n_rows, count)
        data, peer = work(), perceptron(MLPRegressor, n_rows, max_iter=epochs)
        with warnings.catch_warnings(action="ignore"):
            fits = [partial(peer.fit, data.X_train[i], data.y_train[i]) for i in range(10)]
            theirs = count * statistics.median(map(seconds, fits))
        ours, name = seconds(work, 5), f"{count}, {n_rows}, {epochs:,}"
        row(name, f"{theirs:.1f} s", f"{1000 * ours:.0f} ms", f"{theirs / ours:.0f}×")


def default_pictures() -> None:
    header("Default picture", "Processor time")
    for path, view in VIEWS.items():
        times = []
        for seed in range(7):
            start = time.process_time()
            SceneRequest.of(view, {"seed": str(seed)}).packet(run_afresh)
            times.append(time.process_time() - start)
        row(path, f"{1000 * statistics.median(times):.0f} ms")


def table(n_rows: int, n_columns: int) -> pd.DataFrame:
    X = np.random.default_rng(0).normal(size=(n_rows, n_columns)).round(4)
    return pd.DataFrame(X[:, 1:]).add_prefix("x").assign(y=np.sin(X[:, 1]) + X[:, 2] + X[:, 0] / 2)


def tables() -> None:
    header(
        "Table",
        "Reading its CSV",
        "k-NN decomposition",
        "All that the page computes",
        "More memory",
    )
    for shape in ((1599, 12), (100_000, 20)):
        frame = table(*shape)
        content, features = frame.to_csv(index=False).encode(), tuple(frame.columns[:-1])
        page = TableJob(
            "", frame, Selection("y", features, "regression"), tuple(models.usual(shape[0]))
        )
        works: list[Callable[[], object]] = [
            partial(bvlab.read_table, io.BytesIO(content)),
            partial(bvlab.estimate, KNN(), frame[list(features)], frame["y"]),
            page.run,
        ]
        with memory_samples() as memory:
            times = [f"{seconds(work):.1f} s" for work in works]
        row(f"{shape[0]:,} × {shape[1]}", *times, f"{max(memory) - memory[0]:.0f} MB")


def scaling() -> None:
    counts = (100, 1000, 10_000)
    header("Time and peak memory", *(f"{count:,} datasets" for count in counts))
    for learner in (LEARNERS[key]() for key in ("knn", "tree", "polynomial")):
        cells = []
        for count in counts:
            work = partial(bvlab.simulate, PROBLEM, learner, 100, count)
            tracemalloc.start()
            work()
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            cells.append(f"{1000 * seconds(work, 3):,.0f} ms, {peak / 1e6:.0f} MB")
        row(learner.label, *cells)


if __name__ == "__main__":
    with threadpool_limits(1):
        sweeps()
        validation()
        networks()
        default_pictures()
        tables()
        scaling()
