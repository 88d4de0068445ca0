"""Results are computed once for all visitors, in a cache that is bounded in bytes."""

import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from bvlab import simulate
from bvlab.learners import KNN
from bvlab.problems import wave
from bvlab.server import cache

RUNS = []
run = cache.SharedRun(lambda share: None)


@dataclass(frozen=True)
class Counted:
    name: str
    size: int = 1

    def run(self, progress):
        RUNS.append(self.name)
        time.sleep(0.02)
        return np.zeros(self.size, np.uint8)


def test_visitors_who_ask_at_once_share_one_run():
    with ThreadPoolExecutor(5) as pool:
        results = list(pool.map(run, [Counted("shared")] * 5))
    assert RUNS.count("shared") == 1
    assert all(result is results[0] for result in results)


def test_the_cache_is_bounded_in_bytes():
    jobs = [Counted(f"large {i}", cache.CACHE_BYTES // 3) for i in range(5)]
    for job in (*jobs, jobs[-1], jobs[0]):
        run(job)
    assert (RUNS.count("large 0"), RUNS.count("large 4")) == (2, 1)
    result = simulate(wave(0.5), KNN())
    assert result.predictions.nbytes < cache.size_of(result) < 1.5 * result.predictions.nbytes
