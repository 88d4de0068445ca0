"""A view turns a link into a picture by running experiments, and a page is a choice of views."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Protocol, TypeVar

from bvlab._core.arrays import Progress
from bvlab.scene import wire
from bvlab.scene.model import Scene
from bvlab.views.settings import Setting, Settings
from bvlab.views.shared import DATASETS, usual_seconds

#: While a slider is held, a picture that would take longer than the first gets the second.
_LIVE_SECONDS, _DRAFT_SECONDS = 0.035, 0.022

R = TypeVar("R")
R_co = TypeVar("R_co", covariant=True)


class Experiment(Hashable, Protocol[R_co]):
    """A frozen value that decides a result."""

    def run(self, progress: Progress | None = None) -> R_co: ...


class Run:
    """Gives experiments' results, which must not be changed. Its subclasses keep them."""

    def __call__(self, experiment: Experiment[R], /) -> R:
        return experiment.run()


run_afresh = Run()


@dataclass(frozen=True, eq=False)
class View:
    key: str
    label: str
    settings: Sequence[Setting[Any]]
    #: A pure function: the same settings always give the same scene.
    scene: Callable[[Settings, Run], Scene]
    _: KW_ONLY
    #: Roughly what each dataset takes to compute, or the whole if it has no number of datasets.
    seconds_each: Callable[[Settings], float] = usual_seconds
    #: Whether its frames are enough to be saved as one file.
    saves: bool = False
    #: False if a link may name it, but it has no tab otherwise.
    listed: bool = True
    #: What a link means where it is silent, in place of the settings' own defaults.
    start: Mapping[str, str] = field(default_factory=dict)

    def read(self, link: Mapping[str, str]) -> Settings:
        return Settings(self.settings, {**self.start, **link})

    def manifest(self) -> dict[str, Any]:
        settings = [
            {
                "name": each.name,
                "family": each.family,
                "default": self.start.get(each.name, each.write(each.default)),
                "emptied_by": each.emptied_by,
            }
            for each in {each.name: each for each in self.settings}.values()
            if each.offered
        ]
        return {"key": self.key, "label": self.label, "listed": self.listed, "settings": settings}

    def show(self, link: Mapping[str, str], run: Run = run_afresh) -> Scene:
        return self.scene(self.read(link), run)

    def seconds(self, settings: Settings) -> float:
        each = self.seconds_each(settings)
        return each * settings[DATASETS] if DATASETS in settings else each

    def drafted(self, settings: Settings) -> Settings:
        """The settings, with fewer datasets if that makes the picture much quicker."""
        if DATASETS not in settings or self.seconds(settings) <= _LIVE_SECONDS:
            return settings
        fewer = int(float(f"{_DRAFT_SECONDS / self.seconds_each(settings):.1g}"))
        return self.read(settings.link() | {DATASETS.name: str(fewer)})

    def packet(self, settings: Settings, drawn: Settings, run: Run = run_afresh) -> bytes:
        """The controls show `settings`. The picture is that of `drawn`, which may be a preview."""
        draft = ""
        if DATASETS in settings and drawn[DATASETS] < settings[DATASETS]:
            draft = f"Preview from {drawn[DATASETS]} of the {settings[DATASETS]} datasets"
        return wire.pack(
            self.scene(drawn, run),
            link=settings.link(),
            fields=settings.fields(),
            phrases=drawn.phrases(),
            draft=draft,
            saves=self.saves,
        )


@dataclass(frozen=True, eq=False)
class Page:
    #: The page's address, and the name of its file in `pages/`.
    key: str
    label: str
    views: Sequence[View]
    #: How to read it, in Markdown.
    guide: str = ""
    #: The link parameter that chooses among the views.
    selector: str = "view"

    def view(self, key: str) -> View:
        return {view.key: view for view in self.views}[key]

    def manifest(self) -> dict[str, Any]:
        """How the browser asks for a scene; see `Manifest` in `web/scripts/types.d.ts`."""
        views = [view.manifest() for view in self.views]
        return {"key": self.key, "selector": self.selector, "views": views}
