"""A diagnosis as tables of plain text, for the page, the report and the terminal."""

from html import escape
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from bvlab._core.arrays import Ints
from bvlab.diagnosis.findings import Findings, with_setting
from bvlab.diagnosis.units import Units, quoted, shortened, signed_percent
from bvlab.diagnosis.verdict import joined, row_names
from bvlab.scene import prose
from bvlab.scene.sums import apportioned
from bvlab.stats.losses import LOSSES

_WORST_ROWS, _COLUMNS_NAMED, _CLASSES_NAMED = 8, 40, 12


class Table(NamedTuple):
    title: str
    #: By the columns' headings.
    cells: dict[str, list[str]]
    note: str = ""

    def html(self) -> str:
        """The table as HTML, without its title."""
        head = "".join(f"<th>{escape(heading)}</th>" for heading in self.cells)
        body = "".join(
            f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>"
            for row in zip(*self.cells.values(), strict=True)
        )
        return (
            f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"
            f"<small>{escape(self.note)}</small>"
        )

    def __str__(self) -> str:
        first = next(iter(self.cells))
        width = max(map(len, [first, *self.cells[first]]))
        frame = pd.DataFrame(self.cells).assign(
            **{first: [c.ljust(width) for c in self.cells[first]]}
        )
        table = frame.rename(columns={first: first.ljust(width)}).to_string(index=False)
        return "\n".join([self.title, *(f"  {line.rstrip()}" for line in table.splitlines())])


def _texts(units: Units, errors: Any) -> list[str]:
    return [units.text(error) for error in errors]


def _counts(values: Any) -> list[str]:
    return [f"{value:,}" for value in values]


def _gain_columns(found: Findings, table: pd.DataFrame) -> dict[str, list[str]]:
    units, error = found.units, found.error
    ends = zip(table.gain_low, table.gain_high, strict=True)
    return {
        units.title: _texts(units, error * (1 - table.gain)),
        "gain": [units.gain(gain, error) for gain in table.gain],
        "90% interval": [units.interval(low, high, error) for low, high in ends],
    }


def term_shares(found: Findings) -> list[tuple[str, int]]:
    """Each term's name and whole percent, such as ("bias², at least", 40). They add up to 100."""
    cannot_tell = found.doubt and found.limited_by == "unsure"
    # The terms are those of the chances, which say nothing of where a class is cut off.
    if found.terms is None or found.solved or cannot_tell or found.favours_common_class:
        return []
    shares = apportioned(100 * np.array(found.terms.shares()), np.array(100.0))
    names = "variance", "bias², at least", "noise, at most"
    return list(zip(names, shares.astype(int).tolist(), strict=True))


def terms_note(found: Findings) -> str:
    note = f"Estimated shares of the {LOSSES[found.split_loss].title}"
    if found.loss_name == found.split_loss:
        return f"{note}."
    return f"{note}, since the {found.units.title} cannot be split."


def terms(found: Findings) -> list[Table]:
    shares = dict(term_shares(found))
    cells = {"term": list(shares), "share": [f"{share}%" for share in shares.values()]}
    title = f"What the {LOSSES[found.split_loss].title} is made of"
    return [Table(title, cells)] if shares else []


def steps(found: Findings) -> Table:
    table = found.next_steps
    note = "Each was measured on the same held-out rows as today’s model; more rows are forecast."
    return Table("Every step tried", {"step": list(table.step)} | _gain_columns(found, table), note)


def forecast(found: Findings) -> Table:
    cells = {"rows": _counts(found.forecast.rows)} | _gain_columns(found, found.forecast)
    cells["gain"][0], cells["90% interval"][0] = "today", ""
    several = len(set(found.outlook.best)) > 1
    return Table("The forecast", cells, "For the best model at each size." if several else "")


def learning_curve(found: Findings) -> Table:
    table, units = found.learning_curve, found.units
    errors = np.abs(units.shown(table.error + table.error_se) - units.shown(table.error))
    cells = {
        "training rows": _counts(table.rows),
        f"{units.title}, held out": _texts(units, table.error),
        "standard error": [units.number(each) for each in errors],
        "on the training rows": _texts(units, table.train_error),
    }
    note = "Some rows must be held out, so today’s figure carries this curve on to all of them."
    if found.source.unit == "time":
        note = "Each fit is trained on the rows just before those that it is scored on."
    return Table("The learning curve, as measured", cells, note)


