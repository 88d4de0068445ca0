"""Deals a table's rows into blocks, and the blocks into disjoint training sets."""

from dataclasses import dataclass

import numpy as np

from bvlab._core.arrays import Bools, Ints
from bvlab._core.randomness import Stream, generator
from bvlab.resampling.dataset import Dataset
from bvlab.resampling.splits import GROUPS_SPAN_TIME

BLOCKS = 24
FEWEST_ROWS = 12
_MOST_SETS = 4
_MOST_SCORED = 3600


@dataclass(frozen=True)
class Cut:
    training_rows: list[Ints]
    #: (training sets, blocks): the blocks that each set is made of.
    training_blocks: Bools
    seeds: list[int]
    #: Rows at which fits are compared, and their blocks. A fit is never scored on its own blocks.
    scored_rows: Ints
    scored_blocks: Ints


def cuts_of(data: Dataset, parts: int, n_cuts: int, seed: int) -> list[Cut]:
    rng = generator(seed, Stream.SPLITS)
    n_units = int(data.units.max()) + 1
    if len(data) < FEWEST_ROWS or n_units < parts:
        raise ValueError(
            f"X must have at least {FEWEST_ROWS} rows, and {parts} distinct rows or groups; "
            f"got {len(data)} and {n_units}."
        )
    if data.time is None:
        n_blocks = n_trainable = min(BLOCKS, n_units - n_units % parts)
        block = _balanced_blocks(data.units, n_blocks, rng)
        scorable = np.arange(len(data))
    else:
        block, n_trainable, n_blocks = _blocks_in_time(data.units, data.time)
        scorable = np.flatnonzero(block >= n_trainable)
    per_set = max(n_blocks // parts, 1)
    n_sets = min(n_trainable // per_set, _MOST_SETS)

    deals = [
        rng.permutation(n_trainable)[: n_sets * per_set].reshape(n_sets, -1) for _ in range(n_cuts)
    ]
    sizes = np.bincount(block[block >= 0])[deals].sum(axis=2)
    # Training sets are trimmed to one size, unless uneven groups would make that wasteful.
    size = sizes.min() if sizes.min() >= 0.7 * sizes.mean() else None
    cuts = []
    for deal in deals:
        scored = rng.permutation(scorable)[:_MOST_SCORED]
        rows = [rng.permutation(np.flatnonzero(np.isin(block, own)))[:size] for own in deal]
        cuts.append(
            Cut(
                [np.sort(each) for each in rows],
                np.array([np.isin(np.arange(n_blocks), own) for own in deal]),
                rng.integers(2**32, size=n_sets).tolist(),
                scored,
                block[scored],
            )
        )
    return cuts


def _balanced_blocks(units: Ints, n_blocks: int, rng: np.random.Generator) -> Ints:
    """Each row's block. Large units are dealt first, to and fro, so that blocks come out even."""
    sizes = np.bincount(units)
    deck = rng.permutation(len(sizes))
    rounds, seat = np.divmod(deck[(-sizes[deck]).argsort(kind="stable")].argsort(), n_blocks)
    return np.where(rounds % 2, n_blocks - 1 - seat, seat)[units]


def _blocks_in_time(units: Ints, time: Ints) -> tuple[Ints, int, int]:
    """Stretches of time: each row's block (or -1), how many may train, and how many there are.

    The last quarter is only ever held out, and the training sets all come from before it.
    """
    turn = max(np.sort(time)[3 * len(time) // 4], 1)
    late = time >= turn
    early = ~np.isin(units, units[late])
    begins = np.full(units.max() + 1, time.max())
    np.minimum.at(begins, units, time)
    place = begins.argsort(kind="stable").argsort()[units]
    n_early = len(np.unique(units[early]))
    if not late.any():
        raise ValueError("time must hold at least 2 distinct times; got 1.")
    if n_early < 3:
        raise ValueError(GROUPS_SPAN_TIME)
    n_trainable = min(3 * BLOCKS // 4, n_early - n_early % 3)
    n_late = min(n_trainable // 3, len(np.unique(units[late])))
    block = np.full(len(units), -1)
    for rows, first, count in ((early, 0, n_trainable), (late, n_trainable, n_late)):
        ranks = np.unique(place[rows], return_inverse=True)[1]
        block[rows] = first + ranks * count // (ranks.max() + 1)
    return block, n_trainable, n_trainable + n_late
