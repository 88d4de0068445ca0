"""Results that hold something for each value along a learner's complexity path."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, fields, is_dataclass, replace
from html import escape
from typing import TYPE_CHECKING, Any, ClassVar, Self

import numpy as np

from bvlab._core.arrays import Ints

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True, repr=False, eq=False)
class PathResult(ABC):
    values: tuple[Any, ...]
    #: Indices of the values, from the simplest model to the most flexible.
    order: Ints
    #: The fields that do not run over the values.
    _common: ClassVar[tuple[str, ...]]

    @abstractmethod
    def to_frame(self) -> "DataFrame": ...

    def _repr_html_(self) -> str:
        """For a notebook: the summary, the remarks and the table."""
        lines = f"<b>{escape(repr(self)[1:-1])}</b>", *map(escape, getattr(self, "remarks", ()))
        table = self.to_frame().to_html(index=False, max_rows=30, float_format="{:.4g}".format)
        return f"<p>{'<br>'.join(lines)}</p>{table}"

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        """The same as plain text, which is all that a PDF keeps."""
        frame = self.to_frame().to_string(
            index=False, max_rows=30, line_width=88, float_format="{:.4g}".format
        )
        printer.text("\n".join([repr(self)[1:-1], *getattr(self, "remarks", ()), frame]))

    def complexities(self) -> Any:
        """The values as a column, in which None stays None."""
        return (
            np.fromiter(self.values, object)
            if any(each is None for each in self.values)
            else self.values
        )

    def ordered(self) -> Self:
        """The same result, with its values from simple to flexible."""
        names = {field.name for field in fields(self)} - {"order", *self._common}
        moved = {name: _taken(getattr(self, name), self.order) for name in names}
        return replace(self, order=np.arange(len(self.order)), **moved)


def _taken(item: Any, order: Ints) -> Any:
    if isinstance(item, np.ndarray):
        return item[order]
    if isinstance(item, tuple):
        return tuple(item[index] for index in order)
    if isinstance(item, int):  # an index of a value
        return order.tolist().index(item)
    if is_dataclass(item) and not isinstance(item, type):
        return replace(item, **{name: _taken(part, order) for name, part in vars(item).items()})
    return item
