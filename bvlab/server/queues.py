"""Computes each packet once, in bounded queues that keep quick pictures ahead of slow ones."""

import asyncio
import math
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import Enum

from cachetools import LRUCache

from bvlab._core.arrays import AbandonedError, Progress

CACHE_BYTES = 60_000_000
#: A queue refuses work once about this many seconds of it are waiting.
MAX_BACKLOG = 12
#: What even the smallest picture is reckoned to take.
_MIN_SECONDS = 0.015


class Urgency(Enum):
    #: The picture that a visitor has settled on.
    NEEDED = "needed"
    #: A stop on the way, while a slider is held. It is dropped rather than left to wait.
    PASSING = "passing"
    #: A stop that may be wanted next. It is computed only if it is quick and nothing else runs.
    SPARE = "spare"


class BusyError(Exception):
    pass


@dataclass
class _Lane:
    #: It takes work that is reckoned to need up to this many seconds.
    longest: float
    workers: ThreadPoolExecutor
    backlog: float = 0


@dataclass
class _Job:
    packet: "asyncio.Future[bytes]"
    abandoned: threading.Event
    waiting: int = 0


@dataclass
class PacketQueue:
    """For use on one event loop."""

    _packets: LRUCache[Hashable, bytes] = field(default_factory=lambda: LRUCache(CACHE_BYTES, len))
    _jobs: dict[Hashable, _Job] = field(default_factory=dict)
    _lanes: list[_Lane] = field(
        default_factory=lambda: [
            _Lane(longest, ThreadPoolExecutor(workers, "scenes"))
            for longest, workers in ((0.36, 2), (1, 1), (math.inf, 1))
        ]
    )

    async def packet(
        self, key: Hashable, build: Callable[[Progress], bytes], seconds: float, urgency: Urgency
    ) -> bytes:
        """Raises BusyError if there is no room. Once all its callers are cancelled, work ends."""
        if key in self._packets:
            return self._packets[key]
        job = self._jobs.get(key) or self._start(key, build, seconds + _MIN_SECONDS, urgency)
        job.waiting += 1
        try:
            self._packets[key] = packet = await asyncio.shield(job.packet)
            return packet
        finally:
            job.waiting -= 1
            if not job.waiting:
                del self._jobs[key]
                job.abandoned.set()
                job.packet.cancel()

    def _start(
        self, key: Hashable, build: Callable[[Progress], bytes], seconds: float, urgency: Urgency
    ) -> _Job:
        lane = next(lane for lane in self._lanes if seconds <= lane.longest)
        room = {
            Urgency.NEEDED: lane.backlog < MAX_BACKLOG,
            Urgency.PASSING: lane.backlog < 0.1,
            Urgency.SPARE: lane is self._lanes[0] and not self._jobs,
        }
        if not room[urgency]:
            raise BusyError
        abandoned = threading.Event()

        def progress(share: float) -> None:
            if abandoned.is_set() and share < 1:
                raise AbandonedError

        def release(_: object) -> None:
            lane.backlog -= seconds

        lane.backlog += seconds
        packet = asyncio.wrap_future(lane.workers.submit(build, progress))
        packet.add_done_callback(release)
        self._jobs[key] = _Job(packet, abandoned)
        return self._jobs[key]