def comparison(found: Findings) -> Table:
    table, curves = found.comparison, found.curves
    # Today's order was measured, which carrying the curves on must not overturn.
    best = curves[str(table.index[0])].today
    today = [
        found.error if name == found.model else max(curves[name].today, best)
        for name in table.index
    ]
    cells = {
        "model": [with_setting(str(name), each) for name, each in table.setting.items()],
        f"{found.units.title} today": _texts(found.units, today),
        "call": list(table.call),
        "with four times the rows": [
            prose.MISSING if curves[name].too_short else found.units.text(curves[name].later)
            for name in table.index
        ],
    }
    return Table(
        "The models compared", cells, "The call is a paired test on the same folds, at 5%."
    )


def _row_units(found: Findings) -> tuple[Units, str]:
    """The units of single rows' errors, with a note if they differ from the report's."""
    if found.loss_name == found.row_loss:
        return found.units, ""
    units = Units.of_loss(found.row_loss, float(found.by_row.error.mean()))
    return (
        units,
        f"The {found.units.title} has no value for single rows, so this is the {units.title}.",
    )


def segments(found: Findings, column: Any) -> Table:
    table, (units, note) = found.by(column), _row_units(found)
    cells = {
        "segment": [shortened(name) for name in table.index],
        "rows": _counts(table.rows),
        units.title: _texts(units, table.error),
        "share of the error": [signed_percent(share) for share in table.share],
    }
    if (held_out := table.rows.sum()) < found.n_rows:
        note = f"{note} These are the {held_out:,} rows that were held out.".strip()
    name = table.index.name
    by = "segment" if name is None else quoted(name) if isinstance(name, str) else f"column {name}"
    return Table(f"The error by {by}", cells, note)


def worst_positions(found: Findings) -> Ints:
    values = found.by_row.error.to_numpy()
    return np.argsort(-values, kind="stable")[: min(_WORST_ROWS, (values > 0).sum())]


def worst_rows(found: Findings, with_cells: bool) -> Table:
    positions, errors, (units, note) = worst_positions(found), found.by_row.error, _row_units(found)
    cells = {
        "index": row_names(found, positions),
        units.title.removeprefix("typical "): _texts(units, errors.iloc[positions]),
        "share of the error": [f"{each / errors.sum():.1%}" for each in errors.iloc[positions]],
    }
    if with_cells:
        source = found.source
        target = "target" if source.target is None else source.target
        for name, column in [(target, source.y), *source.features.items()]:
            cells[f"{shortened(name)} "] = list(map(shortened, column.iloc[positions]))
    return Table("The rows with the largest error", cells, note)


def facts(found: Findings) -> dict[str, str]:
    """What was diagnosed, for a reader who was not there."""
    source = found.source

    def names(columns: pd.DataFrame) -> str:
        return joined(list(map(shortened, columns)), _COLUMNS_NAMED) if columns.shape[1] else ""

    target = "not named" if source.target is None else shortened(source.target)
    if source.classes:
        counts = source.y.value_counts().items()
        target += ": " + joined([f"{shortened(c)} ({n:,} rows)" for c, n in counts], _CLASSES_NAMED)
    else:
        low, high = (prose.rough(float(each)) for each in (source.y.min(), source.y.max()))
        target += f": numbers from {low} to {high}"
    splits = prose.counted(found.n_folds, "split")
    folds = f"The model was scored on rows that it had not seen, in {splits}"
    if source.n_groups:
        by = "" if source.group_column is None else f" by {shortened(source.group_column)}"
        folds += f", which keep the {source.n_groups:,} groups{by} whole"
    if source.unit == "time":
        by = "" if source.time_column is None else f", in order of {shortened(source.time_column)}"
        folds += f". It was trained on earlier rows and scored on later ones{by}"
    said = {
        "Table": ", ".join(
            filter(None, [shortened(source.file or "", 120), f"{found.n_rows:,} rows"])
        ),
        "Target": target,
        "Features": names(source.features),
        "Not features": names(source.others),
        "Method": f"{folds}.",
    }
    return {name: text for name, text in said.items() if text}
