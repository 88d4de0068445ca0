"""The terms as a sum, in words and numbers."""

from bvlab._core.arrays import Floats
from bvlab.figures.complexity import COMPLEXITY
from bvlab.scene import prose
from bvlab.scene.frames import Pick
from bvlab.scene.model import Text
from bvlab.scene.palette import BIAS, NOISE, VARIANCE
from bvlab.simulation.results import Simulation


def decimals_of(result: Simulation) -> int:
    return prose.decimals_for(result.terms.error.value[result.choice.best])


def sum_of_terms(result: Simulation, checks: str = "") -> Text:
    """With a control in `checks`, the margin and the test error wait for it."""
    terms, decimals = result.terms, decimals_of(result)

    def live(column: Floats) -> Pick:
        return prose.live(column, decimals, COMPLEXITY)

    parts = prose.equation(
        prose.term("bias²", live(terms.bias2.value), BIAS),
        prose.term("variance", live(terms.variance.value), VARIANCE),
        prose.term("noise", live(terms.noise), NOISE),
        total=prose.term("error", live(terms.error.value)),
    )
    asides = []
    for se, unsettled, test in zip(
        terms.error.se, result.unsettled, result.test_error, strict=True
    ):
        margin = "unsettled" if unsettled else f"± {prose.number(2 * se, decimals)}"
        measured = prose.term("test error", prose.number(test, decimals))
        asides.append("".join(prose.aside(margin, " · ", *measured)))
    blank = [""] * len(asides)
    aside = Pick([blank, asides], checks, COMPLEXITY) if checks else Pick(asides, COMPLEXITY)
    return Text([*parts, aside], "equation", "sum")
