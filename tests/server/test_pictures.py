"""A worker keeps its results in a cache that is bounded in bytes."""

from dataclasses import dataclass

import numpy as np

from bvlab import simulate
from bvlab.learners import KNN
from bvlab.problems import wave
from bvlab.server import pictures

RUNS = []
run = pictures.KeepingRun(lambda share: None)


@dataclass(frozen=True)
class Counted:
    name: str
    size: int = 1

    def run(self, progress):
        RUNS.append(self.name)
        return np.zeros(self.size, np.uint8)


def test_the_cache_is_bounded_in_bytes():
    jobs = [Counted(f"large {i}", pictures.CACHE_BYTES // 3) for i in range(5)]
    for job in (*jobs, jobs[-1], jobs[0]):
        run(job)
    assert (RUNS.count("large 0"), RUNS.count("large 4")) == (2, 1)
    result = simulate(wave(0.5), KNN())
    assert result.predictions.nbytes < pictures.size_of(result) < 1.5 * result.predictions.nbytes
