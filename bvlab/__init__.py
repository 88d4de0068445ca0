"""See and measure the bias-variance tradeoff."""

from bvlab import learners, problems
from bvlab.figures.notebook import plot
from bvlab.resampling.estimation import Estimation, estimate
from bvlab.resampling.validation import Validation, validate
from bvlab.simulation.engine import simulate
from bvlab.simulation.results import Simulation
from bvlab.tables import read_table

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
