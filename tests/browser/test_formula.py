import numpy as np
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect

from tests.browser.reading import link, navigate, picture, press, trace
from tools.harness import choose, new_scene


def truth_is(page, function, chart="fits"):
    x, y = trace(page, chart, "truth")
    assert_allclose(y, function(x), atol=1e-5)


@pytest.mark.fails("/scene/")
def test_a_typed_formula_lives_in_the_link_and_a_typo_leaves_the_picture(visit):
    page = visit("/?datasets=20")
    choose(page, "Problem", "Your formula")
    field = page.get_by_role("textbox", name="Formula")
    with new_scene(page):
        field.fill("3x^2 + 1")
    field.fill("sinn(x)")
    field.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("'sinn' is not known")
    expect(field).to_have_value("sinn(x)")
    truth_is(page, lambda x: 3 * x**2 + 1)
    assert link(page)["f"] == picture(page)["f"] == "3x^2 + 1"
    truth_is(visit(page.url), lambda x: 3 * x**2 + 1)
    navigate(page, "Darts")
    truth_is(page, lambda x: 3 * x**2 + 1, "function")
    choose(page, "Problem", "Smooth wave")
    assert "f" not in link(page)
    truth_is(page, lambda x: np.sin(4.4 * x + 0.7), "function")


@pytest.mark.fails("/scene/")
def test_links_with_formulas(visit):
    truth_is(visit("/?f=1+x"), lambda x: 1 + x)
    truth_is(visit("/?f=abs%28x%29+%3E+0.5"), lambda x: abs(x) > 0.5)
    expect(visit("/?f=1/x").get_by_role("alert")).to_contain_text("passes ±1,000,000 at x = 0")


@pytest.mark.fails("/scene/")
def test_a_formula_is_typeset_and_its_box_never_holds_another_than_the_picture(visit):
    page = visit("/?f=1/(2%2Bx)&datasets=20")
    assert page.locator(".bv-typeset mfrac").text_content() == "12+x"
    field = page.get_by_role("textbox", name="Formula")
    field.fill("1/x")
    field.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("passes")
    press(page, "More")
    press(page, "Pin this curve")
    expect(field).to_have_value("1/(2+x)")


def test_a_dragged_point_goes_with_its_problem(visit):
    page = visit("/?f=10x%2B20&point=3~0.5~27&datasets=20")
    choose(page, "Problem", "Smooth wave")
    assert "point" not in link(page)
    assert trace(page, "fits", "dataset")[1].max() < 4


def test_settings_outlast_a_visit_to_a_classic_figure(visit):
    page = visit("/?noise=0.8&learner=tree&datasets=20")
    page.get_by_role("link", name="Three penalties").click()
    page.wait_for_selector("[data-chart=middling]")
    navigate(page, "Tradeoff")
    assert (link(page)["noise"], link(page)["learner"]) == ("0.8", "tree")
