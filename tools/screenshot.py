"""Retakes the pictures of the README and the docs. Run with `python -m tools.screenshot`."""

import io

import numpy as np
from PIL import Image
from playwright.sync_api import Page

from tools.harness import ROOT, chromium, serving, wait_for_scene

WIDTH, HEIGHT = 1200, 700
STILLS = {
    "fit": "fit?learner=lasso&degree=9&n=30",
    "lecture": "lecture_2?step=1&beat=1&projector=1",
    "your-data": "your_data",
}


def shot(page: Page) -> Image.Image:
    wait_for_scene(page)
    return Image.open(io.BytesIO(page.screenshot()))


def animate_complexity(page: Page) -> None:
    wait_for_scene(page)
    track, frames = page.get_by_role("slider", name="Complexity").bounding_box(), []
    assert track
    for share in np.linspace(0.03, 0.97, 9):
        page.mouse.click(track["x"] + share * track["width"], track["y"] + track["height"] / 2)
        frames.append(shot(page))
    frames += frames[-2:0:-1]
    frames[0].save(
        ROOT / "docs" / "tradeoff.webp", append_images=frames[1:], duration=550, quality=60
    )


if __name__ == "__main__":
    with serving() as server, chromium() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
        page.goto(f"{server.url}/?complexity=50")
        animate_complexity(page)
        for name, path in STILLS.items():
            page.goto(f"{server.url}/{path}")
            shot(page).save(ROOT / "docs" / f"{name}.webp", quality=75)
