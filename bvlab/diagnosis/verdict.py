"""A diagnosis in a few sentences, the most urgent first. They are plain text."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from pandas.api import types

from bvlab._core.arrays import NEGLIGIBLE, Ints
from bvlab.diagnosis.comparison import TIED, WORSE
from bvlab.scene import prose
from bvlab.stats.losses import LOSSES

if TYPE_CHECKING:
    from bvlab.diagnosis.result import Diagnosis

#: The factor that the answer is about.
FACTOR = 4
MIN_ROWS_TO_TELL = 40
#: An error below this share of the baseline's is rounding.
SOLVED = 1e-9
#: The shares of the error from which the variance, and the seed's part of it, are worth a word.
_LARGE_VARIANCE, _LARGE_SEED_VARIANCE = 0.25, 0.05
_NAMED = 5
_MORE = {
    "rows": "four times as many",
    "groups": "four times as many, from new groups,",
    "time": "four times as long a history",
}


class Sentence(NamedTuple):
    lead: str
    rest: str

    def __str__(self) -> str:
        return f"{self.lead} {self.rest}"


def sentences(found: "Diagnosis") -> list[Sentence]:
    each = _leak, _extreme_rows, _more_rows, _error, _order, _rivals, _seed
    return [sentence for write in each if (sentence := write(found))]


def amount(value: float, typical: float | None = None) -> str:
    return prose.number(value, decimals_for(abs(value) if typical is None else typical))


def decimals_for(typical: float) -> int:
    """Three digits, which is more than a forecast knows."""
    return max(2 - math.floor(math.log10(typical)), 0) if typical > NEGLIGIBLE else 3


def percent(share: float) -> str:
    return f"{share:z.0%}".replace("-", "−")


def with_setting(model: str, setting: str) -> str:
    return f"{model} ({setting})" if setting else model


def row_names(found: "Diagnosis", positions: Ints) -> list[str]:
    """Their index, unless that is text, which may well be private."""
    index = found.by_row.index
    numbered = types.is_integer_dtype(index) and index.is_unique
    return [str(index[position] if numbered else position) for position in positions]


def _joined(names: list[str]) -> str:
    if len(names) > _NAMED:
        names = [*names[: _NAMED - 1], f"{len(names) - _NAMED + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _leak(found: "Diagnosis") -> Sentence | None:
    if not found.leaks:
        return None
    names = _joined([repr(name) for name in found.leaks])
    subject = (
        f"column {names} alone gives" if len(found.leaks) == 1 else f"columns {names} each give"
    )
    return Sentence(
        "Likely a leak:",
        f"{subject} the target almost exactly. Drop what is not known at the time of prediction "
        "before you trust the rest.",
    )


def _extreme_rows(found: "Diagnosis") -> Sentence | None:
    rows, errors = found.extreme_rows, found.by_row.error
    if not len(rows):
        return None
    carry = "One row carries" if len(rows) == 1 else f"{len(rows):,} rows carry"
    return Sentence(
        f"{carry} {prose.percent(errors.iloc[rows].sum() / errors.sum())} of the error,",
        f"at index {_joined(row_names(found, rows))}. Check for mistakes there first; if the "
        "values are real, try their logarithm or the absolute error.",
    )


def _more_rows(found: "Diagnosis") -> Sentence:
    if found.error <= SOLVED * found.baseline_error:
        return Sentence(
            "More rows would not help:",
            "no error is left to remove. If that is a surprise, check whether "
            "some columns together give the target away.",
        )
    mean, low, high = (
        percent(found.forecast[f"gain{end}"][FACTOR]) for end in ("", "_low", "_high")
    )
    gain = (
        f"{_MORE[found.unit]} would cut the {LOSSES[found.loss_name].title} by about {mean} "
        f"(90% interval {low} to {high})."
    )
    if found.more_rows_help == "yes":
        tiny = found.error < 0.03 * found.baseline_error
        return Sentence(
            "More rows would help:", gain + " The error is already small, though." * tiny
        )
    if found.n_rows < MIN_ROWS_TO_TELL or len(found.learning_curve) < 2:
        return Sentence(
            "Cannot tell whether more rows would help:", "there are too few to measure a curve."
        )
    if found.more_rows_help == "unsure":
        return Sentence("Unsure whether more rows would help:", f"{gain} {_advice(found)} first.")
    return Sentence("More rows would not help much:", f"{gain} {_advice(found)} instead.")


def _advice(found: "Diagnosis") -> str:
    curve = found.learning_curve
    if found.unit == "time" and curve.error.iloc[-1] > 1.15 * curve.error.min():
        best = curve.rows.iloc[int(curve.error.argmin())]
        return f"Older rows seem to hurt, so try only the latest {best:,}"
    shares = (found.learning_curve.variance / found.learning_curve.error).dropna()
    if len(shares) and shares.iloc[-1] > _LARGE_VARIANCE:
        return "Its fits vary a lot, so try a simpler setting or an average of many"
    return "Try new features or another kind of model"


def _error(found: "Diagnosis") -> Sentence:
    own, base, loss = found.error, found.baseline_error, found.loss_name
    units = "the target" if found.target is None else repr(found.target)
    if loss == "squared":
        own, base = np.sqrt([own, base])
    numbers = [f"{each:.1%}" if loss == "error_rate" else amount(each) for each in (own, base)]
    measure, constant = {
        "squared": (
            f"typically misses {units} by {numbers[0]} (root mean square)",
            "predicting the average",
        ),
        "absolute": (f"misses {units} by {numbers[0]} on average", "predicting the median"),
        "error_rate": (f"has an error rate of {numbers[0]}", "predicting the commonest class"),
    }.get(loss, (f"has a {LOSSES[loss].title} of {numbers[0]}", "predicting the classes’ shares"))
    rest = (
        f"with your {found.n_rows:,} rows, {found.name} {measure}, "
        f"against {numbers[1]} for {constant}."
    )
    ratio = found.error / (found.baseline_error or 1)
    if found.beats_baseline:
        return Sentence("Today:", rest)
    if ratio > 1.2:
        skewed = " Class weights or overconfidence can do that to a model that ranks well."
        return Sentence(
            "Worse than ignoring the features:", rest + skewed * (loss in ("brier", "log"))
        )
    return Sentence(
        "No clear signal yet:" if ratio > 0.8 else "Today, but varying much between folds:", rest
    )


def _order(found: "Diagnosis") -> Sentence | None:
    if found.ordered_by is None:
        return None
    return Sentence(
        f"The rows are in order of {found.ordered_by!r},",
        "and were shuffled here. To predict for later or new values of it, make it the time or "
        "group column: the error may then be much higher.",
    )


def _rivals(found: "Diagnosis") -> Sentence | None:
    calls = found.comparison.call
    if len(calls) == 1:
        return None
    best, tied = str(calls.index[0]), list(calls.index[calls == TIED])
    if calls[found.model] == WORSE:
        return Sentence(f"{best} does better", "on the same folds, so try that first.")
    if found.model != best:
        return Sentence(f"{best} does a little better,", "but that is too close to call.")
    lead = f"It is the best of the {len(calls)} models tried"
    if not tied:
        return Sentence(f"{lead},", "by a clear margin.")
    return Sentence(f"{lead},", f"but it is too close to call against {_joined(tied)}.")


def seed_share(found: "Diagnosis") -> str:
    return "most" if found.seed_share > 0.9 else prose.percent(found.seed_share)


def _seed(found: "Diagnosis") -> Sentence | None:
    if not found.seed_variance > max(
        _LARGE_SEED_VARIANCE * found.error, SOLVED * found.baseline_error
    ):
        return None
    return Sentence(
        f"Its own seed causes {seed_share(found)} of its variance:",
        "averaging fits with several seeds removes that, with no new rows.",
    )
