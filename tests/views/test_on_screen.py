"""Over a seeded sweep, what a page says is checked against the numbers and marks that it shows."""

import random
import re

import numpy as np
import pytest

from bvlab.learners import LEARNERS
from bvlab.problems import CLASSIFICATION_PROBLEMS, REGRESSION_PROBLEMS
from bvlab.scene.frames import resolve
from bvlab.views import PAGES
from tests.views.reading import drawn, markup, printed, run, steps, texts, value, words

NUMBER = r"(−?[\d,]*\.?\d+(?:e[−+]\d+)?)"


def sweep(count, *known, **more):
    """The known faults' links, then random ones. Each choice comes up about equally often."""
    rng = random.Random(count)
    choices = {
        "problem": list(REGRESSION_PROBLEMS),
        "learner": [*LEARNERS, "knn", "tree", "polynomial", "polynomial"],
        "noise": [0, 0, 0.05, 0.3, 0.5, 1.5],
        "n": [2, 10, 25, 60, 150],
        "datasets": [10, 30, 70],
        "seed": range(99),
    } | more
    columns = {name: rng.sample(list(options) * count, count) for name, options in choices.items()}
    links = ["&".join(f"{k}={v[row]}" for k, v in columns.items()) for row in range(count)]
    return pytest.mark.parametrize(
        "link", [*known, *(pytest.param(each, marks=pytest.mark.slow) for each in links)]
    )


def show(page, link):
    link = dict(pair.split("=") for pair in link.split("&"))
    return PAGES[page].view(link.get("view", PAGES[page].views[0].key)).show(link, run)


def check_sum(text):
    """Every "a + b = c" and "c = a + b" in a text."""
    text = re.sub(r"\([^)]*\)|<small>.*?</small>", "", re.sub("<math>.*?</math>", "", text))
    sides = re.sub("<[^>]*>", "", text).split(" = ")
    if "≈" not in text and "–" not in text:
        left, right = (sum(map(value, re.findall(NUMBER, side))) for side in sides)
        assert left == right, text


@sweep(60, "seed=0", "noise=0", "learner=polynomial&n=10", "learner=polynomial&noise=0")
def test_tradeoff(link):
    scene = show("tradeoff", link)
    rows = [printed(scene, "sum", complexity=step) for step in steps(scene)]
    labels, lowest = scene.controls()["complexity"].labels, min(row["error"] for row in rows)
    assert len({float(row["noise"]) for row in rows if row["error"] < 1e7}) == 1
    for step, row in enumerate(rows):
        check_sum(markup(scene, "sum", complexity=step))
        said = words(scene, "diagnosis", complexity=step)
        headline, bias2, variance = said.split(":")[0], row["bias²"], row["variance"]
        simpler, bolder = (
            [each["error"] for each in part] for part in (rows[:step], rows[step + 1 :])
        )
        assert labels[step] in said
        assert {
            "Exact": row["error"] == 0,
            "The sweet spot": row["error"] == lowest and simpler and bolder,
            "Best in this draw": row["error"] == lowest and "Rare, extreme fits" in said,
            "Best in this range": row["error"] == lowest,
            "Tied with the best": row["error"] <= lowest * value("1.11"),
            "Close to the best": row["error"] <= lowest * value("1.11"),
            "Levelled off": rows[-1]["error"] >= row["error"] * value("0.8"),
            "Underfitting": bias2 >= variance and lowest in bolder,
            "Overfitting": variance >= bias2 and lowest in simpler,
            "More bias² than variance": bias2 >= variance and row["error"] > lowest,
            "More variance than bias²": variance >= bias2 and row["error"] > lowest,
        }[headline], (said, row)
        if saving := re.search(r"(\w+ = \S+) would cut the error by (\d+)%", said):
            better = rows[labels.index(saving[1])]["error"]
            assert abs(100 * (1 - better / row["error"]) - int(saving[2])) < 2, said
        if share := re.search(r" (\d+)% of the error is (\w+²?)", said):
            assert row[share[2]] == max(bias2, variance, row["noise"])
            assert abs(100 * row[share[2]] / row["error"] - int(share[1])) < 2, said
        assert ("Rare, extreme fits" in said) == (
            "likely too low" in words(scene, "sum", complexity=step)
        )


@sweep(24, "seed=0", "learner=polynomial&noise=0")
def test_darts(link):
    scene = show("darts", link)
    half = np.ptp([scene.parts()["board"].x.scale.low, scene.parts()["board"].x.scale.high]) / 2
    for step in steps(scene):
        for thrown in (2, 10):
            at = {"complexity": step, "thrown": thrown}
            darts = drawn(scene, "board", "darts", **at) - drawn(scene, "board", "bullseye")
            aim = np.linalg.norm(darts.mean(axis=1))
            scatter, farthest = darts.var(axis=1).sum() ** 0.5, np.hypot(*darts).max()
            assert {
                "On target": np.median(np.hypot(*darts)) < 0.06 * half,
                "Off the mark": aim > scatter and farthest > 0.03 * half,
                "Scattered": scatter > aim and farthest > 0.03 * half,
                "Both": 0.5 < aim / (scatter or 1) < 2,
            }[words(scene, "verdict", **at).split(":")[0]]
            cells = re.findall(r"<td[^>]*>(?:<b>)?([^<]*)", markup(scene, "readings", **at))
            for *terms, total in (map(value, cells[column::2]) for column in (0, 1)):
                assert sum(terms) == total or total > 1e7


