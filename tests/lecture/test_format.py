import re
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bvlab.lecture.checking import mistakes
from bvlab.lecture.model import LectureError
from bvlab.lecture.reading import read
from bvlab.lecture.staging import beat_view
from bvlab.scene.model import Chart
from bvlab.views import PAGES
from tests.views.reading import drawn, markup, opened, printed, run, shipped, texts
from tools.harness import ROOT

MANUAL = (ROOT / "docs" / "lectures.md").read_text("utf-8")
EXAMPLE = re.search(r"```markdown\n(.*?)```", MANUAL, re.DOTALL)[1]


def checked(text):
    return read(text, partial(mistakes, run))


def scenes(text, step=0):
    chosen = checked(text).steps[step]
    return [beat_view(chosen, index).show({}, run) for index in range(len(chosen.beats))]


def test_the_manuals_example_plays_as_it_says():
    asked, answered, calmer = scenes(EXAMPLE)
    x, truth = drawn(asked, "fits", "truth")
    assert truth == pytest.approx(3 * x**2)
    assert printed(answered, "sum")["variance"] > 2 * printed(asked, "sum")["variance"]
    for scene, shows in ((asked, False), (answered, True)):
        latest = markup(scene, "lines").split("bv-latest")[1].split("bv-unseen")[0]
        assert ("It rises" in latest) == shows
    assert list(calmer.parts()) == ["fits", "error", "lines"]
    assert calmer.positions()["complexity"] == 10
    assert calmer.parts()["fits"].y == asked.parts()["fits"].y


def test_the_manuals_question_and_task_play():
    lecture = checked(re.findall(r"```markdown\n(.*?)```", MANUAL, re.DOTALL)[1])
    assert [beat.kind for beat in lecture.steps[0].beats] == ["question", "answer", "task"]
    assert not lecture.remarks


def test_the_manuals_names_exist():
    rows = re.findall(
        r"^\| `(/[\w?=]*)` \| (.*) \| (.*) \|$", MANUAL.replace("*", ""), re.MULTILINE
    )
    assert len(rows) == 12
    fullest = {"/fit": "/fit?learner=ridge", "/remedies": "/remedies?view=penalty"}
    rows = [(fullest.get(view, view), a, b) for view, a, b in rows]
    steps = [f"## A\n- view: {view}\n- show: {a}, {b}\n" for view, a, b in rows]
    checked("\n".join(steps))


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: (
            text.replace("\n\n", "\n")
            .replace("noise\nA", "noise\n\nA")
            .replace("10\n", "10\n\n")
            .replace("error\n", "error\n\n")
        ),
        lambda text: (
            text.replace("- view", "* View")
            .replace("- show: fits, sum", "* SHOW : Fits; Sum ")
            .replace("- controls", "* controls")
        ),
        lambda text: text.replace("### Answer", "### ANSWER:").replace(
            "### Notes", "### Notes for me"
        ),
        lambda text: text.replace(
            "http://127.0.0.1:8501/?f=3x^2", "<https://uni.example/bvlab/?projector=1&f=3x%5E2"
        ).replace("y=0\n", "y=0>\n"),
        lambda text: text.replace("http://127.0.0.1:8501/", "localhost:8501"),
        lambda text: text.replace("http://127.0.0.1:8501/?f=3x^2&", "tradeoff\n- set: f = 3x^2, "),
    ],
)
def test_the_file_may_be_typed_in_other_ways(change):
    def meaning(text):
        (step,) = read(text).steps
        names = [[word.text for word in (*beat.show, *beat.controls)] for beat in step.beats]
        return step.text, step.notes, names, [(b.kind, b.says, b.words()) for b in step.beats]

    assert change(EXAMPLE) != EXAMPLE
    assert meaning(change(EXAMPLE)) == meaning(EXAMPLE)


