"""What every look inside a model has: a chart of its parts, one of which can be pointed at."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from bvlab._core.arrays import Floats
from bvlab.figures.one_fit import OneFit
from bvlab.scene.frames import Pick, Values, after_blank
from bvlab.scene.marks import Dots, Label, Mark, note
from bvlab.scene.model import Chart, Click, Control, Slider
from bvlab.scene.palette import INK

#: The part that is pointed at, from 1. At 0 it is none.
PART, INSIDE = "part", "inside"


@dataclass(frozen=True)
class Inside:
    chart: Chart
    part: Control
    _: KW_ONLY
    #: Marks for the chart of the fit, under the fit and over it.
    under: Sequence[Mark] = ()
    over: Sequence[Mark] = ()
    #: What those marks are, in a few words.
    key: str = ""
    #: What pointing at the fit itself does.
    hover: Click | None = None
    #: Positions that follow from the complexity; see `Control.derived`.
    derived: Mapping[str, Sequence[int]] = field(default_factory=dict)
    #: Charts for further down the page.
    more: Sequence[Chart] = ()

    def fit_chart(self, fit: OneFit, title: str, under: Sequence[Mark] = ()) -> Chart:
        title += f"<small>{self.key}</small>" if self.key else ""
        return replace(fit.chart(title, [*under, *self.under], self.over), hover=self.hover)

    def following(self, slider: Slider) -> Slider:
        """The slider of the complexity, with what follows from it here."""
        return replace(slider, control=replace(slider.control, derived=self.derived))


def one_of(count: int, scope: str) -> Control:
    return Control.counting(PART, count, start=0, scope=scope)


def pointed(table: ArrayLike) -> Pick:
    """The entry of the part that is pointed at."""
    return Pick(after_blank(np.asarray(table, float)), PART)


def ring(x: Values, y: Values) -> Dots:
    return Dots("pointed at", x, y, INK, size=20, symbol="circle-open")


def pointed_row(fit: OneFit) -> Dots:
    return ring(pointed(fit.x[:, None]), pointed(fit.y[:, None]))


def remark(texts: Pick) -> Label:
    """A line at the top of the chart. `texts` holds lists of one text."""
    return note("remark", texts, y=0.96)


def stems(tips: Floats, feet: ArrayLike = 0) -> Floats:
    """(..., 2) ends of upright lines."""
    return np.stack(np.broadcast_arrays(np.asarray(feet, float), tips), axis=-1)
