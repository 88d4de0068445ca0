"""A diagnosis as tables of plain text, for the page, the report and the terminal."""

from html import escape
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from bvlab._core.arrays import Ints
from bvlab.diagnosis.comparison import BEST
from bvlab.diagnosis.verdict import (
    amount,
    decimals_for,
    percent,
    row_names,
    seed_share,
    with_setting,
)
from bvlab.stats.losses import LOSSES

if TYPE_CHECKING:
    from bvlab.diagnosis.result import Diagnosis

_WORST_ROWS = 8


class Table(NamedTuple):
    title: str
    #: By the columns' headings.
    cells: dict[str, list[str]]
    note: str = ""

    def html(self) -> str:
        head = "".join(f"<th>{escape(heading)}</th>" for heading in self.cells)
        body = "".join(
            f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>"
            for row in zip(*self.cells.values(), strict=True)
        )
        return (
            f"<table><caption>{escape(self.title)}</caption><thead><tr>{head}</tr></thead>"
            f"<tbody>{body}</tbody></table><small>{escape(self.note)}</small>"
        )

    def __str__(self) -> str:
        table = pd.DataFrame(self.cells).to_string(index=False)
        return "\n".join([self.title, *(f"  {line}" for line in table.splitlines())])


def _errors(found: "Diagnosis", values: Any) -> list[str]:
    return [amount(value, found.error) for value in values]


def _counts(values: Any) -> list[str]:
    return [f"{value:,}" for value in values]


def _loss(found: "Diagnosis") -> str:
    return LOSSES[found.loss_name].title


def forecast(found: "Diagnosis") -> Table:
    table = found.forecast
    later = table.iloc[1:]
    cells = {"rows": _counts(table.rows), _loss(found): _errors(found, table.error)}
    if found.loss_name == "squared":
        cells["typical miss"] = [amount(each**0.5, found.error**0.5) for each in table.error]
    cells["gain"] = ["today", *map(percent, later.gain)]
    cells["90% interval"] = [
        "",
        *(
            f"{percent(a)} to {percent(b)}"
            for a, b in zip(later.gain_low, later.gain_high, strict=True)
        ),
    ]
    return Table("Forecast", cells, "The gain is the share of today’s error that goes.")


def learning_curve(found: "Diagnosis") -> Table:
    table, digits = found.learning_curve, found.error
    # Bias² + noise takes the rounding, so that each row adds up as printed.
    error, variance = (
        np.array([float(f"{value:.{decimals_for(digits)}f}") for value in column])
        for column in (table.error, table.variance)
    )
    cells = {
        "rows": _counts(table.rows),
        "bias² + noise": _errors(found, error - variance),
        "variance": _errors(found, variance),
        _loss(found): _errors(found, error),
        "standard error": _errors(found, table.error_se),
    }
    note = "Variance needs two disjoint training sets."
    if table.variance.isna().all():
        del cells["bias² + noise"], cells["variance"]
        note = "With a time column or this loss, the error is not split into variance and the rest."
    if found.seed_share >= 0.005:
        note += f" The model’s own seed causes {seed_share(found)} of the variance."
    return Table("Measured", cells, note)


def comparison(found: "Diagnosis") -> Table:
    table = found.comparison
    ends = (_errors(found, table[f"difference{end}"]) for end in ("", "_low", "_high"))
    cells = {
        "model": [with_setting(str(name), each) for name, each in table.setting.items()],
        _loss(found): _errors(found, table.error),
        "above the best (95% interval)": [
            "" if call == BEST else f"{mean} ({low} to {high})"
            for call, mean, low, high in zip(table.call, *ends, strict=True)
        ],
        "call": list(table.call),
    }
    note = f"Paired on the same folds, with up to {table.rows.max():,} training rows."
    return Table("The models tried", cells, note)


def segments(found: "Diagnosis", column: Any) -> Table:
    table = found.by(column)
    cells = {
        "segment": [str(name) for name in table.index],
        "rows": _counts(table.rows),
        _loss(found): _errors(found, table.error),
        "variance": _errors(found, table.variance),
        "share of the error": [percent(share) for share in table.share],
    }
    name = table.index.name
    title = "The error by segment" if name is None else f"The error by {name!r}"
    return Table(title, cells, "Variance is in squared units, and for half of the training rows.")


def worst_positions(found: "Diagnosis", measure: str) -> Ints:
    values = found.by_row[measure].to_numpy()
    return np.argsort(-values, kind="stable")[: min(_WORST_ROWS, (values > 0).sum())]


def worst_rows(found: "Diagnosis", with_cells: bool = False) -> list[Table]:
    """By error and by variance, where there are any."""
    both = (_worst_by(found, measure, with_cells) for measure in ("error", "variance"))
    return [table for table in both if table.cells["index"]]


def _worst_by(found: "Diagnosis", measure: str, with_cells: bool) -> Table:
    positions, values = worst_positions(found, measure), found.by_row[measure]
    cells = {
        "index": row_names(found, positions),
        _loss(found) if measure == "error" else measure: _errors(found, values.iloc[positions]),
        "share of it all": [f"{each / values.sum():.1%}" for each in values.iloc[positions]],
    }
    if with_cells:
        named = [
            ("target" if found.target is None else found.target, found.y),
            *found.columns.items(),
        ]
        cells |= {f"{name} ": list(map(str, column.iloc[positions])) for name, column in named}
    titles = {
        "error": "Rows with the largest error",
        "variance": "Rows with the least stable prediction",
    }
    return Table(titles[measure], cells)
