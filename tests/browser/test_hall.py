"""The lecture, projector mode, sharing, saved copies, phones and keyboards."""

import io

import psutil
import pytest
import zxingcpp
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from bvlab.lecture.steps import STEPS
from tests.browser.reading import link, plot, press, slider, term, trace
from tools.harness import new_scene, serving, wait_for_scene

SCENES = [
    "/?",
    "/darts?",
    "/one_point?",
    "/classification?",
    "/validation?",
    "/validation?view=replay&datasets=20&",
    "/your_data?",
    "/remedies?answer=4&",
    "/double_descent?",
    "/lecture?step=12&",
]
SMALLEST_TEXT = """() => Math.min(...[...document.querySelectorAll("body *")]
    .filter((e) => [...e.childNodes].some((n) => n.nodeType === 3 && n.data.trim()))
    .filter((e) => e.checkVisibility({ visibilityProperty: true, opacityProperty: true }))
    .filter((e) => e.getBoundingClientRect().width > 1 && !e.closest("#js-plotly-tester"))
    .map((e) => parseFloat(getComputedStyle(e).fontSize)))"""
MAIN_BOTTOM = """() => {
    const row = document.querySelector(".bv-row");
    const next = row.nextElementSibling;
    return (next ?? row).getBoundingClientRect().bottom;
}"""
OVERFLOW = """() => [...document.querySelectorAll(".bv-blocks :is(.bv-plot > *, .bv-text, button)")]
    .filter((e) => e.getBoundingClientRect().right > innerWidth
        || e.scrollWidth > e.clientWidth + 1)
    .map((e) => e.outerHTML.slice(0, 80))"""


def resize(page, width, height):
    page.set_viewport_size({"width": width, "height": height})
    page.wait_for_timeout(200)
    page.wait_for_function(
        "[...document.querySelectorAll('.bv-plot')].every((p) => p.layout.width === p.clientWidth)"
    )


@pytest.mark.parametrize("path", SCENES)
def test_a_page_on_a_projector_a_laptop_and_a_phone(visit, path):
    page = visit(f"{path}projector=1", (1920, 1080), theme=["light", "dark"][len(path) % 2])
    expect(page.get_by_test_id("stHeader")).to_be_hidden()
    assert page.evaluate(SMALLEST_TEXT) >= 20
    assert page.evaluate(MAIN_BOTTOM) <= 1080
    resize(page, 1024, 768)
    assert page.evaluate(MAIN_BOTTOM) <= 768
    with new_scene(page):
        page.keyboard.press("Escape")
    assert "projector" not in link(page)
    resize(page, 1366, 768)
    assert page.evaluate(MAIN_BOTTOM) <= 768
    faults = Axe().run(page, context=".bv-scene").response["violations"]
    assert [
        (f["id"], f["nodes"][0]["html"]) for f in faults if f["impact"] in ("serious", "critical")
    ] == []
    resize(page, 390, 800)
    assert page.evaluate(OVERFLOW) == []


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


def test_the_qr_code_restores_the_scene_on_a_fresh_server_under_a_sub_path(visit, server):
    page = visit("/darts?learner=tree&noise=0.35&x1=0.8")
    slider(page).press("End")
    press(page, "Throw one")
    press(page, "Share")
    code = page.get_by_alt_text("QR code")
    expect(code).to_have_js_property("complete", True)
    url = zxingcpp.read_barcode(Image.open(io.BytesIO(code.screenshot()))).text
    assert url == page.get_by_role("textbox", name="Link").input_value()
    with serving(base_path="course/bv") as fresh:
        again = visit(url.replace(server.url, fresh.url))
        assert again.locator(".bv-panel").inner_text() == page.locator(".bv-panel").inner_text()
        again.goto("about:blank")


def test_an_examples_columns_are_in_the_link(visit):
    page = visit("/your_data?example=wine&columns=0~0~~~6&rivals=tree")
    expect(page.get_by_role("combobox", name="Target")).to_have_value("alcohol")
    assert (link(page)["columns"], link(page)["rivals"]) == ("0~0~~~6", "tree")


def saved(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path().read_bytes()


def test_figures_are_saved_as_svg_and_png(visit):
    page = visit("/?complexity=3")
    press(page, "Share")
    assert "best: k = " in saved(page, "Save as SVG: Error").decode()
    image = Image.open(io.BytesIO(saved(page, "Save as PNG: One fit")))
    assert image.width > 1200
    assert len(image.getcolors(2**24)) > 100


@pytest.mark.parametrize(("path", "chart"), [("/", "fits"), ("/darts", "board")])
def test_a_saved_scene_works_with_no_network(visit, browser, tmp_path, path, chart):
    page = visit(f"{path}?learner=tree&complexity=4")
    press(page, "Share")
    (tmp_path / "copy.html").write_bytes(saved(page, "Save as HTML"))
    with browser.new_context(offline=True) as context:
        copy, requests = context.new_page(), []
        copy.on("request", lambda call: requests.append(call.url))
        copy.on("pageerror", requests.append)
        copy.goto((tmp_path / "copy.html").as_uri())
        copy.wait_for_selector(".bv-scene[data-shown]")
        assert term(copy, "variance") == term(page, "variance")
        before = plot(copy, chart).inner_html()
        slider(copy).press("Home")
        assert term(copy, "bias²") > term(page, "bias²")
        assert plot(copy, chart).inner_html() != before
        press(copy, "Play")
        expect(slider(copy)).to_have_attribute("aria-valuetext", "depth = 2")
        assert requests == [(tmp_path / "copy.html").as_uri()]


def test_work_stops_when_its_visitor_leaves(visit, server):
    page = visit("/classification?datasets=10&n=500&seed=77")
    slider(page, "Number of datasets").press("End")
    expect(page.get_by_text("Fitting:")).to_be_visible()
    page.goto("about:blank")
    page.wait_for_timeout(1000)
    assert psutil.Process(server.process.pid).cpu_percent(interval=0.7) < 25
