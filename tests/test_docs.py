"""The code in the docs runs."""

import re

import bvlab
from bvlab.learners import base
from bvlab.lecture import steps
from bvlab.problems import wave
from tests.lecture.test_steps import fetch
from tools.harness import ROOT


def snippets(name):
    return re.findall(r"```python\n(.*?)```", (ROOT / name).read_text("utf-8"), re.DOTALL)


def test_the_readmes_example():
    exec(snippets("README.md")[0], names := {})
    assert len(names["result"].to_frame()) == 50
    assert names["figure"].data


def test_the_learner_and_the_step_in_the_contributors_guide():
    learner, step = snippets("docs/contributing.md")
    exec(learner, names := dict(vars(base)))
    variance = bvlab.simulate(wave(0.5), names["Shrunk"]()).terms.variance.value
    assert variance[-1] < variance[0] / 3
    assert "along-x" in eval(step, vars(steps)).scene(fetch, 1, 1).parts()
