import re

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.browser.reading import bottom, link, plot, press, reading, slider, term, trace
from tests.lecture.test_format import EXAMPLE
from tests.views.reading import shipped
from tools.harness import SERVE, serving, wait_for_scene

STEPS = shipped("lecture").steps


def present(page):
    wait_for_scene(page)
    return page.locator(".bv-present")


def place(page):
    return int(link(page)["step"]), int(link(page)["beat"])


def spread(step, chart, mark):
    return np.nanvar(trace(step, chart, mark)[1].reshape(20, -1)[:, :-1], axis=0).mean()


def miss(step):
    return np.mean((trace(step, "fits", "mean fit")[1] - trace(step, "fits", "truth")[1]) ** 2)


def terms(step, *names):
    return np.array([term(step, name) for name in names])


def lowest(step, chart, mark):
    return trace(step, chart, mark)[1].argmin()


# For each step with an answer: what to read off the screen, and what the answer says of the
# readings before and after its press.
ANSWERS = {
    1: (lambda s: trace(s, "function", "fit")[1], lambda a, b: np.abs(a - b).max() > 0.2),
    3: (
        lambda s: (miss(s), spread(s, "fits", "fits"), reading(s)),
        lambda a, b: b[0] < a[0] / 20 and b[1] > 5 * a[1] and b[2] == "k = 1",
    ),
    7: (
        lambda s: (
            plot(s, "parabola").count()
            and [trace(s, "parabola", m) for m in ("parabola", "truth", "guess")]
        ),
        lambda a, b: not a and b[0][0, b[0][1].argmin()] == b[1][0, 0] == b[2][0, 0],
    ),
    11: (
        lambda s: [trace(s, "error", m)[1] for m in ("error", "bias²", "variance", "training")],
        lambda a, b: (
            np.isnan(a).all()
            and 0 < b[0].argmin() < len(b[0]) - 1
            and np.diff(b[1]).max() < 1e-3
            and min(np.diff(b[2]).min(), -np.diff(b[3]).max()) > -1e-3
        ),
    ),
    14: (
        lambda s: terms(s, "bias²", "variance"),
        lambda a, b: a[0] > 5 * a[1] and b[1] > 10 * b[0] and b[1] > 5 * a[1],
    ),
    17: (lambda s: trace(s, "curve", "training"), lambda a, b: b[0, b[1].argmin()] == 0),
    18: (
        lambda s: (trace(s, "curve", "true risk")[1], lowest(s, "curve", "validation")),
        lambda a, b: np.isnan(a[0]).all() and b[0][b[1]] < 1.1 * b[0].min(),
    ),
    19: (
        lambda s: s.locator(".bv-sentence").inner_text(),
        lambda a, b: "k-NN has the lower mean" in a and "chose k-NN, and was right" in b,
    ),
    20: (
        lambda s: (terms(s, "bias²", "variance", "noise"), trace(s, "error", "best")[0, 0]),
        lambda a, b: abs(b[0] - a[0])[0] < 0.0011 and (b[0] > 2 * a[0])[1:].all() and b[1] < a[1],
    ),
    21: (
        lambda s: (terms(s, "bias²", "variance", "noise"), trace(s, "error", "best")[0, 0]),
        lambda a, b: (a[0] - b[0]).argmax() == 1 and b[1] > a[1],
    ),
    22: (
        lambda s: terms(s, "model bias²", "variance"),
        lambda a, b: b[0] < a[0] / 20 and b[1] > 2 * a[1],
    ),
}


def test_page_down_alone_gives_the_whole_lecture_and_every_answer_is_on_screen(visit):
    page, checked = visit("/lecture?projector=1", (1366, 768)), set()
    page.emulate_media(reduced_motion="reduce")
    for number, step in enumerate(STEPS, start=1):
        before = None
        for index, beat in enumerate(step.beats):
            expect(page).to_have_url(re.compile(f"step={number}&beat={index}&projector=1$"))
            expect(page.get_by_role("heading", level=1)).to_have_text(step.headline)
            shown = present(page)
            assert bottom(shown.locator(".bv-pager")) <= 768
            if number in ANSWERS and index == step.answer - 1:
                expect(shown.locator(".bv-latest > .bv-answer")).to_be_hidden()
                before = ANSWERS[number][0](shown)
            if beat.kind == "answer":
                expect(shown.locator(".bv-latest > .bv-answer")).to_have_count(int(bool(beat.says)))
                assert ANSWERS[number][1](before, ANSWERS[number][0](shown)), step.headline
                checked.add(number)
            if index == len(step.beats) - 1:
                assert PLAYED_THROUGH.get(number, bool)(shown), step.headline
            page.keyboard.press("PageDown")
    assert checked == set(ANSWERS)


