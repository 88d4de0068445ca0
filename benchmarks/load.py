"""A class of visitors on one server process, on 127.0.0.1.

Run with `python -m benchmarks.load [MINUTES]`; each of the last two parts lasts that long, 5 by
default. A visitor holds a real Streamlit session, and asks the scene route as the browser does.
"""

import asyncio
import itertools
import multiprocessing
import random
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from multiprocessing.synchronize import Event
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
from aiohttp import ClientSession, TCPConnector
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from benchmarks.engine import table
from benchmarks.timing import header, memory_samples, row
from bvlab.server import lectures
from bvlab.views import PAGES
from bvlab.views.settings import Range
from bvlab.web.assets import FOLDER
from tools.harness import chromium, serving, wait_for_scene

_AS_IN_THE_IMAGE = {"MALLOC_ARENA_MAX": "2"}
_DRAGGED = ("tradeoff", "darts", "one_point", "validation")
_SLIDERS = ("noise", "overlap", "n", "datasets")
_SECONDS_A_DRAG = 2
_unused_seeds = itertools.count(1)


class Visitor:
    def __init__(self, http: ClientSession, page: str, link: dict[str, str]) -> None:
        self.http, self.view, self.link = http, PAGES[page].views[0], link
        self.path = f"/{FOLDER}scene/{page}/{self.view.key}"

    async def ask(self, urgency: str = "needed", **changes: str) -> bool:
        """Whether the picture came. Raises on any error."""
        url = f"{self.path}?{urlencode(self.link | changes)}"
        async with self.http.get(url, headers={"Bvlab-Urgency": urgency}) as response:
            await response.read()
            assert response.status in (200, 204, 503), response.status
            return response.status == 200

    async def wait_for(self, **changes: str) -> float:
        started = time.perf_counter()
        async with asyncio.timeout(120):
            while not await self.ask(**changes):
                await asyncio.sleep(1)
        return time.perf_counter() - started

    async def drag(self) -> float:
        """Drags a slider from one random stop to another. Gives the wait after its release."""
        sliders = [s for s in self.view.settings if isinstance(s, Range) and s.name in _SLIDERS]
        slider, started = random.choice(sliders), time.perf_counter()
        first, last = random.sample(range(len(slider.stops)), 2)
        draft = {"draft": "1"} if slider.drafts else {}

        async def follow() -> None:
            asked = None
            while True:
                share = (time.perf_counter() - started) / _SECONDS_A_DRAG
                stop = slider.write(slider.stops[round(first + min(share, 1) * (last - first))])
                if stop == asked:
                    await asyncio.sleep(0.016)
                elif await self.ask("passing", **{slider.name: stop}, **draft):
                    asked = stop
                else:
                    await asyncio.sleep(0.12)

        with suppress(TimeoutError):
            await asyncio.wait_for(follow(), _SECONDS_A_DRAG)
        return await self.wait_for(**{slider.name: slider.write(slider.stops[last])})


@asynccontextmanager
async def visitor(url: str, page: str, **link: str) -> AsyncIterator[Visitor]:
    async with ClientSession(url) as http, http.ws_connect("/_stcore/stream") as socket:
        request = BackMsg()
        request.rerun_script.page_name = page
        await socket.send_bytes(request.SerializeToString())
        while not (
            message := ForwardMsg.FromString(await socket.receive_bytes(timeout=120))
        ).HasField("script_finished"):
            assert not message.delta.new_element.HasField("exception"), "the page failed"
        yield Visitor(http, page, link)


async def arrivals(url: str, count: int = 300, seconds: float = 20) -> list[float]:
    async def arrive(delay: float) -> float:
        await asyncio.sleep(delay)
        started = time.perf_counter()
        async with visitor(url, "tradeoff", seed="999999") as guest:
            await guest.wait_for()
            waited = time.perf_counter() - started
            await asyncio.sleep(seconds - delay)
        return waited

    return await asyncio.gather(*(arrive(random.uniform(0, seconds)) for _ in range(count)))


async def lecture_hall(url: str, count: int = 300) -> list[float]:
    """All follow the lecture together, and ask for each beat within a second of each other."""

    async def fetch(http: ClientSession, path: str) -> float:
        await asyncio.sleep(random.random())
        started = time.perf_counter()
        async with http.get(f"/{FOLDER}scene/{path}") as response:
            assert response.status == 200, response.status
            await response.read()
        return time.perf_counter() - started

    waits: list[float] = []
    async with ClientSession(url, connector=TCPConnector(limit=count)) as http:
        for step in lectures.manifest(lectures.current("lecture"))["steps"][:12]:
            for beat in step["page"]["views"]:
                path = f"{step['page']['key']}/{beat['key']}"
                waits += await asyncio.gather(*(fetch(http, path) for _ in range(count)))
    return waits


