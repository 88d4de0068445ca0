"""The terms as a sum, in words and numbers."""

import math

from bvlab._core.arrays import NEGLIGIBLE
from bvlab.figures.complexity import COMPLEXITY
from bvlab.scene import prose
from bvlab.scene.frames import Pick
from bvlab.scene.model import Text
from bvlab.scene.palette import BIAS, NOISE, VARIANCE
from bvlab.scene.sums import Sum
from bvlab.simulation.results import Simulation

TERMS = (("bias²", BIAS), ("variance", VARIANCE), ("noise", NOISE))


def decimals_of(result: Simulation) -> int:
    """Enough for the lowest error and for the noise, but none for what is too small to see."""
    lowest, noise = result.terms.error.value[result.choice.best], result.terms.noise[0]
    if noise:
        return max(prose.decimals_for(lowest), prose.decimals_for(noise) - 1)
    if NEGLIGIBLE <= lowest < result.invisible:
        return max(round(-math.log10(2 * result.invisible)), 0)
    return prose.decimals_for(lowest)


def printed_terms(result: Simulation) -> Sum:
    terms = result.terms
    columns = terms.bias2.value, terms.variance.value, terms.noise
    return Sum(columns, decimals_of(result), COMPLEXITY)


def sum_of_terms(result: Simulation, checks: str = "", total: str = "error") -> Text:
    """With a control in `checks`, the margin and the test error wait for it."""
    decimals, plain, checked = decimals_of(result), [], []
    for se, unsettled, test in zip(
        result.terms.error.se, result.unsettled, result.test_error, strict=True
    ):
        margin = prose.TOO_LOW if unsettled else f"± {prose.number(2 * se, decimals)}"
        measured = prose.term("test error", prose.number(test, decimals))
        plain.append("".join(prose.aside(margin)) if unsettled else "")
        checked.append("".join(prose.aside(margin, " · ", *measured)))
    aside = Pick([plain, checked], checks, COMPLEXITY) if checks else Pick(checked, COMPLEXITY)
    return Text([*printed_terms(result).equation(*TERMS, total=total), aside], "equation", "sum")