@pytest.mark.parametrize(
    ("written", "meant"), [("x+1", "x+1"), ("x+%2B+1", "x + 1"), ("max(0, x)", "max(0, x)")]
)
def test_a_formula_keeps_its_plus_and_its_commas(written, meant):
    assert read(f"## A\n- view: /?f={written}&n=20").steps[0].beats[0].words()["f"] == meant


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("- view", "- veiw", "Line 5: “veiw” is not a key here. Use one of: view, set, show"),
        ("- view", "view", "Line 5: Make this a list"),
        (
            "8501/?",
            "8501/dart?",
            "Line 5: “dart” is not a page with figures. Use one of: tradeoff, fit, darts",
        ),
        (
            "8501/?",
            "8501/validation?view=due&",
            "Line 5: “due” is not a view of validation. Use one of: folds",
        ),
        (
            "learner=tree",
            "learner=tre",
            "Line 5: “tre” is not a value of learner. Use one of: knn, tree",
        ),
        ("3x^2", "3y^2", "Line 5: The formula “3y^2” cannot be used. 'y' is not known"),
        (
            "fits, sum",
            "fit, sum",
            "Line 6: “fit” is not a chart or text of this view. Use one of: introduction, fits",
        ),
        (
            "complexity, noise",
            "depth",
            "Line 7: “depth” is not a control of this view. Use one of: complexity",
        ),
        (
            "complexity, noise",
            "none\n- hide: trth",
            "Line 8: “trth” is not a mark on the charts shown. Use one of: bias",
        ),
        (
            "complexity, noise",
            "none\n- sketch: error",
            "Line 8: “error” is not one of the charts shown",
        ),
        (
            "### Answer",
            "### Reply",
            "Line 15: “Reply” is not a part of a step. Use one of: Beat, Question",
        ),
        ("### Answer", "###Answer", "Line 15: A heading needs an ordinary space"),
        ("### Answer\n\n- set: complexity=10", "### Anwser", "Line 15: “Anwser” is not a part"),
        ("### Notes", "### Ntoes", "“Ntoes” is not a part"),
        ("### Notes", "### Task", "A task needs a line such as"),
        ("### Notes", "### Task\n- until: varience < 1\n\n", "“varience” is not a number of"),
        ("### Notes", "### Task\n- until: variance is low\n\n", "is not a goal, such as"),
        ("### Notes", "```python\n## Next", "This code is not closed"),
        ("complexity=10", "complexity=99", "Line 17: complexity runs from 0 to 12 here"),
        ("complexity=10", "complexity", "Line 17: “complexity” needs a value"),
        (
            "noise=0.1",
            "sigma=0.1",
            "Line 23: “sigma” is not a setting of this view. Use one of: problem",
        ),
        ("noise=0.1", "noise=loud", "Line 23: noise runs from 0 to 1.5 here"),
        ("## Deeper", "Deeper", "Line 1: A lecture has from 1 to 200 steps"),
        ("Ask for", "x" * 200_000, "200,000 characters"),
    ],
    ids=lambda text: text[:12],
)
def test_a_mistake_is_reported_with_its_line_and_the_accepted_names(right, wrong, message):
    with pytest.raises(LectureError, match=re.escape(message)):
        checked(EXAMPLE.replace(right, wrong, 1))


@settings(max_examples=150)
@given(
    st.lists(
        st.sampled_from([*EXAMPLE.splitlines(), "-", "- sketch:", "- set: =", "##", "$$"]),
        max_size=14,
    )
)
def test_any_shuffle_of_lines_is_a_lecture_or_a_list_of_mistakes(lines):
    try:
        said = str(len(read("\n".join(lines)).steps))
    except LectureError as error:
        said = str(error)
    assert re.match(r"[1-9]|Lines? \d+[:,] ", said)


def test_the_files_text_stays_text():
    hostile = (
        r"<img src=x onerror=a()> [b](javascript:a()) $\text{<script>} \href{javascript:a()}{c}$"
    )
    (step,) = read(f"## A\n- view: /\n\n{hostile}\n### Beat\n{hostile}\n### Notes\n{hostile}").steps
    for html in (step.text, step.notes, step.beats[1].says):
        assert set(re.findall(r"<(\w+)", html)) <= {"p", "span", "math", "mrow", "mtext", "mi"}
        assert "href" not in html
        assert "&lt;img" in html


def test_a_hidden_curve_takes_its_dot_and_label_with_it_and_a_later_beat_brings_it_back():
    hidden, shown = scenes("## A\n- view: /\n- hide: variance\n### Beat\n- hide: none")
    for mark in ("variance", "variance now"):
        assert drawn(hidden, "error", mark).size == 0 < drawn(shown, "error", mark).size
    assert texts(hidden, "error", "labels") == texts(shown, "error", "labels")
    assert drawn(hidden, "error", "labels").shape[1] == drawn(shown, "error", "labels").shape[1] - 1


