"""A class of visitors on one server process, over real websocket sessions on 127.0.0.1.

Run with `python -m benchmarks.load [MINUTES]`; the last part lasts that long, 10 by default.
"""

import asyncio
import itertools
import multiprocessing
import random
import statistics
import sys
import time
from collections.abc import Awaitable, Callable
from multiprocessing.synchronize import Event

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.engine import table
from benchmarks.timing import header, memory_samples, row
from tools.harness import chromium, new_scene, serving, wait_for_scene

_AS_IN_THE_IMAGE = {"MALLOC_ARENA_MAX": "2"}
_unused_seeds = itertools.count(1)


class Visitor:
    def __init__(self, socket: ClientConnection, link: str) -> None:
        self.socket, self.link = socket, link
        self.seed_widget = ""

    async def ask(self, seed: int | None = None) -> float:
        """The seconds until the page has finished. Raises unless it held a scene and no error."""
        request, started, scenes = BackMsg(), time.perf_counter(), 0
        request.rerun_script.query_string = self.link
        if seed is not None:
            request.rerun_script.widget_states.widgets.add(id=self.seed_widget, double_value=seed)
        await self.socket.send(request.SerializeToString())
        async with asyncio.timeout(120):
            while True:
                message = ForwardMsg.FromString(await self.socket.recv(decode=False))
                element = message.delta.new_element
                self.seed_widget = element.number_input.id or self.seed_widget
                if element.HasField("number_input") and seed is not None:
                    assert not element.number_input.set_value, "the server overrode the new seed"
                assert not element.HasField("exception"), "the page failed"
                scenes += element.HasField("bidi_component")
                if message.HasField("script_finished"):
                    assert scenes == 1, "the page had no scene"
                    return time.perf_counter() - started


def session(url: str) -> connect:
    return connect(
        f"{url.replace('http', 'ws')}/_stcore/stream", max_size=None, proxy=None, compression=None
    )


async def arrivals(url: str, count: int = 300, seconds: float = 20) -> list[float]:
    async def arrive(delay: float) -> float:
        await asyncio.sleep(delay)
        started = time.perf_counter()
        async with session(url) as socket:
            await Visitor(socket, "learner=knn&seed=999999").ask()
            waited = time.perf_counter() - started
            await asyncio.sleep(seconds - delay)
        return waited

    return await asyncio.gather(*(arrive(random.uniform(0, seconds)) for _ in range(count)))


async def changes(url: str, seconds: float, count: int = 60, pause: float = 10) -> list[float]:
    async def change(learner: str) -> list[float]:
        await asyncio.sleep(random.uniform(0, pause))
        async with session(url) as socket:
            visitor, waits = Visitor(socket, f"learner={learner}&seed={next(_unused_seeds)}"), []
            for turn in range(round(seconds / pause)):
                waits.append(await visitor.ask(next(_unused_seeds) if turn else None))
                await asyncio.sleep(pause - waits[-1])
        return waits

    learners = itertools.islice(itertools.cycle(["knn", "tree", "polynomial"]), count)
    return [wait for waits in await asyncio.gather(*map(change, learners)) for wait in waits]


async def beside_the_largest_settings(url: str) -> list[float]:
    async with session(url) as socket:
        hog = Visitor(socket, "n=1000&datasets=1000&noise=1.5&compare=1")
        await hog.ask()
        others = asyncio.create_task(changes(url, 40))
        while not others.done():
            await hog.ask(next(_unused_seeds))
        return await others


def _keep_analysing(url: str, uploading: Event, done: Event) -> None:
    content = table(100_000, 20).to_csv(index=False).encode()
    with chromium() as browser:
        page = browser.new_page()
        page.goto(f"{url}/your_data")
        wait_for_scene(page)
        uploading.set()
        with new_scene(page):
            page.locator("input[type=file]").set_input_files(
                {"name": "large.csv", "mimeType": "text/csv", "buffer": content}
            )
        while not done.wait(1):
            page.get_by_role("button", name="New draw").click()
            done.wait(20)


async def beside_a_large_upload(url: str) -> list[float]:
    processes = multiprocessing.get_context("spawn")
    uploading, done = processes.Event(), processes.Event()
    uploader = processes.Process(target=_keep_analysing, args=(url, uploading, done))
    uploader.start()
    try:
        assert uploading.wait(90), "the uploader did not start"
        return await changes(url, 40)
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
    header("Load", "Scenes", "Median", "p95", "Slowest")
    with (
        serving(env=_AS_IN_THE_IMAGE) as server,
        memory_samples(server.process.pid, every=1) as memory,
    ):
        url = server.url
        report("300 visitors open one link in 20 s", lambda: arrivals(url))
        report(
            "60 change scene, beside every slider at its maximum",
            lambda: beside_the_largest_settings(url),
        )
        report("60 change scene, beside a 100,000 × 20 upload", lambda: beside_a_large_upload(url))
        before = len(memory)
        report(
            f"60 change scene every 10 s for {minutes:g} min", lambda: changes(url, 60 * minutes)
        )
    during = memory[before:]
    fifths = [max(during[len(during) * i // 5 : len(during) * (i + 1) // 5]) for i in range(5)]
    print(f"\nPeak memory {max(memory):.0f} MB; by fifths of the last part:", *map(round, fifths))


if __name__ == "__main__":
    main(min(float(sys.argv[1]), 60) if sys.argv[1:] else 10)
