"""The choice of a learner. In a notebook it also offers the caller's own."""

from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, Self

from bvlab.learners import LEARNERS, Learner
from bvlab.views.settings import Choice, Settings

OWN = "own"
#: A notebook sets it while it makes a picture. A server never does.
own_learner: ContextVar[Learner | None] = ContextVar("own_learner", default=None)


def learner_named(key: str) -> Learner | type[Learner]:
    return (own_learner.get() if key == OWN else None) or LEARNERS[key]


@dataclass(frozen=True, eq=False)
class LearnerChoice(Choice):
    takes_own: bool = True

    def _whole(self) -> Choice:
        if not (self.takes_own and (own := own_learner.get())):
            return self
        return self.replace(options={OWN: own.label, **self.options})

    def parse(self, text: str) -> str:
        return Choice.parse(self._whole(), text)

    def control(self, value: str, settings: Settings) -> dict[str, Any]:
        return Choice.control(self._whole(), value, settings)

    def phrase(self, value: str) -> str:
        return Choice.phrase(self._whole(), value)

    def without(self, *keys: str) -> Self:
        return super().without(*keys).replace(takes_own=self.takes_own and OWN not in keys)
