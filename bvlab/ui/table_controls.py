"""Choosing a table and its columns.

A visitor's file, and all that comes from it, stays in that visitor's session. Nothing of it
enters the link, and its text only reaches elements that do not read Markdown.
"""

import io
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd
import streamlit as st

from bvlab.learners import LEARNERS, QUICK_LEARNERS
from bvlab.resampling.dataset import TASKS, guess_task
from bvlab.tables import examples, limits, read_table
from bvlab.tables.conventions import TYPES
from bvlab.tables.packed import sheet_names
from bvlab.tables.selecting import Selection, kind_of, left_out
from bvlab.ui.compute import forget_private_result, heavy_turn
from bvlab.views.settings import Choice
from bvlab.views.shared import LEARNER, SEED

EXAMPLE = Choice(
    "example",
    "Or an example",
    next(iter(examples.EXAMPLES)),
    {key: example.label for key, example in examples.EXAMPLES.items()},
)
_FROM_FILE = "From the file"
_DECIMALS = {_FROM_FILE: None, "Point: 1,234.5": ".", "Comma: 1.234,5": ","}
_DATE_ORDERS = {_FROM_FILE: None, "Day first": True, "Month first": False}
_HEADERS = {_FROM_FILE: None, "No header": False, **{f"In row {row}": row for row in range(1, 31)}}
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "shift_jis", "gbk", "big5", "euc_kr")


@dataclass(frozen=True)
class Source:
    table: pd.DataFrame
    #: Python that gives the table, and a text that changes whenever the table does.
    code: str
    version: str
    name: str
    private: bool = False

    @cached_property
    def unusable(self) -> dict[str, str]:
        return left_out(self.table, [])

    def remarks(self, chosen: Selection) -> list[str]:
        used = (*chosen.needed, *chosen.features)
        skipped = [
            f"Column {n!r} is left out: {why}." for n, why in self.unusable.items() if n not in used
        ]
        return [self.name, *self.table.attrs.get("remarks", []), *skipped]


def select(setting: Choice, key: str = "") -> str:
    """The link gives the choice to start with."""
    keys, start = list(setting.options), setting.read(st.query_params.get(setting.name))
    return st.selectbox(
        setting.label,
        keys,
        keys.index(start),
        setting.options.__getitem__,
        key=setting.name + key,
        persist_state="session",
    )


def learners(task: str | None) -> tuple[str, ...]:
    """The chosen learner, and then its rivals."""
    keys = [key for key, each in LEARNERS.items() if each.classifies or task != "classification"]
    keys = [key for key in keys if not LEARNERS[key].one_feature]
    learner = select(LEARNER.among(keys), f" {task}")
    others = [key for key in keys if key != learner]
    linked = st.query_params.get("rivals", "~".join(QUICK_LEARNERS)).split("~")
    rivals = st.multiselect(
        "Compare with",
        others,
        [key for key in others if key in linked],
        LEARNER.options.__getitem__,
        key=f"rivals {task}",
        persist_state="session",
    )
    return learner, *(key for key in others if key in rivals)


def seed() -> int:
    def draw_again() -> None:
        st.session_state[SEED.name] = (st.session_state[SEED.name] + 1) % (SEED.last + 1)

    st.session_state.setdefault(SEED.name, SEED.read(st.query_params.get(SEED.name)))
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        chosen = st.number_input(SEED.label, 0, SEED.last, key=SEED.name, persist_state="session")
        st.button(SEED.button, on_click=draw_again)
    return chosen


def source() -> Source:
    """Draws the choice of table. Raises ValueError if an upload cannot be read."""
    upload = st.file_uploader(
        "Your table",
        max_upload_size=limits.MAX_BYTES // 2**20,
        help="CSV, TSV, whitespace-separated text, Excel or Parquet. It stays in memory, and only "
        f"you can see it. At most {limits.MAX_ROWS:,} rows, {limits.MAX_COLUMNS:,} columns and "
        f"{limits.MAX_CELLS:,} cells.",
    )
    if upload is None:
        st.session_state.pop("upload.read", None)
        forget_private_result()
        key = select(EXAMPLE)
        example = examples.EXAMPLES[key]
        note = f"{example.label}: data from {example.credit}, as shipped in scikit-learn."
        return Source(examples.load(example), example.source, key, note)

    held = st.session_state.get("upload.read", {})
    sheets = held["sheets"] if held.get("file") == upload.file_id else []
    sheet = (
        st.selectbox("Sheet", sheets, None, placeholder="The largest") if len(sheets) > 1 else None
    )
    options = {"sheet": sheet, **_reading_options(upload.file_id)}
    given = "".join(
        f", {name}={value!r}" for name, value in options.items() if value not in (None, [], {})
    )
    version = f"{upload.file_id}{given}"
    if held.get("version") != version:
        content = upload.getvalue()
        held = {"file": upload.file_id, "version": version, "sheets": sheets}
        try:
            held["sheets"] = sheets or sheet_names(content)
            with heavy_turn("Reading"):
                table = read_table(io.BytesIO(content), **options)
            code = f"\ntable = bvlab.read_table({upload.name!r}{given})"
            held["source"] = Source(table, code, version, upload.name, private=True)
        except ValueError as error:
            held["error"] = str(error)
        st.session_state["upload.read"] = held
        if held["sheets"] != sheets:
            st.rerun()
    if "error" in held:
        raise ValueError(held["error"])
    return held["source"]


