"""The pages in Chromium, with a real mouse. Run with `python -m benchmarks.browser [NAME ...]`."""

import re
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from playwright.sync_api import Browser, Frame, Locator, Page

from benchmarks.timing import header, row
from tools.harness import chromium, jupyter_lab, new_scene, run_notebook, serving, wait_for_scene

DRAGGED = {"Tradeoff": "", "Darts": "darts", "One point": "one_point", "Folds": "validation"}
LEARNERS = ("knn", "tree", "polynomial")
FITTED = (*LEARNERS, "ridge", "lasso", "bagged_trees", "boosting", "network")
SLIDERS = ("Noise", "Training-set size", "Number of datasets")
REMEDIES = ("rows", "penalty", "bagging", "boosting", "stopping", "useless")
OTHERS = {
    **{name: f"{path}?" for name, path in DRAGGED.items()},
    "Tradeoff, spline": "?learner=spline",
    **{f"One model, {key}": f"fit?learner={key}" for key in FITTED},
    "One model, learning curve": "fit?view=learning_curve",
    "One model, two weights": "fit?view=zeros",
    "Model space": "model_space?",
    "Classification, k-NN": "classification?",
    "Classification, tree, three classes": "classification?learner=tree&problem=pinwheel",
    **{f"Validation, {view}": f"validation?view={view}" for view in ("duel", "replay", "leak")},
    **{f"Remedies, {view}": f"remedies?answer=1&view={view}" for view in REMEDIES},
    "Double descent": "double_descent?",
}
_OWN = "x~y~" + "_".join(f"{n}_{n * n % 97 + n}" for n in range(300))
POINTS = {
    **{f"Tradeoff, {key}": f"?learner={key}" for key in LEARNERS},
    **{f"One model, {key}": f"fit?learner={key}" for key in FITTED},
    **{f"300 of one’s own, {key}": f"fit?learner={key}&points={_OWN}" for key in FITTED},
}
LARGEST = "n=1000&datasets=1000&noise=1.5"

# Notes the time of the last input, and of each frame that is painted after a drawing.
WATCH = """() => {
    const scene = document.querySelector(".bv-scene");
    window.paints = [];
    for (const type of ["input", "click", "pointerup"]) {
        addEventListener(type, () => (window[`${type}At`] = performance.now()), true);
    }
    new MutationObserver(() => {
        const drawn = performance.now();
        requestAnimationFrame(() => {
            const { picture, state } = scene.dataset;
            setTimeout(() => paints.push({ drawn, at: performance.now(), picture, state }));
        });
    }).observe(scene, { attributeFilter: ["data-paints"] });
}"""
_FINAL = """(since) => {
    const { picture } = document.querySelector(".bv-scene").dataset;
    const exact = paints.filter((paint) => paint.picture === picture && paint.state === "ready");
    return (exact.find((paint) => paint.drawn >= window[since]) ?? exact.at(-1)).at - window[since];
}"""
_PICTURES = "new Set(paints.filter((p) => p.at < pointerupAt).map((p) => p.picture)).size"
_PRESS = """async () => {
    const present = () => document.querySelector(".bv-present");
    const place = () => present().querySelector(".bv-pager span").textContent;
    const [step, before, start] = [present(), place(), performance.now()];
    dispatchEvent(new KeyboardEvent("keydown", { key: "PageDown" }));
    do await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    while (place() === before || !present().querySelector("[data-state=ready][data-picture]"));
    return [present() !== step, performance.now() - start];
}"""


@contextmanager
def cold_visit(browser: Browser, path: str) -> Iterator[Page]:
    """A new server and an empty browser cache."""
    with (
        serving() as server,
        browser.new_context(viewport={"width": 1920, "height": 1080}) as fresh,
    ):
        page = fresh.new_page()
        page.goto(f"{server.url}/{path}")
        wait_for_scene(page)
        page.evaluate(WATCH)
        yield page


def milliseconds(page: Page, since: str, act: Callable[[], object]) -> float:
    """From the input that `act` causes to the first painted frame of the exact picture."""
    page.evaluate("paints.length = 0")
    with new_scene(page):
        act()
    page.wait_for_timeout(100)
    return max(float(page.evaluate(_FINAL, since)), 0)


