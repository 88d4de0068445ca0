"""Choosing a table: an example, or a visitor's file.

A file, and all that comes from it, stays in that visitor's session. Nothing of it enters the link,
and its text only reaches elements that do not read Markdown.
"""

from dataclasses import dataclass
from functools import cache
from typing import Any

import pandas as pd
import streamlit as st

from bvlab.resampling.dataset import MIN_ROWS
from bvlab.scene.prose import counted
from bvlab.server import hooks
from bvlab.server.processes import LostWorkError
from bvlab.server.waiting import Waiter
from bvlab.server.widgets import kept, pick
from bvlab.tables import examples, limits
from bvlab.tables.conventions import TYPES
from bvlab.tables.job import Read, Reading
from bvlab.tables.selecting import Selection, left_out

_FROM_FILE = "From the file"
_DECIMALS = {_FROM_FILE: None, "Point: 1,234.5": ".", "Comma: 1.234,5": ","}
_DATE_ORDERS = {_FROM_FILE: None, "Day first": True, "Month first": False}
_HEADERS = {_FROM_FILE: None, "No header": False, **{f"In row {row}": row for row in range(1, 31)}}
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "shift_jis", "gbk", "big5", "euc_kr")
#: In the session: the last file that could be read, and a later one that has not been so far.
_ACCEPTED, _TRIED = "upload.accepted", "upload.tried"


@dataclass(frozen=True)
class TableSource:
    table: pd.DataFrame
    unusable: dict[str, str]
    #: Python that gives the table.
    code: str
    #: The example's key or the file's id; and that with the options by which it was read.
    key: str
    version: str
    name: str
    private: bool = False
    #: An example's.
    label: str = ""

    def remarks(self, chosen: Selection) -> list[str]:
        used = (*chosen.needed, *chosen.features)
        skipped = [
            f"Column {n!r} is left out: {why}." for n, why in self.unusable.items() if n not in used
        ]
        return skipped if self.private else [self.name, *skipped]


@dataclass
class _Upload:
    id: str
    name: str
    content: bytes
    version: str = ""
    read: Read | None = None


def source(waiter: Waiter) -> tuple[TableSource | None, str]:
    """Draws the choice of table. Also gives why the latest file cannot be read, if it cannot."""
    state = st.session_state
    st.file_uploader(
        "Your table",
        key=_uploader_key(),
        on_change=_take_upload,
        max_upload_size=limits.MAX_BYTES // 2**20,
        help="CSV, TSV, whitespace-separated text, Excel or Parquet. It stays in memory, and only "
        f"you can see it. At most {limits.MAX_ROWS:,} rows, {limits.MAX_COLUMNS:,} columns and "
        f"{limits.MAX_CELLS:,} cells.",
    )
    upload: _Upload | None = state.get(_TRIED) or state.get(_ACCEPTED)
    if upload is None:
        return _example(), ""
    st.text(upload.name)
    st.button("Remove this file", on_click=_remove, args=(waiter,))
    _read(upload, waiter)
    assert upload.read
    trouble = _trouble(upload.read.table)
    if not trouble:
        if state.pop(_TRIED, None):
            state[_ACCEPTED] = upload
            waiter.forget_private()
        return _uploaded(upload), ""
    earlier = state[_ACCEPTED] if _TRIED in state and _ACCEPTED in state else None
    return earlier and _uploaded(earlier), f"{upload.name}: {trouble}"


def _trouble(table: pd.DataFrame | str) -> str:
    """A letter can be read as a table too, but must not replace a real one."""
    if isinstance(table, str):
        return table
    if len(table) >= MIN_ROWS and table.shape[1] > 1:
        return ""
    return (
        f"It has {counted(len(table), 'row')} and {counted(table.shape[1], 'column')}; "
        f"at least {MIN_ROWS} rows and 2 columns are needed."
    )


def upload_is_gone(shown: TableSource) -> bool:
    """Whether the link is about an upload that this session never had."""
    state = st.session_state
    if "upload.count" in state:
        # After a restart Streamlit sends the link as it last knew it, not as the browser has it.
        if shown.private and "upload" not in st.query_params:
            st.query_params["upload"] = "1"
        elif not shown.private:
            st.query_params.pop("upload", None)
        return False
    if st.query_params.get("upload"):
        state.setdefault("upload.replaced by", shown.key)
    return bool(state.get("upload.replaced by") == shown.key)


def _uploader_key() -> str:
    return f"upload {st.session_state.get('upload.count', 0)}"


def _take_upload() -> None:
    """A new, empty uploader takes over. It cannot tell a file's removal from its replacement."""
    state = st.session_state
    if file := state[_uploader_key()]:
        state[_TRIED] = _Upload(file.file_id, file.name, file.getvalue())
        state["upload.count"] = state.get("upload.count", 0) + 1
        hooks.forget_upload(file.file_id)


def _remove(waiter: Waiter) -> None:
    if not st.session_state.pop(_TRIED, None):
        st.session_state.pop(_ACCEPTED, None)
        waiter.forget_private()


def _example() -> TableSource:
    labels = {key: example.label for key, example in examples.EXAMPLES.items()}
    return _loaded(pick("Or an example", labels, st.query_params.get("example", "").lower()))


@cache
def _loaded(key: str) -> TableSource:
    example = examples.EXAMPLES[key]
    table = examples.load(example)
    table.attrs["file"] = example.label
    note = f"{example.label}: data from {example.credit}, as shipped in scikit-learn."
    return TableSource(
        table, left_out(table, []), example.source, key, key, note, label=example.label
    )


def _uploaded(upload: _Upload) -> TableSource | None:
    if not upload.read or isinstance(table := upload.read.table, str):
        return None
    table.attrs["file"] = upload.name
    code = f"\ntable = bvlab.read_table({upload.name!r}{upload.version.removeprefix(upload.id)})"
    return TableSource(
        table, upload.read.unusable, code, upload.id, upload.version, upload.name, True
    )


def _read(upload: _Upload, waiter: Waiter) -> None:
    sheets = upload.read.sheets if upload.read else []
    sheet = None
    if len(sheets) > 1:
        sheet = pick(
            "Sheet", {name: name for name in sheets}, None, upload.id, placeholder="The largest"
        )
    options = {"sheet": sheet, **_reading_options(upload.id)}
    given = [
        f", {name}={value!r}" for name, value in options.items() if value not in (None, [], {})
    ]
    if upload.version != (version := upload.id + "".join(given)):
        job = Reading(version, upload.content, options)
        try:
            upload.read = waiter.result(job, True, "Reading")
            upload.version = version
        except LostWorkError as error:
            upload.read = Read(sheets, str(error), {})
        except ValueError as error:
            upload.read, upload.version = Read(sheets, str(error), {}), version
        waiter.forget(job)
        if upload.read.sheets != sheets:
            st.rerun()


def _reading_options(file: str) -> dict[str, Any]:
    """`read_table`'s arguments. Each file starts with none."""

    def chosen(label: str, options: dict[str, Any]) -> Any:
        return options[pick(label, {name: name for name in options}, None, file)]

    def entered(label: str, hint: str) -> list[str]:
        return kept(
            st.multiselect, label, [], [], scope=file, accept_new_options=True, placeholder=hint
        )

    with st.expander("How to read the file"):
        return {
            "decimal": chosen("Decimal mark", _DECIMALS),
            "day_first": chosen("Date order", _DATE_ORDERS),
            "header": chosen("Header", _HEADERS),
            "encoding": kept(
                st.selectbox,
                "Encoding",
                None,
                _ENCODINGS,
                None,
                scope=file,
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
