"""Projectors, laptops, tablets and phones."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.reading import (
    link,
    plot,
    settle,
    slider,
)
from tools.harness import new_scene

SCENES = [
    "/?",
    "/fit?learner=network&",
    "/fit?view=zeros&",
    "/darts?",
    "/one_point?",
    "/model_space?",
    "/classification?",
    "/validation?",
    "/replay?datasets=20&",
    "/your_data?",
    "/?compare=1&",
    "/validation?view=duel&",
    "/remedies?answer=4&",
    "/double_descent?",
    "/classics?view=problems&",
]
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("body *")]
    .filter((e) => [...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim()))
    .filter((e) => e.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
    .filter((e) => e.getBoundingClientRect().width > 1 && !e.closest("#js-plotly-tester"))
    .map((e) => parseFloat(getComputedStyle(e).fontSize)))"""
MAIN_BOTTOM = """() => {
    const row = [...document.querySelectorAll(".bv-main")].at(-1);
    const words = [row.nextElementSibling, row.nextElementSibling?.nextElementSibling];
    return (words.findLast((each) => each && !each.matches(".bv-lower, .bv-export")) ?? row)
        .getBoundingClientRect().bottom;
}"""
OVERFLOW = """() => [...document.querySelectorAll(
    ".bv-scene :is(.bv-plot > *, .bv-text, button, select, .bv-handle span)")]
    .filter((e) => e.getBoundingClientRect().right > innerWidth
        || (e.scrollWidth > e.clientWidth + 1 && !e.matches(".bv-handle")))
    .map((e) => e.outerHTML.slice(0, 80))"""
OVERPRINTED = """() => [...document.querySelectorAll(".bv-plot")].flatMap((plot) => {
    const labels = [...plot.querySelectorAll(".xtick text, .xtitle")];
    const boxes = labels.map((label) => label.getBoundingClientRect());
    return labels.filter((_, i) => boxes.some((b, j) => j < i && b.right > boxes[i].left + 1
        && b.left < boxes[i].right - 1 && Math.abs(b.top - boxes[i].top) < 5))
        .map((l) => l.textContent);
})"""
NARROWEST_CHART = (
    "Math.min(...[...document.querySelectorAll('.bv-plot')].map((p) => p.clientWidth))"
)
COVERED = """(targets) => targets.filter((target) => {
    const { x, y, width, height } = target.getBoundingClientRect();
    return !target.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}).map((target) => target.outerHTML.slice(0, 80))"""


def resize(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.wait_for_timeout(100)
    settle(page)
    page.wait_for_function(
        "[...document.querySelectorAll('.bv-plot')].every((p) => p.layout.width === p.clientWidth)"
    )


@pytest.mark.parametrize("path", SCENES)
def test_a_page_on_a_projector_a_laptop_and_a_phone(visit, path):
    page = visit(f"{path}projector=1", (1920, 1080), theme=["light", "dark"][len(path) % 2])
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    assert page.evaluate(SMALLEST_TEXT) >= 20
    assert page.evaluate(MAIN_BOTTOM) <= 1080
    for width, height in ((1280, 720), (1024, 768)):
        resize(page, width, height)
        assert page.evaluate(MAIN_BOTTOM) <= height
        assert page.evaluate("parseFloat(getComputedStyle(document.documentElement).fontSize)") > 17
    with new_scene(page):
        page.keyboard.press("Escape")
    assert "projector" not in link(page)
    resize(page, 1366, 768)
    assert page.evaluate(MAIN_BOTTOM) <= 768
    faults = Axe().run(page, context=".bv-scene").response["violations"]
    assert [
        (f["id"], f["nodes"][0]["html"]) for f in faults if f["impact"] in ("serious", "critical")
    ] == []
    for width, height in ((1024, 768), (844, 390), (820, 1180), (390, 800)):
        resize(page, width, height)
        assert page.evaluate(OVERFLOW) == []
        assert page.evaluate(OVERPRINTED) == []
        assert page.evaluate(NARROWEST_CHART) >= 150


@pytest.mark.parametrize(
    ("path", "own"),
    [
        ("/", ["Learner"]),
        ("/darts", ["Learner"]),
        ("/one_point", ["Learner"]),
        ("/classification", ["Learner"]),
        ("/validation", ["Learner", "Scheme", "Folds K"]),
        ("/remedies", ["Learner", "Start from"]),
        ("/double_descent", ["Penalty"]),
    ],
)
def test_the_controls_are_at_hand_on_a_projector_and_a_phone(visit, path, own):
    page = visit(f"{path}?projector=1&datasets=20", (1920, 1080))
    names = ["Noise", "Training-set size", "Number of datasets", "Complexity", "Problem", *own]
    for size in ((1920, 1080), (390, 844)):
        resize(page, *size)
        if size[0] < 400:
            page.get_by_role("button", name="Settings").click()
            page.wait_for_timeout(300)
        for name in names:
            control = page.get_by_role("slider", name=name).or_(
                page.get_by_role("combobox", name=name)
            )
            assert control.count() == 1, name
            assert control.evaluate_all(COVERED) == []
        assert page.get_by_role("button", name="Leave projector").evaluate_all(COVERED) == []
    assert slider(page).bounding_box()["width"] > 350


@pytest.mark.parametrize("size", [(1366, 768), (820, 1180)])
@pytest.mark.parametrize("path", ["/?complexity=11", "/?compare=1&complexity=3", "/?learner=tree"])
def test_the_handle_stands_under_its_marker(visit, path, size):
    page = visit(path, size)
    chart = "knn" if "compare" in path else "error"
    marker = plot(page, chart).evaluate(
        """(plot) => plot.getBoundingClientRect().x + plot._fullLayout.xaxis._offset
            + plot._fullLayout.xaxis.d2p(plot.data.find((mark) => mark.name === "current").x[0])"""
    )
    box, share = slider(page).bounding_box(), int(slider(page).input_value()) / 1000
    assert box["x"] + 12 + share * (box["width"] - 24) == pytest.approx(marker, abs=2)


def test_nothing_covers_the_navigation(visit):
    for path, width in (("/", 1024), ("/?embed=true", 900)):
        links = visit(path, (width, 768)).get_by_test_id(re.compile("stTopNav(Link|Section)$"))
        assert links.count() >= 4
        assert (
            links.evaluate_all(
                f"(all) => ({COVERED})(all.filter((a) => !a.closest('[aria-hidden=true]')))"
            )
            == []
        )
    phone = visit("/", (390, 800))
    phone.get_by_test_id("stExpandSidebarButton").click()
    phone.get_by_test_id("stSidebarCollapseButton").get_by_role("button").click()
    expect(phone.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")


def test_a_lecture_at_every_size(visit):
    page = visit("/lecture?step=18&projector=1", (1920, 1080), "dark")
    assert page.evaluate(SMALLEST_TEXT) >= 20
    page.keyboard.press("Escape")
    settle(page)
    faults = Axe().run(page, context=".bv-present").response["violations"]
    assert [f["id"] for f in faults if f["impact"] in ("serious", "critical")] == []
    for width, height in ((1366, 768), (1024, 768), (820, 1180), (390, 800)):
        resize(page, width, height)
        assert page.evaluate(OVERFLOW) == page.evaluate(OVERPRINTED) == []
        assert page.evaluate(NARROWEST_CHART) >= 150