@sweep(16, "seed=0")
def test_one_point(link):
    scene = show("one_point", link)
    for step in steps(scene):
        check_sum(markup(scene, "long run", complexity=step))
        for tick in (5, 15, 50):
            check_sum(markup(scene, "sum so far", complexity=step, tick=tick))
            for line in markup(scene, "proof", complexity=step, tick=tick).split("</p>"):
                if "<i>=</i>" in line:
                    check_sum(line)
    for step in steps(scene, "guess"):
        check_sum(markup(scene, "guess sum", guess=step))


@sweep(
    16,
    "seed=0",
    pytest.param("problem=blobs", marks=pytest.mark.slow),
    pytest.param("problem=checkerboard&learner=tree", marks=pytest.mark.slow),
    problem=CLASSIFICATION_PROBLEMS,
    learner=["knn", "tree", "knn", "tree", "forest"],
    overlap=[0.1, 0.5, 1],
    datasets=[10, 30],
)
def test_classification(link):
    scene = show("classification", link)
    rows = [printed(scene, "effects", complexity=step) for step in steps(scene)]
    rates = [row["error rate"] for row in rows]
    for step, row in enumerate(rows):
        for name in ("effects", "sum"):
            check_sum(markup(scene, name, complexity=step))
        votes = words(scene, "votes", complexity=step)
        total, *counts = map(value, re.findall(NUMBER, votes.split("True")[0]))
        assert sum(counts) == total
        assert sum(map(int, re.findall(r"(\d+)%", votes))) == 100
        said = words(scene, "verdict", complexity=step)
        margin = value(words(scene, "effects", complexity=step).split("±")[1].strip())
        bias, variance, excess = (
            row["bias effect"],
            row["variance effect"],
            rates[step] - min(rates),
        )
        if said.startswith("Tied"):
            band = drawn(scene, "zero-one", "tied")[0]
            assert (
                band.min() < drawn(scene, "zero-one", "current", complexity=step)[0, 0] < band.max()
            )
        worse = excess >= margin - value("0.001")
        assert {
            "The lowest error rate": excess == 0,
            "Tied with the best": excess <= max(min(rates) / 9, margin + value("0.001")),
            "Close to the best": rates[step] <= min(rates) * value("1.12"),
            "Levelled off": excess <= 2 * margin,
            "Underfitting": bias >= variance and min(rates) in rates[step:] and worse,
            "Too stiff": variance >= bias and min(rates) in rates[step:] and worse,
            "Overfitting": variance >= bias and min(rates) in rates[:step] and worse,
            "More bias than variance": bias >= variance and worse,
            "More variance than bias": variance >= bias and worse,
            "Variance helps": variance < 0,
        }[re.split(r":| \(", said)[0]], (said, row)


@sweep(
    20,
    "penalty=0.003&datasets=50",
    "problem=fan&n=10&datasets=10&seed=2&noise=0",
    penalty=[0, 0, 0.001, 0.003, 0.03, 1],
    n=[10, 20, 30],
)
def test_double_descent(link):
    scene = show("double_descent", link)
    rows = [printed(scene, "sum", complexity=step) for step in steps(scene)]
    errors = np.array([row["error"] for row in rows], float)
    said = [words(scene, "verdict", complexity=step).split(":")[0] for step in steps(scene)]
    bumps = [
        step
        for step in range(1, len(errors) - 1)
        if errors[step] > 1.15 * max(errors[:step].min(), errors[step + 1 :].min())
    ]
    title = scene.parts()["error"].title
    assert "penalty=0&" not in link + "&" or "penalty" not in title
    if "The peak" not in said:
        assert not bumps
        assert "no clear peak" in title
    for step, row in enumerate(rows):
        check_sum(markup(scene, "sum", complexity=step))
        if said[step] == "The peak":
            assert errors[step] > max(errors[:step].min(), errors[step:].min())
        if said[step] == "The second descent":
            assert errors[step] < errors[np.array(said) == "The peak"].max()
        mean = drawn(scene, "fits", "mean fit", complexity=step)[1]
        if np.mean((mean - drawn(scene, "fits", "truth")[1]) ** 2) > float(row["bias²"]) + 0.1:
            assert "chance" in texts(scene, "fits", "clipping", complexity=step)[0]


@sweep(
    36,
    "view=penalty&start=underfit&datasets=50",
    "view=rows&start=underfit&problem=cubic&noise=0&datasets=20",
    view=["rows", "rows", "penalty", "bagging", "boosting"],
    start=["overfit", "underfit"],
    datasets=[10, 30],
)
def test_remedies(link):
    scene = show("remedies", link)
    slider = "rows" if "rows" in scene.controls() else "complexity"
    for step in steps(scene, slider):
        check_remedy(scene, {slider: step})


