"""All that a diagnosis found, apart from its wording."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bvlab._core.arrays import Ints
from bvlab.diagnosis.leaks import Leak
from bvlab.diagnosis.limits import ErrorParts
from bvlab.diagnosis.outlook import Doubt, ModelCurve, Outlook
from bvlab.diagnosis.segments import by_segment
from bvlab.diagnosis.source import Source
from bvlab.diagnosis.steps import helpful
from bvlab.diagnosis.suspects import HiddenGroups
from bvlab.diagnosis.units import Units
from bvlab.tables.conventions import listed


class Suspicions(NamedTuple):
    """Reasons not to trust the error."""

    leak: Leak | None
    hidden_groups: HiddenGroups | None
    #: A column that the rows are in order of, though it was given no role.
    ordered_by: Any
    #: The positions of a few rows that carry much of the error, if there are such rows.
    extreme_rows: Ints


@dataclass(frozen=True, repr=False, eq=False)
class Findings:
    """`Diagnosis` describes the public ones."""

    model: str
    setting: str
    loss_name: str
    limited_by: str
    next_steps: pd.DataFrame
    more_rows_help: str
    learning_curve: pd.DataFrame
    forecast: pd.DataFrame
    baseline_error: float
    beats_baseline: bool
    seed_variance: float
    seed_share: float
    by_row: pd.DataFrame
    comparison: pd.DataFrame
    remarks: tuple[str, ...]
    terms: ErrorParts | None
    #: The loss that `terms` split, and the one that `by_row` holds.
    split_loss: str
    row_loss: str
    #: The best possible score, if a scorer was asked for.
    perfect: float | None
    units: Units
    #: By name: the diagnosed model's, its rivals', and perhaps a flexible reference's.
    curves: dict[str, ModelCurve]
    outlook: Outlook
    doubt: Doubt | None
    #: Whether no error is left.
    solved: bool
    #: A model outside of `outlook` that would do far better with four times the rows.
    better_later: str | None
    #: With a time column: a smaller number of the latest rows that did clearly better.
    latest_rows: int | None
    #: The most rows that the model was fitted to, if a budget kept it from all; and its folds.
    n_sampled: int | None
    n_folds: int
    #: Whether the best step only predicts rare classes more readily.
    favours_common_class: bool
    source: Source
    suspicions: Suspicions
    #: The column whose segments differ most in error, or None.
    uneven_column: Any
    #: With one feature: x, y and one fit's prediction, for some of the rows.
    one_fit: pd.DataFrame | None

    @property
    def n_rows(self) -> int:
        return len(self.by_row)

    @property
    def name(self) -> str:
        """The model with its setting."""
        return with_setting(self.model, self.setting)

    @property
    def error(self) -> float:
        return float(self.forecast.error[1])

    @property
    def leaks(self) -> list[Any]:
        return self.suspicions.leak.columns if self.suspicions.leak else []

    @property
    def helpful_steps(self) -> pd.DataFrame:
        """The next steps whose interval lies above zero."""
        return helpful(self.next_steps, self.more_rows_help)

    def by(self, column: Any) -> pd.DataFrame:
        """The rows, error, error_se, variance and share of the error in each segment.

        `column` names a column of X or the target, or has a value for each row. Numbers and dates
        are cut into five ranges, and rare categories are pooled.
        """
        source = self.source
        tables = [each for each in (source.features, source.others) if np.ndim(column) == 0]
        if np.ndim(column) == 1 and len(column) == self.n_rows:
            values = pd.Series(column.to_pandas() if hasattr(column, "to_pandas") else column)
        elif holders := [table for table in tables if column in table]:
            values = holders[0][column]
        elif np.ndim(column) == 0 and column is not None and column == source.target:
            values = source.y.rename(column)
        else:
            names = listed(map(str, source.features), 30)
            raise ValueError(f"column must have a value for each row, or be one of {names}.")
        return by_segment(self.by_row, values)


def with_setting(model: str, setting: str) -> str:
    return f"{model} ({setting})" if setting else model
