"""See and measure the bias-variance tradeoff."""

from bvlab import learners, problems
from bvlab.figures.notebook import plot
from bvlab.results import Simulation
from bvlab.simulation import simulate
from bvlab.validation import Validation, validate

__all__ = ["Simulation", "Validation", "learners", "plot", "problems", "simulate", "validate"]
