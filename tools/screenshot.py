"""Retakes the README's picture. Run with `python -m tools.screenshot`."""

from playwright.sync_api import FloatRect

from tools.harness import ROOT, chromium, serving, wait_for_scene

if __name__ == "__main__":
    with serving() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"{server.url}/?complexity=28")
        wait_for_scene(page)
        clip = page.locator(".bv-sentence").bounding_box()
        assert clip
        height = clip["y"] + clip["height"] - 10
        area: FloatRect = {"x": 0, "y": 0, "width": 1366, "height": height}
        page.screenshot(path=ROOT / "docs" / "tradeoff.png", clip=area)
