from urllib.parse import urlsplit

import pytest

from tools.harness import chromium, serving, wait_for_scene

_NONE = pytest.mark.fails().mark


@pytest.fixture(scope="session")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="session")
def server():
    with serving() as started:
        yield started
        assert "Traceback" not in started.log.read_text()


@pytest.fixture(scope="session")
def context(browser):
    """One for all tests, so that its cache spares each of them loading the scripts."""
    return browser.new_context()


@pytest.fixture
def visit(context, request):
    """Opens a page, and afterwards fails the test on any script error or outside request."""
    pages, faults = [], []

    def check_host(call):
        if (
            urlsplit(call.url).scheme.startswith("http")
            and urlsplit(call.url).hostname != "127.0.0.1"
        ):
            faults.append(call.url)

    def check_message(message):
        # On a deep link Streamlit first tries its endpoints under that page, and gets 404.
        expected = ("_stcore", *request.node.get_closest_marker("fails", _NONE).args)
        if message.type == "error" and not any(
            text in message.location["url"] + message.text for text in expected
        ):
            faults.append(message.text)

    def open_page(path="/", size=(1366, 768), theme="light"):
        page = context.new_page()
        pages.append(page)
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.emulate_media(color_scheme=theme)
        page.on("pageerror", faults.append)
        page.on("console", check_message)
        page.on("request", check_host)
        page.goto(path if "://" in path else request.getfixturevalue("server").url + path)
        wait_for_scene(page)
        return page

    yield open_page
    for page in pages:
        faults += page.get_by_test_id("stException").all_inner_texts()
        # Streamlit remembers there whether its sidebar was closed.
        if page.url.startswith("http"):
            page.evaluate("localStorage.clear()")
        page.close()
    assert faults == []