async def drags(
    url: str, seconds: float, pages: Sequence[str] = _DRAGGED, count: int = 60, pause: float = 10
) -> list[float]:
    """Every drag has a seed of its own, so nothing is in any cache."""

    async def keep_dragging(page: str, learner: str) -> list[float]:
        await asyncio.sleep(random.uniform(0, pause))
        offered = any(setting.name == "learner" for setting in PAGES[page].views[0].settings)
        async with visitor(url, page, **({"learner": learner} if offered else {})) as guest:
            waits: list[float] = []
            while time.monotonic() < end:
                guest.link["seed"] = str(next(_unused_seeds))
                waits.append(await guest.drag())
                await asyncio.sleep(pause - _SECONDS_A_DRAG - waits[-1])
        return waits

    end = time.monotonic() + seconds
    kinds = itertools.cycle(itertools.product(pages, ("knn", "tree", "polynomial")))
    guests = itertools.starmap(keep_dragging, itertools.islice(kinds, count))
    return [wait for waits in await asyncio.gather(*guests) for wait in waits]


async def beside_the_largest_settings(url: str) -> list[float]:
    async with visitor(url, "tradeoff", n="1000", datasets="1000", compare="1") as hog:
        others = asyncio.create_task(drags(url, 40))
        while not others.done():
            await hog.wait_for(seed=str(next(_unused_seeds)))
        return await others


def _keep_analysing(url: str, uploading: Event, done: Event) -> None:
    """Three visitors, each of whom starts a new analysis as soon as the last has ended."""
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        table(100_000, 20).to_csv(large := Path(folder, "large.csv"), index=False)
        pages = [browser.new_page() for _ in range(3)]
        for page in pages:
            page.goto(f"{url}/your_data")
            wait_for_scene(page)
        uploading.set()
        for page in pages:
            page.locator("input[type=file]").set_input_files(large)
        while not done.wait(1):
            for page in pages:
                if (
                    page.get_by_text("with your 100,000 rows").count()
                    and not page.get_by_role("progressbar").count()
                ):
                    page.get_by_role("button", name="New draw", include_hidden=True).dispatch_event(
                        "click"
                    )


async def default_scenes(url: str, seconds: float) -> list[float]:
    """Every teaching page in turn, with a seed that nothing has cached."""
    waits, end = [], time.monotonic() + seconds
    async with ClientSession(url) as http:
        for page in itertools.takewhile(lambda _: time.monotonic() < end, itertools.cycle(PAGES)):
            waits.append(await Visitor(http, page, {"seed": str(next(_unused_seeds))}).wait_for())
            await asyncio.sleep(0.2)
    return waits


async def beside_large_uploads(url: str) -> list[float]:
    processes = multiprocessing.get_context("spawn")
    uploading, done = processes.Event(), processes.Event()
    uploader = processes.Process(target=_keep_analysing, args=(url, uploading, done))
    uploader.start()
    try:
        assert uploading.wait(90), "the uploader did not start"
        waits = await default_scenes(url, 60)
        assert uploader.is_alive(), "the uploader failed"
        return waits
    finally:
        done.set()
        uploader.join(120)


def report(name: str, load: Callable[[], Awaitable[list[float]]]) -> None:
    async def run() -> list[float]:
        return await load()

    waits = asyncio.run(run())
    p95 = statistics.quantiles(waits, n=20)[-1]
    row(
        name,
        f"{len(waits):,}",
        f"{statistics.median(waits):.2f} s",
        f"{p95:.2f} s",
        f"{max(waits):.2f} s",
    )


def main(minutes: float) -> None:
    random.seed(0)
    with (
        serving(env=_AS_IN_THE_IMAGE) as server,
        memory_samples(server.process.pid, every=1) as memory,
    ):
        url, levels = server.url, {}
        header("Load", "Pictures", "Median", "p95", "Slowest")
        report("300 visitors open one link in 20 s", lambda: arrivals(url))
        report("300 follow twelve steps of the lecture together", lambda: lecture_hall(url))
        report(
            "60 drag, beside every slider at its maximum", lambda: beside_the_largest_settings(url)
        )
        report("Every page, beside three 100,000 × 20 uploads", lambda: beside_large_uploads(url))
        for name, pages in (("the four pages", _DRAGGED), ("Classification", ["classification"])):
            before = len(memory)
            title = f"60 drag every 10 s for {minutes:g} min, on {name}"
            report(title, partial(drags, url, 60 * minutes, pages))
            levels[name] = [round(part.max()) for part in np.array_split(memory[before:], 5)]
    print(f"\nPeak memory {max(memory):.0f} MB; by fifths of the time: {levels}")


if __name__ == "__main__":
    main(min(float(sys.argv[1]), 30) if sys.argv[1:] else 5)
