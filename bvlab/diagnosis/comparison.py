"""Paired differences between models, on the folds that they share."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from bvlab._core.arrays import Floats
from bvlab.resampling.learning_curve import Trial
from bvlab.resampling.nested import FOLDS
from bvlab.resampling.scoring import SPLITTING, baseline_losses

BEST, TIED, WORSE = "best", "too close to call", "worse"


class Difference(NamedTuple):
    """With a 95% interval."""

    mean: float
    low: float
    high: float


def excess(losses: Sequence[Floats], over: Trial) -> Difference:
    """By how much the losses, an array a fold, pass the trial's own."""
    by_fold = [theirs - own.loss for theirs, own in zip(losses, over.full, strict=False)]
    mean, n_folds = over.mean(by_fold), len(by_fold)
    if n_folds < FOLDS:
        # Too few to show their own spread. Training rows add about as much as held-out ones.
        margin = 2 * (2 * over.row_variance(by_fold)) ** 0.5
    else:
        # Nadeau and Bengio's correction for training sets that overlap.
        overlap = 1 / n_folds + 1 / (FOLDS - 1)
        spread = np.var([each.mean() for each in by_fold], ddof=1)
        margin = stdtrit(n_folds - 1, 0.975) * (overlap * spread) ** 0.5
    return Difference(mean, mean - margin, mean + margin)


def best_of(trials: Mapping[str, Trial]) -> str:
    def winner(holder: str, rival: str) -> str:
        return rival if excess(trials[rival].losses, trials[holder]).mean < 0 else holder

    return reduce(winner, trials)


def baseline_excess(trial: Trial) -> Difference:
    """Of the best constant."""
    losses = [
        baseline_losses(trial.data, trial.loss, fold.levels[0].fits[0].rows, fold.held)
        for fold in trial.folds
    ]
    return excess(losses, trial)


def comparison(trials: Mapping[str, Trial]) -> pd.DataFrame:
    best, table = best_of(trials), {}
    for name, trial in trials.items():
        difference = excess(trial.losses, trials[best])
        variances = [each.variance for each in trial.halves if trial.loss in SPLITTING]
        table[name] = {
            "setting": trial.setting_label,
            "rows": round(float(np.mean([each.n_rows for each in trial.full]))),
            "folds": len(trial.folds),
            "error": trial.mean(trial.losses),
            "variance": trial.mean(variances),
            "difference": difference.mean,
            "difference_low": difference.low,
            "difference_high": difference.high,
            "call": BEST if name == best else WORSE if difference.low > 0 else TIED,
        }
    order = sorted(table, key=lambda name: (name != best, table[name]["difference"]))
    return pd.DataFrame([table[name] for name in order], pd.Index(order, name="model"))
