"""The sliders that refit: while they are held, and while the server is slow or away."""

import re
import time
from urllib.parse import urlsplit

import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.browser.reading import (
    axis_range,
    grab,
    link,
    picture,
    plot,
    press,
    settle,
    slider,
    term,
    trace,
)
from tools.harness import new_scene, serving, wait_for_scene

SCENES = "**/scene/**"


def wait_for_picture(page, name, value):
    page.wait_for_selector(f'.bv-scene[data-picture*="&{name}={value}&"]')


def test_noise_redraws_while_held_on_still_axes_over_a_ghost(visit):
    page = visit("/?learner=tree")
    axes, start = axis_range(page, "error"), trace(page, "error", "error")
    page.evaluate("window.first = document.querySelector('.bv-plot svg')")
    move = grab(page, "Noise")
    for noise in (0.6, 0.75, 1.2):
        move(noise / 1.5)
        wait_for_picture(page, "noise", noise)
        floor = plot(page, "error").evaluate("(p) => p.data.find((m) => m.name === 'noise').y[0]")
        assert floor == pytest.approx(noise**2)
        assert axis_range(page, "error") == axes
    expect(page.get_by_text("Faint: Noise σ = 0.50")).to_be_visible()
    page.mouse.up()
    assert_allclose(trace(page, "error", "error before"), start)
    assert axis_range(page, "error")[1] > trace(page, "error", "error")[1].max()
    assert page.evaluate("window.first.isConnected")
    with new_scene(page):
        press(page, "New draw")
    assert np.isnan(trace(page, "error", "error before")).all()


def test_a_handle_that_rests_with_the_curves_out_of_sight_gets_room_for_the_rest(visit):
    page = visit()
    move = grab(page, "Noise")
    move(0.7)
    page.wait_for_function("document.querySelectorAll('.bv-plot')[1].layout.yaxis.range[1] > 2.5")
    axes = axis_range(page, "error")
    move(1)
    wait_for_picture(page, "noise", 1.5)
    assert axis_range(page, "error") == axes


def test_a_preview_says_so_and_gives_way_to_the_exact_picture(visit):
    page, exact = visit(), []
    page.route(lambda url: "/scene/" in url and "draft" not in url, exact.append)
    axis = axis_range(page, "error", "xaxis")
    grab(page, "Training-set size")(1)
    expect(page.get_by_text("Preview from 10 of the 200 datasets")).to_be_visible()
    assert axis_range(page, "error", "xaxis") == axis
    page.mouse.up()
    page.unroute_all(behavior="ignoreErrors")
    wait_for_scene(page)
    expect(page.get_by_text("Preview from")).to_be_hidden()
    assert_allclose(trace(page, "error", "error"), trace(visit(page.url), "error", "error"))


@pytest.mark.parametrize(
    ("label", "name", "last"), [("Noise", "noise", "1.5"), ("Training", "n", "1000")]
)
def test_play_runs_to_the_end_on_axes_with_room_for_it(visit, label, name, last):
    page = visit("/?learner=tree&datasets=20")
    press(page, f"Play: {label}")
    page.wait_for_timeout(1500)
    axes = axis_range(page, "error"), axis_range(page, "error", "xaxis")
    page.wait_for_timeout(700)
    assert axes == (axis_range(page, "error"), axis_range(page, "error", "xaxis"))
    press(page, f"Pause: {label}")
    paused = link(page)[name]
    assert link(page)[name] == paused == picture(page)[name] != last
    press(page, f"Play: {label}")
    expect(page.get_by_role("button", name=f"Play: {label}")).to_be_visible(timeout=20_000)
    assert link(page)[name] == last
    x, y = trace(page, "error", "error")
    assert y.min() < axes[0][1]
    assert x.max() < axes[1][1]


