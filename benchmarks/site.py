"""A first visit to the app and to the static site, and the site's engine, in Chromium.

Run with `python -m benchmarks.site`. The site comes from a plain file server, so what it sends is
counted as a host that compresses would send it.
"""

import gzip
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page

from benchmarks.browser import LEARNERS, SLIDERS, WATCH, drag, milliseconds
from benchmarks.engine import table
from benchmarks.timing import header, memory_samples, row
from tools.harness import chromium, export, hosting, serving, wait_for_scene

_FIRST_PICTURE = """new MutationObserver(() => (window.firstAt ??= performance.now()))
    .observe(document, { subtree: true, attributeFilter: ["data-paints"] })"""
_FETCHED = """(until) => performance.getEntries().filter((entry) => entry.transferSize)
    .filter((entry) => entry.startTime < (until ?? Infinity))
    .map((entry) => [entry.name, entry.transferSize])"""


def first_visit(browser: Browser, url: str) -> tuple[Page, float]:
    """With an empty cache. Also gives the seconds until its first picture."""
    page = browser.new_page(viewport={"width": 1920, "height": 1080})
    page.add_init_script(_FIRST_PICTURE)
    page.goto(url)
    page.wait_for_function("window.firstAt")
    return page, page.evaluate("firstAt") / 1000


def measure_app(browser: Browser, folder: Path) -> None:
    header("The app", "First picture", "Complete", "Sent, or peak memory")
    with serving() as server:
        page, seconds = first_visit(browser, server.url)
        wait_for_scene(page)
        sent = sum(size for _, size in page.evaluate(_FETCHED, None))
        row("Tradeoff, first visit", f"{seconds:.1f} s", "", f"{sent / 1e6:.2f} MB")
        page.goto(f"{server.url}/your_data?example=wine")
        wait_for_scene(page)
        first, whole = page.evaluate("[firstAt / 1000, performance.now() / 1000]")
        row("Your data, wine", f"{first:.1f} s", f"{whole:.1f} s", "")
        table(100_000, 20).to_csv(large := folder / "large.csv", index=False)
        with memory_samples(server.process.pid, every=0.1) as memory:
            start = time.perf_counter()
            page.locator("input[type=file]").set_input_files(large)
            page.get_by_text("This is an example").wait_for(state="detached", timeout=120_000)
            first = time.perf_counter() - start
            page.get_by_text("with your 100,000 rows").wait_for(timeout=120_000)
        whole = time.perf_counter() - start
        row("Your data, 100,000 × 20", f"{first:.1f} s", f"{whole:.1f} s", f"{max(memory):.0f} MB")
        page.close()


def measure_start(browser: Browser, url: str, folder: Path, path: str) -> None:
    page, seconds = first_visit(browser, f"{url}/{path}")
    files = (
        folder / urlsplit(name).path[1:] for name, _ in page.evaluate(_FETCHED, 1000 * seconds)
    )
    sent = sum(
        len(gzip.compress((f / "index.html" if f.is_dir() else f).read_bytes(), 6)) for f in files
    )
    page.wait_for_selector("html[data-engine=ready]")
    ready = page.evaluate("performance.now()") / 1000
    row(f"/{path}", f"{seconds:.1f} s", f"{sent / 1e6:.2f} MB", f"{ready:.1f} s")
    page.close()


def measure_engine(browser: Browser, url: str, path: str) -> None:
    page, _ = first_visit(browser, f"{url}/{path}")
    page.wait_for_selector("html[data-engine=ready]")
    wait_for_scene(page)
    page.evaluate(WATCH)
    click = partial(page.get_by_role("button", name="New draw").dispatch_event, "click")
    times = [milliseconds(page, "clickAt", click) for _ in range(7)]
    pictures = drag(page, SLIDERS[0])[0] if "learner" in path else ""
    row(f"/{path}", f"{statistics.median(times):.0f} ms", pictures)
    page.close()


if __name__ == "__main__":
    with chromium() as opened, tempfile.TemporaryDirectory() as name, hosting(Path(name)) as host:
        export(Path(name))
        measure_app(opened, Path(name))
        header("The site", "First picture", "Sent until then", "Engine ready")
        for address in ("", "start/", "lecture/"):
            measure_start(opened, host, Path(name), address)
        header("The site's engine", "New scene", "Pictures in a 2 s drag of Noise")
        for address in (*(f"?learner={key}" for key in LEARNERS), "classification/"):
            measure_engine(opened, host, address)
