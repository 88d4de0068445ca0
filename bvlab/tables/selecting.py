"""Chooses the rows and columns of a table that an analysis uses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
from pandas.api import types

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|key|index|idx|row|number|no|nr)\.?$|^id[\W_])|[a-z]I[Dd]$"
)


def kind_of(column: "pd.Series[Any]") -> str:
    if types.is_datetime64_any_dtype(column):
        return "date"
    return "number" if types.is_numeric_dtype(column) else "category"


def unusable(column: "pd.Series[Any]") -> str | None:
    """Why a column would make a poor feature, if it would."""
    values = column.dropna()
    distinct, count = values.nunique(), len(values)
    # One value among missing ones is a tick box, which can well be informative.
    if distinct == 0 or (distinct == 1 and (count == len(column) or kind_of(column) != "category")):
        return "constant"
    if kind_of(column) == "category":
        wordy = values.astype("str").str.count(" ").mean() >= 3
        if wordy and distinct > max(5, count / 10):
            return "free text"
        return "identifier" if distinct > max(20, count / 2) or distinct == count >= 8 else None
    if kind_of(column) == "number" and distinct >= 8 and (values % 1 == 0).all():
        counts_rows = distinct == count and (values.diff().dropna() == 1).all()
        named = _ID_NAME.search(str(column.name)) and distinct > min(20, count - 1)
        return "identifier" if counts_rows or named else None
    return None


def column_named(table: pd.DataFrame, name: str, role: str) -> str:
    """The table's own spelling of a name that may differ in case or spaces."""
    alike = [each for each in table.columns if each.casefold() == name.strip().casefold()]
    if name in table.columns or len(alike) == 1:
        return name if name in table.columns else alike[0]
    listed = ", ".join(map(repr, table.columns[:30])) + ", ..." * (table.shape[1] > 30)
    raise ValueError(f"The {role} must be one of the columns {listed}; got {name!r}.")


def left_out(table: pd.DataFrame, taken: Sequence[str | None]) -> dict[str, str]:
    """The columns that are no features by default, each with the reason. `taken` have a role."""
    others = [name for name in table.columns if name not in taken]
    reasons = {name: reason for name in others if (reason := unusable(table[name]))}
    if len(reasons) == len(others):
        # With nothing else to go on, numbers that count up are the input, such as years.
        return {
            n: r for n, r in reasons.items() if r != "identifier" or kind_of(table[n]) != "number"
        }
    return reasons


@dataclass(frozen=True)
class Selection:
    target: str
    features: tuple[str, ...]
    task: str | None = None
    groups: str | None = None
    time: str | None = None

    @property
    def needed(self) -> list[str]:
        """The columns in which a missing value drops the row."""
        return list(dict.fromkeys(filter(None, (self.target, self.groups, self.time))))

    def rows(self, table: pd.DataFrame) -> tuple[pd.DataFrame, list[str]]:
        """The usable rows, and remarks on the others."""
        if not self.features:
            raise ValueError("No column is left to serve as a feature. Choose at least one.")
        if self.target in (*self.features, self.groups, self.time):
            raise ValueError(f"The target {self.target!r} cannot also be a feature, group or time.")
        remarks = []
        for name in self.needed:
            if count := int(table[name].isna().sum()):
                remarks.append(f"{count:,} row(s) with no {name!r} are dropped.")
                table = table.dropna(subset=name)
        return table, remarks

    def arguments(self, table: pd.DataFrame) -> dict[str, Any]:
        """For `estimate` and `validate`."""
        return {
            "X": table[list(self.features)],
            "y": table[self.target],
            "task": self.task,
            "groups": table[self.groups] if self.groups else None,
            "time": table[self.time] if self.time else None,
        }