def check_remedy(scene, at):
    said = [words(scene, "outcome", answer=answer, **at) for answer in (1, 2, 3)]
    (right,) = [answer for answer, text in enumerate(said) if text.startswith("Right.")]
    question, *buttons = scene.widgets()[:4]
    assert all(f"“{buttons[right].label}”" in text for text in said)
    # The question, the picture and the verdict are about one setting.
    asked = re.findall(NUMBER, "".join(resolve(question.parts, scene.positions(**at))))[-1]
    (shown,) = texts(scene, "after", "setting", **at)
    assert f"= {asked}" in shown
    assert f"at {shown}," in said[0]
    falls = [
        value(moved[1]) - value(moved[2])
        if (moved := re.search(f"{term} goes from {NUMBER} to {NUMBER}", said[0]))
        else 0
        for term in ("bias²", "variance")
    ]
    percent = re.search(r"error falls by (?:over )?(\d+)%", said[0])
    helps = percent and int(percent[1]) >= 5
    assert (right < 2) == bool(helps), said[0]
    assert not helps or falls[right] >= falls[1 - right], said[0]
    before, after = (
        value(texts(scene, "terms", f"{side} error", **at)[0]) for side in ("before", "after")
    )
    assert after < before or not helps


@sweep(5, view=["useless"], datasets=[10], n=[25, 60])
def test_useless_features(link):
    scene = show("remedies", link)
    said = [words(scene, "outcome", answer=answer) for answer in (1, 2, 3)]
    rises = []
    for name in ("k-NN", "Tree"):
        before, after = (
            value(texts(scene, "terms", f"{name} error", useless=s)[0]) for s in (0, 4)
        )
        rises.append(after - before)
    assert said[int(rises[1] > rises[0])].startswith("Right.") or max(rises) < 0.06 * float(before)


@sweep(10, "seed=0")
def test_model_space(link):
    scene = show("model_space", link)
    for step in steps(scene):
        check_sum(markup(scene, "sum", complexity=step))
        row = printed(scene, "sum", complexity=step)
        rest = row["estimation bias²"] + row["variance"]
        assert {
            "Exact": row["error"] == 0,
            "The class is too small": row["model bias²"] >= rest,
            "The data are the limit": row["model bias²"] <= rest,
        }[words(scene, "verdict", complexity=step).split(":")[0]]


@sweep(
    8,
    "scheme=holdout",
    scheme=["holdout", "kfold", "repeated"],
    learner=["knn", "tree"],
    datasets=[2],
)
def test_the_fold_diagram_and_its_sentence_speak_of_one_model(link):
    scene = show("validation", link)
    for step, label in enumerate(scene.controls()["complexity"].labels):
        (score,) = texts(scene, "folds", "score 0", complexity=step)
        first = words(scene, "choice", complexity=step).split(". ")[0]
        assert f"{label}," in first
        assert first.endswith(score)


@sweep(
    8,
    "view=duel&noise=0&problem=step&learner=tree&rival=knn",
    view=["duel"],
    learner=["knn", "polynomial"],
)
def test_the_duel(link):
    scene = show("validation", link)
    said = words(scene, "standings", turn=4, reveal=1)
    means = [value(texts(scene, "folds", f"score {side}", turn=4)[0]) for side in (0, 1)]
    risks = list(map(value, re.findall(NUMBER, said.split("True risks")[1])))
    assert ("means are tied" in said) == (means[0] == means[1])
    agreement = (means[0] - means[1]) * (risks[0] - risks[1])
    assert ("was right" in said, "was wrong" in said) == (agreement > 0, agreement < 0)
    total, *outcomes = map(int, re.findall(r"\d+", words(scene, "elsewhere")))
    assert sum(outcomes) == total


def test_an_error_too_small_to_see_is_no_finding():
    scene = show("tradeoff", "learner=polynomial&noise=0")
    assert "noisy" not in words(scene, "introduction")
    for degree in range(9, 16):
        assert words(scene, "diagnosis", complexity=degree).startswith("Exact")
        assert "Rare, extreme fits" not in words(scene, "diagnosis", complexity=degree)
    cubic = "problem=cubic&learner=polynomial&noise=0&datasets=10"
    said = words(show("validation", cubic), "choice", reveal=1)
    assert "pick, degree = 3," in said
    assert said.endswith("No other value is better.")
    assert show("validation", f"view=replay&{cubic}").parts()["excess"].x.scale.high > 1e-6


def test_a_small_noise_is_printed_beside_a_huge_error():
    assert printed(show("tradeoff", "f=1000x"), "sum")["noise"] == value("0.25")


def test_the_classics_sentences_follow_their_sliders():
    assert "the constant beats the line" in words(show("classics", "n=2"), "credit")
    assert "10 points on sin(πx), the line beats" in words(show("classics", "n=10"), "credit")
    assert "depends on" in words(show("classics", "view=problems"), "credit")
    assert "depends on" not in words(show("classics", "view=problems&noise=0"), "credit")
