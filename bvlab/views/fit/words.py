"""What One model says of its pictures."""

from collections.abc import Sequence
from html import escape
from typing import Any
from urllib.parse import quote, urlencode

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.scene import prose
from bvlab.scene.frames import Pick
from bvlab.scene.model import Text
from bvlab.scene.palette import HELD_OUT, TRAINING, VARIANCE
from bvlab.scene.prose import VARIANCE_WORD, coloured
from bvlab.views.fit.experiment import MAX_EARLIER, ErrorsBySize
from bvlab.views.fit.finding import FitVerdict, RowsVerdict, rows_verdict, verdicts
from bvlab.views.fit.sample import Sample

_TRAINING, _TEST = coloured("Training error", TRAINING), coloured("Test error", HELD_OUT)
_ADVICE = "{best} would cut the test error by {saving}."
_SENTENCES = {
    FitVerdict.UNTESTED: "At {here} the fit needs every point, so none is left to test it on.",
    FitVerdict.BEST: "<b>Best for these points:</b> {here} has the lowest test error.",
    FitVerdict.CLOSE: "<b>About right:</b> {here} does nearly as well as the best, {best}.",
    FitVerdict.UNDERFIT: "<b>Underfitting:</b> at {here} the fit is too stiff even for its own "
    f"points; {_ADVICE}",
    FitVerdict.OVERFIT: "<b>Overfitting:</b> at {here} the fit {clings}, and misses new ones; "
    + _ADVICE,
    FitVerdict.WORSE: f"At {{here}} the fit does worse on new points than it could; {_ADVICE}",
}
_WITH_MORE_POINTS = {
    RowsVerdict.UNTESTED: "At {here} the fit needs more than {few}.",
    RowsVerdict.HELP: "<b>More points help:</b> at {here}, {change}.",
    RowsVerdict.MET: "<b>The curves have met:</b> at {here}, {change}. More points cannot do much "
    "for this model.",
    RowsVerdict.SLOW: "<b>More points help little:</b> at {here}, {change}.",
}


def introduction(axis: ComplexityAxis, sample: Sample) -> Text:
    others = "new ones" if sample.frame.truth else "held-out ones"
    errors = f"{_TRAINING}: the mean squared miss on these points. {_TEST}: on {others}. "
    learner = f"<span>{escape(axis.learner.label)}: {escape(axis.learner.explanation)}</span>"
    return Text([errors, learner], "lead", "introduction")


def printed(errors: Floats, decimals: int) -> Pick:
    """To those decimals, unless an error is so large that they would mean nothing."""
    places = (min(decimals, prose.decimals_for(each)) if each > 1 else decimals for each in errors)
    return Pick(list(map(prose.number, errors.tolist(), places)), COMPLEXITY)


def errors_line(train: Pick, test: Pick) -> Text:
    own, new = (
        prose.term("training error", train, TRAINING),
        prose.term("test error", test, HELD_OUT),
    )
    return Text([*own, " &emsp;", *new], "equation", "errors")


def verdict(axis: ComplexityAxis, train: Floats, test: Floats) -> Text:
    labels = [escape(label) for label in axis.labels]
    sentences = [
        (_SENTENCES[found] if len(labels) > 1 else "This model has no setting to vary.").format(
            here=labels[step],
            best=labels[best],
            saving=prose.percent(1 - test[best] / (test[step] or 1)),
            clings="clings to its own points" if train[step] else "passes through every point",
        )
        for step, (found, best) in enumerate(verdicts(train, test, axis.learner.axis.overfits))
    ]
    return Text([Pick(sentences, COMPLEXITY)], "sentence bv-brief", "verdict")


def onward(axis: ComplexityAxis, earlier: int, link: dict[str, str], there: Sequence[Any]) -> Text:
    """`link` holds Tradeoff's settings for the same datasets, and `there` its complexities."""
    if not earlier:
        return Text(
            ["Press <b>New dataset</b> to see how much the fit depends on its points."],
            "aside",
            "onward",
        )
    fits = f"curves are the fits to the last {min(earlier, MAX_EARLIER)} datasets"
    if earlier == 1:
        fits = "curve is the fit to the last dataset"
    anchors = []
    for value in axis.values:
        nearest = min(there, key=lambda each: abs(each - value))
        query = escape(urlencode(link | {COMPLEXITY: nearest}, quote_via=quote))
        other = f", whose nearest is {escape(axis.learner.axis.labelled(nearest))}"
        anchors.append(
            f'<a href="./?{query}">measure it on Tradeoff</a>{"" if nearest == value else other}.'
        )
    said = f"The {coloured('faint', VARIANCE)} {fits}. How much fits differ is {VARIANCE_WORD}: "
    return Text([said, Pick(anchors, COMPLEXITY)], "aside", "onward")


def size_verdict(axis: ComplexityAxis, curve: ErrorsBySize, now: int) -> Text:
    """Compares the size at index `now` with the largest; or half of the largest, if it is that."""
    last = len(curve.sizes) - 1
    first = now if now < last else int(np.abs(curve.sizes - curve.sizes[last] / 2).argmin())
    few, many = (prose.counted(curve.sizes[each], "point") for each in (first, last))
    sentences = [
        _WITH_MORE_POINTS[rows_verdict(test[first], test[last], train[last])].format(
            here=escape(label),
            few=few,
            change=f"the typical test error is {prose.rough(test[first])} with {few}, "
            f"and {prose.rough(test[last])} with {many}",
        )
        for label, train, test in zip(axis.labels, curve.train, curve.test, strict=True)
    ]
    return Text([Pick(sentences, COMPLEXITY)], name="size verdict")