def test_a_slow_picture_keeps_the_last_one_and_says_so(visit):
    page, waiting = visit(), []
    page.route(SCENES, waiting.append)
    before = plot(page, "error").inner_html()
    press(page, "New draw")
    status = page.locator(".bv-status")
    expect(status).to_be_visible()
    assert "Computing" in status.evaluate("(e) => getComputedStyle(e, '::before').content")
    expect(page.locator(".bv-chart").first).to_have_css("opacity", "0.45")
    assert plot(page, "error").inner_html() == before
    waiting[0].continue_()
    wait_for_scene(page)
    expect(status).to_be_hidden()
    assert picture(page)["seed"] == "1"


@pytest.mark.fails("/scene/")
@pytest.mark.parametrize(
    ("status", "message"), [(503, "busy"), (502, "No connection"), (0, "No connection")]
)
def test_trouble_gives_a_message_and_mends_itself(visit, status, message):
    page = visit()
    page.route(SCENES, lambda route: route.fulfill(status=status) if status else route.abort())
    slider(page, "Noise").press("End")
    expect(page.locator(".bv-status")).to_contain_text(message)
    expect(page.locator(".bv-status")).to_contain_text("still for Smooth wave, k-NN, σ = 0.5")
    page.get_by_role("combobox", name="Problem").select_option("step")
    page.unroute_all()
    wait_for_scene(page)
    assert (link(page)["problem"], term(page, "noise")) == ("step", 2.25)
    expect(page.locator(".bv-status")).to_be_hidden()


@pytest.mark.fails("/scene/", "WebSocket", "Client Error", "server is not responding")
def test_a_page_outlives_a_restart_of_its_server(visit):
    with serving() as first:
        page = visit(f"{first.url}/darts?learner=tree")
    slider(page, "Noise").press("Home")
    expect(page.locator(".bv-status")).to_contain_text("No connection")
    # Long enough for Streamlit's own dialog, which would block the page.
    page.wait_for_timeout(6000)
    page.get_by_role("button", name="Throw one").click(timeout=2000)
    with serving(port=urlsplit(first.url).port):
        expect(page.get_by_test_id("stApp")).to_have_attribute(
            "data-test-connection-state", "CONNECTED", timeout=60_000
        )
        wait_for_scene(page)
        assert (link(page)["thrown"], picture(page)["learner"], term(page, "noise")) == (
            "31",
            "tree",
            0,
        )
        page.goto("about:blank")


def test_a_drag_leaves_no_ghost_of_another_learner(visit):
    page, waiting = visit("/"), []
    page.route("**/scene/**", lambda route: waiting.append(route))
    page.get_by_role("combobox", name="Learner").select_option("boosting")
    slider(page, "Noise").press("ArrowRight")
    page.unroute_all(behavior="ignoreErrors")
    assert picture(page)["learner"] == "knn"
    slider(page, "Noise").press("ArrowRight")
    settle(page)
    assert picture(page)["learner"] == "boosting"
    assert np.isnan(trace(page, "error", "error before")).all()


@pytest.mark.fails("/scene/")
def test_a_busy_server_is_asked_again_with_growing_pauses_and_a_refusal_is_not(visit):
    page, times = visit(), []

    def answer(status):
        def fulfil(route):
            if route.request.headers["bvlab-urgency"] == "needed":
                times.append(time.monotonic())
            route.fulfill(status=status)

        page.unroute_all()
        page.route(SCENES, fulfil)

    answer(503)
    page.get_by_role("combobox", name="Problem").select_option("step")
    page.wait_for_timeout(4500)
    assert 3 <= len(times) <= 6
    assert times[2] - times[1] > 0.75
    answer(500)
    expect(page.locator(".bv-status")).to_contain_text("could not be computed")
    count = len(times)
    page.wait_for_timeout(3200)
    assert len(times) == count


def test_a_labelled_preview_stands_in_while_the_exact_picture_is_held_up(visit):
    page, held = visit("/?datasets=1000"), []
    page.route(re.compile(r"/scene/(?!.*draft=1)"), lambda route: held.append(route))
    page.get_by_role("button", name="New draw").dispatch_event("click")
    expect(page.get_by_text("Preview from")).to_be_visible()
    held[-1].continue_()
    expect(page.get_by_text("Preview from")).to_be_hidden()
    page.unroute_all(behavior="ignoreErrors")
