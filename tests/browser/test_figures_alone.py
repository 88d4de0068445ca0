"""A figure that is saved, embedded or shown in a lecture says what it says on its page."""

import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from bvlab.scene.model import Chart
from bvlab.views.requests import VIEWS
from tests.browser.reading import bottom, link, plot, press, settle, slider
from tests.views.reading import run, words
from tools.harness import choose, new_scene

SMALL = {"n": "25", "datasets": "15", "answer": "4"}


def squeezed(text):
    return re.sub(r"[\s|,]", "", text)


def saved_text(page, place):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save as SVG").nth(place).click()
    return squeezed("".join(ElementTree.parse(download.value.path()).getroot().itertext()))


@pytest.mark.parametrize("path", VIEWS)
def test_every_saved_figure_has_its_own_key_words_and_settings(visit, path):
    page_key, view_key = path.split("/")
    address = "" if page_key == "tradeoff" else page_key
    page = visit(f"/{address}?view={view_key}&" + "&".join(map("=".join, SMALL.items())))
    scene, phrases = VIEWS[path].show(SMALL, run), VIEWS[path].read(SMALL).phrases()
    press(page, "Share")
    charts = [part for part in scene.parts().values() if isinstance(part, Chart)]
    for place, chart in enumerate(charts):
        text = saved_text(page, place)
        assert squeezed(re.sub("<[^>]*>", "", chart.title)) in text
        for own in chart.words:
            assert squeezed(words(scene, own.name, answer=4)) in text
        used = [phrase for name, phrase in phrases.items() if phrase and name not in chart.ignores]
        assert chart.phrases or squeezed(", ".join(used)) in text


def test_the_four_boards_and_a_rival_are_not_captioned_with_another_model(visit):
    page = visit("/darts?datasets=15&noise=0.9")
    press(page, "Share")
    text = saved_text(page, 2)
    assert "Polynomialdegree=7n=300" in text
    assert "σ=0.5" in text
    assert not re.search("k-NN|σ=0.9|k=", text)
    page = visit("/?compare=1&datasets=15")
    press(page, "Share")
    assert "SmoothwaveTreeσ=0.5" in (text := saved_text(page, 1))
    assert "k=" not in text


def test_an_embed_has_its_own_words_and_no_dead_control(visit):
    page = visit("/figure/one_point?embed_chart=parabola&embed_controls=words~n~noise~complexity")
    assert "loss of the guess" in page.locator(".bv-text").inner_text()
    assert page.get_by_role("slider").count() == slider(page, "Noise").count() == 1
    page = visit("/figure/darts?embed_chart=board&embed_controls=words")
    expect(page.locator(".bv-panel")).to_contain_text("arrow length²")
    assert (
        visit("/figure/darts?embed_chart=low-low&embed_controls=words").locator(".bv-text").count()
        == 0
    )


def test_an_embedded_comparison_keeps_its_charts_and_its_way_out(visit):
    charts = "embed_chart=knn~tree~polynomial&embed_controls=learner~words"
    page = visit(f"/figure/tradeoff?compare=1&datasets=15&{charts}", (700, 600))
    choose(page, "Learner", "Ridge")
    assert page.locator(".bv-chart").count() == 3
    assert bottom(page.locator(".bv-chart").last) < bottom(page.locator(".bv-origin")) <= 600
    assert "learner=ridge" in page.get_by_role("link", name="Open in bvlab").get_attribute("href")


def test_a_step_offers_only_what_changes_its_figure_and_owns_up_to_stale_words(visit):
    step = visit("/lecture?step=15&projector=1").locator(".bv-present")
    press(step, "Settings")
    assert step.get_by_role("slider").count() == step.get_by_role("combobox").count() == 0
    assert "k-NN" not in step.locator(".bv-summary").inner_text()

    page = visit("/lecture?step=16&beat=1&projector=1")
    step = page.locator(".bv-present")
    expect(step.locator(".bv-latest")).not_to_contain_text("Written for")
    press(step, "Settings")
    with new_scene(page):
        slider(step, "Noise").press("End")
    expect(step.locator(".bv-latest")).to_contain_text("Written for overlap 0.5")


def test_the_clicker_goes_on_after_a_chart_or_a_list_was_used(visit):
    page = visit("/lecture?step=12&projector=1")
    step = page.locator(".bv-present")
    plot(step, "fits").click(position={"x": 5, "y": 5})
    page.keyboard.press("PageDown")
    settle(page)
    assert page.evaluate("document.querySelector(':focus-visible')") is None
    press(step, "Settings")
    learners = step.get_by_role("combobox", name="Learner")
    learners.focus()
    with new_scene(page):
        learners.select_option("tree")
    before = link(page)
    page.keyboard.press("ArrowRight")
    assert (link(page)["step"], link(page)["beat"]) != (before["step"], before["beat"])
