"""A class of visitors on one server, on 127.0.0.1.

Run with `python -m benchmarks.load [WORD ...]` for the parts that have one of the words in their
name; with the word `nginx` they go through it. A visitor holds a real Streamlit session, and asks
the scene route as the browser does.
"""

import asyncio
import itertools
import multiprocessing
import random
import statistics
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import ExitStack, asynccontextmanager, suppress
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
from tools.harness import chromium, nginx, serving, wait_for_scene

_AS_IN_THE_IMAGE = {"MALLOC_ARENA_MAX": "2"}
_HEAVY = ("classification", "double_descent", "remedies", "replay")
_SLOWEST = (
    ("validation", {"learner": "boosting", "scheme": "loo", "n": "10", "datasets": "200"}),
    ("replay", {"learner": "random_features", "n": "200", "datasets": "15"}),
    ("tradeoff", {"n": "1000", "datasets": "1000", "compare": "1"}),
)
_SLIDERS = ("noise", "overlap", "n", "datasets")
_SECONDS_A_DRAG, _SECONDS_TO_A_PREVIEW = 2, 0.3
#: The seconds until any picture of the settings, and until the exact one.
Wait = tuple[float, float]
_unused_seeds = itertools.count(1)


class Visitor:
    def __init__(self, http: ClientSession, page: str, link: dict[str, str]) -> None:
        self.http, self.view, self.link = http, PAGES[page].views[0], link
        self.path, self.name = f"{FOLDER}scene/{page}/{self.view.key}", str(random.random())

    async def ask(self, urgency: str = "needed", **changes: str) -> bool:
        """Whether the picture came. Raises on any error."""
        url = f"{self.path}?{urlencode(self.link | changes)}"
        headers = {"Bvlab-Urgency": urgency, "Bvlab-Visitor": self.name}
        async with self.http.get(url, headers=headers) as response:
            await response.read()
            assert response.status in (200, 204, 503), response.status
            return response.status == 200

    async def wait_for(self, **changes: str) -> Wait:
        started, times = time.perf_counter(), []

        async def get(delay: float, **draft: str) -> None:
            await asyncio.sleep(delay)
            while not await self.ask(**changes, **draft):
                await asyncio.sleep(1)
            times.append(time.perf_counter() - started)

        preview = asyncio.create_task(get(_SECONDS_TO_A_PREVIEW, draft="1"))
        try:
            await asyncio.wait_for(get(0), 120)
        finally:
            preview.cancel()
        return times[0], times[-1]

    async def drag(self) -> Wait:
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
    async with ClientSession(url) as http, http.ws_connect("_stcore/stream") as socket:
        request = BackMsg()
        request.rerun_script.page_name = page
        await socket.send_bytes(request.SerializeToString())
        while not (
            message := ForwardMsg.FromString(await socket.receive_bytes(timeout=120))
        ).HasField("script_finished"):
            assert not message.delta.new_element.HasField("exception"), "the page failed"
        yield Visitor(http, page, link)


async def arrivals(url: str, count: int = 300, seconds: float = 20) -> list[Wait]:
    async def arrive(delay: float) -> Wait:
        await asyncio.sleep(delay)
        started = time.perf_counter()
        async with visitor(url, "tradeoff", seed="999999") as guest:
            await guest.wait_for()
            waited = time.perf_counter() - started
            await asyncio.sleep(seconds - delay)
        return waited, waited

    return await asyncio.gather(*(arrive(random.uniform(0, seconds)) for _ in range(count)))


async def lecture_hall(url: str, count: int = 300) -> list[Wait]:
    """All follow the lecture together, and ask for each beat within a second of each other."""

    async def fetch(http: ClientSession, path: str) -> Wait:
        await asyncio.sleep(random.random())
        started = time.perf_counter()
        async with http.get(f"{FOLDER}scene/{path}") as response:
            assert response.status == 200, response.status
            await response.read()
        waited = time.perf_counter() - started
        return waited, waited

    waits: list[Wait] = []
    async with ClientSession(url, connector=TCPConnector(limit=count)) as http:
        for step in lectures.manifest(lectures.current("lecture"))["steps"][:12]:
            for beat in step["page"]["views"]:
                path = f"{step['page']['key']}/{beat['key']}"
                waits += await asyncio.gather(*(fetch(http, path) for _ in range(count)))
    return waits


