"""Retakes the README's animation. Run with `python -m tools.screenshot`."""

import io

import numpy as np
from PIL import Image

from tools.harness import ROOT, chromium, serving, wait_for_scene

WIDTH, HEIGHT = 1200, 700

if __name__ == "__main__":
    with serving() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        page.goto(f"{server.url}/?complexity=50")
        wait_for_scene(page)
        track, frames = page.get_by_role("slider", name="Complexity").bounding_box(), []
        assert track
        for share in np.linspace(0.03, 0.97, 9):
            page.mouse.click(track["x"] + share * track["width"], track["y"] + track["height"] / 2)
            wait_for_scene(page)
            frames.append(Image.open(io.BytesIO(page.screenshot())))
    frames += frames[-2:0:-1]
    frames[0].save(
        ROOT / "docs" / "tradeoff.webp", append_images=frames[1:], duration=550, quality=60
    )
