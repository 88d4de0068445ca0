import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.reading import click_at, labels, link, press, sentence, slider, term, trace
from tools.harness import choose, new_scene


def test_each_turns_loss_is_its_residuals_and_they_average_to_the_score(visit):
    page = visit("/validation?folds=4")
    slider(page).press("ArrowLeft")
    losses = np.array(labels(page, "folds", "losses 0"), float)
    assert losses.mean() == pytest.approx(float(labels(page, "folds", "score 0")[0]), abs=0.001)
    click_at(page, "folds", 0.5, trace(page, "folds", "losses 0")[1, 2])
    assert link(page)["turn"] == "3"
    ends = trace(page, "turn", "residuals")[1].reshape(25, 3)
    assert np.mean((ends[:, 0] - ends[:, 1]) ** 2) == pytest.approx(losses[2], abs=0.003)
    press(page, "More")
    with new_scene(page):
        press(page, "Reshuffle")
    assert np.array(labels(page, "folds", "losses 0"), float).tolist() != losses.tolist()


def test_the_truth_stays_hidden_until_revealed_in_every_scheme(visit):
    page = visit("/validation?n=30")
    assert "would pick k = 1." in sentence(page)
    for scheme in ("Hold-out", "Leave-one-out"):
        choose(page, "Scheme", scheme)
        assert np.isnan(trace(page, "curve", "true risk")[1]).all()
    press(page, "Reveal the truth")
    assert trace(page, "curve", "true risk")[1].min() > 0.25
    assert "true risk" in sentence(page)


def test_the_duel_the_replay_and_the_leak(visit):
    page = visit("/validation?view=duel&problem=step&n=50&datasets=30")
    slider(page, "Turn").press("End")
    assert "Tree has the lower mean" in sentence(page)
    press(page, "Reveal the truth")
    assert "Validation chose Tree, and was right" in sentence(page)
    expect(page.get_by_role("button", name="Replay")).to_have_count(0)
    page = visit("/validation?view=replay&problem=step&n=50")
    assert len(labels(page, "right", "values")) == 4
    expect(page.get_by_text("Over 200 datasets")).to_be_visible()
    with new_scene(page):
        page.get_by_text("Leak", exact=True).first.click()
    assert term(page, "selected before") < 5
    assert term(page, "selected inside") == pytest.approx(50, abs=6)
