import pytest
from playwright.sync_api import expect

from bvlab.lecture.steps import STEPS
from tests.browser.reading import (
    link,
    slider,
    trace,
)
from tools.harness import new_scene, wait_for_scene


def test_a_clicker_moves_through_the_lecture(visit):
    page = visit("/lecture")
    title = page.get_by_role("heading", level=1)
    page.keyboard.press("PageDown")
    expect(page.get_by_text(STEPS[0].answer)).to_be_visible()
    with new_scene(page):
        page.keyboard.press("ArrowRight")
    with new_scene(page):
        page.keyboard.press("PageDown")
    expect(title).to_have_text(STEPS[2].headline)
    expect(page.get_by_text(STEPS[2].question)).to_be_visible()
    slider(page).click()
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("PageUp")
    expect(title).to_have_text(STEPS[0].headline)
    assert link(page)["step"] == "1"


@pytest.mark.parametrize(
    ("number", "chart", "name"),
    [
        (4, "regions", "region 0"),
        (10, "loss", "mean loss"),
        (12, "fits", "fits"),
        (14, "board", "darts"),
        (17, "curve", "validation"),
    ],
)
def test_a_step_opens_the_full_page_with_the_same_picture(visit, number, chart, name):
    page = visit(f"/lecture?step={number}")
    before = trace(page, chart, name)
    page.get_by_role("link", name="Open the full page").click()
    page.wait_for_url(lambda url: "lecture" not in url)
    wait_for_scene(page)
    assert trace(page, chart, name) == pytest.approx(before, nan_ok=True)
