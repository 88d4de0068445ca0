"""Splits a model's error into variance, bias² and noise, and says which of them limits it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from bvlab.diagnosis.outlook import AT_FACTOR, FACTOR, ModelCurve
from bvlab.resampling.learning_curve import Trial

#: A smaller gain, though real, does not show that anything limits the model.
WORTHWHILE = 0.05
#: With nothing to show for it, variance must be this much of the error to be named.
_LARGE_VARIANCE = 0.25


class ErrorParts(NamedTuple):
    """The parts of the error with all the rows, in the loss that splits."""

    variance: float
    #: Bias² is at least this much, and the noise at most that much.
    bias2: float
    noise: float

    def shares(self) -> "ErrorParts":
        return ErrorParts(*(each / (sum(self) or 1) for each in self))


def _variance_at(n_rows: float, trial: Trial, error: float) -> float:
    """The variance, extrapolated from the halves: only there do two separate training sets fit."""
    half = trial.summary(trial.halves)
    carried = half["variance"] * (n_rows / half["rows"]) ** -trial.curve().variance_exponent()
    # More rows do not raise bias² + noise, so whatever lies above the halves' is variance.
    return float(
        np.clip(carried, min(error - half["split_error"] + half["variance"], error), error)
    )


def terms_of(
    own: Trial, curve: ModelCurve, others: Iterable[Trial], rows_help: bool
) -> ErrorParts | None:
    """The parts of the error, or None if the model cannot be fitted to half of the rows."""
    if not own.halves:
        return None
    measured, mean = curve.measured, own.held_out.mean
    carried = curve.ahead.error / measured.error[-1] if measured.error[-1] else 1
    error = float(measured.split_error[-1] * carried)
    if np.isnan(curve.ahead.variance_share):
        variance = _variance_at(len(own.data), own, error)
    else:
        variance = curve.ahead.variance_share * error
    # No model's bias² + noise lies under the noise.
    noise = error - variance
    if own.data.time is not None:
        # Nor does its own error on fewer and later rows.
        relative_se = measured.error_se / measured.error.clip(1e-300)
        noise = min(noise, (measured.split_error * (1 + 2 * relative_se)).min())
    if rows_help and own.held_out.metric.splits and np.isnan(curve.ahead.variance_share):
        # Nor does what is left of its own with more rows, by a cautious forecast.
        gain, low, _ = (each[AT_FACTOR] for each in curve.ahead.gain)
        later = variance * FACTOR ** -measured.variance_exponent()
        noise = min(noise, max(error * (1 - (gain + low) / 2) - later, 0))
    for other in others:
        shared = min(len(other.folds), len(own.folds))
        theirs, ours = ([each.split_loss for each in trial.full[:shared]] for trial in (other, own))
        summary = other.summary(other.full)
        kept = 1.0
        if other.halves and summary["split_error"]:
            its_variance = _variance_at(summary["rows"], other, summary["split_error"])
            kept -= its_variance / summary["split_error"]
        ratio = kept * mean(theirs) / max(mean(ours), 1e-300)
        # The lowest of several flatters itself, so each is raised by its standard error.
        gaps = [kept * a - ratio * b for a, b in zip(theirs, ours, strict=True)]
        margin = own.held_out.split_standard_error(gaps)
        noise = min(noise, ratio * measured.split_error[-1] + margin)
    return ErrorParts(variance, error - variance - float(noise), float(noise))


def limit_of(terms: ErrorParts | None, improvable: bool | None) -> str:
    """`improvable` says whether anything does clearly better, or is None if that is not known."""
    if terms is None:
        return "unsure"
    variance, bias2, _ = terms.shares()
    if improvable is False:
        return "noise"
    if improvable is None and max(variance, bias2) < _LARGE_VARIANCE:
        return "unsure"
    if min(variance, bias2) > max(0.55 * max(variance, bias2), 0.1):
        return "both"
    return "variance" if variance > bias2 else "bias"
