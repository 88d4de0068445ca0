"""Links, saved figures and saved copies."""

import io
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.browser.reading import (
    link,
    plot,
    press,
    reading,
    slider,
    term,
    trace,
)
from tests.views.test_released_links import RELEASED, check_points
from tools.harness import serving, wait_for_scene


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
    page = visit("/?complexity=3&pin=step~tree~0.2~20~15~1", (390, 800))
    press(page, "Share")
    figure = "".join(ElementTree.fromstring(saved(page, "Save as SVG: Error")).itertext())
    for words in ("best: k = ", "k-NN", "σ = 0.5", "n = 100", "k = 3", "pinned: Step, Tree"):
        assert words in figure
    image = Image.open(io.BytesIO(saved(page, "Save as PNG: 20 of 200 fits")))
    assert image.width > 1200
    assert len(image.getcolors(2**24)) > 100


@pytest.mark.parametrize(("path", "chart"), [("/", "fits"), ("/darts", "board")])
def test_a_saved_scene_works_with_no_network(visit, browser, tmp_path, path, chart):
    page = visit(f"{path}?learner=tree&complexity=4")
    press(page, "Share")
    (tmp_path / "copy.html").write_bytes(saved(page, "Save as HTML"))
    with browser.new_context(offline=True) as context:
        copy, requests = context.new_page(), []
        copy.on("request", lambda call: call.url.startswith("data:") or requests.append(call.url))
        copy.on("pageerror", requests.append)
        copy.goto((tmp_path / "copy.html").as_uri())
        copy.wait_for_selector(".bv-scene[data-picture]")
        assert term(copy, "variance") == term(page, "variance")
        before = plot(copy, chart).inner_html()
        slider(copy).press("Home")
        assert term(copy, "bias²") > term(page, "bias²")
        assert plot(copy, chart).inner_html() != before
        press(copy, "Play: Complexity")
        expect(slider(copy)).to_have_attribute("aria-valuetext", "depth = 2")
        assert requests == [(tmp_path / "copy.html").as_uri()]


@pytest.mark.fails("saved.txt")
@pytest.mark.parametrize("answer", [502, 200, None])
def test_saving_while_the_server_is_away_gives_a_message_and_no_file(visit, answer):
    page, downloads = visit(), []
    page.on("download", downloads.append)
    page.route(
        "**/saved.txt",
        lambda route: route.fulfill(status=answer, body="Gateway") if answer else route.abort(),
    )
    press(page, "Share")
    press(page, "Save as HTML")
    expect(page.get_by_text("could not be saved")).to_be_visible()
    assert downloads == []


@pytest.mark.fails("Clipboard")
def test_copying_where_the_clipboard_is_refused_selects_the_link(visit, server):
    page = visit()
    page.evaluate(
        """(src) => document.body.append(Object.assign(document.createElement("iframe"),
            { src, allow: "clipboard-write 'none'",
            style: "position:fixed;inset:0;z-index:9999999;width:100%;height:100%" }))""",
        f"{server.url}/darts?embed=true",
    )
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="Share").click()
    frame.get_by_role("button", name="Copy link").click()
    expect(frame.get_by_text("It is selected")).to_be_visible()
    field = frame.get_by_role("textbox", name="Link")
    assert field.evaluate("(f) => f.selectionEnd - f.selectionStart") == len(field.input_value())


@pytest.mark.parametrize("case", RELEASED[1::5], ids=lambda case: case["link"])
def test_a_link_from_the_first_release_keeps_all_its_settings(visit, case):
    page = visit(f"/{case['link'].split('?')[0]}?{urlencode(case['settings'])}")
    shown = page.locator(".bv-present") if "lecture" in case["link"] else page
    check_points(trace(shown, case["chart"], case["mark"])["xy".index(case["axis"])], case)
    settings = case["settings"]
    if shown is not page:
        # A lecture's link leaves out what its step sets anyway.
        assert reading(shown) == f"k = {settings['complexity']}"
        settings = {"step": settings["step"], "complexity": "5"}
        page = visit(f"/lecture?{urlencode(settings | {'reveal': '1'})}")
        assert link(page)["beat"] != "0"
    assert link(page).items() >= settings.items()


@pytest.mark.parametrize("width", [390, 1366])
def test_a_first_visit_downloads_at_most_two_and_a_half_megabytes(browser, server, width):
    with browser.new_context(viewport={"width": width, "height": 800}) as empty:
        page = empty.new_page()
        page.goto(server.url)
        wait_for_scene(page)
        sizes = page.evaluate("performance.getEntries().map((entry) => entry.transferSize ?? 0)")
        assert 1e6 < sum(sizes) <= 2.5e6
