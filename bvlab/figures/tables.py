"""What `estimate` and `validate` find on one table."""

from html import escape
from typing import TYPE_CHECKING

import numpy as np

from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.curves import Curve, UCurve
from bvlab.figures.validation_curve import ValidationCurve
from bvlab.resampling.cross_validation import Validation
from bvlab.scene import prose
from bvlab.scene.model import Chart
from bvlab.scene.palette import BIAS, VARIANCE
from bvlab.scene.sums import Sum
from bvlab.simulation.results import Lowest
from bvlab.stats.losses import LOSSES

if TYPE_CHECKING:
    from bvlab.resampling.estimation import Estimation

TERMS = (("bias² + noise", BIAS), ("variance", VARIANCE))


def printed_terms(terms: "Estimation") -> Sum:
    decimals = prose.decimals_for(terms.error.value.min())
    return Sum([terms.bias2_noise.value, terms.variance.value], decimals, COMPLEXITY)


def estimation_chart(terms: "Estimation", log: bool = False) -> Chart:
    axis, printed = ComplexityAxis(terms.learner, terms.values), printed_terms(terms)
    best = int(terms.error.value.argmin())
    choice = Lowest(best, np.arange(len(terms.values)) == best)
    u = UCurve(axis, terms.error, choice, printed=printed.total)
    curves = [
        Curve(name, term.value, colour, printed=texts)
        for (name, colour), term, texts in zip(
            TERMS, (terms.bias2_noise, terms.variance), printed.terms, strict=True
        )
    ]
    title = f"The split, for training sets of {terms.n_train:,} rows"
    return u.chart("terms", title, LOSSES[terms.loss_name].title, curves, u.scale(curves, log))


def validation_chart(folds: Validation, log: bool = False) -> Chart:
    curve = ValidationCurve(folds, folds.chosen_index(), log)
    pick = escape(curve.axis.labels[curve.chosen])
    title = f"Validation on {prose.counted(len(folds.splits), 'split')} picks {pick}"
    return curve.chart("folds", title, LOSSES[folds.loss_name].title)
