"""Darts, One point and Classification."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from bvlab.views.scenario import OnGrid, Scenario
from tests.browser.reading import (
    axis_range,
    click_at,
    link,
    navigate,
    plot,
    press,
    sentence,
    slider,
    term,
    trace,
)
from tools.harness import choose, new_scene


def drawn(page, chart, name):
    points = trace(page, chart, name)
    return points[:, np.isfinite(points).all(axis=0)]


def test_the_numbers_beside_the_board_are_its_geometry(visit):
    page = visit("/darts?thrown=0")
    assert drawn(page, "board", "darts").size == 0
    for button, count, key in [("Throw one", 1, "Home"), ("Throw ten", 11, "End")]:
        press(page, button)
        expect(slider(page, "Chosen dart")).to_have_attribute("aria-valuetext", f"no. {count}")
        slider(page).press(key)
        darts, bullseye = drawn(page, "board", "darts"), trace(page, "board", "bullseye")
        mean = darts.mean(axis=1, keepdims=True)
        assert darts.shape == (2, count)
        assert_allclose(trace(page, "board", "mean"), mean, atol=1e-5)
        half_a_pixel = np.ptp(axis_range(page, "board")) / 1500
        arrow = trace(page, "board", "bias")[:, :2]
        assert_allclose(arrow, np.c_[bullseye, mean], atol=half_a_pixel)
        measured = {
            "bias²": ((mean - bullseye) ** 2).sum(),
            "variance": darts.var(axis=1).sum(),
            "noise": ((trace(page, "board", "labels") - bullseye) ** 2).sum(axis=0).mean(),
        }
        assert {name: term(page, name) for name in measured} == pytest.approx(measured, abs=6e-4)
        radii = ((trace(page, "board", "spread") - mean) ** 2).sum(axis=0)
        assert_allclose(radii, measured["variance"], atol=1e-4)
    across, up = plot(page, "board").evaluate(
        "(p) => [p._fullLayout.xaxis._m, p._fullLayout.yaxis._m]"
    )
    assert across == pytest.approx(-up, rel=1e-3)


def test_choosing_a_dart_shows_its_dataset_and_inputs_can_be_picked(visit):
    page = visit("/darts?complexity=1&thrown=10")
    result = OnGrid(Scenario(max_values=24), 10).run()
    click_at(page, "board", *trace(page, "board", "darts")[:, 3])
    assert link(page)["dart"] == "4"
    assert_allclose(trace(page, "function", "dataset")[1], result.y_train[3], atol=0.003)
    assert_allclose(trace(page, "function", "fit")[1], result.predictions[-1, 3], atol=0.003)
    with new_scene(page):
        click_at(page, "function", 0.6, 0)
    assert link(page)["x2"] == "0.6"
    assert trace(page, "board", "bullseye")[1, 0] == pytest.approx(
        np.sin(4.4 * 0.6 + 0.7), abs=1e-5
    )


def test_settings_carry_over_from_page_to_page(visit):
    page = visit("/?learner=tree&noise=0.25&n=40&seed=9&complexity=2&problem=step")
    wanted = link(page)
    for title in ("Classification", "Darts", "Tradeoff"):
        navigate(page, title)
        expect(slider(page)).to_have_attribute("aria-valuetext", "depth = 2")
    assert link(page) == wanted


def test_the_loop_steps_through_one_draw_and_then_a_hundred(visit):
    page = visit("/one_point?tick=0")
    for mark in ("dataset", "fit", "prediction", "target", "miss"):
        assert drawn(page, "function", mark).size == 0
        press(page, "Next step")
        assert drawn(page, "function", mark).size > 0
    press(page, "Draw a hundred")
    expect(page.get_by_text("These 101 draws")).to_be_visible(timeout=10_000)
    assert drawn(page, "function", "fit").size > 0
    h, t = (drawn(page, "distributions", name)[1] for name in ("predictions", "targets"))
    assert term(page, "mean loss") == pytest.approx(np.mean((h - t) ** 2), abs=6e-4)
    assert term(page, "variance") == pytest.approx(h.var(), abs=6e-4)
    assert term(page, "mean loss") == pytest.approx(term(page, "expected loss"), rel=0.35)
    with new_scene(page):
        click_at(page, "function", -0.5, 0)
    assert (link(page)["x"], link(page)["tick"]) == ("-0.5", "505")


def test_the_best_guess_pays_the_bayes_error_and_the_proof_unfolds(visit):
    page = visit("/one_point?noise=0.6")
    assert term(page, "loss of the guess") > 0.5
    click_at(page, "parabola", trace(page, "parabola", "truth")[0, 0], 0.5)
    assert term(page, "loss of the guess") == term(page, "Bayes error") == 0.36
    expect(page.get_by_text("by way of the truth")).to_be_hidden()
    press(page, "Next line")
    expect(page.get_by_text("by way of the truth")).to_be_visible()


def test_classification_adds_up_and_follows_the_query(visit):
    page = visit("/classification?n=50&datasets=40&complexity=1")
    row = Scenario(problem="moons", n=50, datasets=40).run().to_frame().iloc[-1]
    assert term(page, "error rate") == pytest.approx(row.error_rate, abs=6e-4)
    parts = sum(term(page, name) for name in ("noise", "bias effect", "variance effect"))
    assert parts == pytest.approx(term(page, "error rate"), abs=1e-9)
    with new_scene(page):
        click_at(page, "regions", 2.1 - 0.3, -2.1 + 0.6)
    assert (link(page)["qx"], link(page)["qy"]) == ("-0.3", "0.6")
    assert term(page, "●") > 36
    assert term(page, "●") + term(page, "▲") == 40
    wiggly = trace(page, "boundaries", "fits")
    slider(page).press("Home")
    assert trace(page, "boundaries", "fits").shape[1] < wiggly.shape[1]
    choose(page, "Problem", "Three classes")
    assert term(page, "●") + term(page, "▲") + term(page, "■") == pytest.approx(40, abs=0.2)


def test_the_page_says_when_variance_helps(visit):
    page = visit("/classification?problem=checkerboard&datasets=50&complexity=29")
    assert term(page, "variance effect") < 0
    assert sentence(page).startswith("Variance helps")
