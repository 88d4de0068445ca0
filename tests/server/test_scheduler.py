"""Jobs here wait for an event, and say how much time they have used, so no test is timed."""

import threading
import time

import pytest

from bvlab.server.scheduler import MAX_FOR_A_VISITOR, BusyError, Lane, Scheduler, Urgency


class Work:
    def __init__(self, seconds_used=0, done=False):
        self.seconds_used, self.done, self.runs, self.running = (
            seconds_used,
            threading.Event(),
            0,
            False,
        )
        if done:
            self.done.set()


class Desk:
    def __init__(self, places, slow_places):
        self.scheduler, self.started, self.asked = Scheduler(), [], []
        self.lane = Lane(self.run, places, slow_places, max_waiting=20)

    def run(self, work, report):
        work.runs, work.running = work.runs + 1, True
        self.started.append(work)
        try:
            while not work.done.wait(0.002):
                report(0.5, work.seconds_used)
        finally:
            work.running = False
        return work

    def ask(self, work, visitor, *more, **options):
        self.asked.append(work)
        return self.scheduler.ask(work, self.lane, visitor, *more, **options)


@pytest.fixture
def desk():
    made = []
    yield lambda *places: made.append(Desk(*places)) or made[-1]
    for work in made[0].asked:
        work.done.set()


def until(condition):
    deadline = time.monotonic() + 20
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def test_a_class_on_one_link_costs_one_computation(desk):
    queue, work = desk(2, 1), Work()
    tickets = [queue.ask(work, visitor) for visitor in range(1, 301)]
    queue.scheduler.release(tickets[0], 1)
    work.done.set()
    assert {ticket.result.result(20) for ticket in tickets} == {work}
    assert work.runs == 1


def test_each_visitor_gets_a_turn_and_previews_go_first(desk):
    queue, first = desk(1, 1), Work()
    queue.ask(first, "greedy")
    greedy = [queue.ask(Work(done=True), "greedy") for _ in range(MAX_FOR_A_VISITOR)]
    with pytest.raises(BusyError):
        queue.ask(Work(), "greedy")
    other, preview = (
        queue.ask(Work(done=True), "b"),
        queue.ask(Work(done=True), "c", Urgency.PREVIEW),
    )
    assert queue.scheduler.ahead_of(other) == 2
    first.done.set()
    greedy[-1].result.result(20)
    assert queue.started == [first, preview.job, other.job, *(each.job for each in greedy)]


def test_work_that_nobody_waits_for_stops_or_never_starts(desk):
    queue, running, waiting = desk(1, 1), Work(), Work()
    leased, held = queue.ask(running, "a", seconds=60), queue.ask(waiting, "b")
    until(lambda: running.running)
    queue.scheduler.release(held, "b")
    queue.scheduler.renew(leased, "a", 0)
    until(leased.result.cancelled)
    assert (running.running, waiting.runs) == (False, 0)
    running.done.set()
    assert queue.ask(running, "a").result.result(20) is running


def test_work_that_turns_out_slow_gives_way_and_is_finished_later(desk):
    queue, slow = desk(2, 1), [Work(seconds_used=5) for _ in range(6)]
    tickets = [queue.ask(work, visitor) for visitor, work in enumerate(slow, start=1)]
    assert queue.ask(Work(done=True), "quick").result.result(20)
    until(lambda: all(each.slow for each in tickets) and sum(each.running for each in slow) == 1)
    for work in slow:
        work.done.set()
    assert [ticket.result.result(20) for ticket in tickets] == slow
    assert sorted(each.runs for each in slow) == [1, 2, 2, 2, 2, 2]


def test_pictures_that_nobody_has_settled_on_give_way(desk):
    queue = desk(2, 1)
    assert isinstance(queue.ask(Work(5), "a", Urgency.SPARE).result.exception(20), BusyError)
    queue.ask(Work(), "b", Urgency.PASSING)
    for urgency in (Urgency.PASSING, Urgency.SPARE):
        with pytest.raises(BusyError):
            queue.ask(Work(done=True), "c", urgency)
    assert queue.ask(Work(done=True), "c").result.result(20)
