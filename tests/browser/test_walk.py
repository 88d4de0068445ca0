"""A seeded walk through the app. After every move, the controls, the link and the picture agree."""

import random
from urllib.parse import parse_qsl, urlsplit

import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from bvlab.scene.drawing import trace as still
from bvlab.scene.marks import Line
from bvlab.scene.model import Chart
from bvlab.views import PAGES
from tests.browser.reading import (
    grab,
    link,
    navigate,
    picture,
    plot,
    reading,
    slider,
)
from tests.views.reading import opened
from tools.harness import wait_for_scene

CONTROLS = """() => Object.fromEntries(
    [...document.querySelectorAll(".bv-form [name]")].map((e) =>
    [e.name, e.ariaValueText ?? (e.type !== "checkbox" ? e.value : e.checked ? "1" : "")]))"""
TEXTS = "[...document.querySelectorAll('.bv-text')].map((text) => text.textContent)"
TITLES = [page.label for page in PAGES.values()]


def check(page):
    """The picture is compared with what Python makes of the link, without the browser."""
    wait_for_scene(page)
    address = link(page)
    shown, settings, scene, positions = opened(urlsplit(page.url).path, address)
    steps = scene.controls()
    assert set(steps) <= set(address)
    written = {name: text for name, text in settings.link().items() if text}
    assert picture(page) == written
    assert {
        k: v for k, v in address.items() if k not in (*steps, shown.selector, "projector")
    } == written
    for name, value in page.evaluate(CONTROLS).items():
        wanted = address.get(name, "")
        value = "0" if (name, value) == ("degree", "none (24 bumps)") else value
        assert value == wanted or float(value.replace("−", "-")) == float(wanted), name
    if slider(page).count():
        assert reading(page) == scene.controls()["complexity"].labels[positions["complexity"]]
    projecting = page.get_by_role("button", name="Leave projector").is_visible()
    assert projecting == ("projector" in address) != page.get_by_test_id("stHeader").is_visible()
    expect(page.get_by_role("heading", level=1)).to_have_text(scene.title)

    for chart in [part for part in scene.parts().values() if isinstance(part, Chart)][:3]:
        drawn = plot(page, chart.name).evaluate(
            "(p) => p.data.map(({ name, y }) => [name, [...y]])"
        )
        span = abs(chart.y.scale.high - chart.y.scale.low)
        for mark, (name, y) in zip(chart.marks, drawn[-len(chart.marks) :], strict=True):
            assert name == mark.name
            expected = still(chart, mark, positions)["y"]
            if isinstance(mark, Line) and len(expected):
                assert_allclose(
                    *chart.y.scale.clip([y, expected]), atol=span / 500, rtol=1e-5, err_msg=name
                )


def visible(page, selector):
    return page.locator(selector).filter(visible=True).all()


def switch_page(page, rng):
    if page.get_by_role("button", name="Leave projector").is_visible():
        page.keyboard.press("Escape")
    here = PAGES[urlsplit(page.url).path.strip("/") or "tradeoff"].label
    before = link(page)
    navigate(page, rng.choice([each for each in TITLES if each != here]))
    assert link(page)["seed"] == before["seed"]


def drag(page, rng):
    if sliders := visible(page, ".bv-scene [type=range]"):
        move = grab(page, rng.choice(sliders).get_attribute("aria-label"))
        for _ in range(4):
            move(0.7 * rng.random())
            page.wait_for_timeout(rng.choice([0, 40]))
        page.mouse.up()


def use_keys(page, rng):
    if sliders := visible(page, ".bv-scene [type=range]"):
        chosen = rng.choice(sliders)
        for key in rng.choices(["ArrowLeft", "ArrowRight", "Home"], k=2):
            chosen.press(key)
        page.wait_for_timeout(800)


def pick(page, rng):
    if lists := visible(page, ".bv-scene select"):
        chosen = rng.choice(lists)
        chosen.select_option(index=rng.randrange(min(chosen.locator("option").count(), 4)))


def click(page, rng):
    targets = ".bv-form :is(button:not(.bv-play), [type=checkbox]), .bv-tabs button"
    rng.choice(visible(page, f":is({targets}):not([aria-disabled=true])")).click()


def go_back(page, rng):
    if page.evaluate("navigation.canGoBack"):
        address = page.evaluate("navigation.entries()[navigation.currentEntry.index - 1].url")
        page.evaluate("document.querySelector('.bv-scene').classList.add('left')")
        page.go_back()
        page.wait_for_selector(".bv-scene:not(.left)")
        wait_for_scene(page)
        assert link(page) == dict(parse_qsl(urlsplit(address).query))


def reload(page, rng):
    before = link(page), page.evaluate(TEXTS)
    page.reload()
    wait_for_scene(page)
    assert (link(page), page.evaluate(TEXTS)) == before


def project(page, rng):
    page.get_by_role("button", name="projector").click()


MOVES = (
    [switch_page] * 3 + [drag] * 3 + [use_keys, pick, pick, click, click, go_back, reload, project]
)


@pytest.mark.parametrize("seed", range(2))
def test_a_walk(visit, seed):
    page, rng = visit("/?datasets=30"), random.Random(seed)
    for _ in range(2):
        for move in rng.sample(MOVES, len(MOVES)):
            print(move.__name__, page.url)
            move(page, rng)
            check(page)


def test_the_first_click_shows_true_settings(visit):
    page = visit()
    for title in ("Darts", "Tradeoff", "One point"):
        navigate(page, title)
        check(page)
        assert [reading(page, name) for name in ("Noise", "Training", "Number")] == [
            "0.50",
            "100",
            "200",
        ]
