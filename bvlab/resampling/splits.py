"""Which rows train and which are held out."""

from collections.abc import Iterable, Sized
from copy import copy
from itertools import pairwise
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from bvlab._core import checks
from bvlab._core.arrays import Ints
from bvlab._core.randomness import Stream, generator
from bvlab.resampling.cross_validation import Split

if TYPE_CHECKING:
    from bvlab.resampling.dataset import Dataset

MAX_SPLIT_ROWS = 50_000_000
_GROUP_FOLDS = 3


def make_splits(data: "Dataset", cv: Any, repeats: int, seed: int) -> list[Split]:
    repeats = checks.whole_number("repeats", repeats, 1, 1000)
    shuffled = isinstance(cv, Real) and data.time is None
    if repeats > 1 and not shuffled:
        raise ValueError("repeats needs shuffled rows: a number for cv, and no time order.")
    if not isinstance(cv, Real | str):
        return _given_splits(data, cv, seed)
    n_groups = int((data.groups if data.time is None else data.time).max()) + 1
    if cv == "loo" and data.time is None:
        cv = n_groups
    elif isinstance(cv, str) or not (isinstance(cv, Integral) or 0 < float(cv) < 1):
        raise ValueError(
            'cv must be a number of folds, a hold-out share between 0 and 1, a splitter, or "loo" '
            f"where rows have no time order; got {cv!r}."
        )
    if isinstance(cv, Integral):
        most = n_groups - (data.time is not None)
        what = "rows" if n_groups == len(data) else "groups, times or distinct rows"
        if not 2 <= int(cv) <= most:
            raise ValueError(f"cv must be from 2 to {most} folds for {n_groups} {what}; got {cv}.")
        _check_size(int(cv) * repeats, len(data))
    elif n_groups < 2:
        raise ValueError("A hold-out split needs at least 2 groups or times; there is 1.")
    if data.time is not None:
        return _forward_splits(data, data.time, cv, seed)
    return repeated_splits(data.groups, data.classes, cv, repeats, seed)


def repeated_splits(
    groups: Ints, classes: Ints | None, cv: float, repeats: int, seed: int
) -> list[Split]:
    generators = (generator(seed, Stream.SPLITS, repeat) for repeat in range(repeats))
    return [split for rng in generators for split in shuffled_splits(groups, classes, cv, rng)]


def shuffled_splits(
    groups: Ints, classes: Ints | None, cv: float, rng: np.random.Generator
) -> list[Split]:
    """Deals the groups out like cards, one class after another, so that each gets its share."""
    first_rows = np.unique(groups, return_index=True)[1]
    deck = rng.permutation(len(first_rows))
    if classes is not None:
        deck = deck[classes[first_rows[deck]].argsort(kind="stable")]
    place = deck.argsort()[groups]
    if cv < 1:
        count = min(max(round(cv * len(deck)), 1), len(deck) - 1)
        masks = [np.isin(place, ((np.arange(count) + 0.5) * len(deck) / count).astype(int))]
    else:
        masks = [place % cv == fold for fold in range(int(cv))]
    return [(np.flatnonzero(~held), np.flatnonzero(held)) for held in masks]


def _forward_splits(data: "Dataset", time: Ints, cv: float, seed: int) -> list[Split]:
    """Each fold trains on the past and is scored on the next stretch of time."""
    n_times = int(time.max()) + 1
    if cv < 1:
        edges = np.array([min(max(round((1 - cv) * n_times), 1), n_times - 1), n_times])
    else:
        edges = np.arange(1, cv + 2) * n_times // (cv + 1)
    splits = [split_in_time(data.groups, time, start, stop) for start, stop in pairwise(edges)]
    if not wastes_rows(splits, time):
        return splits
    if cv < 1:
        return new_groups_later(data, edges[0], _GROUP_FOLDS, seed)[:1]
    last_third = max(int(np.quantile(time, 2 / 3, method="higher")), 1)
    return new_groups_later(data, last_third, int(cv), seed)


def wastes_rows(splits: list[Split], time: Ints) -> bool:
    """Whether a split loses most of its earlier rows, because their groups go on into it."""
    return any(2 * len(train) < (time < time[held].min()).sum() for train, held in splits)


def new_groups_later(data: "Dataset", start: int, n_folds: int, seed: int) -> list[Split]:
    """For groups that run through the whole time. Each fold holds out some groups' later rows."""
    assert data.time is not None
    later = np.flatnonzero(data.time >= start)
    groups = np.unique(data.groups[later], return_inverse=True)[1]
    if groups.max() + 1 < max(n_folds, 3):
        raise ValueError(GROUPS_SPAN_TIME)
    splits = []
    for _, held in shuffled_splits(groups, None, n_folds, generator(seed, Stream.SPLITS)):
        others = ~np.isin(data.groups, data.groups[later[held]])
        splits.append((np.flatnonzero(others & (data.time < start)), later[held]))
    if not all(len(train) for train, _ in splits):
        raise ValueError(GROUPS_SPAN_TIME)
    data.notes.append(
        "The groups run through the whole time, so each fold holds out the later rows of some "
        "groups, and trains on the earlier rows of the others."
    )
    return splits


def split_in_time(groups: Ints, time: Ints, start: int, stop: int) -> Split:
    """Holds out a stretch of time, and trains on the earlier rows of the other groups."""
    held = np.flatnonzero((time >= start) & (time < stop))
    return np.flatnonzero((time < start) & ~np.isin(groups, groups[held])), held


GROUPS_SPAN_TIME = (
    "With both groups and time, too few groups end before the later rows begin. "
    "Use groups to predict for new groups, or time to predict their future."
)


def _given_splits(data: "Dataset", cv: Any, seed: int) -> list[Split]:
    if data.time is not None:
        raise ValueError("Give either time or a splitter for cv: a splitter sets its own order.")
    if hasattr(cv, "split"):
        if getattr(cv, "random_state", 0) is None:
            cv = copy(cv)
            cv.random_state = seed % 2**32
        cv = cv.split(data.X, data.y, data.given_groups)
    if not isinstance(cv, Iterable):
        raise ValueError(f"cv must be a number, a splitter or index pairs; got {cv!r}.")
    splits = []
    for pair in cv:
        if not isinstance(pair, Sized) or len(pair) != 2:
            raise ValueError(
                f"cv must give pairs of training rows and held-out rows; got {pair!r}."
            )
        train, held = (
            np.flatnonzero(each) if np.asarray(each).dtype == bool else np.asarray(each)
            for each in cast(Iterable[Any], pair)
        )
        split = train, held
        for rows in split:
            if (
                rows.dtype.kind not in "iu"
                or not rows.size
                or not 0 <= rows.min() <= rows.max() < len(data)
            ):
                raise ValueError(f"cv must give pairs of row numbers from 0 to {len(data) - 1}.")
        splits.append(split)
        _check_size(len(splits), len(data))
    if not splits:
        raise ValueError("cv must give at least one split; got none.")
    return splits


def _check_size(n_splits: int, n_rows: int) -> None:
    if n_splits * n_rows > MAX_SPLIT_ROWS:
        raise ValueError(
            f"cv may give at most {MAX_SPLIT_ROWS // n_rows:,} splits of {n_rows:,} rows."
        )
