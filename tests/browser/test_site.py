"""The static site, from a plain file server and under a sub-path."""

import base64
import io
import re
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

from bvlab import simulate
from bvlab.cli.preview import _Files
from bvlab.learners import Tree
from bvlab.problems import formula
from bvlab.views.requests import VIEWS
from tests.browser.reading import link, picture, plot, press, settle, slider, term
from tests.server.test_server import header_of
from tests.views.reading import shipped
from tools.harness import choose, export, hosting, new_scene, wait_for_scene

LECTURE = """# Our class

## Noise

- view: /?noise=0.2

Press on, or see [the darts](/darts?n=30). ![A square](square.png)
"""


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    host = tmp_path_factory.mktemp("host")
    (host / "class.md").write_text(LECTURE)
    Image.new("RGB", (30, 30)).save(host / "square.png")
    export(host / "course" / "week 3", "--lecture", host / "class.md")
    with hosting(host) as url:
        yield f"{url}/course/week%203"


def home(kind, request):
    return f"{request.getfixturevalue('site') if kind == 'site' else ''}/"


def go_to(page, section, title):
    page.locator(".bv-nav summary", has_text=section).click()
    page.locator(".bv-nav").get_by_role("link", name=title, exact=True).click()
    expect(page).to_have_title(re.compile(f"^({title}|Our class)"))


def test_it_gives_the_librarys_numbers_on_settings_that_were_not_stored(visit, site):
    page = visit(f"{site}/?f=3x^2&learner=tree&noise=0.35&n=60&datasets=50&seed=11")
    page.get_by_text("The numbers, and the Python").click()
    with page.expect_download() as download:
        press(page, "Download CSV")
    expected = simulate(formula("3x^2", 0.35), Tree(), 60, 50, 11).to_frame()
    pd.testing.assert_frame_equal(pd.read_csv(download.value.path()), expected, rtol=1e-9)

    # Every view, and every learner, in every word and printed number.
    changes = {"seed": "5", "n": "30", "datasets": "20"}
    orders = [(path, changes) for path in VIEWS]
    learners = next(s for s in VIEWS["tradeoff/tradeoff"].settings if s.name == "learner").options
    orders += [("tradeoff/tradeoff", changes | {"learner": key}) for key in learners]
    for path, query in orders:
        encoded = page.evaluate(
            """async (order) => {
                const script = document.querySelector("script[type=module]").src;
                const { backend } = await import(new URL("../page/backend.js", script));
                const bytes = await backend.packet(order, "needed", new AbortController().signal);
                return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
            }""",
            {"path": path, "query": query, "draft": False},
        )
        settings = VIEWS[path].read(query)
        theirs, ours = map(
            header_of, (base64.b64decode(encoded), VIEWS[path].packet(settings, settings))
        )
        assert_alike(theirs, ours, (path, query))


def assert_alike(theirs, ours, where):
    if isinstance(ours, dict):
        assert theirs.keys() == ours.keys(), where
        for key in ours:
            if key == "csv":
                tables = (pd.read_csv(io.StringIO(each[key])) for each in (theirs, ours))
                pd.testing.assert_frame_equal(*tables, rtol=1e-5, atol=1e-9, obj=str(where))
            else:
                assert_alike(theirs[key], ours[key], (*where, key))
    elif isinstance(ours, list):
        for pair in zip(theirs, ours, strict=True):
            assert_alike(*pair, where)
    else:
        assert theirs == (pytest.approx(ours, rel=1e-5) if isinstance(ours, float) else ours), where


def test_a_journey_keeps_its_settings_and_one_engine(visit, site):
    page = visit(f"{site}/")
    with new_scene(page):
        slider(page, "Noise").press("ArrowRight")
    assert term(page, "noise") == pytest.approx(0.55**2, abs=0.001)
    clips = page.locator("[clip-path]").evaluate_all(
        "(all) => all.map((e) => e.getAttribute('clip-path'))"
    )
    assert {clip[:5] for clip in clips} == {"url(#"}
    choose(page, "Problem", "Your formula")
    page.get_by_role("textbox").fill("sin(")
    expect(page.locator(".bv-complaint")).to_contain_text("cannot be used")
    choose(page, "Problem", "Step")
    go_to(page, "Understand it", "Darts")
    wait_for_scene(page)
    assert (picture(page)["noise"], link(page)["problem"]) == ("0.55", "step")
    assert urlsplit(page.url).path.endswith("/week%203/darts/")
    press(page, "Share")
    page.wait_for_function("document.querySelector('.bv-share img').naturalWidth")
    press(page, "Close")
    go_to(page, "Improve a model", "Your data")
    expect(page.get_by_text("install bvlab on your computer")).to_be_visible()
    page.go_back()
    wait_for_scene(page)
    assert picture(page)["noise"] == "0.55"
    go_to(page, "Teach", "Lecture")
    assert term(page, "noise") == 0.04
    press(page, "Settings")
    with new_scene(page):
        press(page, "New draw")
    page.get_by_role("link", name="the darts").click()
    page.wait_for_selector("main > .bv-scene[data-picture]")
    assert (picture(page)["n"], len(page.workers)) == ("30", 1)
    assert page.url.startswith(f"{site}/darts/?")