def mouse_to(page: Page, slider: Locator) -> Callable[[float], None]:
    box = slider.bounding_box()
    assert box
    return lambda share: page.mouse.move(box["x"] + 12 + share * (box["width"] - 24), box["y"] + 15)


def drag(page: Page, name: str, frame: Frame | None = None) -> tuple[int, float, float]:
    """Pictures in a steady 2 s drag, the wait after release, and the time of a stop seen before."""
    view = frame or page.main_frame
    move = mouse_to(page, view.get_by_role("slider", name=name))
    move(0)
    view.evaluate("paints.length = 0")
    page.mouse.down()
    start = time.perf_counter()
    while (share := (time.perf_counter() - start) / 2) < 1:
        move(share)
    move(1)
    page.mouse.up()
    pictures = view.evaluate(_PICTURES)
    wait_for_scene(view)
    page.wait_for_timeout(100)
    release = max(view.evaluate(_FINAL, "pointerupAt"), 0)

    page.mouse.down()
    again = []
    for seen_before, share in product((False, True), (0.2, 0.4, 0.6, 0.8, 0.5)):
        view.evaluate("paints.length = 0")
        move(share)
        page.wait_for_timeout(150 if seen_before else 300)
        again += [view.evaluate("paints[0].at - inputAt")] if seen_before else []
    page.mouse.up()
    wait_for_scene(view)
    return pictures, release, statistics.median(again)


def other_changes(page: Page) -> list[float]:
    """New draws, problems and learners, with no hand near the control to warn of them."""
    draw = page.get_by_role("button", name=re.compile("New d"))
    times = [milliseconds(page, "clickAt", lambda: draw.dispatch_event("click")) for _ in range(5)]
    problems = page.get_by_role("combobox", name="Problem")
    for index in (1, 2) if problems.count() else ():
        times.append(milliseconds(page, "inputAt", partial(problems.select_option, index=index)))
    return times


def complexity_step(page: Page) -> str:
    """The time that a step's redrawing takes, which must fit in a frame of 16.7 ms."""
    slider = page.get_by_role("slider", name=re.compile("Complexity|Ensemble size|^Penalty$")).last
    if not slider.count():
        return "none"
    times = []
    for key in ["ArrowLeft", "ArrowRight"] * 10:
        slider.press(key)
        page.wait_for_timeout(40)
        times.append(page.evaluate("paints.at(-1).drawn - inputAt"))
    return f"{statistics.median(times):.0f} ms"


def measure_drags(browser: Browser, name: str, learner: str) -> None:
    with cold_visit(browser, f"{DRAGGED[name]}?learner={learner}") as page:
        home, drags = page.url, []
        for slider in SLIDERS:
            drags.append(drag(page, slider))
            page.goto(home)
            wait_for_scene(page)
            page.evaluate(WATCH)
        changes, learners = other_changes(page), page.get_by_role("combobox", name="Learner")
        other = "tree" if learner == "knn" else "knn"
        page.goto(f"{home.partition('?')[0]}?learner={other}&seed=99")
        wait_for_scene(page)
        page.evaluate(WATCH)
        switch = milliseconds(page, "inputAt", partial(learners.select_option, learner))
    row(
        f"{name}, {learner}",
        *_drag_cells(drags),
        f"{statistics.median(changes):.0f}, {max(changes):.0f}",
        f"{switch:.0f}",
    )


def measure_notebook(browser: Browser, learner: str) -> None:
    """The same drags in JupyterLab, each on a view of its own."""
    cell = f"import bvlab; bvlab.explore({learner!r})"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for _ in SLIDERS])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python"}
    with TemporaryDirectory() as folder, jupyter_lab(Path(folder)) as address:
        nbformat.write(notebook, Path(folder, "drags.ipynb"))
        page, drags = browser.new_page(viewport={"width": 1920, "height": 1080}), []
        page.goto(address.format("drags.ipynb"))
        run_notebook(page)
        for place, slider in enumerate(SLIDERS):
            frame = page.locator("iframe[title=bvlab]").nth(place)
            frame.scroll_into_view_if_needed()
            view = frame.element_handle().content_frame()
            assert view
            wait_for_scene(view)
            frame.evaluate("(frame) => frame.scrollIntoView()")
            page.wait_for_timeout(1500)
            view.evaluate(WATCH)
            drags.append(drag(page, slider, view))
        page.close()
    row(f"Notebook, {learner}", *_drag_cells(drags), "", "")


