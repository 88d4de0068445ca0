"""What Classification says of its pictures."""

from html import escape

from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.scene import prose
from bvlab.scene.frames import Pick
from bvlab.scene.model import Text
from bvlab.scene.palette import BIAS
from bvlab.scene.prose import VARIANCE_WORD, coloured
from bvlab.simulation.results import ClassSimulation
from bvlab.views.standing import Standing, zero_one_loss

_STRAYS = "at {here}, {share} of the predictions differ from the fits’ majority vote"
_WRONG = f"at {{here}} even the fits’ majority vote is wrong in places ({coloured('bias', BIAS)})"
_BETTER = "; {best} does better."
_SENTENCES = {
    Standing.EXACT: "<b>Exact:</b> at {here} every label is right.",
    Standing.BEST: f"<b>The lowest error rate:</b> {_STRAYS}.",
    Standing.TIED: f"<b>Tied with the best</b> ({{best}}): {_STRAYS}.",
    Standing.LEVELLED: f"<b>Levelled off:</b> {_STRAYS}, and more trees change little.",
    Standing.UNDERFIT: f"<b>Underfitting:</b> {_WRONG}{_BETTER}",
    Standing.OVERFIT: f"<b>Overfitting:</b> {_STRAYS} ({VARIANCE_WORD}){_BETTER}",
    Standing.CLOSE: f"<b>Close to the best</b> ({{best}}): {_STRAYS}.",
    Standing.MOSTLY_BIAS: f"<b>More bias than variance:</b> {_WRONG}{_BETTER}",
    Standing.MOSTLY_VARIANCE: f"<b>More variance than bias:</b> {_STRAYS}{_BETTER}",
    Standing.VARIANCE_HELPS: f"<b>Variance helps:</b> {_STRAYS}. It is often wrong, so on "
    "balance they lower the error rate.",
}
_TOO_STIFF = (
    "<b>Too stiff:</b> at {here} each fit misses the boundary in its own way "
    f"({VARIANCE_WORD}){_BETTER}"
)


def verdict(result: ClassSimulation, axis: ComplexityAxis) -> Text:
    labels, best = [escape(label) for label in axis.labels], result.zero_one_choice.best
    sentences = []
    for step, finding in enumerate(zero_one_loss(result)):
        stiff = finding is Standing.MOSTLY_VARIANCE and result.learner.axis.overfits
        share = prose.percent(result.zero_one.disagreement.value[step])
        wording = _TOO_STIFF if stiff else _SENTENCES[finding]
        sentences.append(wording.format(here=labels[step], best=labels[best], share=share))
    return Text([Pick(sentences, COMPLEXITY)], name="verdict")
