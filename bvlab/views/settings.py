"""The kinds of setting. One declaration gives a setting's place in the link, and its control."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Generic, Self, TypeVar

import numpy as np

T = TypeVar("T")


class RefusedError(Exception):
    """A setting that has no nearest value, and so must be explained to whoever typed it."""

    def __init__(self, name: str, reason: str) -> None:
        super().__init__(reason)
        self.name = name


@dataclass(frozen=True, eq=False)
class Setting(ABC, Generic[T]):
    """Something that refits. What only selects a frame is a scene's `Control` instead."""

    name: str
    label: str
    default: T
    _: KW_ONLY
    hint: str = ""
    #: Its control is one click away.
    rare: bool = False
    #: A value carries over to other views that have the same name in the same family.
    family: str = ""
    #: The call and the keyword that a scenario passes it to, as in "problem.noise". The calls are
    #: "problem", "regression", "simulate", and "learner" or one learner's key.
    argument: str = ""
    #: The names of settings whose change makes its value meaningless, and so empties it.
    emptied_by: Sequence[str] = ()
    #: False if only a lecture's file can set it.
    offered: bool = True
    #: Whether it applies at all, given the other settings.
    when: Callable[["Settings"], bool] | None = None
    #: Gives this setting with the options or the range that the other settings leave it.
    narrow: Callable[[Any, "Settings"], "Setting[T]"] | None = None

    @abstractmethod
    def parse(self, text: str) -> T:
        """From the link's text to the nearest allowed value. Raises ValueError if there is none."""

    @abstractmethod
    def control(self, value: T, settings: "Settings") -> dict[str, Any]:
        """What is particular to its control; see `Field` in `web/scripts/types.d.ts`."""

    def write(self, value: T) -> str:
        """The link's text. An empty one is left out."""
        return str(value)

    def passed(self, value: T) -> Any:
        """What its `argument` is given. None leaves the argument out."""
        return None if value == "" else value

    def phrase(self, value: T) -> str:
        """A few words for a caption."""
        return ""

    def read(self, text: str | None) -> T:
        with suppress(ValueError):
            if text is not None:
                return self.parse(text)
        return self.default

    def replace(self, **changes: Any) -> Self:
        return replace(self, **changes)


@dataclass(frozen=True, eq=False)
class Choice(Setting[str]):
    #: Labels and explanations, by key.
    options: Mapping[str, str]
    _: KW_ONLY
    explanations: Mapping[str, str] = field(default_factory=dict)
    wording: str = "{}"
    #: Whether another setting decides it, whatever the link says.
    overruled: bool = False
    #: Options that a link may name, but that the list holds only then.
    unlisted: Sequence[str] = ()

    def parse(self, text: str) -> str:
        labelled = {label.lower(): key for key, label in self.options.items()}
        key = text.strip().lower()
        key = key if key in self.options else labelled.get(key, "")
        if not key or self.overruled:
            raise ValueError(text)
        return key

    def control(self, value: str, settings: "Settings") -> dict[str, Any]:
        hint = self.explanations.get(value, self.hint)
        listed = {value, *self.options.keys() - set(self.unlisted)}
        options = [each for each in self.options.items() if each[0] in listed]
        return {"is": "Choice", "options": options, "hint": hint}

    def phrase(self, value: str) -> str:
        return self.wording.format(self.options[value])

    def among(self, keys: Iterable[str]) -> Self:
        options = {key: self.options[key] for key in keys}
        default = self.default if self.default in options else next(iter(options))
        return replace(self, options=options, default=default)

    def without(self, *keys: str) -> Self:
        return self.among(key for key in self.options if key not in keys)


N = TypeVar("N", int, float)


@dataclass(frozen=True, eq=False)
class Range(Setting[N]):
    """A slider. A link may hold a value between its stops, in multiples of `precision`."""

    stops: Sequence[N]
    _: KW_ONLY
    #: With 0, only the stops are allowed.
    precision: float = 1
    wording: str = ""
    #: The seconds that Play takes. Without them there is no Play.
    seconds: float = 0
    #: Whether fewer datasets may stand in while it is held.
    drafts: bool = True
    #: What 0 is called, if it means that its `argument` is left out.
    zero: str = ""

    def passed(self, value: N) -> N | None:
        return None if self.zero and not value else value

    def parse(self, text: str) -> N:
        number = _clamped(text, self.stops[0], self.stops[-1])
        if not self.precision:
            return min(self.stops, key=lambda stop: abs(stop - number))
        return type(self.default)(round(round(number / self.precision) * self.precision, 6))

    def write(self, value: N) -> str:
        return f"{value:zg}"

    def control(self, value: N, settings: "Settings") -> dict[str, Any]:
        values: list[N] = sorted(set(self.stops) | {value})
        decimals = max(math.ceil(-math.log10(self.precision or 1)), 0)
        labels = [
            f"{each:z.{decimals}f}".replace("-", "−") if self.precision else self.write(each)
            for each in values
        ]
        return {
            "is": "Range",
            "values": [self.write(each) for each in values],
            "labels": [
                self.zero if self.passed(each) is None else label
                for each, label in zip(values, labels, strict=True)
            ],
            "places": np.interp(values, self.stops, range(len(self.stops))).tolist(),
            "seconds": self.seconds,
            "drafts": self.drafts,
        }

    def phrase(self, value: N) -> str:
        if self.passed(value) is None:
            return ""
        text = self.wording.format(self.write(value))
        return text.removesuffix("s") if text.startswith("1 ") else text

    def starting_at(self, limit: float) -> Self:
        return replace(self, stops=[stop for stop in self.stops if stop >= limit])

    def up_to(self, limit: float) -> Self:
        stops = [stop for stop in self.stops if stop <= limit] or self.stops[:1]
        return replace(self, stops=stops, default=min(self.default, stops[-1]))


