"""The folds of a learning curve: held-out rows, and nested training sets to score on them."""

from dataclasses import dataclass, field, replace
from itertools import pairwise

import numpy as np

from bvlab._core.arrays import Ints
from bvlab._core.randomness import Stream, generator
from bvlab.resampling.cross_validation import Split
from bvlab.resampling.dataset import Dataset
from bvlab.resampling.splits import (
    GROUPS_SPAN_TIME,
    new_groups_later,
    repeated_splits,
    shuffled_splits,
    split_in_time,
    wastes_rows,
)

FOLDS = 5
MIN_GROUPS = 3
#: With fewer groups, another shuffle would mostly give the same folds again.
FEW_GROUPS = 10
#: The number of training sizes. Each is half the size of the one before.
_LEVELS = 4
_MIN_ROWS_FITTED = 8
_SPARE_ROWS = 2000
#: The rows that one fold fits in all, in units of its largest training set.
FITTED_PER_FOLD = 4


@dataclass(frozen=True, eq=False)
class Fit:
    rows: Ints
    seed: int
    #: Other training rows of the fold. Settings are tuned on them, never on the held-out rows.
    spare: Ints = field(default_factory=lambda: np.empty(0, np.int64))


@dataclass(frozen=True, eq=False)
class Level:
    #: One training set, or two disjoint ones of the same size.
    fits: tuple[Fit, ...]
    #: The smaller fits whose loss on their spare rows chooses the setting.
    tuning: tuple[Fit, ...]

    @property
    def n_rows(self) -> float:
        return float(np.mean([len(fit.rows) for fit in self.fits]))


@dataclass(frozen=True)
class Fold:
    held: Ints
    #: From all the training rows downwards.
    levels: list[Level]
    #: Two random halves of them. Without a time order, that is the second level.
    halves: Level
    #: The rows that it could train on. A budget may leave even the largest level with fewer.
    n_train: int

    @property
    def sampled(self) -> bool:
        return self.levels[0].n_rows < self.n_train


def outer_splits(data: Dataset, seed: int) -> list[Split]:
    """Shuffled folds, repeated on small tables; or the last third of the time, in stretches."""
    if data.time is not None:
        return _last_stretches(data, data.time, seed)
    n_groups = int(data.groups.max()) + 1
    if n_groups < MIN_GROUPS:
        what = "distinct rows in X" if data.given_groups is None else "values in groups"
        raise ValueError(f"There must be at least {MIN_GROUPS} {what}; got {n_groups}.")
    if n_groups >= FEW_GROUPS:
        return repeated_splits(data.groups, data.classes, FOLDS, repeats_for(len(data)), seed)
    n_folds = min(FOLDS, n_groups)
    if data.classes is not None:
        # Where a group has one class, holding it out alone would tilt the training rows against it.
        classes = np.unique(np.c_[data.groups, data.classes], axis=0)[:, 1]
        if len(classes) == n_groups and (fewest := np.bincount(classes).min()) > 1:
            n_folds = min(n_folds, int(fewest))
    return repeated_splits(data.groups, data.classes, n_folds, 1, seed)


def repeats_for(n_rows: int) -> int:
    return 3 if n_rows <= 5000 else 2 if n_rows <= 20_000 else 1


def folds_within(data: Dataset, splits: list[Split], seed: int, budget: float) -> list[Fold]:
    """As many as `budget` fitted rows allow. If that is not even one, its rows are sampled."""
    # In time, each size is tuned on fits of its own.
    per_fold = FITTED_PER_FOLD + (data.time is not None)
    affordable = budget / (per_fold * len(splits[0][0]))
    n_folds = int(min(max(affordable, 1), len(splits)))
    n_folds -= n_folds % FOLDS if FOLDS < n_folds < len(splits) else 0
    nest = _shuffled_fold if data.time is None else _fold_in_time
    folds = [
        nest(data, split, min(affordable, 1), generator(seed, Stream.SUBSETS, number))
        for number, split in enumerate(splits[:n_folds])
    ]
    n_levels = min(len(fold.levels) for fold in folds)
    return [replace(fold, levels=fold.levels[:n_levels]) for fold in folds]


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**32))


