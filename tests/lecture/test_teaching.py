"""Questions, tasks, second figures and the handout; and that the second lecture tells the truth."""

import re
from functools import partial
from xml.etree import ElementTree

import numpy as np
import pytest

from bvlab.lecture.checking import mistakes
from bvlab.lecture.folder import Folder
from bvlab.lecture.handout import handout
from bvlab.lecture.model import NO_FIGURE, LectureError
from bvlab.lecture.reading import read
from bvlab.lecture.staging import beat_view, manifest
from tests.lecture.test_format import checked, scenes
from tests.views.reading import drawn, markup, printed, run, shipped, steps


def latest(scene, **positions):
    return markup(scene, "lines", **positions).split("bv-latest")[1].split("bv-unseen")[0]


def test_a_choice_is_marked_only_by_the_press_after_it():
    asked, answered = scenes("## A\n\nWhich?\n\n- [ ] Bias\n  - It is steady.\n- [x] Variance")
    boxes = re.findall(r"<details([^>]*)><summary>(.*?)</summary>(.*?)</d", latest(asked), re.S)
    assert [box[:2] for box in boxes] == [("", "<b>A</b> Bias"), ("", "<b>B</b> Variance")]
    assert "Not quite.</b> It is steady." in re.sub("</?p>", "", boxes[0][2])
    assert '<details class="bv-right"><summary><b>✓ B' in latest(answered)


def test_a_task_is_met_exactly_where_the_printed_number_is():
    (scene,) = scenes(
        "## A\n- view: /\n- hide: giveaways\n### Task\n- until: variance < 0.03, Bias^2 <= 0.03"
    )
    verdicts = []
    for step in steps(scene):
        terms = {name: float(n) for name, n in printed(scene, "sum", complexity=step).items()}
        verdicts.append(terms["variance"] < 0.03 and terms["bias²"] <= 0.03)
        assert ("bv-unmet" not in latest(scene, complexity=step)) == verdicts[-1]
    assert 0 < sum(verdicts) < len(verdicts)
    assert drawn(scene, "error", "best").size == 0
    assert "diagnosis" not in scene.parts()


def test_a_goal_out_of_reach_and_a_value_between_steps_are_remarked_on():
    text = "## A\n- view: /classification?complexity=15\n## B\n- view: /\n### Task\n"
    text += "- until: bias² < 0.001, variance < 0.03"
    between, unreachable = checked(text).remarks
    assert between.startswith("Line 2: This figure has no complexity of 15, and plays 17")
    assert unreachable.startswith("Line 6: No position")


def test_a_second_figure_is_that_of_its_own_link_on_the_same_axes():
    (both,) = scenes(
        "## A\n- view: /?n=30&complexity=3\n- show: fits\n"
        "- beside: n=300, complexity=5\n- title: $|w|$ | Many"
    )
    (alone,) = scenes("## A\n- view: /?n=300&complexity=5")
    left, right = (both.parts()[name] for name in ("fits", "beside fits"))
    assert (left.y, left.title.count("<math")) == (right.y, 1)
    assert right.title == "Many<small>n = 300, k = 5</small>"
    assert drawn(both, "beside fits", "mean fit") == pytest.approx(drawn(alone, "fits", "mean fit"))


def test_points_come_from_the_folder_and_its_edits_are_noticed(tmp_path):
    (file := tmp_path / "cars.csv").write_text("speed;way\n1;2,5\n2;4,5\n3;6,5\n4;8,5\n")
    text, folder = "## A\n- view: /fit?complexity=1\n- points: cars.csv", Folder(tmp_path)
    (step,) = read(text, partial(mistakes, run), folder).steps
    x, y = drawn(beat_view(step, 0).show({}, run), "fit", "fit")
    assert y == pytest.approx(2 * x + 0.5, abs=0.01)
    assert not folder.has_changed()
    file.write_text("speed\n")
    assert folder.has_changed()
    with pytest.raises(LectureError, match=r"Line 3: “cars\.csv” cannot be used"):
        read(text, folder=Folder(tmp_path))


def test_a_pasted_guess_waits_hiding_adds_up_and_the_full_page_keeps_its_settings():
    asked, _ = scenes("## A\n- view: /remedies?answer=3&datasets=10\n### Answer\nSo.")
    assert asked.positions()["answer"] == 0
    _, second = scenes("## A\n- view: /\n- hide: variance\n### Beat\n- hide: noise")
    assert drawn(second, "error", "variance").size == drawn(second, "error", "noise").size == 0
    (step,) = manifest(read("## A\n- view: /darts\n- set: extremes=1"), "a")["steps"]
    assert step["page"]["views"][0]["full"]["link"] == {"extremes": "1"}


@pytest.mark.slow
@pytest.mark.parametrize("key", ["lecture", "lecture_2", "start"])
def test_the_handout_has_a_figure_for_every_step(key):
    sections = handout(shipped(key), run).split("<section>")[1:]
    for step, section in zip(shipped(key).steps, sections, strict=True):
        pictures = re.findall(r"<svg xmlns.*?</svg></figure>", section, re.S)
        assert pictures or step.view is NO_FIGURE or "bv-proof" in section
        for picture in pictures:
            drawing = ElementTree.fromstring(picture.removesuffix("</figure>"))[1]
            assert len(drawing) > 0


def beats(number):
    step = shipped("lecture_2").steps[number - 1]
    return [beat_view(step, index).show({}, run) for index in range(len(step.beats))]


def numbers(number, text, term):
    return [float(printed(scene, text)[term]) for scene in beats(number)]


def test_with_another_learner_a_step_drops_its_own_titles_and_says_so():
    view = beat_view(shipped("lecture_2").steps[5], 2)
    own, changed = view.show({}).parts(), view.show({"learner": "tree"}).parts()
    assert ("Ridge: pays" in own["inside"].title, "written for" in own) == (True, False)
    assert ("Ridge: pays" in changed["inside"].title, "written for" in changed) == (False, True)
    assert own["inside"].y == own["beside inside"].y
    assert not changed["inside"].y.visible


def test_the_second_lecture_on_penalties():
    assert numbers(1, "errors", "training error")[1] == 0
    before, after = numbers(1, "errors", "test error")
    assert after > 10 * before
    train, test = (numbers(3, "errors", f"{name} error") for name in ("training", "test"))
    assert (train == sorted(train), np.argmin(test)) == (True, 1)
    bias2, variance, error = (numbers(5, "sum", name) for name in ("bias²", "variance", "error"))
    assert (bias2[1] > 5 * bias2[0], variance[1] < variance[0] / 2) == (True, True)
    assert np.argmin(error) == 2
    ridge, lasso = (drawn(beats(6)[-1], name, "zeros") for name in ("inside", "beside inside"))
    assert (ridge.size, lasso.shape[1] > 9 / 2) == (0, True)
    assert int(re.search(r"0 in (\d+) of 200", markup(beats(7)[-1], "verdict"))[1]) > 100


def test_the_second_lecture_on_ensembles_and_stopping():
    test = numbers(8, "errors", "test error")
    assert test[-1] < 0.7 * test[0]
    for number in (4, 11):
        asked, answered = beats(number)
        assert ("bv-unmet" in latest(asked), "bv-unmet" in latest(answered)) == (True, False)
    errors = drawn(beats(13)[-1], "error", "error")[1]
    assert min(errors[0], errors[-1]) > 1.3 * errors.min()
    line, bendy = (drawn(beats(14)[0], name, "test")[1] for name in ("sizes", "beside sizes"))
    assert 3 * (1 - line[-1] / line[-4]) < 1 - bendy[-1] / bendy[-4]