@dataclass(frozen=True, eq=False)
class Switch(Setting[bool]):
    default: bool = False
    wording: str = ""
    #: What its `argument` is given while it is on.
    when_on: Any = True

    def passed(self, value: bool) -> Any:
        return self.when_on if value else None

    def parse(self, text: str) -> bool:
        return text.lower() in ("1", "true", "yes", "on")

    def write(self, value: bool) -> str:
        return "1" if value else ""

    def control(self, value: bool, settings: "Settings") -> dict[str, Any]:
        return {"is": "Switch"}

    def phrase(self, value: bool) -> str:
        return self.wording if value else ""


@dataclass(frozen=True, eq=False)
class Typed(Setting[str]):
    #: Gives the text as it was read, in HTML. Raises ValueError, with the reason, if it cannot be.
    typeset: Callable[[str], str]
    wording: str = "{}"

    def parse(self, text: str) -> str:
        if not (text := " ".join(text.split())):
            return self.default
        try:
            self.typeset(text)
        except ValueError as error:
            raise RefusedError(self.name, str(error)) from None
        return text

    def control(self, value: str, settings: "Settings") -> dict[str, Any]:
        return {"is": "Typed", "typeset": self.typeset(value)}

    def phrase(self, value: str) -> str:
        return self.wording.format(value)


@dataclass(frozen=True, eq=False)
class Seed(Setting[int]):
    """A number that a button counts up. The number itself is always one click away."""

    button: str
    last: int = 999_999

    def parse(self, text: str) -> int:
        return round(_clamped(text, 0, self.last))

    def control(self, value: int, settings: "Settings") -> dict[str, Any]:
        return {"is": "Seed", "button": self.button, "last": self.last}

    def phrase(self, value: int) -> str:
        return f"{self.name} {value}"


class Settings:
    """What a link means to a view: `settings[NOISE]` is the noise."""

    def __init__(self, declared: Iterable[Setting[Any]], link: Mapping[str, str]) -> None:
        """Of two settings with one name, the later counts, in the place of the earlier."""
        #: The link's own words.
        self.given = link
        self._declared = {setting.name: setting for setting in declared}
        self._read: dict[str, tuple[Setting[Any], Any] | None] = {}
        self._chosen = [found for name in self._declared if (found := self._lookup(name))]

    def _lookup(self, name: str) -> tuple[Setting[Any], Any] | None:
        """The setting as the others leave it, and its value; or None if it does not apply."""
        if name not in self._declared:
            raise KeyError(f"The view reads {name!r}, but declares only {list(self._declared)}.")
        if name not in self._read:
            setting, self._read[name] = self._declared[name], None
            if setting.when is None or setting.when(self):
                setting = setting.narrow(setting, self) if setting.narrow else setting
                self._read[name] = setting, setting.read(self.given.get(name))
        return self._read[name]

    def __getitem__(self, setting: Setting[T]) -> T:
        """A setting that is declared but does not apply has its default."""
        found = self._lookup(setting.name)
        return found[1] if found else setting.default

    def __contains__(self, setting: Setting[Any]) -> bool:
        return setting.name in self._declared and self._lookup(setting.name) is not None

    def link(self) -> dict[str, str]:
        return {each.name: each.write(value) for each, value in self._chosen if each.offered}

    def phrases(self) -> dict[str, str]:
        """A few words on each setting, by its name, for captions."""
        return {each.name: each.phrase(value) for each, value in self._chosen}

    def fields(self) -> list[dict[str, Any]]:
        """The controls, for the browser to draw."""
        shared = "name", "label", "hint", "rare"
        return [
            {name: getattr(setting, name) for name in shared} | setting.control(value, self)
            for setting, value in self._chosen
            if setting.offered
        ]


def evenly(low: float, high: float, step: float) -> list[float]:
    return [round(low + index * step, 6) for index in range(round((high - low) / step) + 1)]


def _clamped(text: str, low: float, high: float) -> float:
    number = float(text)
    if math.isnan(number):
        raise ValueError(text)
    return float(min(max(number, low), high))
