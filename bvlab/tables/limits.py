"""How large a table may be."""

MAX_BYTES = 100 * 2**20
MAX_UNPACKED_BYTES = 400_000_000
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1000
MAX_CELLS = 25_000_000
#: Room for titles, a header and notes, in a file that is not yet parsed.
SPARE_ROWS = 100


class TooLargeError(ValueError):
    pass


def check(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise TooLargeError(f"The file has more than {limit:,} {what}, which is the limit.")


def check_shape(n_rows: int, n_columns: int, spare_rows: int = 0) -> None:
    check(n_columns, MAX_COLUMNS, "columns")
    check(n_rows - spare_rows, MAX_ROWS, "rows")
    check((n_rows - spare_rows) * n_columns, MAX_CELLS, "cells")
