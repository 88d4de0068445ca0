"""`read_table` beside `pandas.read_csv`. Run with `python -m benchmarks.reading [SEED]`."""

import io
import sys
from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.timing import header, row, seconds
from bvlab import read_table

ROWS = 200_000


def files(rng: np.random.Generator) -> Iterator[tuple[str, str, dict[str, Any]]]:
    """Each file's name and text, and what pandas has to be told about it."""
    numbers = pd.DataFrame(rng.normal(50, 30, (ROWS, 10))).add_prefix("x")
    short = numbers.round(2)
    seconds_since = pd.to_timedelta(rng.integers(0, 3 * 10**8, ROWS), unit="s")
    times = pd.Series(pd.Timestamp("2015-01-01") + seconds_since)
    words = np.array([f"word{number}" for number in range(500)], object)
    texts = {
        "town": rng.choice(words[:40], ROWS),
        "person": [f"P{number:07}" for number in rng.permutation(ROWS)],
        "remark": rng.choice(words, ROWS) + ", " + rng.choice(words, ROWS),
    }
    mixed = short.iloc[:, :5].assign(**texts, day=times.dt.normalize(), time=times)

    def saved(table: pd.DataFrame, **options: Any) -> str:
        return table.to_csv(index=False, **options)

    yield "200,000 × 10 numbers", saved(numbers), {}
    yield "with two decimals", saved(short), {}
    yield "small whole numbers", saved(numbers.astype(int)), {}
    yield "a tenth of them NA", saved(short.mask(numbers > 88), na_rep="NA"), {}
    yield "under a title", f"A title\n\n{saved(short)}", {"skiprows": 2}
    yield "2,000 × 1,000 numbers", saved(pd.DataFrame(short.to_numpy().reshape(-1, 1000))), {}
    yield "numbers, text and ISO dates, which pandas leaves as text", saved(mixed), {}
    broken = mixed.assign(remark=mixed.remark.str.replace(", ", "\n"))
    yield "with a line break in each row", saved(broken), {}
    gappy = mixed.assign(last=short.x9.where(short.x9 > 50))
    yield "with half of the rows a cell short", saved(gappy).replace(",\n", "\n"), {}
    german, days, minutes = {"sep": ";", "decimal": ","}, "%d.%m.%Y", "%m/%d/%Y %H:%M"
    yield "with ; and 31.12.2020", saved(mixed, **german, date_format=days), german | _dated(days)
    yield "with 12/31/2020 23:59", saved(mixed, date_format=minutes), _dated(minutes)


def _dated(spelling: str) -> dict[str, Any]:
    return {"parse_dates": ["day", "time"], "date_format": spelling}


def _afresh(read: Any, content: bytes, **options: Any) -> None:
    read(io.BytesIO(content), **options)


if __name__ == "__main__":
    header("File", "`pandas.read_csv`", "`read_table`", "Ratio")
    for name, text, told in files(np.random.default_rng(int([*sys.argv, "0"][1]))):
        theirs, ours = (
            min(seconds(partial(_afresh, read, text.encode(), **options)) for _ in range(3))
            for read, options in ((pd.read_csv, told), (read_table, {}))
        )
        row(name, f"{theirs:.2f} s", f"{ours:.2f} s", f"{ours / theirs:.1f}")
