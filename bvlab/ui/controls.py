"""The controls that pages share."""

from collections.abc import Collection, Mapping
from dataclasses import astuple, replace

import streamlit as st

from bvlab.experiments.scenario import Scenario
from bvlab.learners import LEARNERS
from bvlab.problems import REGRESSION_PROBLEMS, Preset, Problem
from bvlab.ui import link, widgets

SIZES = (10, 15, 20, 30, 40, 50, 70, 100, 150, 200, 300, 500, 700, 1000)
MAX_NOISE = 1.5
#: Datasets × rows × the learner's cost that one scene may take: about three seconds.
ROWS_FITTED = 3_000_000
CLASSIFIERS = [key for key, each in LEARNERS.items() if each.classifies]
LAST_SEED = 999_999

_DEFAULT = Scenario()
PROBLEM = link.choice("problem", _DEFAULT.problem, REGRESSION_PROBLEMS)
LEARNER = link.choice("learner", _DEFAULT.learner, LEARNERS)
NOISE = link.decimal("noise", _DEFAULT.noise, 0, MAX_NOISE)
N = link.whole("n", _DEFAULT.n, SIZES[0], SIZES[-1])
DATASETS = link.whole("datasets", _DEFAULT.datasets, SIZES[0], SIZES[-1])
SEED = link.whole("seed", _DEFAULT.seed, 0, LAST_SEED)


def _parse_pin(text: str) -> Scenario | None:
    problem, learner, noise, n, datasets, seed = text.split("~")
    pinned = Scenario(
        PROBLEM.parse(problem),
        LEARNER.parse(learner),
        NOISE.parse(noise),
        N.parse(n),
        DATASETS.parse(datasets),
        SEED.parse(seed),
    )
    return replace(pinned, datasets=min(pinned.datasets, max_datasets(pinned.n, pinned.learner)))


def _write_pin(pinned: Scenario | None) -> str | None:
    return "~".join(map(str, astuple(pinned)[:6])) if pinned else None


PIN = link.Setting("pin", None, _parse_pin, write=_write_pin)


def scenario(max_values: int = _DEFAULT.max_values) -> Scenario:
    """Draws the sidebar for a regression problem, and returns its settings."""
    with st.sidebar:
        chosen = problem(), learner(), noise(), n()
        return Scenario(*chosen, datasets(SIZES[-1], chosen[3], chosen[1]), seed(), max_values)


def problem(
    setting: link.Setting[str] = PROBLEM,
    presets: Mapping[str, Preset[Problem]] = REGRESSION_PROBLEMS,
) -> str:
    labels = {key: preset.label for key, preset in presets.items()}
    return widgets.select("Problem", setting, labels, {key: presets[key].lesson for key in labels})


def learner(
    keys: Collection[str] = LEARNERS, setting: link.Setting[str] = LEARNER, label: str = "Learner"
) -> str:
    labels = {key: LEARNERS[key].label for key in keys}
    return widgets.select(label, setting, labels, {key: LEARNERS[key].explanation for key in keys})


def noise() -> float:
    hint = "The standard deviation of the targets around the truth."
    return widgets.slide("Noise σ", NOISE, 0, MAX_NOISE, 0.05, hint)


def n(most: int = SIZES[-1]) -> int:
    return widgets.steps("Training-set size n", N, [size for size in SIZES if size <= most])


def datasets(most: int, n_rows: int, *learners: str, budget: float = ROWS_FITTED) -> int:
    """The range ends at `most`, or where the learners would take too long."""
    most = min(most, max_datasets(n_rows, *learners, budget=budget))
    hint = "More datasets measure the terms more exactly. They do not make any fit better."
    return widgets.steps("Number of datasets", DATASETS, [s for s in SIZES if s <= most], hint)


def max_datasets(n_rows: int, *learners: str, budget: float = ROWS_FITTED) -> int:
    cost = max(LEARNERS[key].cost for key in learners)
    # Predicting at the queries costs about as much as fitting this many more rows.
    return max(int(budget / (cost * (n_rows + 100))), SIZES[1])


def seed() -> int:
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.number_input("Seed", 0, LAST_SEED, **widgets.bound(SEED))
        st.button("New draw", on_click=lambda: SEED.set((SEED.get() + 1) % (LAST_SEED + 1)))
    return SEED.get()


def pin(current: Scenario) -> Scenario | None:
    pinned = PIN.get()
    with st.container(horizontal=True):
        st.button("Pin this curve", on_click=PIN.set, args=(current,), disabled=pinned == current)
        if pinned:
            st.button("Unpin", on_click=PIN.set, args=(None,))
    return pinned
