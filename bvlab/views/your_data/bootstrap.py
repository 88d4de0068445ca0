"""The bootstrap's estimate of the terms beside ours, on tables whose truth is known."""

from dataclasses import dataclass

import numpy as np

from bvlab._core.arrays import Floats, Progress
from bvlab._core.randomness import Stream, generator
from bvlab.learners import KNN, Batch
from bvlab.problems import Regression
from bvlab.resampling.estimation import estimate
from bvlab.simulation.engine import simulate

N_ROWS, N_TABLES, NOISE = 500, 20, 0.5
_HELD_OUT, _ROUNDS = 125, 50


@dataclass(frozen=True)
class Methods:
    """For 1-NN, bias² + noise and variance: (2,) for the truth, else (2, tables)."""

    truth: Floats
    disjoint: Floats
    bootstrap: Floats


@dataclass(frozen=True)
class MethodsRun:
    seed: int
    #: For the server's queues.
    seconds, cells = 0.5, N_ROWS

    def run(self, progress: Progress | None = None) -> Methods:
        problem, learner = Regression(lambda X: np.sin(np.pi * X[:, 0]), NOISE), KNN([1])
        known = simulate(problem, learner, N_ROWS, seed=self.seed, keep=N_TABLES)
        rng, disjoint, bootstrap = generator(self.seed, Stream.SPLITS), [], []
        for X, y in zip(known.X_train, known.y_train, strict=True):
            ours = estimate(learner, X, y, self.seed, scale=False, cuts=3)
            disjoint.append([ours.bias2_noise.value[0], ours.variance.value[0]])
            drawn = rng.integers(_HELD_OUT, N_ROWS, (_ROUNDS, N_ROWS - _HELD_OUT))
            held = np.tile(X[:_HELD_OUT], (_ROUNDS, 1, 1))
            fits = learner.predict_path(
                Batch(X[drawn], y[drawn][:, None], held, drawn[:, 0]), (1,)
            )[0, :, 0]
            bootstrap.append(
                [np.mean((fits.mean(axis=0) - y[:_HELD_OUT]) ** 2), fits.var(axis=0).mean()]
            )
            if progress:
                progress(len(disjoint) / N_TABLES)
        terms = known.terms
        truth = np.r_[terms.bias2.value + terms.noise, terms.variance.value]
        return Methods(truth, np.transpose(disjoint), np.transpose(bootstrap))
