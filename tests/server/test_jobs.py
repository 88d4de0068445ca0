"""Your data's queues: in order, bounded, and only for as long as somebody asks."""

import os
import threading
import time
from dataclasses import dataclass, field

import psutil
import pytest

from bvlab.server import jobs
from bvlab.server.jobs import MAX_WAITING, WORKERS, AbandonedError, Jobs


@dataclass(frozen=True)
class Gated:
    name: object
    gate: threading.Event = field(compare=False)
    started: list = field(compare=False, default_factory=list)
    seconds = cells = 0

    def run(self, progress):
        self.started.append(self.name)
        while not self.gate.wait(0.01):
            progress(0.5)
        return self.name


@dataclass(frozen=True)
class Apart:
    action: str
    seconds, cells = 10, 10**7

    def run(self, progress):
        progress(0.25)
        if self.action == "sleep":
            time.sleep(600)
        elif self.action == "refuse":
            raise ValueError("No good.")
        elif self.action == "die":
            os._exit(1)
        print("A library's chatter must not get into the result.")
        return os.getpid(), os.nice(0)


def test_a_full_queue_refuses_and_the_rest_run_once_each_in_order(monkeypatch):
    monkeypatch.setattr(jobs, "LEASE_SECONDS", 60)
    queues, gate, started, room = Jobs(), threading.Event(), [], WORKERS + MAX_WAITING
    *tickets, refused = (queues.ask(Gated(name, gate, started)) for name in range(room + 1))
    assert refused is None
    assert queues.ask(Gated(3, gate)) is tickets[3]
    assert [ticket.ahead for ticket in tickets] == [0] * WORKERS + [*range(1, MAX_WAITING + 1)]
    # Another lane does not wait for this one.
    pid, niceness = queues.ask(Apart("finish")).result.result(60)
    assert (pid != os.getpid(), niceness) == (True, min(os.nice(0) + 10, 19))
    assert sorted(started) == [*range(WORKERS)]
    gate.set()
    assert [ticket.result.result(60) for ticket in tickets] == sorted(started) == [*range(room)]


def test_a_job_that_nobody_asks_after_ends_even_in_the_middle_of_a_fit():
    before, ticket = set(psutil.Process().children()), Jobs().ask(Apart("sleep"))
    while ticket.renewed().share < 0.25:
        assert not ticket.result.done()
        time.sleep(0.05)
    (worker,) = set(psutil.Process().children()) - before
    ticket.asked_at -= jobs.LEASE_SECONDS
    assert isinstance(ticket.result.exception(60), AbandonedError)
    assert not worker.is_running()


@pytest.mark.parametrize(("action", "message"), [("refuse", "No good"), ("die", "stopped early")])
def test_a_workers_failure_is_a_message(action, message, monkeypatch):
    monkeypatch.setattr(jobs, "LEASE_SECONDS", 60)
    with pytest.raises(ValueError, match=message):
        Jobs().ask(Apart(action)).result.result(60)


@dataclass(frozen=True)
class Faulty:
    seconds: float
    cells = 1

    def run(self, progress):
        raise KeyError("a visitor's " + "private cell")


@pytest.mark.parametrize("seconds", [0, 5], ids=["in the server", "in a worker"])
def test_a_fault_is_logged_without_the_visitors_cells_and_told_in_plain_words(seconds, caplog):
    ticket = Jobs().ask(Faulty(seconds))
    deadline = time.monotonic() + 60
    while not caplog.text and time.monotonic() < deadline:
        ticket.renewed()
        time.sleep(0.05)
    assert "fault in bvlab" in str(ticket.result.exception())
    assert "KeyError" in caplog.text
    assert "a visitor's private cell" not in caplog.text + str(ticket.result.exception())
