"""Where a complexity stands to the best one, and which term is to blame."""

from enum import Enum, auto

from bvlab._core.arrays import Bools, Floats
from bvlab.simulation.results import ClassSimulation, Lowest, Simulation

#: An error within this share of the lowest is close to it.
CLOSE = 0.1
_SAME = 1.015


class Standing(Enum):
    EXACT = auto()
    BEST = auto()
    TIED = auto()
    #: Tied with the best, along an axis that does not overfit, whose end is tied too.
    LEVELLED = auto()
    #: Simpler than the best, with more bias than variance; and the reverse.
    UNDERFIT = auto()
    OVERFIT = auto()
    #: The larger term is not the one that its side of the best suggests.
    CLOSE = auto()
    MOSTLY_BIAS = auto()
    MOSTLY_VARIANCE = auto()
    #: Under 0-1 loss, straying from a wrong majority lowers the error.
    VARIANCE_HELPS = auto()


def squared_loss(result: Simulation) -> list[Standing]:
    """A finding for each value, of a result that runs from simple to flexible."""
    terms = result.terms
    columns = terms.bias2.value, terms.variance.value, terms.error.value
    return [_fit(result, result.choice, step, *columns) for step in range(len(result.values))]


def _is_near(result: ClassSimulation) -> Bools:
    """Nobody can see a difference inside the printed margin, even if pairing finds one."""
    error = result.zero_one.error_rate
    return error.value - error.value[result.zero_one_choice.best] <= 2 * error.se


def lowest_error_rate(result: ClassSimulation) -> Lowest:
    """The best value and its ties, as both the band and the sentence give them."""
    return Lowest(result.zero_one_choice.best, result.zero_one_choice.tied | _is_near(result))


def zero_one_loss(result: ClassSimulation) -> list[Standing]:
    split, choice = result.zero_one, lowest_error_rate(result)
    error, variance = split.error_rate, split.variance_effect
    findings = []
    for step in range(len(result.values)):
        finding = _fit(result, choice, step, split.bias_effect.value, variance.value, error.value)
        if variance.value[step] < -max(2 * variance.se[step], 0.002):
            finding = Standing.VARIANCE_HELPS
        elif _is_near(result)[step] and finding not in (
            Standing.EXACT,
            Standing.BEST,
            Standing.LEVELLED,
        ):
            finding = Standing.TIED
        findings.append(finding)
    return findings


def _fit(
    result: Simulation, choice: Lowest, step: int, bias: Floats, variance: Floats, error: Floats
) -> Standing:
    overfits, biased = result.learner.axis.overfits, bias[step] > variance[step]
    if error[step] < result.invisible:
        return Standing.EXACT
    # With few datasets a far larger error can be a tie, which would puzzle more than it tells.
    close = error[step] <= (1 + CLOSE) * error[choice.best]
    if choice.tied[step] and close and not overfits and choice.tied[-2:].all():
        return Standing.LEVELLED
    if step == choice.best:
        return Standing.BEST
    if choice.tied[step] and close:
        return Standing.TIED
    if overfits and biased == (step < choice.best) and error[step] > _SAME * error[choice.best]:
        return Standing.UNDERFIT if biased else Standing.OVERFIT
    if close:
        return Standing.CLOSE
    return Standing.MOSTLY_BIAS if biased else Standing.MOSTLY_VARIANCE
