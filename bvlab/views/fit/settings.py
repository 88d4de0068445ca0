"""One model's own kinds of setting: a visitor's points, and the changes made to any points."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from bvlab.views.settings import RefusedError, Setting, Settings

MIN_POINTS, MAX_POINTS = 2, 300
#: Points that were added are numbered from here, past every row of a dataset.
FIRST_ADDED = 1000
_LARGEST, _LONGEST_NAME = 1e13, 40
#: Numbers are kept to this many digits of their column's range, so that the link stays short.
_DIGITS = 5
NOTICE = "Your points travel in this page’s link: whoever has the link can see them."


class OwnPoints(NamedTuple):
    names: tuple[str, str]
    x: tuple[float, ...]
    y: tuple[float, ...]

    @classmethod
    def of(cls, names: list[str], rows: list[list[float]]) -> "OwnPoints":
        """Raises ValueError if they cannot be fitted, or not be held by a link."""
        if not MIN_POINTS <= len(rows) <= MAX_POINTS:
            more = " For a larger table, use Your data." if len(rows) > MAX_POINTS else ""
            raise ValueError(
                f"This page takes {MIN_POINTS} to {MAX_POINTS} points; found {len(rows):,}.{more}"
            )
        x, y = np.array(rows).T
        if not np.abs(rows).max() < _LARGEST:
            raise ValueError(f"The numbers must be smaller than {_LARGEST:,.0f}: use larger units.")
        if not np.ptp(x):
            raise ValueError(
                f"Every point has the same input, {x[0]:g}, so there is no curve to fit."
            )
        if any(0 < np.ptp(each) < max(1e-8, 1e-9 * np.abs(each).max()) for each in (x, y)):
            raise ValueError(
                "A column varies too little to draw: use other units, or subtract an offset."
            )
        first, second = (" ".join(name.replace("~", " ").split())[:_LONGEST_NAME] for name in names)
        return cls((first.strip() or "x", second.strip() or "y"), _rounded(x), _rounded(y))

    def link(self) -> str:
        numbers = (_short(each) for pair in zip(self.x, self.y, strict=True) for each in pair)
        return "~".join([*self.names, "_".join(numbers)])


def _rounded(column: np.ndarray) -> tuple[float, ...]:
    decimals = _DIGITS - math.floor(math.log10(np.ptp(column) or abs(column[0]) or 1))
    return tuple(round(each, max(decimals, 0)) for each in column.tolist())


def _short(number: float) -> str:
    return f"{number:z.15g}"


@dataclass(frozen=True, eq=False)
class Points(Setting[OwnPoints | None]):
    """The two columns' names, and then x and y in turn: `speed~distance~4_2_7_4`."""

    def parse(self, text: str) -> OwnPoints | None:
        if not text:
            return None
        try:
            first, second, numbers = text.split("~")
            rows = np.array(numbers.split("_"), float).reshape(-1, 2).tolist()
        except ValueError:
            reason = "The points in this link cannot be read. It may have been cut short."
            raise RefusedError(self.name, reason) from None
        try:
            return OwnPoints.of([first, second], rows)
        except ValueError as error:
            raise RefusedError(self.name, str(error)) from None

    def write(self, value: OwnPoints | None) -> str:
        return value.link() if value else ""

    def control(self, value: OwnPoints | None, settings: Settings) -> dict[str, Any]:
        rows = zip(map(_short, value.x), map(_short, value.y), strict=True) if value else ()
        text = "\n".join(map("\t".join, [value.names, *rows])) if value else ""
        return {"is": "Points", "text": text, "notice": NOTICE}

    def phrase(self, value: OwnPoints | None) -> str:
        return "your own points" if value else ""


class Edit(NamedTuple):
    """A point's new place, or with none its removal."""

    point: int
    place: tuple[float, float] | None


@dataclass(frozen=True, eq=False)
class Edits(Setting[tuple[Edit, ...]]):
    """`number_x_y` for a point that was moved or added, and `number` for one that was removed."""

    def parse(self, text: str) -> tuple[Edit, ...]:
        places: dict[int, tuple[float, float] | None] = {}
        for part in filter(None, text.split("~")):
            point, *place = part.split("_")
            x, y = map(float, place or (0, 0))
            if not abs(x) + abs(y) < 100 * _LARGEST:
                raise ValueError(text)
            places[int(point)] = (x, y) if place else None
        return tuple(Edit(*each) for each in places.items())

    def write(self, value: tuple[Edit, ...]) -> str:
        return "~".join("_".join([str(n), *map(_short, place or ())]) for n, place in value)

    def control(self, value: tuple[Edit, ...], settings: Settings) -> dict[str, Any]:
        # The chart has the button that undoes them.
        return {"is": "Actions", "actions": []}

    def phrase(self, value: tuple[Edit, ...]) -> str:
        return "points changed by hand" if value else ""
