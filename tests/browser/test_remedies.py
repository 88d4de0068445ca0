import pytest
from playwright.sync_api import expect

from tests.browser.reading import labels, plot, press, sentence, slider, term, trace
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
    assert sentence(page).startswith("Right.")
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
    assert "unsettled" in sentence(page)
    slider(page).press("End")
    assert sentence(page).startswith("The second descent")
    with new_scene(page):
        slider(page, "Penalty").press("End")
    assert trace(page, "error", "error")[1].max() < 1
