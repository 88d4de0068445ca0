"""Heavy work takes turns, and the cache is bounded in bytes."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from bvlab import simulate
from bvlab.learners import KNN
from bvlab.problems import wave
from bvlab.ui import cache, compute

RUNS = []


@dataclass(frozen=True)
class Busy:
    name: str
    seconds: float = 0
    size: int = 1

    def run(self, progress):
        RUNS.append(self.name)
        end = time.thread_time() + self.seconds
        while time.thread_time() < end:
            progress(0.5)
        return np.zeros(self.size, np.uint8)


@pytest.fixture(autouse=True)
def bar(monkeypatch):
    state = {"compute.bar": Mock()}
    monkeypatch.setattr(compute, "st", SimpleNamespace(session_state=state))
    monkeypatch.setattr(compute, "_HEAVY_SECONDS", 0.02)
    return state["compute.bar"]


def test_visitors_who_ask_at_once_share_one_run():
    with ThreadPoolExecutor(5) as pool:
        results = list(pool.map(compute.result_of, [Busy("shared", 0.05)] * 5))
    assert RUNS.count("shared") == 1
    assert all(result is results[0] for result in results)


def test_heavy_work_waits_its_turn_while_light_work_passes(bar):
    waiting = threading.Event()
    bar.progress.side_effect = lambda share, text: text.startswith("Waiting") and waiting.set()
    with ThreadPoolExecutor(1) as pool:
        with compute.heavy_turn("Held"):
            heavy = pool.submit(compute.result_of, Busy("heavy", 0.1))
            assert waiting.wait(20)
            assert len(compute.result_of(Busy("light"))) == 1
            assert not heavy.done()
        assert len(heavy.result(20)) == 1


def test_work_that_streamlit_ends_frees_its_turn(bar):
    class Stopped(BaseException):
        pass

    bar.progress.side_effect = [None, Stopped]
    with pytest.raises(Stopped):
        compute.result_of(Busy("abandoned", 60))
    assert not compute._heavy_slot.locked()


def test_the_cache_is_bounded_in_bytes():
    jobs = [Busy(f"large {i}", size=cache.CACHE_BYTES // 3) for i in range(5)]
    for job in (*jobs, jobs[-1], jobs[0]):
        compute.result_of(job)
    assert (RUNS.count("large 0"), RUNS.count("large 4")) == (2, 1)
    result = simulate(wave(0.5), KNN())
    assert result.predictions.nbytes < cache.size_of(result) < 1.5 * result.predictions.nbytes
