import pytest
from playwright.sync_api import expect

from tests.browser.reading import labels, plot, press, reading, sentence, slider, term, trace
from tools.harness import choose, new_scene


def test_a_guess_comes_before_the_result(visit):
    page = visit("/remedies?datasets=50")
    after = plot(page, "after").locator("svg").first
    expect(after).to_be_hidden()
    press(page, "Mostly variance falls")
    expect(after).to_be_visible()
    assert sentence(page).startswith("Right.")
    slider(page, "Training-set size").press("Home")
    assert labels(page, "terms", "after error") == labels(page, "terms", "before error")
    # The guess was about another question, so it is neither right nor wrong now.
    assert sentence(page).startswith("The answer is “It does not help”: at n = 50")
    expect(page.get_by_text("From 50 rows to 50:")).to_be_visible()
    slider(page, "Training-set size").press("End")
    choose(page, "Start from", "An underfit model")
    expect(after).to_be_hidden()
    press(page, "Mostly variance falls")
    assert sentence(page).startswith("Not quite.")


@pytest.mark.parametrize(
    ("view", "answer"),
    [("bagging", "Mostly variance"), ("boosting", "Mostly bias²"), ("useless", "k-NN suffers")],
)
def test_each_remedy_has_its_known_outcome(visit, view, answer):
    page = visit(f"/remedies?view={view}&datasets=30")
    press(page, answer)
    assert sentence(page).startswith("Right.")


def test_the_penalty_removes_the_double_descent_peak(visit):
    page = visit("/double_descent?complexity=20")
    assert term(page, "variance") > 50
    assert "Rare, extreme fits" in sentence(page)
    slider(page).press("End")
    assert sentence(page).startswith("The second descent")
    with new_scene(page):
        slider(page, "Penalty").press("End")
    assert trace(page, "error", "error")[1].max() < 1


def test_after_a_change_of_noise_the_question_and_the_picture_have_one_penalty(visit):
    page = visit("/remedies?view=penalty&datasets=30")
    press(page, "Mostly variance falls")
    with new_scene(page):
        slider(page, "Noise").press("Home")
    penalty = reading(page).removeprefix("λ = ")
    expect(page.get_by_text(f"From a penalty of λ = 0.0001 to {penalty}:")).to_be_visible()
    assert sentence(page).startswith("The answer is")
    assert f"at λ = {penalty}" in sentence(page)
