"""See and measure the bias-variance tradeoff."""

from bvlab import learners, problems
from bvlab.estimation import Estimation, estimate
from bvlab.figures.notebook import plot
from bvlab.results import Simulation
from bvlab.simulation import simulate
from bvlab.tables import read_table
from bvlab.validation import Validation, validate

__all__ = [
    "Estimation",
    "Simulation",
    "Validation",
    "estimate",
    "learners",
    "plot",
    "problems",
    "read_table",
    "simulate",
    "validate",
]
