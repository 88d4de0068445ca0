import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from bvlab.views.scenario import Scenario
from tests.browser.reading import (
    bottom,
    click_at,
    link,
    plot,
    sentence,
    settle,
    slider,
    term,
    trace,
)
from tools.harness import choose, new_scene, wait_for_scene


def test_a_link_shows_the_librarys_numbers_and_fits(visit):
    page = visit(
        "/?problem=fan&learner=tree&noise=0.33&n=64&datasets=77&seed=5&complexity=3&checks=1"
    )
    result = Scenario(problem="fan", learner="tree", noise=0.33, n=64, datasets=77, seed=5).run()
    row = result.to_frame().iloc[3]
    for name, column in {"bias²": "bias2", "test error": "test_error", "error": "error"}.items():
        assert term(page, name) == pytest.approx(row[column], abs=0.00051)
    fits = trace(page, "fits", "fits")[1].reshape(20, -1)[:, :-1]
    assert_allclose(fits, result.predictions[3, :20], atol=0.003)


def test_dragging_redraws_every_chart_without_the_server(visit):
    page, frames = visit(), []
    page.on("websocket", lambda socket: socket.on("framesent", frames.append))
    page.on("request", lambda call: frames.append(call.url))
    page.reload()
    wait_for_scene(page)
    page.evaluate("window.first = document.querySelector('.bv-plot svg')")
    assert frames
    frames.clear()
    box, seen = slider(page).bounding_box(), []
    page.mouse.move(box["x"] + 20, box["y"] + box["height"] / 2)
    page.mouse.down()
    for share in (0.1, 0.5, 0.99):
        page.mouse.move(box["x"] + share * box["width"], box["y"] + box["height"] / 2)
        settle(page)
        seen += [plot(page, chart).inner_html() for chart in ("fits", "error", "along-x")]
    assert len(set(seen)) == 9
    assert sentence(page).startswith("Overfitting")
    page.mouse.up()
    assert link(page)["complexity"] == "1"
    assert frames == []
    with new_scene(page):
        page.get_by_role("button", name="New draw").click()
    assert page.evaluate("window.first.isConnected")


def drawing(page, chart):
    settle(page)
    script = """(plot, parts) => [...plot.querySelectorAll(`:is(${parts}) :is(path, text)`)].map(
        (mark) => ["d", "x", "y", "transform", "style"].map((name) => mark.getAttribute(name))
            .concat(mark.textContent))"""
    marks, ticks = (
        plot(page, chart).evaluate(script, parts)
        for parts in (".scatterlayer, .g-xtitle", ".xtick, .ytick")
    )
    # Marks lie over each other, so their order counts. That of the ticks does not.
    return marks, sorted(ticks, key=str)


def test_a_live_redraw_looks_like_a_full_one(visit):
    moved = visit("/?learner=polynomial&complexity=0")
    slider(moved).press("End")
    fresh = visit("/?learner=polynomial&complexity=15")
    for chart in ("fits", "error", "along-x"):
        assert drawing(moved, chart) == drawing(fresh, chart)
    # New axes, another size of dot, and marks that come and go.
    choose(moved, "Learner", "k-NN")
    slider(moved, "Training-set size").press("End")
    choose(moved, "Problem", "Step")
    fresh = visit(moved.url)
    for chart in ("fits", "error", "along-x"):
        assert drawing(moved, chart) == drawing(fresh, chart)


def test_keyboard_click_and_play_move_the_slider(visit):
    page = visit("/?complexity=10")
    slider(page).press("ArrowRight")
    expect(slider(page)).to_have_attribute("aria-valuetext", "k = 9")
    click_at(page, "error", -np.log10(2), 0.1)
    expect(slider(page)).to_have_attribute("aria-valuetext", "k = 2")
    page.get_by_role("button", name="Play: Complexity").click()
    page.wait_for_timeout(500)
    page.get_by_role("button", name="Pause").click()
    paused = link(page)["complexity"]
    assert 2 < int(paused) < 50
    assert link(page)["complexity"] == paused
    page.get_by_role("button", name="Play: Complexity").click()
    expect(slider(page)).to_have_attribute("aria-valuetext", "k = 1", timeout=10_000)
    expect(page.get_by_role("button", name="Play: Complexity")).to_be_visible()


def test_every_control_lives_in_the_link(visit):
    page = visit()
    choose(page, "Problem", "Cubic")
    choose(page, "Learner", "Tree")
    slider(page).press("Home")
    for name in ("Noise σ", "Training-set size n", "Number of datasets"):
        with new_scene(page):
            slider(page, name).press("ArrowLeft")
    with new_scene(page):
        page.get_by_role("button", name="New draw").click()
    assert link(page) == {
        "problem": "cubic",
        "learner": "tree",
        "noise": "0.45",
        "n": "85",
        "datasets": "150",
        "seed": "1",
        "complexity": "0",
        "checks": "0",
    }
    assert term(visit(page.url), "bias²") == term(page, "bias²")


def test_the_range_of_complexity_follows_n(visit):
    page = visit("/?complexity=50")
    with new_scene(page):
        slider(page, "Training-set size n").press("Home")
    expect(slider(page)).to_have_attribute("aria-valuetext", "k = 2")
    slider(page, "Training-set size n").press("End")
    expect(slider(page)).to_have_attribute("aria-valuetext", "k = 51")


def test_a_bad_complexity_falls_back_to_the_best(visit):
    page = visit()
    for complexity in ("abc", "", "NaN", "Infinity", "__proto__"):
        slider(page).press("End")
        # In one go, as Back does it, or the page could write its own address in between.
        go = "(to) => (history.pushState({}, '', to), dispatchEvent(new PopStateEvent('popstate')))"
        page.evaluate(go, f"?complexity={complexity}")
        assert link(page)["complexity"] == str(Scenario().run().best)


def test_a_pinned_curve_stays_while_the_setting_changes(visit):
    page = visit()
    before = trace(page, "error", "error")
    page.get_by_role("button", name="More").click()
    with new_scene(page):
        page.get_by_role("button", name="Pin this curve").click()
    with new_scene(page):
        slider(page, "Noise σ").press("Home")
    assert term(page, "noise") == 0
    assert_allclose(trace(visit(page.url), "error", "pinned"), before)


def test_comparing_names_the_winner(visit):
    assert sentence(visit("/?problem=step&compare=1")).startswith("Tree wins")


def test_the_download_and_the_shown_python_agree(visit):
    page = visit("/?learner=tree&seed=3")
    page.get_by_text("The numbers, and the Python").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    names = {}
    exec(page.locator("pre code").inner_text(), names)
    pd.testing.assert_frame_equal(pd.read_csv(download.value.path()), names["result"].to_frame())


@pytest.mark.parametrize("size", [(1366, 768), (1920, 1080)])
def test_the_main_figures_need_no_scrolling(visit, size):
    assert bottom(visit(size=size).locator(".bv-sentence")) <= size[1]