def _drag_cells(drags: list[tuple[int, float, float]]) -> tuple[str, str, str]:
    pictures, releases, again = zip(*drags, strict=True)
    waits = ", ".join(f"{each:.0f}" for each in releases)
    return ", ".join(map(str, pictures)), waits, f"{max(again):.0f}"


def measure_scene(browser: Browser, name: str) -> None:
    with cold_visit(browser, OTHERS[name]) as page:
        step, changes = complexity_step(page), other_changes(page)
        sent = page.evaluate(
            "performance.getEntriesByType('resource')"
            ".findLast((entry) => entry.name.includes('/scene/')).encodedBodySize"
        )
        page.goto(f"{page.url}&{LARGEST}")
        wait_for_scene(page)
        page.evaluate(WATCH)
        draw = page.get_by_role("button", name=re.compile("New d"))
        slowest = milliseconds(page, "clickAt", lambda: draw.dispatch_event("click"))
    largest = f"{slowest / 1000:.1f} s"
    row(name, step, f"{statistics.median(changes):.0f} ms", f"{sent / 1000:.0f} kB", largest)


def measure_point(browser: Browser, name: str, path: str) -> None:
    with cold_visit(browser, path) as page:
        box = page.locator(".bv-handle").first.bounding_box()
        assert box
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        page.mouse.move(x, y)
        page.mouse.down()
        start = time.perf_counter()
        while (share := (time.perf_counter() - start) / 2) < 1:
            page.mouse.move(x + 100 * share, y + 300 * share)
        page.mouse.up()
        wait_for_scene(page)
        page.wait_for_timeout(100)
        release = max(page.evaluate(_FINAL, "pointerupAt"), 0)
        row(name, page.evaluate(_PICTURES), f"{release:.0f} ms")


def measure_lecture(browser: Browser, key: str) -> None:
    """Every press, a second after the last, until the first frame that shows it."""
    with cold_visit(browser, f"{key}?projector=1") as page:
        times: dict[bool, list[float]] = {True: [], False: []}
        while page.locator(".bv-present .bv-primary[aria-disabled=false]").count():
            page.wait_for_timeout(1000)
            new_step, waited = page.evaluate(_PRESS)
            times[new_step].append(waited)
    row(
        key,
        *(
            f"{statistics.median(t):.0f}, {max(t):.0f}" if t else "none"
            for t in (times[False], times[True])
        ),
    )


def wanted(name: str) -> bool:
    return any(word.lower() in name.lower() for word in sys.argv[1:] or [""])


if __name__ == "__main__":
    with chromium() as opened:
        header(
            "Drags",
            "Pictures in 2 s: noise, n, datasets",
            "Exact after release, ms",
            "Stop seen before, ms",
            "New draw or problem: median, slowest, ms",
            "Other learner, ms",
        )
        dragged = [*product(DRAGGED, LEARNERS), ("Tradeoff", "lasso"), ("Tradeoff", "network")]
        for page_name, key in dragged:
            if wanted(f"drags {page_name} {key}"):
                measure_drags(opened, page_name, key)
        for key in filter(lambda key: wanted(f"drags notebook {key}"), LEARNERS):
            measure_notebook(opened, key)
        header("A dragged point", "Pictures in 2 s", "Exact after release")
        for name, path in POINTS.items():
            if wanted(f"point {name}"):
                measure_point(opened, name, path)
        header("Lecture", "A beat: median, slowest, ms", "A new step: median, slowest, ms")
        for key in filter(lambda key: wanted(f"presses {key}"), ("lecture", "lecture_2", "start")):
            measure_lecture(opened, key)
        header("Scene", "Complexity step", "New scene", "Sent", "Every slider at its maximum")
        for scene in OTHERS:
            if wanted(f"scenes {scene}"):
                measure_scene(opened, scene)
