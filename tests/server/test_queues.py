"""Work here waits for an event, so no test depends on how long anything takes."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from bvlab.server import queues
from bvlab.server.queues import BusyError, PacketQueue, Urgency


class Work:
    def __init__(self, done=False):
        self.started, self.ended, self.done = (threading.Event() for _ in range(3))
        self.runs = 0
        if done:
            self.done.set()

    def __call__(self, progress):
        self.runs += 1
        self.started.set()
        try:
            for _ in range(2000):
                if self.done.wait(0.01):
                    return b"packet"
                progress(0.5)
            raise TimeoutError
        finally:
            self.ended.set()


def with_queue(test):
    # On a thread of its own, since the browser tests leave an event loop on this one.
    def run():
        with ThreadPoolExecutor(1) as pool:
            pool.submit(asyncio.run, test(PacketQueue())).result(30)

    return run


async def ask(queue, work, seconds=0.05, urgency=Urgency.NEEDED):
    task = asyncio.create_task(queue.packet(work, work, seconds, urgency))
    await asyncio.sleep(0)
    return task


@with_queue
async def test_a_class_on_one_link_costs_one_computation(queue):
    work = Work()
    visitors = [await ask(queue, work) for _ in range(300)]
    visitors.pop().cancel()
    work.done.set()
    assert set(await asyncio.gather(*visitors, await ask(queue, work))) == {b"packet"}
    assert await (await ask(queue, work)) == b"packet"
    assert work.runs == 1


@with_queue
async def test_work_ends_when_its_visitor_leaves_and_waiting_work_never_starts(queue):
    running, waiting = Work(), Work()
    tasks = [await ask(queue, work, seconds=3) for work in (running, waiting)]
    assert running.started.wait(10)
    for task in reversed(tasks):
        task.cancel()
        await asyncio.sleep(0.01)
    assert running.ended.wait(10)
    assert await (await ask(queue, Work(done=True), seconds=3)) == b"packet"
    assert waiting.runs == 0


@with_queue
async def test_slow_work_is_bounded_and_never_holds_up_quick_work(queue):
    slow = [await ask(queue, Work(), queues.MAX_BACKLOG / 3) for _ in range(3)]
    with pytest.raises(BusyError):
        await (await ask(queue, Work(), seconds=3))
    assert await (await ask(queue, Work(done=True))) == b"packet"
    assert not any(task.done() for task in slow)


@with_queue
async def test_pictures_that_nobody_has_settled_on_give_way(queue):
    assert await (await ask(queue, Work(done=True), urgency=Urgency.SPARE))
    held = await ask(queue, Work(), seconds=0.2)
    for urgency in (Urgency.PASSING, Urgency.SPARE):
        with pytest.raises(BusyError):
            await (await ask(queue, Work(done=True), urgency=urgency))
    assert await (await ask(queue, Work(done=True)))
    assert not held.done()
