"""See and measure the bias-variance tradeoff."""

from bvlab import learners, problems
from bvlab.figures.notebook import plot
from bvlab.results import Simulation
from bvlab.simulation import simulate

__all__ = ["Simulation", "learners", "plot", "problems", "simulate"]
