"""Pointing at curves, and dragging a training point."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.reading import link, navigate, pixel, plot, press, term, trace
from tools.harness import wait_for_scene

DIMMED = (
    """(plot) => [...plot.querySelectorAll(".bv-dimmed")].map((g) => g.__data__[0].trace.name)"""
)


def test_pointing_gives_a_value_and_lights_up_its_term_everywhere(visit):
    page = visit("/?complexity=2")
    label, lit = page.locator(".bv-pointed"), page.locator(".bv-lit")
    page.mouse.move(*pixel(page, "error", *trace(page, "error", "variance")[:, -2]))
    expect(label).to_have_text(f"variance {term(page, 'variance'):.3f} at k = 2")
    expect(lit).to_have_attribute("data-term", "variance")
    assert set(plot(page, "fits").evaluate(DIMMED)) == {"bias", "dataset", "mean fit"}

    page.locator('[data-term="bias²"]').hover()
    expect(label).to_be_hidden()
    assert set(plot(page, "fits").evaluate(DIMMED)) == {"fits", "dataset"}
    assert "bias²" not in plot(page, "error").evaluate(DIMMED)

    x, y = trace(page, "along-x", "noise")[:, 100]
    page.mouse.move(*pixel(page, "along-x", x, y / 2))
    expect(label).to_contain_text("noise 0.25")
    page.mouse.move(0, 0)
    expect(lit).to_have_count(0)
    assert plot(page, "error").evaluate(DIMMED) == []


def shift(page):
    wait_for_scene(page)
    (x, after), before = trace(page, "fits", "refit"), trace(page, "fits", "fit before")[1]
    return (after - before)[np.abs(x - trace(page, "fits", "moved")[0]).argmin()]


def test_a_flexible_fit_chases_a_dragged_point_and_a_stiff_one_does_not(visit):
    page = visit("/?complexity=1")
    error, (x, y) = term(page, "error"), trace(page, "fits", "dataset")
    row = y.argmin()
    page.mouse.move(*pixel(page, "fits", x[row], y[row]))
    page.mouse.down()
    for height in (0, 2):
        page.mouse.move(*pixel(page, "fits", x[row], height), steps=4)
        assert shift(page) == pytest.approx(height - y[row], abs=0.03)
    page.mouse.up()
    assert link(page)["point"].startswith(f"{row}~")
    assert term(page, "error") == error
    page.get_by_role("slider", name="Complexity").press("Home")
    assert link(page)["complexity"] == "50"
    assert shift(visit(page.url)) == shift(page) == pytest.approx((2 - y[row]) / 50, abs=0.01)
    press(page, "Put back")
    wait_for_scene(page)
    assert "point" not in link(page)


def test_the_point_moves_by_keyboard(visit):
    page = visit("/?learner=tree&complexity=12")
    for _ in range(4):
        page.get_by_role("button", name="Drag a point").press("ArrowDown")
    assert shift(page) == pytest.approx(-0.5, abs=0.05)


def test_a_finger_drags_the_point_and_taps_a_curve(browser, server):
    with browser.new_context(viewport={"width": 390, "height": 900}, has_touch=True) as phone:
        page = phone.new_page()
        page.goto(f"{server.url}/?complexity=1")
        wait_for_scene(page)
        box, fingers = page.locator(".bv-handle").first.bounding_box(), phone.new_cdp_session(page)
        for kind, down in (("Start", 0), ("Move", 20), ("Move", 50), ("End", None)):
            points = [] if down is None else [{"x": box["x"] + 22, "y": box["y"] + 22 + down}]
            fingers.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
            )
        assert "point" in link(page)
        assert shift(page) < -0.5
        page.touchscreen.tap(*pixel(page, "error", -1.5, 0.25))
        expect(page.locator(".bv-pointed")).to_contain_text("noise 0.250")


def test_a_lecturer_changes_page_without_leaving_the_projector(visit):
    page = visit("/?projector=1")
    press(page, "Pages")
    navigate(page, "Model space")
    assert link(page)["projector"] == "1"
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
