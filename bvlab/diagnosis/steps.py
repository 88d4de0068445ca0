"""Ranks the remedies by what they gained on the same folds."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from bvlab.diagnosis.remedies import Remedy
from bvlab.resampling.learning_curve import Trial

COLUMNS = ["step", "kind", "gain", "gain_low", "gain_high", "estimator"]
#: The winner of several flatters itself, so the low end of an interval lies further out, by this
#: many standard errors.
_SELECTION = 0.25
#: The folds train on fewer rows than the step will, which changes its gain: by this share of it,
#: and by this much at least. All were chosen on the tuning tables of the benchmark.
_DRIFT, _DRIFT_FLOOR = 0.2, 0.005
#: The folds' spread repeats some of the rows', so this much of the standard error is enough; but
#: not in time, where a later stretch differs more from the held-out ones than they do.
_UNLESS_IN_TIME = 0.8


def gain_of(remedy: Remedy, own: Trial) -> tuple[float, float, float]:
    """The share by which it lowers the error, with a 90% interval."""
    held_out, pairs = own.held_out, list(zip(remedy.losses, own.losses, strict=False))
    before = max(held_out.mean([ours for _, ours in pairs]), 1e-300)
    after = max(held_out.mean([theirs for theirs, _ in pairs]), 1e-9 * before)
    # The root of the ratio is about normal, also where a step removes nearly all of the error.
    root = (after / before) ** 0.5
    se = held_out.standard_error([theirs / after - ours / before for theirs, ours in pairs]) / 2
    se *= _UNLESS_IN_TIME if own.data.time is None else 1
    se = np.hypot(se, own.unseen_spread(len(pairs)) / 2**0.5)
    # A budget's sample is further still from the whole table.
    halvings = np.log2(own.folds[0].n_train / own.folds[0].levels[0].n_rows)
    drift = np.hypot(_DRIFT * np.log(root), _DRIFT_FLOOR) * (1 + halvings / 2)
    spread = np.hypot(se, drift)
    margin = stdtrit(held_out.freedom(len(pairs)), 0.95) * spread
    ends = root * (1 + np.array([0, margin + _SELECTION * se, -margin]).clip(-1))
    gain, low, high = 1 - ends**2
    return float(gain), float(low), float(high)


def ranked(
    remedies: Sequence[Remedy], own: Trial, more_rows: tuple[str, float, float, float]
) -> pd.DataFrame:
    step, gain, low, high = more_rows
    rows = [(each.step, each.kind, *gain_of(each, own), each.estimator) for each in remedies]
    rows = sorted([*rows, (step, "more_rows", gain, low, high, None)], key=lambda row: -row[2])
    table = pd.DataFrame([row[:-1] for row in rows], columns=COLUMNS[:-1])
    # One by one, or a pipeline would be taken for a list of its steps.
    table["estimator"] = np.fromiter((row[-1] for row in rows), object)
    return table


def helpful(steps: pd.DataFrame, more_rows_help: str) -> pd.DataFrame:
    """The steps that can be recommended."""
    sure = steps.gain_low > 0
    return steps[sure & ((steps.kind != "more_rows") | (more_rows_help == "yes"))]