def test_stored_pictures_need_no_engine(browser, site):
    with browser.new_context() as context:
        context.route("**/{pyodide/*,*.zip}", lambda route: route.abort())
        page = context.new_page()
        for path in ("", "classification", "remedies/?view=bagging", "start/?projector=1"):
            page.goto(f"{site}/{path}")
            wait_for_scene(page)
        for _ in range(3):
            page.keyboard.press("PageDown")
            page.wait_for_timeout(600)
        expect(page.locator(".bv-present .bv-pager span")).to_contain_text("4 of")
        page.goto(f"{site}/lecture/")
        page.get_by_role("link", name="Open the full page").click()
        page.wait_for_selector("main > .bv-scene")
        assert term(page, "noise") == 0.04
        context.route("**/stored/*", lambda route: route.fulfill(status=404))
        page.goto(f"{site}/darts/")
        expect(page.get_by_text("The site has been updated: reload")).to_be_visible()


@pytest.mark.parametrize("kind", ["site", "server"])
def test_shares_snippet_embeds_one_figure_with_the_chosen_controls(kind, request, visit, tmp_path):
    page = visit(f"{home(kind, request)}?learner=tree&complexity=3")
    press(page, "Share")
    page.get_by_text("Embed a figure").click()
    page.get_by_role("checkbox", name="fits, each").uncheck()
    page.get_by_role("checkbox", name="Error =").check()
    page.get_by_role("checkbox", name="Noise σ").check()
    snippet = page.get_by_role("textbox", name="HTML to paste").input_value()
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,"><h1>Week 3</h1>{snippet}')
    with hosting(tmp_path) as course:
        page.emulate_media(color_scheme="dark")
        page.goto(course)
        (frame,) = page.main_frame.child_frames
        wait_for_scene(frame)
        # Dark ink, to suit the course's white page, whatever the reader's own theme.
        ink = frame.locator(".bv-equation").evaluate("(sum) => getComputedStyle(sum).color")
        assert max(map(int, re.findall(r"\d+", ink))) < 80
        assert frame.locator(".bv-chart").evaluate_all(
            "(all) => all.map((c) => c.dataset.chart)"
        ) == ["error"]
        assert frame.get_by_role("slider").count() == 2
        assert slider(frame).get_attribute("aria-valuetext") == "depth = 3"
        assert frame.evaluate("document.documentElement.scrollHeight <= innerHeight")
        with new_scene(frame):
            slider(frame, "Noise").press("End")
        expect(frame.locator(".bv-equation")).to_contain_text("noise 2.25")
        noise = "(plot) => plot.data.findLast((trace) => trace.name === 'noise').y[0]"
        assert np.isclose(frame.locator(".bv-plot").evaluate(noise), 1.5**2)


@pytest.mark.parametrize("kind", ["site", "server"])
def test_a_student_alone_answers_a_question_meets_a_task_and_prints(kind, request, visit):
    page = visit(f"{home(kind, request)}lecture_2?step=1")
    step = page.locator(".bv-present")
    option = step.locator(".bv-latest details", has_text="Also 0")
    assert option.inner_text().strip() == "A Also 0"
    option.click()
    assert "Not quite. New points have noise of their own" in option.inner_text()

    page = visit(f"{home(kind, request)}lecture_2?step=11")
    step, met = page.locator(".bv-present"), []
    for _ in range(15):
        small = term(step, "bias²") < 0.02 and term(step, "variance") < 0.05
        met.append(small)
        assert step.locator(".bv-latest .bv-done").is_visible() == small
        slider(step).press("ArrowRight")
    assert set(met) == {True, False}

    page.emulate_media(media="print")
    handout = page.locator(".bv-handout")
    expect(handout.get_by_role("heading", level=2)).to_have_count(len(shipped("lecture_2").steps))
    expect(step).to_be_hidden()
    expect(handout).not_to_contain_text("Take a vote before you press")


def test_a_lectures_image_is_part_of_the_site(visit, site):
    image = visit(f"{site}/lecture/").get_by_role("img", name="A square").first
    expect(image).to_have_js_property("naturalWidth", 30)


def test_a_host_with_the_wrong_media_types_works_or_says_why_not(browser, site, monkeypatch):
    with browser.new_context() as context:
        page = context.new_page()
        monkeypatch.setitem(_Files.extensions_map, ".wasm", "application/octet-stream")
        page.goto(f"{site}/?noise=0.9&seed=77")
        assert term(page, "noise") == 0.81
    with browser.new_context() as context:
        page = context.new_page()
        monkeypatch.setitem(_Files.extensions_map, ".js", "text/plain")
        page.goto(f"{site}/")
        expect(page.get_by_text("must serve .js files as text/javascript")).to_be_visible()


def test_a_figure_s_address_that_names_no_chart_shows_the_first(visit):
    page = visit("/figure/tradeoff")
    expect(page.locator(".bv-chart")).to_have_count(1)


@pytest.mark.parametrize("kind", ["site", "server"])
def test_quick_redraws_match_those_that_an_untested_plotly_gets(kind, request, visit):
    page, script = (
        visit(home(kind, request)),
        "(plot) => plot.querySelector('.scatterlayer').innerHTML",
    )
    page.evaluate(
        "const { react } = Plotly;"
        "Plotly.react = (...given) => (window.full = true, react(...given)); 0"
    )
    pictures = []
    for version in ("", "99.0.0"):
        page.evaluate(f"Plotly.version = {version!r} || Plotly.version; window.full = false")
        slider(page).press("Home")
        slider(page).press("End")
        settle(page)
        assert page.evaluate("window.full") == bool(version)
        pictures.append(re.findall(' d="([^"]*)"', plot(page, "fits").evaluate(script)))
    assert pictures[0] == pictures[1]
