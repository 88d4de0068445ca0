"""What a scene says, without a browser."""

import html
import re
from functools import lru_cache

from bvlab.experiments.base import Run
from bvlab.scene.frames import resolve
from bvlab.ui.scenes import PAGES


class CachedRun(Run):
    __call__ = staticmethod(lru_cache(12)(lambda experiment: experiment.run()))


run = CachedRun()


def markup(scene, name, **positions):
    return "".join(resolve(scene.parts()[name].parts, scene.positions(**positions)))


def words(scene, name, **positions):
    return html.unescape(re.sub("<[^>]*>", "", markup(scene, name, **positions)))


def opened(path, link):
    """The page, settings, scene and positions of a link that the app wrote."""
    page = PAGES[path.strip("/") or "tradeoff"]
    view = page.view(link.get(page.selector, page.views[0].key))
    settings = view.read(link)
    scene = view.scene(settings, run)
    steps = {
        name: [float(value) for value in control.values].index(float(link[name]))
        for name, control in scene.controls().items()
        if name in link
    }
    return page, settings, scene, scene.positions(**steps)
