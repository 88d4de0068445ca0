"""Seeded results stay as release 0.1.0 gave them. The file holds the means of each column."""

import json
from pathlib import Path

import numpy as np
import pytest

from bvlab import estimate, simulate, validate
from bvlab.learners import KNN, LEARNERS
from bvlab.problems import CLASSIFICATION_PROBLEMS, fan

RELEASED = json.loads(Path(__file__).with_name("released_results.json").read_text())
rng = np.random.default_rng(0)
X = rng.normal(size=(72, 3))
Y = np.sin(X[:, 0]) + 0.3 * rng.normal(size=72)
CALLS = {
    "simulate": lambda key: simulate(fan(0.4), LEARNERS[key](), 24, 12, 3),
    "classify": lambda key: simulate(CLASSIFICATION_PROBLEMS[key](0.4), KNN(), 24, 12, 3),
    "validate": lambda key: validate(LEARNERS[key](), X, Y, 4, 2),
    "estimate": lambda key: estimate(LEARNERS[key](), X, Y, 2, cuts=3),
}


@pytest.mark.parametrize("case", RELEASED)
def test_a_seeded_result_is_as_released(case):
    call, key = case.split()
    means = (
        CALLS[call](key)
        .to_frame()
        .drop(columns=["complexity", "unsettled"], errors="ignore")
        .mean()
    )
    assert means.tolist() == pytest.approx(RELEASED[case], rel=1e-7)
