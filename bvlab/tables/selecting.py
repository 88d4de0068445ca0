"""Chooses the rows and columns of a table that an analysis uses."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from bvlab._core.arrays import Ints
from bvlab.resampling.copies import copies, identifiers
from bvlab.resampling.dataset import MAX_CLASSES, MIN_ROWS

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|uuid|key|index|idx|row|number|no|nr)\.?$|^id[\W_]|^row.?n|^unnamed)|[a-z]I[Dd]$"
)
#: Names such as PID and idnum, which are only taken for identifiers if no value repeats.
_MAYBE_ID_NAME = re.compile(r"(?i)^id(?!le|ea)|id\d*$")
_ORDINARY_WORDS = re.compile(
    r"(?i)(acid|lipid|grid|paid|valid|liquid|solid|fluid|humid|bid|rapid|oid)$"
)
_YEARS = (1500, 2200)
_AMOUNT = r"[-+<>$€£¥₹]{0,2}\d[\d.,]* ?[^\d\s]{0,4}"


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
        if distinct <= max(20, count / 2) and not distinct == count >= 8:
            return None
        amounts = values.astype("str").str.fullmatch(_AMOUNT).mean() > 0.8
        return "numbers with letters or signs, as in 1.5K or 3 kg" if amounts else "identifier"
    if kind_of(column) == "number" and distinct >= 8 and (values % 1 == 0).all():
        name, steps = str(column.name), values.diff().dropna()
        # A row or two may have been taken out of the count.
        counts_rows = (steps > 0).all() and (steps == 1).mean() >= 0.8
        # A count starts as in 0, 1 or 1001. From elsewhere it is a scale, such as wavelengths.
        counts_rows &= values.min() <= 2 or values.min() % 100 == 1
        named = _ID_NAME.search(name) and distinct > min(20, count - 1)
        hinted = (
            distinct == count and _MAYBE_ID_NAME.search(name) and not _ORDINARY_WORDS.search(name)
        )
        if named or hinted or (counts_rows and not values.between(*_YEARS).all()):
            return "identifier"
    return None


def left_out(table: pd.DataFrame, taken: Sequence[str | None]) -> dict[str, str]:
    """The columns that are no features by default, each with the reason. `taken` have a role."""
    others = [name for name in table.columns if name not in taken]
    reasons = {name: reason for name in others if (reason := unusable(table[name]))}
    # pandas and R save their row labels under a blank name.
    first = table.iloc[:, 0]
    if first.name == "column 1" and first.name in others and "column 2" not in table:
        whole = kind_of(first) == "number" and (first % 1 == 0).all()
        reasons |= {"column 1": "identifier"} if whole and first.is_unique else {}
    if len(reasons) == len(others):
        # With nothing else to go on, numbers that count up are the input.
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

    def check(self, table: pd.DataFrame) -> None:
        """Refuses usable rows that cannot be analysed, in the words of the table's columns."""
        if len(table) < MIN_ROWS:
            raise ValueError(
                f"The table has {len(table)} row(s) with a {self.target!r}; "
                f"at least {MIN_ROWS} are needed."
            )
        for name, column in table[[self.target, *self.features]].select_dtypes("float").items():
            if count := np.isinf(column).sum():
                raise ValueError(
                    f"Column {name!r} has {count:,} infinite value(s), which no model can use. "
                    "List inf and -inf as missing values, or leave the column out."
                )
        distinct, kind = table[self.target].nunique(), kind_of(table[self.target])
        problem = ""
        if distinct < 2:
            problem = "has the same value in every row. Choose another target"
        elif kind == "date" and (self.task == "regression" or distinct > MAX_CLASSES):
            problem = (
                "holds dates. Choose another target, or in your file turn them into a number, "
                "such as the days since each row's start"
            )
        elif kind == "category" and distinct > MAX_CLASSES:
            problem = (
                f"holds {distinct:,} different texts, and classification takes at most "
                f"{MAX_CLASSES}. Choose another target, or in your file merge the rarer ones"
            )
        elif self.task == "regression" and kind != "number":
            problem = "holds text, not numbers. Set the task to classification, or choose another"
        elif self.task == "classification" and distinct > MAX_CLASSES:
            problem = (
                f"has {distinct:,} values, and classification takes at most {MAX_CLASSES}. "
                "Set the task to regression, or choose another target"
            )
        if problem:
            raise ValueError(f"The target {self.target!r} {problem}.")
        if self.time and kind_of(table[self.time]) == "category":
            raise ValueError(f"The time column {self.time!r} must hold dates or numbers, not text.")

    def own_rows(self, table: pd.DataFrame) -> Ints | None:
        """Groups of true copies, if rows that differ in unused columns would pass for copies."""
        if self.groups:
            return None
        ids = identifiers(table[list(self.features)])
        apparent = copies(table[[*(n for n in self.features if n not in ids), self.target]])
        if apparent.max() + 1 == len(table):
            return None
        true = table.groupby(self.compared_for_copies(table), dropna=False, sort=False).ngroup()
        return None if true.max() == apparent.max() else np.asarray(true, np.int64)

    def compared_for_copies(self, table: pd.DataFrame) -> list[str]:
        """All but the ids, since a copy often gets a fresh one."""
        ids = identifiers(table.drop(columns=self.target))
        return [name for name in table.columns if name not in ids]

    def arguments(self, table: pd.DataFrame) -> dict[str, Any]:
        """The keyword arguments that `estimate` and `diagnose` take."""
        return {
            "X": table[list(self.features)],
            "y": table[self.target],
            "task": self.task,
            "groups": table[self.groups] if self.groups else self.own_rows(table),
            "time": table[self.time] if self.time else None,
        }
