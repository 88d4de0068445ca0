"""Reading an upload, as a job for the server's queues."""

import io
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pandas as pd

from bvlab._core.arrays import Progress
from bvlab.tables.packed import PARQUET, XLSX, sheet_names
from bvlab.tables.reading import read_table
from bvlab.tables.selecting import left_out

_BYTES_PER_SECOND, _BYTES_PER_CELL = 4e6, 8
#: Excel and Parquet hold about this many times more in a byte than text does.
_PACKED = 5


class Read(NamedTuple):
    sheets: list[str]
    #: Or why there is none.
    table: pd.DataFrame | str
    #: The columns that are no features by default, each with the reason.
    unusable: dict[str, str]


@dataclass(frozen=True)
class Reading:
    #: A text that changes whenever the file or the options do.
    version: str
    content: bytes = field(compare=False, repr=False)
    options: dict[str, Any] = field(compare=False)

    @property
    def cells(self) -> int:
        packed = self.content.startswith((XLSX, PARQUET))
        return len(self.content) * (_PACKED if packed else 1) // _BYTES_PER_CELL

    @property
    def seconds(self) -> float:
        return self.cells * _BYTES_PER_CELL / _BYTES_PER_SECOND

    def run(self, progress: Progress | None = None) -> Read:
        sheets: list[str] = []
        try:
            sheets = sheet_names(self.content)
            table = read_table(io.BytesIO(self.content), **self.options)
        except ValueError as error:
            return Read(sheets, str(error), {})
        return Read(sheets, table, left_out(table, []))
