"""Tradeoff's own kinds of setting: a pinned curve, and a point that was dragged."""

import math
from dataclasses import astuple, dataclass
from typing import Any

from bvlab.views.scenario import Scenario
from bvlab.views.settings import RefusedError, Setting, Settings
from bvlab.views.shared import SCENARIO, scenario
from bvlab.views.tradeoff.refit import Move

_FARTHEST = 1e9
_PINNED = ("problem", "learner", "noise", "n", "datasets", "seed", "even", "f")


@dataclass(frozen=True, eq=False)
class Pin(Setting[Scenario | None]):
    """Another scenario's settings, joined by tildes."""

    def parse(self, text: str) -> Scenario:
        link = dict(zip(_PINNED, text.split("~"), strict=False))
        # Half of a pin is no pin: every part must be readable.
        try:
            for each in SCENARIO:
                each.parse(link.get(each.name, ""))
        except RefusedError as error:
            raise ValueError(text) from error
        return scenario(Settings(SCENARIO, link))

    def write(self, value: Scenario | None) -> str:
        return "~".join(_link(value).values()).rstrip("~") if value else ""

    def control(self, value: Scenario | None, settings: Settings) -> dict[str, Any]:
        actions = [(self.label, self.write(scenario(settings))), *[("Unpin", "")] * bool(value)]
        return {"is": "Actions", "actions": actions}

    def phrase(self, value: Scenario | None) -> str:
        return f"pinned: {describe(value)}" if value else ""


def _link(pinned: Scenario) -> dict[str, str]:
    parts = *astuple(pinned)[:6], "1" * pinned.evenly_spaced, pinned.formula
    return dict(zip(_PINNED, map(str, parts), strict=True))


def describe(pinned: Scenario, apart_from: Scenario | None = None) -> str:
    """A scenario in a few words; only what differs, if it is to be told from another."""
    own, other = (
        Settings(SCENARIO, _link(each)).phrases() if each else [] for each in (pinned, apart_from)
    )
    random = apart_from and apart_from.evenly_spaced and not pinned.evenly_spaced
    return ", ".join(
        [phrase for phrase in own if phrase not in other] + ["random inputs"] * bool(random)
    )


@dataclass(frozen=True, eq=False)
class Moved(Setting[Move | None]):
    """A row of the first dataset and its new x and y, joined by tildes."""

    def parse(self, text: str) -> Move:
        row, x, y = map(float, text.split("~"))
        if not all(map(math.isfinite, (row, x, y))):
            raise ValueError(text)
        return Move(max(round(row), 0), min(max(x, -1), 1), min(max(y, -_FARTHEST), _FARTHEST))

    def write(self, value: Move | None) -> str:
        return f"{value.row}~{value.x:z.10g}~{value.y:z.10g}" if value else ""

    def control(self, value: Move | None, settings: Settings) -> dict[str, Any]:
        return {"is": "Actions", "actions": [(self.label, "")] * bool(value)}

    def phrase(self, value: Move | None) -> str:
        return "one point moved" if value else ""
