"""Paired differences between models, on the folds that they share."""

from collections.abc import Mapping
from functools import reduce
from typing import NamedTuple

import numpy as np
import pandas as pd

from bvlab.resampling.held_out import ByFold
from bvlab.resampling.learning_curve import Trial

BEST, TIED, WORSE = "best", "too close to call", "worse"


class Difference(NamedTuple):
    """A difference in error, with its 95% interval and its standard error."""

    mean: float
    low: float
    high: float
    se: float


def excess(losses: ByFold, over: Trial) -> Difference:
    """By how much the losses pass the trial's own."""
    by_fold = [theirs - own for theirs, own in zip(losses, over.losses, strict=False)]
    held_out = over.held_out
    mean, margin = held_out.mean(by_fold), held_out.margin(by_fold, 0.95)
    return Difference(mean, mean - margin, mean + margin, held_out.standard_error(by_fold))


def best_of(trials: Mapping[str, Trial]) -> str:
    def winner(holder: str, rival: str) -> str:
        return rival if excess(trials[rival].losses, trials[holder]).mean < 0 else holder

    return reduce(winner, trials)


def comparison(trials: Mapping[str, Trial]) -> pd.DataFrame:
    best, table = best_of(trials), {}
    for name, trial in trials.items():
        difference, metric = excess(trial.losses, trials[best]), trial.held_out.metric
        variances = [each.variance for each in trial.halves if metric.splits]
        table[name] = {
            "setting": trial.setting_label,
            "rows": round(float(np.mean([each.n_rows for each in trial.full]))),
            "folds": len(trial.folds),
            "error": trial.error,
            "variance": trial.held_out.mean(variances),
            "difference": difference.mean,
            "difference_low": difference.low,
            "difference_high": difference.high,
            "call": BEST if name == best else WORSE if difference.low > 0 else TIED,
        }
    order = sorted(table, key=lambda name: (name != best, table[name]["difference"]))
    return pd.DataFrame([table[name] for name in order], pd.Index(order, name="model"))
