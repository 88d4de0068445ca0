"""Jobs in workers: their results, their failures, and stopping them."""

import os
import time
from dataclasses import dataclass

import psutil
import pytest

from bvlab._core.arrays import AbandonedError
from bvlab.server.processes import FaultError, Pool, in_a_new_process, in_this_process


@dataclass(frozen=True)
class Apart:
    action: str

    def run(self, progress):
        progress(0.25)
        while self.action == "loop":
            sum(range(1000))
        if self.action == "sleep":
            time.sleep(600)
        elif self.action == "refuse":
            raise ValueError("No good.")
        elif self.action == "fail":
            raise KeyError("a visitor's " + "private cell")
        elif self.action == "die":
            os._exit(1)
        print("A library's chatter must not get into the result.")
        return os.getpid(), os.nice(0)


def ignore(share, seconds):
    pass


def abandon(share, seconds):
    if share:
        raise AbandonedError


def test_a_table_has_a_process_of_low_priority_that_ends_with_it():
    pid, niceness = in_a_new_process(Apart("finish"), ignore)
    assert (psutil.pid_exists(pid), niceness) == (False, min(os.nice(0) + 10, 19))


def test_a_worker_that_heeds_a_stop_stays_and_one_in_a_long_fit_is_replaced():
    pool = Pool()
    first = pool.run(Apart("finish"), ignore)[0]
    for action, stays in (("loop", True), ("sleep", False)):
        with pytest.raises(AbandonedError):
            pool.run(Apart(action), abandon)
        assert (pool.run(Apart("finish"), ignore)[0] == first) == psutil.pid_exists(first) == stays
    pool.end()


@pytest.mark.parametrize(("action", "message"), [("refuse", "No good"), ("die", "stopped early")])
def test_a_workers_failure_is_a_message(action, message):
    with pytest.raises(ValueError, match=message):
        in_a_new_process(Apart(action), ignore)


@pytest.mark.parametrize("run", [in_this_process, in_a_new_process])
def test_a_fault_is_told_in_plain_words_and_traced_without_the_visitors_cells(run):
    with pytest.raises(FaultError, match="fault in bvlab") as raised:
        run(Apart("fail"), ignore)
    assert "KeyError" in raised.value.where
    assert "a visitor's private cell" not in raised.value.where + str(raised.value)