def test_the_second_lecture_fits_the_projector_and_marks_a_choice_only_when_asked(visit):
    page = visit("/lecture_2?projector=1", (1366, 768))
    page.emulate_media(reduced_motion="reduce")
    for number, step in enumerate(shipped("lecture_2").steps, start=1):
        for index, beat in enumerate(step.beats):
            expect(page).to_have_url(re.compile(f"step={number}&beat={index}&projector=1$"))
            shown = present(page)
            assert bottom(shown.locator(".bv-pager")) <= 768
            if beat.options:
                expect(shown.locator(".bv-options details:visible")).to_have_count(3)
                expect(shown.locator(".bv-right:visible")).to_have_count(0)
            elif index and step.beats[index - 1].options:
                expect(shown.locator(".bv-right:visible")).to_have_count(1)
            page.keyboard.press("PageDown")


def count(step, chart, mark):
    return np.isfinite(trace(step, chart, mark)[1]).sum()


PLAYED_THROUGH = {
    5: lambda s: count(s, "distributions", "predictions") == count(s, "function", "dataset") == 100,
    9: lambda s: s.locator(".bv-proof p:visible").count() == 7,
    12: lambda s: s.locator(".bv-sentence").inner_text().startswith("Overfitting"),
    13: lambda s: count(s, "board", "darts") == 60,
    16: lambda s: reading(s) == "k = 1",
    19: lambda s: reading(s, "Turn") == "5 of 5",
}


def test_page_up_undoes_a_press_and_finds_a_step_as_it_was_left(visit):
    page = visit("/lecture?step=3&projector=1")
    for key, where, k in [
        ("PageDown", (3, 1), "k = 1"),
        ("PageUp", (3, 0), "k = 35"),
        ("ArrowRight", (3, 1), "k = 1"),
    ]:
        page.keyboard.press(key)
        assert (place(page), reading(present(page))) == (where, k)
    slider(present(page)).click()
    left = reading(present(page))
    page.keyboard.press("ArrowRight")
    expect(page).to_have_url(re.compile("step=4"))
    page.keyboard.press("PageUp")
    assert (place(page), reading(present(page))) == ((3, 1), left)
    expect(present(page).locator(".bv-latest > .bv-answer")).to_be_visible()
    page.reload()
    assert (reading(present(page)), place(page)) == (left, (3, 1))


@pytest.mark.fails("/scene/")
def test_presses_that_get_no_answer_are_dropped(visit):
    page = visit("/lecture?step=15&projector=1")
    page.route("**/scene/**", lambda route: route.abort())
    # No picture may come from an earlier test's cache, or slip out before the route holds.
    page.context.new_cdp_session(page).send("Network.clearBrowserCache")
    while page.evaluate("fetch('./scene/').then(() => true, () => false)"):
        page.wait_for_timeout(50)
    for _ in range(5):
        page.keyboard.press("PageDown")
        page.wait_for_timeout(100)
    expect(page.get_by_text("No connection to the server. Press again")).to_be_visible()
    assert place(page) == (16, 1)
    page.unroute_all()
    page.wait_for_timeout(1000)
    page.keyboard.press("PageDown")
    assert place(page) == (16, 2)


def test_the_full_page_has_the_same_picture_and_the_next_step_still_starts_as_written(visit):
    page = visit("/lecture?step=4&beat=1&projector=1")
    before = trace(present(page), "regions", "region 0")
    present(page).get_by_role("link", name="Open the full page").click()
    page.wait_for_url("**/classification?*")
    wait_for_scene(page)
    assert trace(page, "regions", "region 0") == pytest.approx(before, nan_ok=True)
    page.go_back()
    wait_for_scene(page)
    page.keyboard.press("PageDown")
    assert link(page) == {"step": "5", "beat": "0", "projector": "1"}
    expect(present(page).locator(".bv-now")).to_have_text("1 Training set")


