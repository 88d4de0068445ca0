"""The pages in Chromium. Run with `python -m benchmarks.browser [PAGE ...]`."""

import statistics
import sys
from dataclasses import dataclass

from playwright.sync_api import Browser, Page

from benchmarks.timing import header, memory_samples, row
from tools.harness import chromium, new_scene, serving, wait_for_scene

LARGEST = "n=1000&datasets=1000&noise=1.5"
REMEDIES = ("rows", "penalty", "bagging", "boosting", "useless")
SCENES = {
    "Tradeoff, k-NN": "?learner=knn",
    "Tradeoff, tree": "?learner=tree",
    "Tradeoff, polynomial": "?learner=polynomial",
    "Darts": "darts?learner=knn",
    "One point": "one_point?learner=knn",
    "Classification, k-NN": "classification?learner=knn",
    "Classification, tree, three classes": "classification?learner=tree&problem=pinwheel",
    "Validation, folds": "validation?view=folds",
    "Validation, duel": "validation?view=duel",
    "Validation, replay": "validation?view=replay",
    "Validation, leak": "validation?view=leak",
    "Your data, example": "your_data?learner=knn",
    **{f"Remedies, {view}": f"remedies?answer=1&view={view}" for view in REMEDIES},
    "Double descent": "double_descent?penalty=0",
}

# Each returns the milliseconds from an input to the first frame painted after its redraw.
_AFTER_PAINT = """(attribute, act) => new Promise((done) => {
    const watcher = new MutationObserver(() => {
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
    });
    watcher.observe(document.querySelector(".bv-scene"), { attributeFilter: [attribute] });
    const start = performance.now();
    act();
})"""
_DRAG_STEP = f"""(step) => ({_AFTER_PAINT})("data-updated", () => {{
    const slider = document.querySelector(".bv-slider input");
    slider.value = step % (Number(slider.max) + 1);
    slider.dispatchEvent(new Event("input"));
}})"""
_NEW_DRAW = f"""() => ({_AFTER_PAINT})("data-shown", () => {{
    [...document.querySelectorAll("button")].find((b) => b.innerText === "New draw").click();
}})"""


@dataclass
class Visit:
    page: Page
    received: int = 0

    def count(self, frame: bytes | str) -> None:
        self.received += len(frame)

    def new_draw(self) -> tuple[float, int]:
        """The milliseconds and bytes that an uncached scene takes."""
        self.received = 0
        with new_scene(self.page):
            milliseconds = self.page.evaluate(_NEW_DRAW)
        self.page.wait_for_timeout(200)
        return milliseconds, self.received


def visit(browser: Browser, url: str) -> Visit:
    opened = Visit(browser.new_page(viewport={"width": 1920, "height": 1080}))
    opened.page.on("websocket", lambda socket: socket.on("framereceived", opened.count))
    opened.page.goto(url)
    wait_for_scene(opened.page)
    return opened


def measure(browser: Browser, name: str, path: str) -> None:
    with serving() as server:
        usual = visit(browser, f"{server.url}/{path}")
        drag = "none"
        if usual.page.locator(".bv-slider").count():
            steps = [usual.page.evaluate(_DRAG_STEP, step) for step in range(50)]
            drag = f"{statistics.median(steps):.0f} ms"
        times, sizes = zip(*(usual.new_draw() for _ in range(7)), strict=True)
        usual.page.close()
        with memory_samples(server.process.pid) as memory:
            largest = visit(browser, f"{server.url}/{path}&{LARGEST}")
            slowest = largest.new_draw()[0]
        largest.page.close()
    row(
        name,
        drag,
        f"{statistics.median(times):.0f} ms",
        f"{max(sizes) / 1000:.0f} kB",
        f"{slowest / 1000:.1f} s, +{max(memory) - memory[0]:.0f} MB",
    )


if __name__ == "__main__":
    header("Scene", "Drag step", "New scene", "Sent", "Every slider at its maximum")
    with chromium() as opened_browser:
        for scene, link in SCENES.items():
            if any(word.lower() in scene.lower() for word in sys.argv[1:] or [""]):
                measure(opened_browser, scene, link)
