"""What a scene says, without a browser."""

import html
import re
from decimal import Decimal
from functools import lru_cache

import numpy as np

from bvlab.lecture.reading import read
from bvlab.lecture.staging import beat_view
from bvlab.scene.drawing import trace
from bvlab.scene.frames import resolve
from bvlab.views import PAGES
from bvlab.views.base import Run
from tools.harness import ROOT


class CachedRun(Run):
    __call__ = staticmethod(lru_cache(12)(lambda experiment: experiment.run()))


run = CachedRun()


def markup(scene, name, **positions):
    return "".join(resolve(scene.parts()[name].parts, scene.positions(**positions)))


def words(scene, name, **positions):
    return html.unescape(re.sub("<[^>]*>", "", markup(scene, name, **positions)))


@lru_cache
def shipped(key):
    return read((ROOT / "bvlab" / "lecture" / f"{key}.md").read_text("utf-8"))


def opened(path, link):
    """The page, settings, scene and positions of a link that the app wrote."""
    page = PAGES.get(path.strip("/") or "tradeoff")
    if page:
        view = page.view(link.get(page.selector, page.views[0].key))
    else:
        step = shipped(path.strip("/")).steps[int(link["step"]) - 1]
        view = beat_view(step, int(link.get("beat", step.answer * (link.get("reveal") == "1"))))
    settings = view.read(link)
    scene = view.scene(settings, run)
    steps = {
        name: [float(value) for value in control.values].index(float(link[name]))
        for name, control in scene.controls().items()
        if name in link
    }
    return page, settings, scene, scene.positions(**steps)


def value(text):
    return Decimal(text.replace(",", "").replace("−", "-"))


def printed(scene, name, **positions):
    """The numbers in a text, by the names of their terms."""
    found = re.findall(r'data-term="([^"]*)">[^<]*<b>([^<]*)', markup(scene, name, **positions))
    return {html.unescape(term): value(text) for term, text in found if text != "–"}


def _trace(scene, chart, mark, positions):
    chart = scene.parts()[chart]
    found = next(each for each in chart.marks if each.name == mark)
    return trace(chart, found, scene.positions(**positions))


def drawn(scene, chart, mark, **positions):
    """The (x, y) arrays of one mark, without its breaks."""
    found = _trace(scene, chart, mark, positions)
    points = np.array([found["x"], found["y"]])
    return points[:, np.isfinite(points).all(axis=0)]


def texts(scene, chart, mark, **positions):
    return _trace(scene, chart, mark, positions)["text"]


def steps(scene, control="complexity"):
    return range(len(scene.controls()[control].values))
