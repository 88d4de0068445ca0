"""Two columns of numbers, as people paste or save them. The static site has no pandas."""

import csv
import re
from collections.abc import Iterator

from bvlab.views.fit.settings import MAX_POINTS, OwnPoints

MAX_CHARACTERS = 200_000
#: The earlier one wins where two fit equally well.
_SEPARATORS = "\t;|, "
_UNITS = re.compile("[$€£¥₹%]")
#: As in 1 234 or 1'234.
_SPACED = re.compile(r"[-+]?[1-9][0-9]{0,2}([\s'’][0-9]{3})+([.,][0-9]+)?")
_NUMBER = {
    point: re.compile(
        rf"[-+]?(([0-9]+|[1-9][0-9]{{0,2}}([{comma}][0-9]{{3}})+)([{point}][0-9]*)?|[{point}][0-9]+)"
        r"([eE][-+]?[0-9]{1,3})?"
    )
    for point, comma in (".,", ",.")
}
#: The cells of each line that has any, by its number.
Rows = dict[int, list[str]]


def read_points(text: str) -> OwnPoints:
    """The first column of numbers is x, and the second is y. Raises ValueError with the reason."""
    if len(text) > MAX_CHARACTERS:
        raise ValueError(
            f"This page takes at most {MAX_POINTS} points. For a larger table, use Your data."
        )
    if "\0" in text:
        raise ValueError(
            "That file is not text. Save it as CSV, or copy two columns and paste them."
        )
    lines = re.split(r"\r\n|\r|\n", text.removeprefix("\ufeff"))
    fits = {each: _fit(_rows(lines, each)) for each in _SEPARATORS}
    separator = max(fits, key=fits.__getitem__)
    # "12 120,500" is cut as well at its comma, but those who put commas between numbers do not put
    # spaces inside them.
    if separator == "," and fits[" "] == fits[","]:
        separator = " "
    rows = _rows(lines, separator)
    columns, data = _numeric_columns(rows)
    above = [cells for line, cells in rows.items() if line < min(data) and len(cells) > columns[-1]]
    header = next((cells for cells in reversed(above) if cells[columns[-1]]), [])
    names = [header[column] if header else "" for column in columns]
    if len(columns) == 3 and _counts_rows([_cell(cells, columns[0]) for cells in data.values()]):
        columns, names = columns[1:], names[1:]
    if len(columns) != 2:
        listed = f" ({', '.join(name[:20] for name in names[:8])})" if all(names) else ""
        raise ValueError(
            f"Two columns of numbers are needed, x and then y; found {len(columns)}{listed}."
        )
    x, y = (_numbers(data, column, separator) for column in columns)
    return OwnPoints.of(names, [list(pair) for pair in zip(x, y, strict=True)])


def _rows(lines: list[str], separator: str) -> Rows:
    rows = {}
    for number, line in enumerate(lines, start=1):
        even = " ".join(line.split()) if separator == " " else line[: csv.field_size_limit()]
        cells = next(csv.reader([even[:10_000]], delimiter=separator, skipinitialspace=True), [])
        # A rule under the header is no row.
        if any(cell.strip(" :=-") for cell in cells):
            rows[number] = [cell.strip() for cell in cells]
    return rows


def _bare(cell: str) -> str:
    bare = _UNITS.sub("", cell).strip().replace("−", "-")
    return re.sub(r"[\s'’]", "", bare) if _SPACED.fullmatch(bare) else bare


def _is_number(cell: str) -> bool:
    return any(pattern.fullmatch(_bare(cell)) for pattern in _NUMBER.values())


def _cell(cells: list[str], column: int) -> str:
    return cells[column] if column < len(cells) else ""


def _fit(rows: Rows) -> tuple[int, float]:
    """How many lines have two numbers, and the share of their cells that are numbers."""
    flags = [[_is_number(cell) for cell in cells if cell] for cells in rows.values()]
    pairs = [each for each in flags if sum(each) >= 2]
    return len(pairs), sum(map(sum, pairs)) / max(sum(map(len, pairs)), 1)


def _numeric_columns(rows: Rows) -> tuple[list[int], Rows]:
    """The columns that are mostly numbers, and the rows from their first number to their last."""
    numeric = {
        line: {i for i, cell in enumerate(cells) if _is_number(cell)}
        for line, cells in rows.items()
    }
    pairs = [found for found in numeric.values() if len(found) >= 2]
    if not pairs:
        raise ValueError("No line has two numbers. Give x and then y on each line, as in: 4, 2.5")
    columns = [
        i for i in sorted(set().union(*pairs)) if 2 * sum(i in each for each in pairs) > len(pairs)
    ]
    if not columns:
        raise ValueError("The numbers do not line up in columns. Give x and then y on each line.")
    # A lone number above or under the table is a title or a note, unless it is right beside it.
    inside = [
        line
        for line, found in numeric.items()
        if found & set(columns)
        and (
            len(found) >= 2
            or len(rows[line]) > 1
            or any(len(numeric.get(line + by, ())) >= 2 for by in (-1, 1))
        )
    ]
    return columns, {line: cells for line, cells in rows.items() if inside[0] <= line <= inside[-1]}


def _counts_rows(cells: list[str]) -> bool:
    """Whether it is the index that pandas or R writes."""
    return any(cells == [str(n + first) for n in range(len(cells))] for first in (0, 1))


def _numbers(data: Rows, column: int, separator: str) -> list[float]:
    cells = {line: _cell(each, column) for line, each in data.items()}
    for line, cell in cells.items():
        if not _is_number(cell):
            found = f"has “{cell[:30]}”" if cell else "has nothing"
            raise ValueError(
                f"Line {line} {found} where a number should be. Mend or remove that line."
            )
    own = dict(_readings(list(cells.values())))
    if len(set(map(tuple, own.values()))) == 1:
        return next(iter(own.values()))
    if not own:
        raise ValueError("A column has both decimal points and decimal commas. Use one of them.")
    # Such as 1,234 or 1.234. The other cells, or else the separator, may say which it is.
    marks = [*dict(_readings([c for each in data.values() for c in each if _is_number(c)]))]
    line, cell = next(each for each in cells.items() if re.search("[.,]", each[1]))
    if len(marks) == 1:
        return own[marks[0]]
    if ("." in cell and separator != ";") or separator == "," or re.search("[$£]", cell):
        return own["."]
    if "," in cell and separator == ";":
        return own[","]
    raise ValueError(
        f"“{cell}” on line {line} could have decimals or thousands. "
        "Write thousands with no mark, or decimals with one digit more."
    )


def _readings(cells: list[str]) -> Iterator[tuple[str, list[float]]]:
    """The numbers under each decimal mark that all the cells allow."""
    bare = [_bare(cell) for cell in cells]
    for (point, pattern), thousands in zip(_NUMBER.items(), ",.", strict=True):
        if all(map(pattern.fullmatch, bare)):
            yield point, [float(each.replace(thousands, "").replace(",", ".")) for each in bare]
