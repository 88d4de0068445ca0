"""What a visitor sees and does on a scene."""

from urllib.parse import parse_qsl, urlsplit

import numpy as np

from bvlab.views.menu import SECTIONS
from tools.harness import wait_for_scene


def slider(page, name="Complexity"):
    return page.get_by_role("slider", name=name).first


def settle(page):
    """Like the readers below, it takes a page or a part of one, such as a lecture's step."""
    page = getattr(page, "page", page)
    page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))")
    wait_for_scene(page)


def term(page, name, index=0):
    settle(page)
    text = page.locator(f'[data-term="{name}"] b').nth(index).inner_text()
    return float(text.replace("−", "-").replace(",", "").rstrip("%"))


def plot(page, chart):
    return page.locator(f'[data-chart="{chart}"] .bv-plot')


def trace(page, chart, name):
    """The (x, y) arrays of one trace."""
    settle(page)
    script = """(plot, name) => {
        const { x, y } = plot.data.find((trace) => trace.name === name);
        return [[...x], [...y]];
    }"""
    return np.array(plot(page, chart).evaluate(script, name), float)


def pixel(page, chart, x, y):
    """Where the point (x, y) of a chart's own axes is in the window."""
    plot(page, chart).scroll_into_view_if_needed()
    script = """(plot, [x, y]) => {
        const [{ left, top }, { xaxis, yaxis }] = [plot.getBoundingClientRect(), plot._fullLayout];
        return [left + xaxis._offset + xaxis.d2p(x), top + yaxis._offset + yaxis.d2p(y)];
    }"""
    return plot(page, chart).evaluate(script, [float(x), float(y)])


def click_at(page, chart, x, y):
    page.mouse.click(*pixel(page, chart, x, y))


def link(page):
    page.wait_for_timeout(300)
    return dict(parse_qsl(urlsplit(page.url).query))


def sentence(page, index=0):
    settle(page)
    return page.locator(".bv-sentence").nth(index).inner_text()


def reading(page, name="Complexity"):
    return slider(page, name).get_attribute("aria-valuetext")


def grab(page, name):
    """Takes a slider by its handle. Gives a function that drags it to a share of the track."""
    slider(page, name).scroll_into_view_if_needed()
    box = slider(page, name).bounding_box()

    def move(share):
        page.mouse.move(box["x"] + 11 + share * (box["width"] - 22), box["y"] + box["height"] / 2)

    move(int(slider(page, name).input_value()) / 1000)
    page.mouse.down()
    return move


def picture(page):
    """The settings that made the picture on screen."""
    return dict(parse_qsl(page.locator(".bv-scene").get_attribute("data-picture")))


def axis_range(page, chart, axis="yaxis"):
    return plot(page, chart).evaluate(f"(plot) => plot._fullLayout.{axis}.range")


def navigate(page, title):
    """Goes to a page as a visitor does."""
    page.evaluate("document.querySelector('.bv-scene').classList.add('left')")
    (section,) = [name for name, pages in SECTIONS.items() if title in dict(pages.values())]
    if section:
        page.get_by_test_id("stTopNavSection").filter(has_text=section, visible=True).first.click()
    page.get_by_role("menuitem" if section else "link", name=title, exact=True).first.click()
    page.wait_for_selector(".bv-scene:not(.left)")
    wait_for_scene(page)


def bottom(locator):
    box = locator.bounding_box()
    return box["y"] + box["height"]


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def labels(page, chart, name):
    settle(page)
    script = "(plot, name) => plot.data.find((trace) => trace.name === name && trace.text).text"
    return plot(page, chart).evaluate(script, name)
