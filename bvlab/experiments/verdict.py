"""What an analysis says about a model, as far as its numbers can support."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from bvlab.experiments.analysis import Analysis

#: Variance is a real part of the error above this share of it.
LARGE_SHARE = 0.15
_MIN_ROWS = 40
_WIDEST_MARGIN = 0.075


class Finding(Enum):
    CANNOT_TELL = auto()
    NO_SIGNAL = auto()
    #: Next to no error is left to explain.
    SOLVED = auto()
    VARIANCE = auto()
    #: Little variance, but the best error still falls as rows allow a more flexible model.
    STILL_LEARNING = auto()
    BIAS_OR_NOISE = auto()
    BOTH = auto()


@dataclass(frozen=True)
class Verdict:
    finding: Finding
    #: The estimation's value that is nearest to K-fold's choice.
    index: int
    #: Variance over error at that value, and two standard errors of it.
    share: float
    margin: float
    #: The lowest squared error with the estimation's training sets, and with K-fold's larger ones.
    error_before: float
    error_after: float


def verdict_of(analysis: Analysis) -> Verdict:
    terms, folds = analysis.estimation, analysis.validations[0]
    index = int(np.abs(np.log((np.array(terms.values) + 1e-9) / (folds.best + 1e-9))).argmin())
    error = max(terms.error.value[index], 1e-300)
    share = terms.variance.value[index] / error
    margin = (
        2
        * share
        * (1 - share)
        * np.hypot(terms.variance.relative_se()[index], terms.bias2_noise.relative_se()[index])
    )
    losses = folds.squared_losses[folds.squared_losses.mean(axis=1).argmin()]
    gains = analysis.baseline.squared_losses[0] - losses
    # Folds share training rows, so this spread is only a rough yardstick.
    beats_baseline = gains.mean() > 2 * gains.std(ddof=int(len(gains) > 1)) / len(gains) ** 0.5
    before, after = terms.error.value.min(), losses.mean()
    still_falling = before - after > max(0.05 * before, terms.error.se[terms.error.value.argmin()])

    if analysis.n_rows < _MIN_ROWS:
        finding = Finding.CANNOT_TELL
    elif not beats_baseline:
        finding = Finding.NO_SIGNAL
    elif after < 1e-9 * analysis.baseline.squared_losses.mean():
        finding = Finding.SOLVED
    elif share - margin > LARGE_SHARE:
        finding = Finding.VARIANCE
    elif share + margin < LARGE_SHARE:
        finding = Finding.STILL_LEARNING if still_falling else Finding.BIAS_OR_NOISE
    else:
        finding = Finding.CANNOT_TELL if margin > _WIDEST_MARGIN else Finding.BOTH
    return Verdict(finding, index, float(share), float(margin), float(before), float(after))