def test_a_beat_that_names_a_problem_replaces_the_formula():
    typed, preset = scenes("## A\n- view: /?f=0\n### Beat\n- set: problem=cubic")
    assert np.ptp(drawn(typed, "fits", "truth")[1]) == 0 < np.ptp(drawn(preset, "fits", "truth")[1])


@pytest.mark.slow
@pytest.mark.parametrize(
    "link", [f"/{page.key}?view={view.key}" for page in PAGES.values() for view in page.views]
)
def test_any_view_can_be_pasted_in(link):
    fewer = "" if link.startswith("/fit") else "&datasets=10"
    (scene,) = scenes(f"## A\n- view: {link}{fewer}")
    assert any(isinstance(part, Chart) for part in scene.parts().values())


@pytest.mark.parametrize("key", ["lecture", "lecture_2", "start"])
def test_our_lectures_have_no_mistakes_and_text_for_every_step(key):
    assert not [each for step in shipped(key).steps for each in mistakes(run, step)]
    assert all(step.text for step in shipped(key).steps)
    assert not shipped(key).remarks


def test_a_question_about_one_learner_is_not_asked_of_another():
    view = beat_view(shipped("lecture").steps[2], 0)
    assert "lines" in view.show({"noise": "0.3"}, run).parts()
    assert "lines" not in view.show({"learner": "tree"}, run).parts()


def test_the_tour_tells_the_truth():
    steps = [beat_view(step, 0).show({}, run) for step in shipped("start").steps]
    assert printed(steps[2], "miss", complexity=11)["Training error:"] == 0
    today = [printed(steps[3], "misses", complexity=step)["test error:"] for step in range(12)]
    assert today[0] > today[-1] > 1.1 * float(min(today))
    gaps, spreads = (
        [printed(steps[number], name, complexity=step)[f"Typical {name}:"] for step in range(12)]
        for number, name in ((5, "gap"), (6, "spread"))
    )
    assert (gaps, spreads) == (sorted(gaps, reverse=True), sorted(spreads))
    assert gaps[0] > 5 * spreads[0]


def test_mistakes_of_form_and_of_names_come_together():
    with pytest.raises(LectureError, match=r"(?s)Line 6: “fit”.*Line 15: “Reply”"):
        checked(EXAMPLE.replace("fits, sum", "fit").replace("### Answer", "### Reply"))


def test_an_answer_lifts_what_its_page_hides_and_a_sketch_hides_the_words():
    asked, answered = scenes("## A\n- view: /remedies?answer=0&datasets=10\n### Answer\nSo.")
    assert "Make a guess" in markup(asked, "outcome")
    assert markup(answered, "outcome").startswith("The answer is")
    asked, answered = scenes("## A\n- view: /\n- sketch: error\n### Answer\nA U.")
    assert "unseen" in asked.parts()["diagnosis"].style
    assert "unseen" not in answered.parts()["diagnosis"].style


def test_another_learner_starts_at_its_own_best():
    _, tree = scenes("## A\n- view: /?learner=k-NN&complexity=50\n### Beat\n- set: learner=Tree")
    assert "sweet spot" in markup(tree, "diagnosis")


def test_a_step_may_be_text_alone():
    (step,) = checked("## Summary\n- Bias: misses\n- Variance: \\( \\sigma^2 \\)").steps
    assert step.text.count("<li>") == 2
    assert "<msup>" in step.text
    assert not beat_view(step, 0).show({}).parts()


def test_the_numbers_on_screen_bear_out_what_the_lecture_says_of_them():
    def shown(step, beat):
        return opened("/lecture", {"step": str(step), "beat": str(beat)})[2]

    before, after = (printed(shown(9, beat), "proof")["cross term"] for beat in (1, 2))
    assert abs(after) < abs(before) / 3
    quiet, noisy = (printed(shown(20, beat), "sum") for beat in (0, 1))
    assert quiet["bias²"] == noisy["bias²"]
    assert noisy["noise"] == 4 * quiet["noise"]