def _shuffled_fold(data: Dataset, split: Split, share: float, rng: np.random.Generator) -> Fold:
    train, held = split
    chains = _two_chains(data, train, rng)
    n_spare = max(_SPARE_ROWS, len(held))
    spares = [chain.first(n_spare / len(chain.rows)) for chain in reversed(chains)]

    pairs: list[tuple[Fit, ...]] = []
    for halvings in range(_LEVELS):
        sets = [chain.first(share / 2**halvings) for chain in chains]
        n_rows = sum(map(len, sets))
        # A few large groups cannot be halved for ever.
        if pairs and n_rows > 0.8 * sum(len(fit.rows) for fit in pairs[-1]):
            break
        pairs.append(tuple(Fit(r, _seed(rng), s) for r, s in zip(sets, spares, strict=True)))
    whole = Fit(np.sort(np.concatenate([fit.rows for fit in pairs[0]])), _seed(rng))
    levels = [Level(*each) for each in pairwise([(whole,), *pairs, pairs[-1]])]
    return Fold(held, levels[:2] + _large_enough(data, levels[2:_LEVELS]), levels[1], len(train))


def _large_enough(data: Dataset, levels: list[Level]) -> list[Level]:
    smallest = max(_MIN_ROWS_FITTED, len(data.labels or ()))
    return [level for level in levels if level.n_rows >= smallest]


@dataclass(frozen=True)
class _Chain:
    """Rows, and the place of each one's group in an order whose every start is stratified."""

    rows: Ints
    places: Ints

    def first(self, share: float) -> Ints:
        return self.rows[self.places < max(round(share * (self.places.max() + 1)), 1)]


def _two_chains(data: Dataset, train: Ints, rng: np.random.Generator) -> list[_Chain]:
    classes = np.zeros_like(train) if data.classes is None else data.classes[train]
    groups = np.unique(data.groups[train], return_inverse=True)[1]
    chains = []
    for _, half in shuffled_splits(groups, classes, 2, rng):
        _, first_rows, group = np.unique(groups[half], return_index=True, return_inverse=True)
        of_group, along = classes[half][first_rows], np.empty(len(first_rows))
        for label in np.unique(of_group):
            members = np.flatnonzero(of_group == label)
            along[members] = (rng.permutation(len(members)) + rng.random()) / len(members)
        chains.append(_Chain(train[half], along.argsort().argsort()[group]))
    return chains


def _last_stretches(data: Dataset, time: Ints, seed: int) -> list[Split]:
    """The last stretches of time, each predicted from equally many rows just before it."""
    if time.max() + 1 < MIN_GROUPS:
        raise ValueError(
            f"There must be at least {MIN_GROUPS} values in time; got {time.max() + 1}."
        )
    starts = np.quantile(time, np.linspace(2 / 3, 1, FOLDS + 1)[:-1], method="higher")
    edges = [*np.unique(starts.clip(2)), time.max() + 1]
    splits = [split_in_time(data.groups, time, start, stop) for start, stop in pairwise(edges)]
    if wastes_rows(splits, time):
        n_groups = len(np.unique(data.groups[time >= edges[0]]))
        splits = new_groups_later(data, edges[0], min(FOLDS, n_groups), seed)
    if any(len(np.unique(data.groups[train])) < 2 or len(train) < 4 for train, _ in splits):
        raise ValueError(GROUPS_SPAN_TIME)
    splits = [(train[time[train].argsort(kind="stable")], held) for train, held in splits]
    n_rows = min(len(train) for train, _ in splits)
    # The latest first, for a budget that does not reach to all.
    return [(train[-n_rows:], held) for train, held in reversed(splits)]


def _fold_in_time(data: Dataset, split: Split, share: float, rng: np.random.Generator) -> Fold:
    """Training sets grow backwards, or a trend would read as a benefit of more rows."""
    assert data.time is not None
    train, held = split
    train = train[np.lexsort((rng.random(len(train)), data.time[train]))]
    levels = []
    for halvings in range(_LEVELS):
        rows = train[-max(round(share * len(train) / 2**halvings), 2) :]
        cut = 3 * len(rows) // 4
        levels.append(Level((Fit(rows, _seed(rng)),), (Fit(rows[:cut], _seed(rng), rows[cut:]),)))
    chains = _two_chains(data, train, rng)
    newest = levels[0].fits[0].rows
    sets = [np.intersect1d(chain.rows, newest) for chain in chains]
    halves = Level(tuple(Fit(rows, _seed(rng)) for rows in sets), levels[1].tuning)
    return Fold(held, levels[:2] + _large_enough(data, levels[2:]), halves, len(train))
