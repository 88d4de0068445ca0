"""Tradeoff's own kinds of setting: a pinned curve, and a point that was dragged."""

import math
from dataclasses import dataclass
from typing import Any

from bvlab.views.scenario import Scenario
from bvlab.views.settings import RefusedError, Setting, Settings
from bvlab.views.shared import ON_A_PAGE, SCENARIO
from bvlab.views.tradeoff.refit import Move

_FARTHEST = 1e9
#: Every pin has had these many parts; later ones may be missing.
_FIRST_PARTS = 6


@dataclass(frozen=True, eq=False)
class Pin(Setting[Scenario | None]):
    """Another scenario's settings, joined by tildes."""

    def parse(self, text: str) -> Scenario:
        parts = text.split("~")
        # Half of a pin is no pin: every part must be readable.
        if len(parts) < _FIRST_PARTS:
            raise ValueError(text)
        try:
            for each, part in zip(SCENARIO, parts, strict=False):
                if part or each in SCENARIO[:_FIRST_PARTS]:
                    each.parse(part)
        except RefusedError as error:
            raise ValueError(text) from error
        link = {each.name: part for each, part in zip(SCENARIO, parts, strict=False)}
        return Scenario.of(Settings(SCENARIO, link))

    def write(self, value: Scenario | None) -> str:
        return "~".join(_link(value).values()).rstrip("~") if value else ""

    def control(self, value: Scenario | None, settings: Settings) -> dict[str, Any]:
        pin = self.label, self.write(Scenario.of(settings))
        return {"is": "Actions", "actions": [pin, ("Unpin", "")] if value else [pin]}

    def phrase(self, value: Scenario | None) -> str:
        return f"pinned: {describe(value)}" if value else ""


def _link(pinned: Scenario) -> dict[str, str]:
    """Its settings in order, with an empty text for those that do not apply."""
    applied = Settings(SCENARIO, {each.name: each.write(pinned[each]) for each in SCENARIO}).link()
    return {each.name: applied.get(each.name, "") for each in SCENARIO}


def describe(pinned: Scenario, apart_from: Scenario | None = None) -> str:
    """A scenario in a few words; only what differs, if it is to be told from another."""
    own, other = (
        Settings(ON_A_PAGE, _link(each)).phrases() if each else {} for each in (pinned, apart_from)
    )
    differing = [name for name in own if own[name] != other.get(name, "")]
    return ", ".join(own[name] or f"without {other[name]}" for name in differing)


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
        return {"is": "Actions", "actions": [(self.label, "")] if value else []}

    def phrase(self, value: Move | None) -> str:
        return "one point moved" if value else ""
