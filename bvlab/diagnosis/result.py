"""What `diagnose` returns."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from bvlab._core.arrays import Floats, Ints
from bvlab.diagnosis import report, verdict
from bvlab.diagnosis.segments import by_segment
from bvlab.learners import Learner
from bvlab.tables.conventions import listed


@dataclass(frozen=True, repr=False, eq=False)
class Diagnosis:
    """How a model does on a table, and what more rows would do, as `diagnose` returns it.

    Attributes
    ----------
    verdict : str
        A few plain sentences on what to do next.
    more_rows_help : {"yes", "no", "unsure"}
        Whether four times the rows would clearly lower the error.
    model, setting : str
        The name of the model that all this is about, and its best setting, such as "k = 5".
    error, baseline_error : float
        The loss, named by `loss_name`, with all the rows; and that of ignoring the features.
    learning_curve : DataFrame
        A row for each measured size: rows, error, error_se, variance and bias2_noise. The last
        two are NaN where no two disjoint training sets fit.
    forecast : DataFrame
        By factor (1, 2, 4, 10): rows, error, and the share of today's error that goes: gain,
        with its 90% interval gain_low and gain_high.
    seed_variance, seed_share : float
        The variance that comes from the model's own seed, and its share of all the variance.
    by_row : DataFrame
        Each row's held-out error, and the variance of its prediction.
    comparison : DataFrame
        Each model's error and variance, and its paired difference from the best one.
    leaks : list
        The columns that alone give the target almost exactly.
    remarks : tuple of str
        What was noticed about the table.

    Examples
    --------
    >>> import bvlab
    >>> from sklearn.datasets import load_diabetes
    >>> X, y = load_diabetes(return_X_y=True, as_frame=True, scaled=False)
    >>> bvlab.diagnose(bvlab.learners.Ridge(), X, y).by("sex").rows.tolist()
    [235, 207]
    """

    model: str
    setting: str
    learner: Learner
    loss_name: str
    #: The name of y, if it has one.
    target: Any
    more_rows_help: str
    learning_curve: pd.DataFrame
    forecast: pd.DataFrame
    baseline_error: float
    beats_baseline: bool
    seed_variance: float
    seed_share: float
    by_row: pd.DataFrame
    comparison: pd.DataFrame
    #: The settings that were tried, from simple to flexible, and the held-out loss of each.
    values: tuple[Any, ...]
    path: Floats
    leaks: list[Any]
    #: What the folds keep together: "rows", "groups" or "time".
    unit: str
    #: A column that looks like a time or a group though none was given, or None.
    ordered_by: Any
    #: The positions of a few rows that carry much of the error, if there are such rows.
    extreme_rows: Ints
    #: The column whose segments differ most in error, or None.
    uneven_column: Any
    remarks: tuple[str, ...]
    #: X as a DataFrame, with no columns unless it is a plain table; and y.
    columns: pd.DataFrame
    y: "pd.Series[Any]"

    @property
    def n_rows(self) -> int:
        return len(self.by_row)

    @property
    def name(self) -> str:
        """The model with its setting."""
        return verdict.with_setting(self.model, self.setting)

    @property
    def error(self) -> float:
        return float(self.forecast.error[1])

    @property
    def verdict(self) -> str:
        return " ".join(map(str, verdict.sentences(self)))

    def by(self, column: Any) -> pd.DataFrame:
        """The rows, error, error_se, variance and share of the error in each segment.

        `column` names a column of X or the target, or has a value for each row. Numbers and dates
        are cut into five ranges, and rare categories are pooled.
        """
        if np.ndim(column) == 1 and len(column) == self.n_rows:
            values = pd.Series(column.to_pandas() if hasattr(column, "to_pandas") else column)
        elif np.ndim(column) == 0 and column in self.columns:
            values = self.columns[column]
        elif np.ndim(column) == 0 and column is not None and column == self.target:
            values = self.y.rename(column)
        else:
            names = listed(map(str, self.columns), 30)
            raise ValueError(f"column must have a value for each row, or be one of {names}.")
        return by_segment(self.by_row, values)

    def to_html(
        self, path: str | os.PathLike[str] | None = None, *, rows: bool = False, by: Any = None
    ) -> str:
        """One self-contained report, which is also written to `path`.

        It shows the cells of the worst rows only with `rows=True`. `by` is the column whose
        segments it shows; by default, the one whose segments differ most.
        """
        page = report.document(self, rows, by)
        if path is not None:
            Path(path).write_text(page, "utf-8")
        return page

    def _repr_html_(self) -> str:
        return report.fragment(self, rows=False, by=None)

    def __str__(self) -> str:
        return report.plain_text(self)

    def __repr__(self) -> str:
        return f"<Diagnosis of {self.model}: {self.verdict}>"
