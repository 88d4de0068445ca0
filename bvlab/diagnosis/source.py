"""The table of a diagnosis, as its checks and its report need it."""

from typing import Any, NamedTuple

import pandas as pd

from bvlab.resampling.columns import as_frame
from bvlab.resampling.dataset import Dataset


class Source(NamedTuple):
    """A name is None where there is none."""

    #: What `read_table` left on the table.
    file: str | None
    reading_remarks: list[str]
    row_index: "pd.Index[Any] | None"
    #: X and `other_columns`, with no columns unless they are plain tables.
    features: pd.DataFrame
    others: pd.DataFrame
    y: "pd.Series[Any]"
    target: Any
    classes: bool
    #: What more rows would be: "rows", "groups" or "time".
    unit: str
    group_column: Any
    #: 0 unless groups were given.
    n_groups: int
    time_column: Any
    n_folds: int


def source_of(data: Dataset, X: Any, y: Any, other_columns: Any, n_folds: int) -> Source:
    """`X` and `y` are as the user gave them."""
    none = pd.DataFrame(index=range(len(data)))
    features, others = _plain(data.X) if data.is_table else none, none
    if other_columns is not None:
        if getattr(other_columns, "shape", ())[:1] != (len(data),):
            raise ValueError(f"other_columns must be a DataFrame of {len(data):,} rows, as X is.")
        others = _plain(other_columns).drop(columns=features.columns, errors="ignore")
    n_groups = 0 if data.given_groups is None else int(data.groups.max()) + 1
    # Groups that are mostly single rows only keep copies together.
    n_groups = n_groups if n_groups < 0.6 * len(data) else 0
    attrs = X.attrs if isinstance(X, pd.DataFrame) else {}
    indexed = [each for each in (X, y) if isinstance(each, pd.DataFrame | pd.Series)]
    return Source(
        file=attrs.get("file"),
        reading_remarks=list(attrs.get("remarks", ())),
        row_index=indexed[0].index if indexed else None,
        features=features,
        others=others,
        y=data.y,
        target=None if data.y.name == "" else data.y.name,
        classes=data.labels is not None,
        unit="time" if data.time is not None else "groups" if n_groups else "rows",
        group_column=data.group_name,
        n_groups=n_groups,
        time_column=data.time_name,
        n_folds=n_folds,
    )


def _plain(table: Any) -> pd.DataFrame:
    """The columns that hold single values, and whose names are their own."""
    frame = as_frame(table).reset_index(drop=True)
    # pandas would copy them at every step.
    frame.attrs = {}
    plain = [pd.api.types.is_hashable(cell) for cell in frame.iloc[0]] & ~frame.columns.duplicated()
    return frame if plain.all() else frame.loc[:, plain]
