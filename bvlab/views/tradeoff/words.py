"""What Tradeoff says of its pictures."""

from collections.abc import Sequence
from html import escape

import numpy as np

from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.sums import decimals_of
from bvlab.scene import prose
from bvlab.scene.frames import Pick
from bvlab.scene.model import Text
from bvlab.scene.palette import BIAS, MEAN, TRAINING, TRUTH, VARIANCE
from bvlab.scene.prose import BIAS2_WORD, NOISE_WORD, VARIANCE_WORD, coloured
from bvlab.simulation.results import Simulation
from bvlab.views.standing import Standing, squared_loss

_TOUR = '<a class="bv-tour" href="./start">New to this? Take the five-minute tour</a>'
_MISSES = f"the mean fit misses the truth ({BIAS2_WORD})"
_SCATTERS = f"the fits change with the dataset ({VARIANCE_WORD})"
_ADVICE = "{best} would cut the error by {saving}."
_ONE_MODEL = "<b>One model, with no setting to vary:</b> {largest}"
_SENTENCES = {
    Standing.EXACT: f"<b>Exact:</b> with no {NOISE_WORD} to mislead it, {{here}} recovers the "
    "truth.",
    Standing.BEST: "<b>{praise}:</b> {here} has the lowest error; {largest}",
    Standing.TIED: "<b>Tied with the best:</b> {here} does about as well as {best}; {largest}",
    Standing.LEVELLED: "<b>Levelled off:</b> around {here} the error has stopped falling; "
    "{largest}",
    Standing.UNDERFIT: f"<b>Underfitting:</b> at {{here}} {_MISSES}; {_ADVICE}",
    Standing.OVERFIT: f"<b>Overfitting:</b> at {{here}} {_SCATTERS}; {_ADVICE}",
    Standing.CLOSE: "<b>Close to the best:</b> {best} would cut the error by {saving}; at {here}, "
    "{largest}",
    Standing.MOSTLY_BIAS: f"<b>More bias² than variance:</b> at {{here}} {_MISSES}; "
    f"{{yet}}{_ADVICE}",
    Standing.MOSTLY_VARIANCE: f"<b>More variance than bias²:</b> at {{here}} {_SCATTERS}; "
    + _ADVICE,
}


def introduction(result: Simulation) -> Text:
    learner, rows = result.learner, result.X_train.shape[1]
    points = "noisy points around" if result.terms.noise[0] else "points that lie exactly on"
    sentences = (
        f"Each {coloured('fit', VARIANCE)} learns from {rows} {points} the "
        f"{coloured('truth', TRUTH)}. {coloured('Bias', BIAS)} is how far the "
        f"{coloured('mean fit', MEAN)} misses the truth, {VARIANCE_WORD} is how much the fits "
        f"differ, and {NOISE_WORD} is the points’ own scatter. "
        f"{coloured('Training', TRAINING)} error is a fit’s miss on its own points. "
        f"<span>{escape(learner.label)}: {escape(learner.explanation)}</span>"
    )
    return Text([_TOUR, sentences], "lead", "introduction")


def diagnosis(result: Simulation) -> Text:
    labels = [escape(label) for label in ComplexityAxis(result.learner, result.values).labels]
    error, best = result.terms.error.value, result.choice.best
    praise = "The sweet spot" if 0 < best < len(labels) - 1 else "Best in this range"
    overfits = result.learner.axis.overfits
    sentences = [
        (_SENTENCES[finding] if len(labels) > 1 else _ONE_MODEL).format(
            here=labels[step],
            best=labels[best],
            praise="Best in this draw" if result.unsettled[best] else praise,
            yet="even so, the simpler and steadier " if best < step and overfits else "",
            largest=_largest_term(result, step),
            saving=prose.percent(1 - error[best] / (error[step] or 1)),
        )
        + prose.if_unsettled(result.unsettled[step])
        for step, finding in enumerate(squared_loss(result))
    ]
    return Text([Pick(sentences, COMPLEXITY)], name="diagnosis")


def _largest_term(result: Simulation, step: int) -> str:
    terms = result.terms
    sizes = {
        BIAS2_WORD: terms.bias2.value[step],
        VARIANCE_WORD: terms.variance.value[step],
        f"{NOISE_WORD} that no model can remove": terms.noise[step],
    }
    name = max(sizes, key=sizes.__getitem__)
    return f"{prose.percent(sizes[name] / (terms.error.value[step] or 1))} of the error is {name}."


def winner(rivals: Sequence[Simulation]) -> str:
    first, second = sorted(rivals, key=lambda rival: rival.terms.error.value.min())[:2]
    errors = [rival.terms.error.value[rival.choice.best] for rival in (first, second)]
    margin = 2 * np.hypot(*(rival.terms.error.se[rival.choice.best] for rival in (first, second)))
    names = [escape(rival.learner.label) for rival in (first, second)]
    lowest = (prose.number(each.terms.error.value.min(), decimals_of(first)) for each in rivals)
    listed = zip((escape(each.learner.label) for each in rivals), lowest, strict=True)
    everyone = f"<br><small>Lowest errors: {', '.join(map(' '.join, listed))}.</small>"
    if errors[1] - errors[0] <= margin + first.invisible:
        return (
            f"<b>Too close to call:</b> {names[0]} and {names[1]} differ by less than chance "
            f"would explain.{everyone}"
        )
    saving = prose.percent(1 - errors[0] / errors[1])
    return (
        f"<b>{names[0]} wins:</b> on the same datasets, "
        f"its lowest error is {saving} below the next best ({names[1]}).{everyone}"
    )
