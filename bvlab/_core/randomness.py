"""Random streams in which dataset i is the same whatever else is asked for."""

from collections.abc import Callable
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bvlab._core.arrays import Floats, Ints

# Datasets share a generator in blocks, because making one costs more than using it.
BLOCK = 25
# SplitMix64's constants. As arrays, they need no converting at each use.
_STEP, _LAST_SHIFT = np.array([[0x9E3779B97F4A7C15], [31]], np.uint64)
_ROUNDS = [
    tuple(np.array([[shift], [factor]], np.uint64))
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
]


class Stream(IntEnum):
    INPUTS = 0
    NOISE = 1
    QUERIES = 2
    TEST_NOISE = 3
    LEARNER = 4
    SPLITS = 5
    SUBSETS = 6


def generator(seed: int, stream: Stream, *path: int) -> np.random.Generator:
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=(stream, *path)))


def draw(
    method: Callable[..., Any],
    seed: int,
    stream: Stream,
    datasets: range,
    n_rows: int,
    column: int = 0,
) -> Floats:
    """(datasets, rows) draws of a `Generator` method. More rows extend the same draws."""
    first, last = datasets.start // BLOCK, (datasets.stop - 1) // BLOCK
    blocks = [
        method(generator(seed, stream, block, column), (n_rows, BLOCK)).T
        for block in range(first, last + 1)
    ]
    skipped = datasets.start - first * BLOCK
    drawn = np.concatenate(blocks, out=np.empty((BLOCK * len(blocks), n_rows)))
    return drawn[skipped : skipped + len(datasets)]


def learner_seeds(seed: int, datasets: range) -> Ints:
    """A 32-bit seed for each dataset, as scikit-learn accepts."""
    root = generator(seed, Stream.LEARNER).integers(2**62)
    return (scramble(root, np.array(datasets)) >> np.uint64(32)).astype(np.int64)


def scramble(*keys: Any) -> NDArray[np.uint64]:
    """Random-looking bits that depend on the keys alone (SplitMix64), not on any batching."""
    bits = np.zeros(1, np.uint64)
    for key in keys:
        bits = bits + np.asarray(key).astype(np.uint64) + _STEP
        for shift, factor in _ROUNDS:
            bits = (bits ^ (bits >> shift)) * factor
        bits ^= bits >> _LAST_SHIFT
    return bits