def _reading_options(file: str) -> dict[str, Any]:
    """`read_table`'s arguments. Each file starts with none."""

    def chosen(label: str, options: dict[str, Any]) -> Any:
        return options[st.selectbox(label, list(options), key=f"{label} {file}")]

    def entered(label: str, hint: str) -> list[str]:
        return st.multiselect(
            label, [], key=f"{label} {file}", accept_new_options=True, placeholder=hint
        )

    with st.expander("How to read the file"):
        return {
            "decimal": chosen("Decimal mark", _DECIMALS),
            "day_first": chosen("Date order", _DATE_ORDERS),
            "header": chosen("Header", _HEADERS),
            "encoding": st.selectbox(
                "Encoding",
                _ENCODINGS,
                None,
                key=f"encoding {file}",
                placeholder=_FROM_FILE,
                accept_new_options=True,
            ),
            "missing": entered("Further missing values", "Such as -999"),
            "types": {
                name: kind
                for kind in TYPES
                for name in entered(f"Columns of type {kind}", "Type their names")
            },
        }


def selection(source: Source) -> Selection:
    """Draws the choice of columns, which starts afresh for each table."""
    table, names = source.table, list(source.table.columns)
    linked = st.session_state.setdefault(f"opened {source.version}", _linked_columns(source))
    likely = [n for n in names if n not in source.unusable and kind_of(table[n]) != "date"] or names
    target = _pick("Target", names, linked.target if linked else likely[-1], source.version)
    assert target is not None
    key = f"{source.version} {target}"
    start = linked if linked and linked.target == target else Selection(target, ())
    task = _pick("Task", list(TASKS), start.task or guess_task(table[target].dropna()), key)
    others = [name for name in names if name != target]
    with st.expander("Features, groups and time"):
        hint = "Rows that share a value, such as one patient's, stay on one side of every split."
        groups = _pick("Group column", others, start.groups, key, hint)
        hint = "Fits are trained on earlier rows, and scored on later ones."
        time = _pick(
            "Time column",
            [n for n in others if kind_of(table[n]) != "category"],
            start.time,
            key,
            hint,
        )
        offered = [name for name in others if name not in (groups, time)]
        usable = [
            n
            for n in offered
            if (n in start.features if start.features else n not in source.unusable)
        ]
        usable = usable or [n for n in offered if n not in left_out(table, [target, groups, time])]
        features = st.multiselect(
            "Features", offered, usable, key=f"features {key} {groups} {time}"
        )
    return Selection(
        target, tuple(name for name in offered if name in features), task, groups, time
    )


def _pick(
    label: str, options: list[str], start: str | None, key: str, optional: str = ""
) -> str | None:
    """With a hint in `optional`, the choice can be cleared."""
    key = f"{label} {key}"
    st.session_state.setdefault(key, start if start in options else None)
    return st.selectbox(
        label, options, None if optional else 0, key=key, help=optional, placeholder="None"
    )


def _linked_columns(source: Source) -> Selection | None:
    """The columns in the link, if it is about this example."""
    if source.version != EXAMPLE.read(st.query_params.get(EXAMPLE.name)):
        return None
    names = list(source.table.columns)
    named = {str(place): name for place, name in enumerate(names)}
    try:
        target, task, groups, time, features = st.query_params["columns"].split("~")
        chosen = tuple(name for place, name in enumerate(names) if int(features, 16) >> place & 1)
        return Selection(
            named[target], chosen, TASKS[task == "1"], named.get(groups), named.get(time)
        )
    except (KeyError, ValueError):
        return None


def link_to(source: Source, chosen: Selection) -> dict[str, str]:
    """An example's columns go by position: target~task~groups~time~features."""
    if source.private:
        return {}
    names = list(source.table.columns)
    target, groups, time = (
        names.index(n) if n else "" for n in (chosen.target, chosen.groups, chosen.time)
    )
    features = sum(1 << names.index(name) for name in chosen.features)
    columns = f"{target}~{int(chosen.task == TASKS[1])}~{groups}~{time}~{features:x}"
    return {EXAMPLE.name: source.version, "columns": columns}


def preview(source: Source, chosen: Selection) -> None:
    table = source.table
    reasons = source.unusable
    roles = dict.fromkeys(chosen.features, "feature")
    roles |= {
        name: role for role in ("target", "groups", "time") if (name := getattr(chosen, role))
    }
    columns = pd.DataFrame(
        {
            "Column": table.columns,
            "Type": [kind_of(table[name]) for name in table],
            "Missing": table.isna().sum().to_numpy(),
            "Use": [
                roles.get(n) or f"left out: {reasons.get(n, 'not chosen')}" for n in table.columns
            ],
        }
    )
    st.header(f"The table: {len(table):,} rows, {table.shape[1]:,} columns", anchor=False)
    left, right = st.columns([2, 3])
    left.dataframe(columns, hide_index=True, height=300)
    right.dataframe(table.head(50), hide_index=True, height=300)
