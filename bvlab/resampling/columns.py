"""A table's columns as numbers, prepared for the built-in learners inside each training split."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from bvlab._core import checks
from bvlab._core.arrays import Floats, Ints

#: Rarer categories share one more column.
MAX_CATEGORIES = 20


@dataclass(frozen=True)
class Columns:
    """Nothing here is learned from the rows, so holding them together leaks nothing."""

    #: (rows, numeric columns), with NaN for missing values.
    numbers: Floats
    #: (rows, categorical columns), with -1 for missing values.
    codes: Ints

    @classmethod
    def of(cls, X: Any) -> "Columns":
        frame = pd.DataFrame(X).infer_objects()
        numbers, codes = [], []
        for name, column in frame.items():
            if types.is_datetime64_any_dtype(column) or types.is_timedelta64_dtype(column):
                column = (column - column.min()).dt.total_seconds()
            if types.is_numeric_dtype(column):
                numbers.append(column.to_numpy(float, na_value=np.nan))
                checks.finite_array(f"Column {name!r} of X", numbers[-1][~np.isnan(numbers[-1])])
            else:
                codes.append(pd.factorize(column)[0])
        shape = -1, len(frame)
        return cls(np.reshape(numbers, shape).T, np.reshape(codes, shape).T.astype(np.int64))

    @property
    def width(self) -> int:
        """The most columns that preparation can give."""
        counts = (min(len(np.unique(column)), MAX_CATEGORIES) for column in self.codes.T)
        return self.numbers.shape[1] + sum(counts)

    def prepared(self, train: Ints, new: Ints, scale: bool) -> tuple[Floats, Floats]:
        """The training rows and the new rows, by transformers fitted to the training rows."""
        from sklearn.impute import SimpleImputer
        from sklearn.preprocessing import OneHotEncoder, StandardScaler

        rows, parts = np.concatenate([train, new]), []
        if self.numbers.size:
            numbers = self.numbers[rows]
            if np.isnan(numbers).any():
                imputer = SimpleImputer(strategy="median", keep_empty_features=True)
                numbers = imputer.fit(numbers[: len(train)]).transform(numbers)
            if scale:
                numbers = StandardScaler().fit(numbers[: len(train)]).transform(numbers)
            parts.append(numbers)
        if self.codes.size:
            encoder = OneHotEncoder(
                sparse_output=False,
                handle_unknown="infrequent_if_exist",
                max_categories=MAX_CATEGORIES,
            )
            parts.append(encoder.fit(self.codes[train]).transform(self.codes[rows]))
        both = np.hstack(parts)
        return both[: len(train)], both[len(train) :]
