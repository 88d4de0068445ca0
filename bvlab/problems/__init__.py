"""Where data comes from. The truth is known."""

from bvlab.problems.base import Preset, Problem
from bvlab.problems.chirp import chirp
from bvlab.problems.cubic import cubic
from bvlab.problems.fan import fan
from bvlab.problems.regression import Regression
from bvlab.problems.step import step
from bvlab.problems.wave import wave

REGRESSION_PROBLEMS = {preset.key: preset for preset in (wave, step, cubic, chirp, fan)}

__all__ = [
    "REGRESSION_PROBLEMS",
    "Preset",
    "Problem",
    "Regression",
    "chirp",
    "cubic",
    "fan",
    "step",
    "wave",
]
