"""A diagnosis of a file's table, as the page and the command ask for it, and the Python for it."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import pandas as pd

from bvlab._core.arrays import Progress
from bvlab.diagnosis.budgets import budget_for
from bvlab.diagnosis.diagnosing import diagnose
from bvlab.diagnosis.models import MODELS, Shape
from bvlab.diagnosis.result import Diagnosis
from bvlab.learners import Learner, Sklearn
from bvlab.resampling.columns import MAX_CATEGORIES
from bvlab.resampling.nested import FOLDS, MIN_GROUPS, repeats_for
from bvlab.stats.losses import LOSSES
from bvlab.tables.selecting import Selection, kind_of

#: What one model's learning curve may take.
_SECONDS = 12
#: A model is left out if even its smallest sample would take this long.
_TOO_SLOW = 15
#: The least that the remedies are reckoned to take.
_SECONDS_FOR_REMEDIES = 2


@dataclass(frozen=True)
class TableJob:
    #: A text that changes whenever the table does.
    version: str
    table: pd.DataFrame = field(compare=False, repr=False)
    #: The columns' roles. Their task has been decided, and so is never None.
    selection: Selection
    #: Keys of `MODELS`, and the one to diagnose if not the best.
    models: tuple[str, ...]
    about: str | None = None
    #: A fixed setting for that one.
    setting: Any = None
    seed: int = 0
    #: One of `LOSSES`, or the name of a scikit-learn scorer.
    metric: str | None = None
    remedies: bool = True
    #: Whether a slow model gets all its folds and rows too.
    thorough: bool = False

    @property
    def classes(self) -> bool:
        return self.selection.task == "classification"

    @cached_property
    def rows(self) -> tuple[pd.DataFrame, list[str]]:
        """The usable rows, and remarks on the others. Raises ValueError if they will not do."""
        table, remarks = self.selection.rows(self.table)
        self.selection.check(table)
        for role, name in (("group", self.selection.groups), ("time", self.selection.time)):
            if name and (count := table[name].nunique()) < MIN_GROUPS:
                raise ValueError(
                    f"The {role} column {name!r} has {count} value(s); at least {MIN_GROUPS} are "
                    "needed. Clear it, or choose another."
                )
        return table, remarks

    @cached_property
    def shape(self) -> Shape:
        """The shape of a fold's largest fit."""
        table, width = self.rows[0], 0
        n_classes = table[self.selection.target].nunique() * self.classes
        for name in self.selection.features:
            levels = table[name].nunique() if kind_of(table[name]) == "category" else 1
            width += levels if levels <= MAX_CATEGORIES else max(n_classes, 1)
        trained, held = (2 / 3, 1 / 15) if self.selection.time else (1 - 1 / FOLDS, 1 / FOLDS)
        return Shape(trained * len(table), width, n_classes, held * len(table))

    @cached_property
    def _budgets(self) -> dict[str, tuple[int | None, float]]:
        n_rows = len(self.rows[0])
        n_folds = FOLDS * (1 if self.selection.time else repeats_for(n_rows))
        seconds = float("inf") if self.thorough else _SECONDS
        budgets = {key: MODELS[key].budget(self.shape, n_folds, seconds) for key in self.models}
        quick = {key: each for key, each in budgets.items() if self.thorough or each[1] < _TOO_SLOW}
        if not quick or (self.about and self.about not in quick):
            name = self._name(self.about or self.models[0])
            raise ValueError(
                f"{name} would take too long on so many columns and classes. Choose fewer "
                "features or another model, or run bvlab diagnose --thorough."
            )
        return quick

    @property
    def seconds(self) -> float:
        curves = sum(seconds for _, seconds in self._budgets.values())
        return curves + (_SECONDS_FOR_REMEDIES if self.remedies else 0)

    @property
    def cells(self) -> int:
        return self.table.size

    def first_look(self) -> "TableJob":
        """The learning curve alone, of one model: the one asked about, or else the first."""
        return replace(self, models=(self.about or next(iter(self._budgets)),), remedies=False)

    def _name(self, key: str) -> str:
        return MODELS[key].name(self.classes)

    def _learners(self) -> dict[str, Learner]:
        learners = {key: MODELS[key].learner(self.classes) for key in self._budgets}
        if self.about and self.setting is not None:
            learners[self.about] = learners[self.about].with_values([self.setting])
        return {self._name(key): learner for key, learner in learners.items()}

    def _options(self) -> dict[str, Any]:
        budget = {
            self._name(key): budget_for(rows, self.shape.rows) if self.remedies else rows
            for key, (rows, _) in self._budgets.items()
            if rows
        }
        given = {
            "loss" if self.metric in LOSSES else "scoring": self.metric,
            "about": self.about and self._name(self.about),
            "budget": budget,
        }
        options = {"seed": self.seed} | {name: value for name, value in given.items() if value}
        return options if self.remedies else options | {"remedies": False}

    @property
    def _other_columns(self) -> list[str]:
        used = {*self.selection.features, *self.selection.needed}
        return [name for name in self.table.columns if name not in used]

    def run(self, progress: Progress | bool | None = None, n_jobs: int | None = None) -> Diagnosis:
        (table, dropped), chosen = self.rows, self.selection
        arguments = chosen.arguments(table) | self._options()
        others = table[self._other_columns] if self._other_columns else None
        found = diagnose(
            self._learners(), **arguments, other_columns=others, n_jobs=n_jobs, progress=progress
        )
        remarks = [*dropped, *found.remarks]
        if chosen.time and chosen.time not in chosen.features:
            remarks.append(f"Column {chosen.time!r} orders the rows, and is not a feature.")
        remarks += [
            f"{self._name(key)} is left out: it would take too long on so many columns and classes."
            for key in self.models
            if key not in self._budgets
        ]
        if len(found.suspicions.extreme_rows):
            remarks.append("A row's index counts from 0 at the first row of data.")
        return replace(found, remarks=tuple(remarks))

    def recipe(self, source: str) -> str:
        """`source` is Python that gives `table`. Names go in through repr, so they stay text."""
        chosen, learners = self.selection, self._learners()
        options = [
            f"{name}={value!r}" for name, value in {"task": chosen.task, **self._options()}.items()
        ]
        options += [
            f"{role}=table[{name!r}]"
            for role in ("groups", "time")
            if (name := getattr(chosen, role))
        ]
        if chosen.own_rows(self.rows[0]) is not None:
            same = chosen.compared_for_copies(self.rows[0])
            options.append(f"groups=table.groupby({same!r}, dropna=False, sort=False).ngroup()")
        if self._other_columns:
            options.append(f"other_columns=table[{self._other_columns!r}]")
        kinds = sorted({type(each).__name__ for each in learners.values()})
        estimators = [
            type(each.estimator) for each in learners.values() if isinstance(each, Sklearn)
        ]
        lines = [
            "import bvlab",
            f"from bvlab.learners import {', '.join(kinds)}",
            *(
                f"from {kind.__module__.partition('._')[0]} import {kind.__name__}"
                for kind in estimators
            ),
            source,
            f"table = table.dropna(subset={chosen.needed!r})",
            f"X, y = table[{list(chosen.features)!r}], table[{chosen.target!r}]",
            "models = {",
            *(f"    {name!r}: {learner!r}," for name, learner in learners.items()),
            "}",
            f"result = bvlab.diagnose(models, X, y, {', '.join(options)})",
            "print(result)",
            "# result.next_steps.estimator holds each step, ready to be fitted.",
            "# result.to_html(path) writes the report.",
        ]
        return "\n".join(lines) + "\n"
