"""Where data comes from. The truth is known."""

from bvlab.problems.base import Preset, Problem
from bvlab.problems.blobs import blobs
from bvlab.problems.checkerboard import checkerboard
from bvlab.problems.chirp import chirp
from bvlab.problems.classification import Classification
from bvlab.problems.cubic import cubic
from bvlab.problems.fan import fan
from bvlab.problems.formula import formula
from bvlab.problems.moons import moons
from bvlab.problems.pinwheel import pinwheel
from bvlab.problems.regression import Regression
from bvlab.problems.step import step
from bvlab.problems.wave import wave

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
