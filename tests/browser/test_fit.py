"""One model, by mouse, touch and keyboard, and with a visitor's own points."""

from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.browser.reading import click_at, sentence, slider
from tools.harness import choose, new_scene, wait_for_scene

_MARK = """([chart, name]) => {
    const { x, y } = document.querySelector(`[data-chart=${chart}] .bv-plot`).data
        .findLast((trace) => trace.name === name);
    return Array.from(x, (each, i) => [each, y[i]]).filter((pair) => pair.every(Number.isFinite));
}"""
_PIXEL = """([chart, x, y]) => {
    const plot = document.querySelector(`[data-chart=${chart}] .bv-plot`);
    const { xaxis, yaxis } = plot._fullLayout, { left, top } = plot.getBoundingClientRect();
    return [left + xaxis._offset + xaxis.d2p(x), top + yaxis._offset + yaxis.d2p(y)];
}"""
CARS = "speed;<b>metres\n4;2\n7;4,5\n8;16\n10;18\n15;26\n20;48"


def mark(page, name, chart="fit"):
    return np.array(page.evaluate(_MARK, [chart, name])).reshape(-1, 2)


def pixel(page, x, y, chart="fit"):
    return page.evaluate(_PIXEL, [chart, float(x), float(y)])


def link(page):
    page.wait_for_timeout(300)
    return dict(parse_qsl(urlsplit(page.url).query))


def paste(page, text):
    if not page.locator(".bv-points").is_visible():
        page.get_by_role("button", name="Your points").click()
    page.get_by_label("Paste two columns").fill(text)
    page.get_by_role("button", name="Fit these points").click()


def test_the_mouse_moves_adds_and_removes_points_and_the_link_holds_it_all(visit):
    page = visit("/fit?n=10&complexity=3")
    start = mark(page, "dataset")
    with new_scene(page):
        page.mouse.move(*pixel(page, *start[2]))
        page.mouse.down()
        page.mouse.move(*pixel(page, -0.5, 1.5), steps=6)
        page.mouse.up()
    with new_scene(page):
        page.mouse.click(*pixel(page, 0.2, -1.8))
    page.mouse.click(*pixel(page, *start[5]))
    with new_scene(page):
        page.get_by_role("button", name="Remove", exact=True).click()
    points = mark(page, "dataset")
    assert_allclose(
        points, [*start[:2], (-0.5, 1.5), *start[3:5], *start[6:], (0.2, -1.8)], atol=0.03
    )
    x, fit = mark(page, "fit").T
    assert_allclose(fit, np.polyval(np.polyfit(*points.T, 3), x), atol=0.01)
    assert len(link(page)["edits"].split("~")) == 3
    assert_allclose(mark(visit(page.url), "dataset"), points)
    with new_scene(page):
        page.get_by_role("button", name="Put back").click()
    assert_allclose(mark(page, "dataset"), start)


def test_the_keyboard_does_the_same_and_never_leaves_fewer_than_two(visit):
    page = visit("/fit?n=5&learner=knn")
    start, ring = mark(page, "dataset"), page.locator(".bv-handle").first
    for key, count in (("ArrowUp", 5), ("+", 6), ("Delete", 5)):
        with new_scene(page):
            ring.press(key)
        assert len(mark(page, "dataset")) == count
    assert (mark(page, "dataset") != start).any(axis=1).sum() == 1
    for _ in range(6):
        ring.press("Enter")
        ring.press("Delete")
    wait_for_scene(page)
    assert len(mark(page, "dataset")) == 2


def test_on_a_phone_the_pictures_come_first_and_a_finger_edits_the_points(browser, server):
    size = {"width": 390, "height": 740}
    with browser.new_context(viewport=size, has_touch=True, is_mobile=True) as phone:
        page = phone.new_page()
        page.goto(f"{server.url}/")
        wait_for_scene(page)
        for _ in range(2):
            foot = slider(page).bounding_box()["y"]
            boxes = [
                page.locator(f"[data-chart={n}] .bv-plot").bounding_box() for n in ("fits", "error")
            ]
            assert boxes[0]["y"] < 150
            assert boxes[1]["y"] + boxes[1]["height"] < foot < 740
            page.get_by_role("button", name="Settings").tap()
            page.wait_for_timeout(400)
        page.get_by_role("button", name="Settings").tap()
        for name in ("Complexity", "Noise", "Training-set size", "Number of datasets"):
            expect(page.get_by_role("slider", name=name)).to_be_in_viewport(ratio=0.9)

        page.goto(f"{server.url}/fit?n=5")
        wait_for_scene(page)
        with new_scene(page):
            page.touchscreen.tap(*pixel(page, -0.2, -1.9))
        points = mark(page, "dataset")
        assert len(points) == 6
        page.touchscreen.tap(*(np.array(pixel(page, *points[0])) + 8))
        with new_scene(page):
            page.get_by_role("button", name="Remove", exact=True).tap()
        assert_allclose(mark(page, "dataset"), points[1:])


