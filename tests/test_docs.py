"""The code in the docs runs."""

import inspect
import re
from dataclasses import is_dataclass

import pytest

import bvlab
from bvlab.learners import base
from bvlab.problems import wave
from tools.harness import ROOT


def snippets(name):
    return re.findall(r"```python\n(.*?)```", (ROOT / name).read_text("utf-8"), re.DOTALL)


def test_the_readmes_example():
    first, second = snippets("README.md")
    exec(first, names := {})
    assert len(names["result"].to_frame()) == 50
    assert names["figure"].data
    exec(second, names)
    assert names["result"].forecast.index.tolist() == [1, 2, 4, 10]


def test_the_learner_in_the_contributors_guide():
    (learner,) = snippets("docs/contributing.md")
    exec(learner, names := dict(vars(base)))
    variance = bvlab.simulate(wave(0.5), names["Shrunk"]()).terms.variance.value
    assert variance[-1] < variance[0] / 3


PUBLIC = [
    *(getattr(bvlab, name) for name in bvlab.__all__ if name not in ("learners", "problems")),
    *bvlab.learners.LEARNERS.values(),
    *bvlab.problems.PROBLEMS.values(),
    *(bvlab.learners.Sklearn, bvlab.problems.Regression, bvlab.problems.Classification),
    bvlab.problems.formula,
]


@pytest.mark.parametrize("public", PUBLIC, ids=lambda public: public.__name__)
def test_a_public_name_documents_its_parameters_and_has_an_example(public):
    text = inspect.getdoc(public)
    assert re.search(r"Examples\n-+\n>>> ", text)
    if not is_dataclass(public):
        section = re.search(r"Parameters\n-+\n(.*?)\n\n", text, re.DOTALL)[1]
        listed = ", ".join(re.findall(r"^(\w.*?) : ", section, re.MULTILINE)).split(", ")
        assert listed == list(inspect.signature(public).parameters)
