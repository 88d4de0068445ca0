"""A simulation as a link describes it. Its cache key, pin and Python all come from `SCENARIO`."""

import csv
import inspect
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np

from bvlab._core.arrays import Floats, Progress
from bvlab._core.randomness import learner_seeds
from bvlab.learners import Batch, Learner
from bvlab.learners.base import thinned
from bvlab.problems import PROBLEMS, Problem, Regression, formula
from bvlab.scene.model import Export
from bvlab.simulation.engine import simulate
from bvlab.simulation.results import Simulation
from bvlab.views.learner_choice import learner_named
from bvlab.views.settings import Setting, Settings
from bvlab.views.shared import DATASETS, LEARNER, PROBLEM, SCENARIO, SEED, N

T = TypeVar("T")

#: Pictures draw no more fits than this.
KEPT = 20
_PROBLEMS: Mapping[str, Any] = {**PROBLEMS, formula.__name__: formula}


@dataclass(frozen=True, init=False)
class Scenario:
    #: A value for each of `SCENARIO`.
    values: tuple[Any, ...]
    #: Pages that send many fits for each complexity ask for fewer complexities.
    max_values: int

    def __init__(self, max_values: int = 50, **by_name: Any) -> None:
        values = tuple(by_name.pop(each.name, each.default) for each in SCENARIO)
        if by_name:
            raise TypeError(f"SCENARIO has no setting called {', '.join(by_name)}.")
        object.__setattr__(self, "values", values)
        object.__setattr__(self, "max_values", max_values)

    @classmethod
    def of(cls, settings: Settings, max_values: int = 50) -> "Scenario":
        """What a view does not offer has its default."""
        return cls(
            max_values, **{each.name: settings[each] for each in SCENARIO if each in settings}
        )

    def by_name(self) -> dict[str, Any]:
        return {each.name: value for each, value in zip(SCENARIO, self.values, strict=True)}

    def __getitem__(self, setting: Setting[T]) -> T:
        return self.by_name()[setting.name]

    def replace(self, **changes: Any) -> "Scenario":
        return Scenario(self.max_values, **self.by_name() | changes)

    @property
    def n(self) -> int:
        return self[N]

    @property
    def datasets(self) -> int:
        return self[DATASETS]

    @property
    def seed(self) -> int:
        return self[SEED]

    def _arguments(self, receiver: str) -> dict[str, Any]:
        """The keyword arguments that the settings give to one call; see `Setting.argument`."""
        arguments = {}
        for setting, value in zip(SCENARIO, self.values, strict=True):
            call, _, name = setting.argument.partition(".")
            if call == receiver and (passed := setting.passed(value)) is not None:
                arguments[name] = passed
        return arguments

    def problem(self) -> Problem:
        problem: Problem = _PROBLEMS[self[PROBLEM]](**self._arguments("problem"))
        if (changes := self._arguments("regression")) and isinstance(problem, Regression):
            return Regression(problem.f, problem.noise, **changes)
        return problem

    def whole_learner(self) -> Learner:
        kind = learner_named(self[LEARNER])
        if isinstance(kind, Learner):
            return kind
        known = inspect.signature(kind).parameters
        given = self._arguments("learner") | self._arguments(kind.key)
        return kind(**{name: value for name, value in given.items() if name in known})

    def learner(self, n_rows: int | None = None) -> Learner:
        """The learner, with values that suit training sets of n rows, or of `n_rows`."""
        n_features = self.problem().distribution.n_features
        return thinned(self.whole_learner(), n_rows or self.n, n_features, self.max_values)

    def batch(self, datasets: range, at: Floats) -> Batch:
        """Some of the datasets, to be fitted and asked at the (points, features) inputs."""
        problem = self.problem()
        X, _, y = problem.sample(self.seed, datasets, self.n)
        everywhere = np.broadcast_to(at, (len(X), *at.shape))
        return Batch(X, y, everywhere, learner_seeds(self.seed, datasets), problem.labels)

    def run(self, progress: Progress | None = None, **instead: Any) -> Simulation:
        """Simulates, with any of `simulate`'s arguments given `instead` of the scenario's own."""
        own = {"problem": self.problem(), "learner": self.learner(), "keep": KEPT}
        arguments: dict[str, Any] = own | self._arguments("simulate") | instead
        return simulate(**arguments, progress=progress).ordered()


def _keywords(arguments: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in arguments.items())


def recipe(scenarios: Sequence[Scenario]) -> str:
    """Python that gives the same numbers as the scenarios, which differ in their learner alone."""
    first = scenarios[0]
    lines = [
        "import bvlab",
        f"from bvlab.learners import {', '.join(type(e.learner()).__name__ for e in scenarios)}",
        f"from bvlab.problems import {first[PROBLEM]}",
        "",
        f"problem = {first[PROBLEM]}({_keywords(first._arguments('problem'))})",
    ]
    if changes := _keywords(first._arguments("regression")):
        lines.append(f"problem = bvlab.problems.Regression(problem.f, problem.noise, {changes})")
    for each in scenarios:
        name = each[LEARNER] if len(scenarios) > 1 else "result"
        whole, used = each.whole_learner(), each.learner()
        usual = whole.values_for(each.n, each.problem().distribution.n_features)
        learner, sizes = whole if used.values == usual else used, each._arguments("simulate")
        lines.append(f"{name} = bvlab.simulate(problem, {learner!r}, {_keywords(sizes)})")
        lines.append(f"print({name}.to_frame().to_string())")
    return "\n".join(lines) + "\n"


def export(name: str, scenarios: Sequence[Scenario], results: Sequence[Simulation]) -> Export:
    """Several results are told apart by a first column that names their learner."""
    rows: list[Sequence[Any]] = []
    for each, result in zip(scenarios, results, strict=True):
        columns = {"learner": [each[LEARNER]] * len(result.values)} if len(results) > 1 else {}
        columns |= result.columns()
        table = list(zip(*columns.values(), strict=True))
        rows += table if None in result.values else sorted(table)
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([list(columns), *rows])
    return Export(name, text.getvalue(), recipe(scenarios))


@dataclass(frozen=True)
class OnGrid:
    """A scenario's datasets, queried at evenly spaced inputs."""

    scenario: Scenario
    keep: int

    def run(self, progress: Progress | None = None) -> Simulation:
        grid = self.scenario.problem().distribution.grid(101)
        return self.scenario.run(progress, X_query=grid, keep=self.keep)
