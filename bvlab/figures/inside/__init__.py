"""What a fitted model has learned, as a chart beside its fit."""

from bvlab.figures.inside.ensembles import latest_resample, latest_round
from bvlab.figures.inside.parts import Inside
from bvlab.figures.inside.rows import neighbours, residuals
from bvlab.figures.inside.tree import leaves
from bvlab.figures.inside.units import units
from bvlab.figures.inside.weights import weights
from bvlab.figures.one_fit import OneFit
from bvlab.learners import KNN
from bvlab.learners.linear_model import LinearModel
from bvlab.learners.network import FittedNetwork
from bvlab.learners.tree_models import FittedBag, FittedBoosting, FittedTree


def inside(fit: OneFit) -> Inside:
    match fit.models[-1]:
        case FittedNetwork():
            return units(fit)
        case LinearModel():
            return weights(fit)
        case FittedTree():
            return leaves(fit)
        case FittedBag():
            return latest_resample(fit)
        case FittedBoosting():
            return latest_round(fit)
    return neighbours(fit) if isinstance(fit.learner, KNN) else residuals(fit)
