"""Deals a table's rows into blocks, and the blocks into disjoint training sets."""

from dataclasses import dataclass

import numpy as np

from bvlab._core.arrays import Bools, Ints
from bvlab._core.randomness import Stream, generator
from bvlab.resampling.dataset import MIN_ROWS, Dataset
from bvlab.resampling.splits import GROUPS_SPAN_TIME

BLOCKS = 24
_MAX_SETS = 4
_MAX_SCORED = 3600


@dataclass(frozen=True)
class Repeat:
    training_rows: list[Ints]
    #: (training sets, blocks): the blocks that each set is made of.
    training_blocks: Bools
    seeds: list[int]
    #: Rows at which fits are compared, and their blocks. A fit is never scored on its own blocks.
    scored_rows: Ints
    scored_blocks: Ints


def repeats_of(data: Dataset, parts: int, n_repeats: int, seed: int) -> list[Repeat]:
    rng = generator(seed, Stream.SPLITS)
    n_groups = int(data.groups.max()) + 1
    if len(data) < MIN_ROWS or n_groups < parts:
        raise ValueError(
            f"X must have at least {MIN_ROWS} rows, and {parts} distinct rows or groups; "
            f"got {len(data)} and {n_groups}."
        )
    if data.time is None:
        n_blocks = n_trainable = min(BLOCKS, n_groups - n_groups % parts)
        block = _balanced_blocks(data.groups, n_blocks, rng)
        scorable = np.arange(len(data))
    else:
        block, n_trainable, n_blocks = _blocks_in_time(data.groups, data.time)
        scorable = np.flatnonzero(block >= n_trainable)
        if (block < 0).mean() > 0.4:
            data.warnings.append(
                f"{(block < 0).sum():,} earlier rows are left out, because their groups go on "
                "into the later rows. Give groups or time alone to use them all."
            )
    per_set = max(n_blocks // parts, 1)
    n_sets = min(n_trainable // per_set, _MAX_SETS)

    deals = [
        rng.permutation(n_trainable)[: n_sets * per_set].reshape(n_sets, -1)
        for _ in range(n_repeats)
    ]
    sizes = np.bincount(block[block >= 0])[deals].sum(axis=2)
    # Training sets are trimmed to one size, unless uneven groups would make that wasteful.
    size = sizes.min() if sizes.min() >= 0.7 * sizes.mean() else None
    repeats = []
    for deal in deals:
        scored = rng.permutation(scorable)[:_MAX_SCORED]
        rows = [rng.permutation(np.flatnonzero(np.isin(block, own)))[:size] for own in deal]
        repeats.append(
            Repeat(
                [np.sort(each) for each in rows],
                np.array([np.isin(np.arange(n_blocks), own) for own in deal]),
                rng.integers(2**32, size=n_sets).tolist(),
                scored,
                block[scored],
            )
        )
    return repeats


def _balanced_blocks(groups: Ints, n_blocks: int, rng: np.random.Generator) -> Ints:
    """Each row's block. Large groups are dealt first, to and fro, so that blocks come out even."""
    sizes = np.bincount(groups)
    deck = rng.permutation(len(sizes))
    rounds, seat = np.divmod(deck[(-sizes[deck]).argsort(kind="stable")].argsort(), n_blocks)
    return np.where(rounds % 2, n_blocks - 1 - seat, seat)[groups]


def _blocks_in_time(groups: Ints, time: Ints) -> tuple[Ints, int, int]:
    """Stretches of time: each row's block (or -1), how many may train, and how many there are.

    The last quarter is only ever held out, and the training sets all come from before it.
    """
    boundary = max(np.sort(time)[3 * len(time) // 4], 1)
    late = time >= boundary
    early = ~np.isin(groups, groups[late])
    begins = np.full(groups.max() + 1, time.max())
    np.minimum.at(begins, groups, time)
    place = begins.argsort(kind="stable").argsort()[groups]
    n_early = len(np.unique(groups[early]))
    if not late.any():
        raise ValueError("time must hold at least 2 distinct times; got 1.")
    if n_early < 3:
        raise ValueError(GROUPS_SPAN_TIME)
    n_trainable = min(3 * BLOCKS // 4, n_early - n_early % 3)
    n_late = min(n_trainable // 3, len(np.unique(groups[late])))
    block = np.full(len(groups), -1)
    for rows, first, count in ((early, 0, n_trainable), (late, n_trainable, n_late)):
        ranks = np.unique(place[rows], return_inverse=True)[1]
        block[rows] = first + ranks * count // (ranks.max() + 1)
    return block, n_trainable, n_trainable + n_late
