"""What a scene says, without a browser."""

import html
import re
from functools import lru_cache

from bvlab.experiments.base import Run
from bvlab.scene.frames import resolve


class CachedRun(Run):
    __call__ = staticmethod(lru_cache(12)(lambda experiment: experiment.run()))


run = CachedRun()


def markup(scene, name, **positions):
    return "".join(resolve(scene.parts()[name].parts, scene.positions(**positions)))


def words(scene, name, **positions):
    return html.unescape(re.sub("<[^>]*>", "", markup(scene, name, **positions)))
