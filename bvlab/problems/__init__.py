"""Where data comes from. The truth is known."""

from bvlab.problems.base import Preset, Problem
from bvlab.problems.classes import blobs, checkerboard, moons, pinwheel
from bvlab.problems.classification import Classification
from bvlab.problems.curves import chirp, cubic, fan, step, wave
from bvlab.problems.formula import formula
from bvlab.problems.regression import Regression

REGRESSION_PROBLEMS = {preset.key: preset for preset in (wave, step, cubic, chirp, fan)}
CLASSIFICATION_PROBLEMS = {preset.key: preset for preset in (moons, blobs, checkerboard, pinwheel)}
PROBLEMS: dict[str, Preset[Problem]] = {**REGRESSION_PROBLEMS, **CLASSIFICATION_PROBLEMS}

__all__ = [
    "CLASSIFICATION_PROBLEMS",
    "PROBLEMS",
    "REGRESSION_PROBLEMS",
    "Classification",
    "Preset",
    "Problem",
    "Regression",
    "blobs",
    "checkerboard",
    "chirp",
    "cubic",
    "fan",
    "formula",
    "moons",
    "pinwheel",
    "step",
    "wave",
]
