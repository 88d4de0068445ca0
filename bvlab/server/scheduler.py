"""Shares the machine among visitors, for pictures and tables alike.

A job runs once for all who wait for it, visitors take turns, and a job that nobody waits for stops.
A job counts as slow by the processor time that it has really used, and never by a forecast.
"""

import itertools
import math
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from cachetools import LRUCache

from bvlab._core.arrays import AbandonedError
from bvlab.server.processes import Job, Report

#: A job that has used this much processor time is slow.
SLOW_SECONDS = 0.3
MAX_FOR_A_VISITOR = 8


class Urgency(IntEnum):
    #: The first picture, however rough, of the settings that a visitor has settled on.
    PREVIEW = 0
    NEEDED = 1
    #: A stop on the way, while a slider is held. It is dropped rather than left to wait.
    PASSING = 2
    #: A stop that may be wanted next. It runs only if nothing else does, and if it is quick.
    SPARE = 3


class BusyError(Exception):
    pass


class _GiveWayError(Exception):
    """A job turned out to be slow while all the places for slow ones were taken."""


@dataclass(eq=False)
class Lane:
    #: Runs a job on the calling thread's behalf.
    run: Callable[[Job[Any], Report], Any]
    #: Jobs at a time, and how many of them may be slow. The other places stay free for quick ones.
    places: int
    slow_places: int
    max_waiting: int
    waiting: "list[Ticket]" = field(default_factory=list)
    running: "list[Ticket]" = field(default_factory=list)

    def __post_init__(self) -> None:
        self.threads = ThreadPoolExecutor(self.places, "jobs")

    def has_room_for_slow(self) -> bool:
        return sum(ticket.slow for ticket in self.running) < self.slow_places


@dataclass(eq=False)
class Ticket:
    job: Job[Any]
    lane: Lane
    visitor: Hashable
    urgency: Urgency
    slow: bool
    result: "Future[Any]" = field(default_factory=Future)
    share: float = 0
    #: Until when each of those who asked for it waits.
    holders: dict[Hashable, float] = field(default_factory=dict)

    def is_wanted(self) -> bool:
        return time.monotonic() < max(self.holders.values(), default=0)


class Scheduler:
    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._tickets: dict[Job[Any], Ticket] = {}
        self._turns = itertools.count(1)
        self._last_turn: LRUCache[Hashable, int] = LRUCache(10_000)
        #: By their hashes, since a job may hold a visitor's table.
        self._found_slow: LRUCache[int, bool] = LRUCache(1000)

    def ask(
        self,
        job: Job[Any],
        lane: Lane,
        visitor: Hashable,
        urgency: Urgency = Urgency.NEEDED,
        seconds: float = math.inf,
        holder: Hashable = None,
    ) -> Ticket:
        """Keeps the job going for that many seconds, or until `release`. Raises BusyError."""
        with self._lock:
            if not (ticket := self._tickets.get(job)):
                ticket = Ticket(job, lane, visitor, urgency, hash(job) in self._found_slow)
                self._admit(ticket)
                self._tickets[job] = ticket
                lane.waiting.append(ticket)
            ticket.urgency = min(ticket.urgency, urgency)
            self.renew(ticket, holder or visitor, seconds)
            self._start_next(ticket.lane)
            return ticket

    def renew(self, ticket: Ticket, holder: Hashable, seconds: float) -> None:
        with self._lock:
            ticket.holders[holder] = time.monotonic() + seconds

    def release(self, ticket: Ticket, holder: Hashable) -> None:
        with self._lock:
            ticket.holders.pop(holder, None)
            self._drop_unwanted(ticket.lane)

    def ahead_of(self, ticket: Ticket) -> int:
        """About how many jobs must end before this one starts."""
        with self._lock:
            waiting = sorted(ticket.lane.waiting, key=self._rank)
            return waiting.index(ticket) + 1 if ticket in waiting else 0

    def _admit(self, new: Ticket) -> None:
        self._drop_unwanted(lane := new.lane)
        alike = sum(each.slow == new.slow for each in lane.waiting)
        own = sum(each.visitor == new.visitor for each in lane.waiting)
        is_free = not alike and sum(not each.slow for each in lane.running) < lane.slow_places
        has_room = {
            Urgency.PASSING: is_free and len(lane.running) < lane.places,
            Urgency.SPARE: not (lane.running or new.slow),
        }
        if not has_room.get(new.urgency, alike < lane.max_waiting and own < MAX_FOR_A_VISITOR):
            raise BusyError

    def _rank(self, ticket: Ticket) -> tuple[int, ...]:
        """Within an urgency, whoever has waited longest since their last turn goes first."""
        has_a_place = any(each.visitor == ticket.visitor for each in ticket.lane.running)
        is_preview = ticket.urgency is Urgency.PREVIEW
        return (
            has_a_place and not is_preview,
            ticket.urgency,
            self._last_turn.get(ticket.visitor, 0),
        )

    def _drop_unwanted(self, lane: Lane) -> None:
        for ticket in [each for each in lane.waiting if not each.is_wanted()]:
            lane.waiting.remove(ticket)
            del self._tickets[ticket.job]
            ticket.result.cancel()

    def _start_next(self, lane: Lane) -> None:
        self._drop_unwanted(lane)
        while len(lane.running) < lane.places:
            ready = [each for each in lane.waiting if not each.slow or lane.has_room_for_slow()]
            if not ready:
                return
            ticket = min(ready, key=self._rank)
            lane.waiting.remove(ticket)
            lane.running.append(ticket)
            self._last_turn[ticket.visitor] = next(self._turns)
            lane.threads.submit(self._run, ticket)

    def _run(self, ticket: Ticket) -> None:
        outcome, error = None, None
        try:
            outcome = ticket.lane.run(ticket.job, lambda *news: self._check(ticket, *news))
        except (Exception, AbandonedError) as raised:
            error = raised
        with self._lock:
            ticket.lane.running.remove(ticket)
            # Someone may have asked for it again while it was being stopped.
            if isinstance(error, _GiveWayError | AbandonedError):
                ticket.slow = hash(ticket.job) in self._found_slow
                ticket.lane.waiting.append(ticket)
            else:
                del self._tickets[ticket.job]
                if error:
                    ticket.result.set_exception(error)
                else:
                    ticket.result.set_result(outcome)
            self._start_next(ticket.lane)

    def _check(self, ticket: Ticket, share: float, seconds_used: float) -> None:
        """Called while the job runs. It raises to stop it."""
        with self._lock:
            ticket.share = share
            if not ticket.is_wanted():
                raise AbandonedError
            # Its pace so far tells sooner.
            on_course = share > 0 and seconds_used > max(3 * SLOW_SECONDS * share, SLOW_SECONDS / 4)
            if (seconds_used > SLOW_SECONDS or on_course) and not ticket.slow:
                self._found_slow[hash(ticket.job)] = True
                if ticket.urgency is Urgency.SPARE:
                    raise BusyError
                if not ticket.lane.has_room_for_slow():
                    raise _GiveWayError
                ticket.slow = True
