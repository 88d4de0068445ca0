"""Everything that the Your data page works out for one table, and the Python that repeats it."""

from dataclasses import dataclass, field
from statistics import fmean

import pandas as pd

from bvlab._core.arrays import Progress
from bvlab._core.parallel import part
from bvlab.learners import LEARNERS, Learner, Tree
from bvlab.resampling.columns import Columns
from bvlab.resampling.cross_validation import Validation
from bvlab.resampling.dataset import Dataset
from bvlab.resampling.estimation import Estimation, estimate_dataset
from bvlab.resampling.validation import validate_dataset
from bvlab.tables.selecting import Selection

MAX_ROWS = 20_000
#: Rows × prepared columns × the learner's cost. A larger table is sampled down to it.
_MAX_WORK = 600_000
_MIN_SAMPLED = 300
#: The smaller and larger training sets of the chart against size, as parts of the table.
_OTHER_PARTS = (24, 12, 6, 3)
_FOLDS = 5


@dataclass(frozen=True)
class Analysis:
    n_rows: int
    #: The rows that there were, if `n_rows` is a sample of them.
    sampled_from: int | None
    estimation: Estimation
    #: From small training sets to large, `estimation` among them.
    by_size: list[Estimation]
    #: On the same folds. The first is the chosen learner's.
    validations: list[Validation]
    baseline: Validation
    remarks: list[str]
    #: Whether unused columns tell rows apart that would pass for copies.
    told_apart: bool

    @property
    def rows_in_folds(self) -> int:
        """The mean size of K-fold's training sets."""
        return round(fmean(len(train) for train, _ in self.baseline.splits))


@dataclass(frozen=True)
class AnalysisRun:
    #: Python that gives the table, and a value that changes whenever the table does.
    source: str
    version: str
    table: pd.DataFrame = field(compare=False, repr=False)
    selection: Selection
    learners: tuple[str, ...]
    seed: int

    def run(self, progress: Progress | None = None) -> Analysis:
        table, remarks = self.selection.rows(self.table)
        learners = [LEARNERS[key]() for key in self.learners]
        total, limit = len(table), self._max_rows(table, learners)
        if total > limit:
            table = table.sample(limit, random_state=self.seed)
            remarks.append(
                f"The results are for a random sample of {limit:,} of the {total:,} rows."
            )
        data = Dataset(**self.selection.arguments(table))
        steps = 3 + len(_OTHER_PARTS) + len(learners)

        # The main estimate takes as long as three of the other steps.
        main = estimate_dataset(learners[0], data, self.seed, progress=part(progress, 0, steps / 3))
        n_groups = int(data.groups.max()) + 1
        same_values, by_size = learners[0].with_values(main.values), [main]
        for step, parts in enumerate(_OTHER_PARTS, start=3):
            if min(len(data) // 5, n_groups) >= parts:
                repeats = 8 if len(data) < 5000 else 3
                report = part(progress, step, steps)
                by_size.append(
                    estimate_dataset(
                        same_values, data, self.seed, parts, repeats, None, report, True
                    )
                )
        times = int(data.time.max()) if data.time is not None else _FOLDS
        folds = int(max(min(_FOLDS, n_groups, times), 1))
        cv = folds if folds > 1 else 0.5
        validations = [
            validate_dataset(learner, data, cv, self.seed, progress=part(progress, step, steps))
            for step, learner in enumerate(learners, start=steps - len(learners))
        ]
        return Analysis(
            n_rows=len(data),
            sampled_from=total if total > limit else None,
            estimation=main.ordered(),
            by_size=sorted(by_size, key=lambda each: each.n_train),
            validations=[each.ordered() for each in validations],
            baseline=validate_dataset(Tree([0]), data, cv, self.seed),
            remarks=[*remarks, *validations[0].remarks],
            told_apart=data.given_groups is not None and not self.selection.groups,
        )

    def _max_rows(self, table: pd.DataFrame, learners: list[Learner]) -> int:
        head = table.head(MAX_ROWS)
        outputs = (
            head[self.selection.target].nunique() if self.selection.task == "classification" else 1
        )
        width = Columns.of(head[list(self.selection.features)]).width(outputs)
        # Every class is one more output, and the default ranges hold up to 50 values.
        work = max(width, 10) * max(outputs / 3, 1) * max(learner.cost for learner in learners)
        return min(MAX_ROWS, max(int(_MAX_WORK / work), _MIN_SAMPLED))

    def recipe(self, result: Analysis) -> str:
        """Names go in through repr, so they stay text whatever they hold."""
        chosen, learner = self.selection, LEARNERS[self.learners[0]].__name__
        roles = {"groups": chosen.groups, "time": chosen.time}
        options = [f"seed={self.seed}", f"task={result.estimation.task!r}"]
        options += [f"{role}=table[{name!r}]" for role, name in roles.items() if name]
        if result.told_apart:
            options.append("groups=table.groupby(list(table), dropna=False, sort=False).ngroup()")
        n_folds = len(result.baseline.splits)
        lines = [
            "import bvlab",
            f"from bvlab.learners import {learner}",
            self.source,
            f"table = table.dropna(subset={chosen.needed!r})",
            *[f"table = table.sample({result.n_rows}, random_state={self.seed})"]
            * bool(result.sampled_from),
            f"X, y = table[{list(chosen.features)!r}], table[{chosen.target!r}]",
            f"options = dict({', '.join(options)})",
            f"result = bvlab.estimate({learner}(), X, y, **options)",
            (
                f"folds = bvlab.validate({learner}(), X, y, "
                f"cv={n_folds if n_folds > 1 else 0.5}, **options)"
            ),
            "print(result.to_frame().to_string(), folds.to_frame().to_string(), sep='\\n')",
        ]
        return "\n".join(lines) + "\n"