async def drags(url: str, pages: Sequence[str], seconds: float = 40, count: int = 60) -> list[Wait]:
    """A drag every 10 s. Each has a new seed, so nothing is in any cache."""

    async def keep_dragging(page: str) -> list[Wait]:
        await asyncio.sleep(random.uniform(0, 10))
        async with visitor(url, page) as guest:
            waits: list[Wait] = []
            while time.monotonic() < end:
                guest.link["seed"] = str(next(_unused_seeds))
                waits.append(await guest.drag())
                await asyncio.sleep(10 - _SECONDS_A_DRAG - waits[-1][1])
        return waits

    end = time.monotonic() + seconds
    guests = map(keep_dragging, itertools.islice(itertools.cycle(pages), count))
    return [wait for waits in await asyncio.gather(*guests) for wait in waits]


async def beside_the_slowest_links(url: str) -> list[Wait]:
    async def loop(page: str, link: dict[str, str]) -> None:
        async with visitor(url, page, **link) as guest:
            while True:
                await guest.ask(seed=str(next(_unused_seeds)))

    loops = [asyncio.create_task(loop(*each)) for each in 2 * _SLOWEST]
    waits = await default_scenes(url, 30, ["tradeoff"])
    for task in loops:
        assert task.cancel(), task.exception()
    return waits


def _keep_analysing(url: str, uploading: Event, done: Event) -> None:
    """Three visitors, each of whom starts a new analysis as soon as the last has ended."""
    with chromium() as browser, tempfile.TemporaryDirectory() as folder:
        table(100_000, 20).to_csv(large := Path(folder, "large.csv"), index=False)
        pages = [browser.new_page() for _ in range(3)]
        for page in pages:
            page.goto(f"{url}your_data")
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


async def default_scenes(url: str, seconds: float, pages: Sequence[str]) -> list[Wait]:
    """The pages in turn, with a seed that nothing has cached."""
    waits, end = [], time.monotonic() + seconds
    async with ClientSession(url) as http:
        for page in itertools.takewhile(lambda _: time.monotonic() < end, itertools.cycle(pages)):
            waits.append(await Visitor(http, page, {"seed": str(next(_unused_seeds))}).wait_for())
            await asyncio.sleep(0.2)
    return waits


async def beside_large_uploads(url: str) -> list[Wait]:
    processes = multiprocessing.get_context("spawn")
    uploading, done = processes.Event(), processes.Event()
    uploader = processes.Process(target=_keep_analysing, args=(url, uploading, done))
    uploader.start()
    try:
        assert uploading.wait(90), "the uploader did not start"
        waits = await default_scenes(url, 60, list(PAGES))
        assert uploader.is_alive(), "the uploader failed"
        return waits
    finally:
        done.set()
        uploader.join(120)


PARTS: dict[str, Callable[[str], Coroutine[None, None, list[Wait]]]] = {
    "300 open one link in 20 s": arrivals,
    "300 follow twelve steps of the lecture": lecture_hall,
    **{f"60 drag on {page}": partial(drags, pages=[page]) for page in ("tradeoff", "fit", *_HEAVY)},
    "60 drag on a mix of all pages": partial(drags, pages=list(PAGES)),
    "150 drag on the four heaviest": partial(drags, pages=_HEAVY, count=150),
    "Tradeoff, beside six loops on the slowest links": beside_the_slowest_links,
    "Ten minutes of 60 on all pages": partial(drags, pages=list(PAGES), seconds=600),
    # Last, since the libraries that it loads stay in the server's memory.
    "Every page, beside three 100,000 × 20 uploads": beside_large_uploads,
}


def _spread(times: Sequence[float]) -> str:
    return f"{statistics.median(times):.2f}, {np.quantile(times, 0.95):.2f}, {max(times):.1f}"


def main(words: list[str]) -> None:
    random.seed(0)
    header("Load", "Pictures", "Any: median, p95, slowest, s", "Exact", "Peak MB, by thirds")
    with ExitStack() as stack:
        server = stack.enter_context(serving(env=_AS_IN_THE_IMAGE, base_path="bvlab"))
        url = server.url
        if "nginx" in words:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            url = stack.enter_context(nginx(folder, {"app1": server, "app2": server})) + "/bvlab"
        for name, load in PARTS.items():
            if any(word in name for word in set(words) - {"nginx"} or [""]):
                with memory_samples(server.process.pid, every=1) as memory:
                    waits = asyncio.run(load(f"{url}/"))
                peaks = ", ".join(f"{part.max():.0f}" for part in np.array_split(memory, 3))
                row(name, f"{len(waits):,}", *map(_spread, zip(*waits, strict=True)), peaks)


if __name__ == "__main__":
    main(sys.argv[1:])
