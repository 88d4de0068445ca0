"""A request for a picture, as the server and the static site's engine both take it."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

from bvlab.views import PAGES
from bvlab.views.base import Run, View
from bvlab.views.settings import Settings

VIEWS = {f"{page.key}/{view.key}": view for page in PAGES.values() for view in page.views}


class SceneRequest(NamedTuple):
    view: View
    settings: Settings
    #: The settings that are drawn. For a preview they have fewer datasets.
    drawn: Settings

    @classmethod
    def of(cls, view: View, link: Mapping[str, str], draft: bool = False) -> "SceneRequest":
        """Raises RefusedError for a setting that cannot be used."""
        settings = view.read(link)
        return cls(view, settings, view.drafted(settings) if draft else settings)

    @property
    def seconds(self) -> float:
        return self.view.seconds(self.drawn)

    def key(self, path: str) -> Hashable:
        return path, *self.settings.link().items(), *self.drawn.link().items()

    def packet(self, run: Run) -> bytes:
        return self.view.packet(self.settings, self.drawn, run)