def test_a_new_dataset_leaves_ghosts_and_leads_to_the_same_fits_on_tradeoff(visit):
    page = visit("/fit?learner=tree&complexity=2&edits=0_0_2")
    for _ in range(2):
        with new_scene(page):
            page.get_by_role("button", name="New dataset").click()
    assert "edits" not in link(page)
    ghost = mark(page, "fits").reshape(2, -1, 2)[0]
    page.get_by_role("link", name="measure it on Tradeoff").click()
    page.locator("[data-chart=fits] svg").first.wait_for()
    wait_for_scene(page)
    first = mark(page, "fits", "fits")[:200]
    assert np.median(np.abs(np.interp(ghost[:, 0], *first.T) - ghost[:, 1])) < 0.01
    assert "depth = 2" in sentence(page)


def test_pointing_at_a_part_lights_it_in_the_fit_and_so_do_the_keys(visit):
    page = visit("/fit?learner=tree&complexity=1")
    assert not len(mark(page, "stretch"))
    page.mouse.move(*pixel(page, *mark(page, "leaves", "inside")[1], "inside"))
    wait_for_scene(page)
    cut = mark(page, "cuts")[0, 0]
    assert mark(page, "stretch")[0, 0] == pytest.approx(cut)
    page.mouse.move(5, 5)
    wait_for_scene(page)
    assert not len(mark(page, "stretch"))
    for _ in range(2):
        page.locator("[data-chart=inside] .bv-plot").press("ArrowRight")
    wait_for_scene(page)
    assert mark(page, "stretch")[-1, 0] == pytest.approx(cut)

    choose(page, "Learner", "k-NN")
    page.mouse.move(*pixel(page, -0.6, 1.8))
    wait_for_scene(page)
    near, points = mark(page, "neighbours"), mark(page, "dataset")
    at = mark(page, "prediction")[0]
    assert at[0] == pytest.approx(-0.6, abs=0.03)
    assert_allclose(near, points[np.abs(points[:, 0] - at[0]).argsort()[: len(near)]], atol=0.01)
    assert near[:, 1].mean() == pytest.approx(at[1], abs=0.01)


@pytest.mark.fails("/points")
def test_own_points_are_pasted_or_chosen_and_bad_ones_lose_nothing(visit, tmp_path):
    page = visit("/fit?noise=0.8")
    with new_scene(page):
        paste(page, CARS)
    points = mark(page, "dataset")
    assert_allclose(points[:2], [(4, 2), (7, 4.5)])
    expect(page.locator("[data-chart=fit] .ytitle")).to_have_text("<b>metres")
    expect(page.locator(".bv-aside")).to_contain_text("travel in this page’s link")
    expect(page.get_by_role("slider", name="Noise")).to_have_count(0)

    paste(page, "1,2\n2,oops\n3,4")
    expect(page.locator(".bv-points [role=alert]")).to_contain_text("Line 2 has “oops”")
    expect(page.get_by_label("Paste two columns")).to_have_value("1,2\n2,oops\n3,4")
    assert_allclose(mark(page, "dataset"), points)

    rows = np.random.default_rng(0).normal(size=(300, 2))
    (file := tmp_path / "points.txt").write_text("\n".join(f"{x}\t{y}" for x, y in rows), "utf-16")
    with new_scene(page):
        page.get_by_label("Or choose").set_input_files(file)
    assert link(page)["points"].startswith("x~y~")
    assert_allclose(mark(visit(page.url), "dataset"), rows, atol=1e-5)

    page.get_by_role("button", name="Your points").click()
    with new_scene(page):
        page.get_by_role("button", name="Back to a known truth").click()
    assert link(page)["noise"] == "0.8"


def test_a_learner_that_repeats_another_is_listed_only_for_its_link(visit):
    for path, count in (("/fit", 0), ("/?learner=forest&datasets=10", 1), ("/classification", 1)):
        expect(visit(path).locator("select[name=learner] [value=forest]")).to_have_count(count)


def test_on_a_phone_the_errors_are_in_view_and_a_new_point_leaves_the_fit_bright(visit):
    page = visit("/fit?learner=ridge", (390, 760))
    expect(page.locator(".bv-equation")).to_be_in_viewport(ratio=1)
    with new_scene(page):
        click_at(page, "fit", 0.7, 1.7)
    expect(page.locator(".bv-dimmed")).to_have_count(0)