def test_a_released_link_opens_with_its_answer_out(visit):
    step = present(visit("/lecture?step=14&complexity=5&thrown=20&dart=0&reveal=1"))
    expect(step.locator(".bv-latest > .bv-answer")).to_be_in_viewport()
    assert (reading(step), count(step, "board", "darts")) == ("k = 5", 20)


def test_the_reveal_lays_the_curve_over_a_sketch(visit):
    page = visit("/lecture?step=11&projector=1")
    page.mouse.move(200, 200)
    page.mouse.down()
    for x, y in ((600, 500), (1100, 300)):
        page.mouse.move(x, y, steps=3)
    page.mouse.up()
    page.keyboard.press("PageDown")
    expect(present(page).locator(".bv-latest > .bv-answer")).to_be_visible()
    assert count(present(page), "error", "error") == 50
    box = present(page).locator(".bv-sketch path").evaluate("(p) => p.getBoundingClientRect()")
    assert [box[side] for side in ("left", "top", "right", "bottom")] == pytest.approx(
        [200, 200, 1100, 500], abs=4
    )


def test_the_article_has_text_beside_each_figure_and_its_link_follows_the_scroll(visit):
    page = visit("/lecture")
    expect(page.get_by_role("heading", level=2)).to_have_count(len(STEPS))
    page.get_by_role("region", name=STEPS[7].headline).evaluate("(e) => e.scrollIntoView()")
    assert place(page) == (8, 0)
    step = present(page)
    expect(step.locator("math").first).to_be_in_viewport()
    assert (
        step.locator(".bv-words").bounding_box()["x"] + 200
        < plot(step, "parabola").bounding_box()["x"]
    )
    press(page, "Projector")
    expect(page.get_by_role("heading", level=1)).to_have_text(STEPS[7].headline)


def test_the_tour_on_a_phone(visit):
    page = visit("/", (390, 780))
    page.get_by_role("link", name="New to this?").click()
    for step in shipped("start").steps:
        expect(page.get_by_role("heading", name=step.headline)).to_be_in_viewport(ratio=1)
        shown = present(page)
        control = shown.locator(".bv-scene :is(input, button:not(.bv-play)):visible").first
        expect(control).to_be_in_viewport()
        before = shown.locator(".bv-plot").inner_html()
        control.click()
        page.wait_for_timeout(200)
        assert present(page).locator(".bv-plot").inner_html() != before
        shown.get_by_role("button", name="Next").click(force=True)


def test_on_a_phone_a_beats_charts_words_and_buttons_share_the_window(visit):
    step = present(visit("/lecture_2?step=3&beat=1", (390, 844)))
    top = step.locator(".bv-chart").first.bounding_box()["y"]
    assert bottom(step.locator(".bv-pager")) - top < 780


def test_a_lecturers_own_file_shows_its_edits_and_its_mistakes_on_reload(visit, tmp_path):
    file = tmp_path / "class.md"
    file.write_text(EXAMPLE.replace("Deeper", "<img src=/x onerror=alert(1)>"), "utf-8-sig")
    with serving([*SERVE, "--lecture", file]) as server:
        page = visit(f"{server.url}/lecture")
        expect(page.get_by_role("heading", level=2)).to_have_text(
            "<img src=/x onerror=alert(1)> trees"
        )
        page.keyboard.press("PageDown")
        assert (place(page), reading(present(page))) == ((1, 1), "depth = 10")
        file.write_text(EXAMPLE.replace("complexity=10", "complexity=7, noise=1"))
        page.reload()
        assert (reading(present(page)), term(page, "noise")) == ("depth = 7", 1)
        file.write_text(EXAMPLE.replace("fits, sum", "fits, summ"))
        page.reload()
        expect(page.get_by_text("Line 6: “summ” is not a chart")).to_be_visible(timeout=20_000)
        page.goto("about:blank")
