"""A teaching view, live in a notebook."""

import time
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlsplit

import numpy as np

from bvlab.learners import LEARNERS, Batch, Learner
from bvlab.learners.estimator import as_learner
from bvlab.learners.predicting import whole_path
from bvlab.problems import moons, wave
from bvlab.views import PAGES
from bvlab.views.base import Page, View
from bvlab.views.learner_choice import OWN, LearnerChoice, own_learner
from bvlab.views.menu import HOME
from bvlab.views.settings import RefusedError
from bvlab.views.shared import DATASETS, LEARNER

if TYPE_CHECKING:
    from bvlab.notebook.widget import Explorer

#: A caller's own model starts with as many datasets as take about this long.
_FIRST_SECONDS = 1.0
_TRIAL_ROWS = 100


def explore(learner: Any = None, view: str = "/", **settings: Any) -> "Explorer":
    """Show a teaching view in a notebook, with all its sliders. It needs the extra `notebook`.

    Parameters
    ----------
    learner : str, Learner, estimator or function, optional
        A learner's name in links, such as "tree", or anything that `simulate` takes.
    view : str, default="/"
        A page's address, such as "/fit" or "/remedies?view=bagging", or a whole link to it.
    **settings : str, number or bool
        The page's link parameters, such as `noise=0.3` or `f="x^3"`.

    Returns
    -------
    widget
        End a cell with it. Its `link` holds the settings as they stand. A still picture of them
        stays in the notebook, for readers who have no kernel.

    Examples
    --------
    >>> import bvlab
    >>> bvlab.explore("tree", "/fit", n=30).link
    {'learner': 'tree', 'n': '30'}
    """
    try:
        from bvlab.notebook.widget import Explorer
    except ModuleNotFoundError as error:
        raise ImportError("explore needs anywidget: pip install anywidget") from error
    page, chosen, link = _addressed(view)
    own = None
    if isinstance(learner, str):
        link[LEARNER.name] = learner
    elif isinstance(learner, Learner) and _is_usual(learner):
        link[LEARNER.name] = learner.key
    elif learner is not None:
        own, link[LEARNER.name] = copy(as_learner(learner)), OWN
    for name, value in settings.items():
        link[name] = str(int(value) if isinstance(value, bool) else value)
    token = own_learner.set(own)
    try:
        if own:
            _try_out(own, chosen, link)
        return Explorer(page, chosen, link)
    except RefusedError as error:
        raise ValueError(f"{error.name}: {error}") from None
    finally:
        own_learner.reset(token)


def _is_usual(learner: Learner) -> bool:
    """Whether a link can name it, so that the page offers its own sliders for it."""
    return type(learner) in LEARNERS.values() and learner.values is None and not learner.options()


def _addressed(address: str) -> tuple[Page, View, dict[str, str]]:
    parts = urlsplit(str(address))
    page = PAGES.get(parts.path.rstrip("/").rpartition("/")[2].lower() or HOME)
    if page is None:
        names = ", ".join("/" if key == HOME else f"/{key}" for key in PAGES)
        raise ValueError(f"view must be one of {names}; got {address!r}.")
    # Without any escape it was typed by hand, and its + is a plus.
    link = dict(parse_qsl(parts.query if "%" in parts.query else parts.query.replace("+", "%2B")))
    link.pop("projector", None)
    views = {view.key: view for view in page.views}
    if (key := link.pop(page.selector, page.views[0].key)) not in views:
        raise ValueError(f"view must name one of {', '.join(views)} after view=; got {key!r}.")
    return page, views[key], link


def _try_out(own: Learner, view: View, link: dict[str, str]) -> None:
    """Fits it once, to learn its speed and which of its ends is the flexible one."""
    choices = [each for each in view.settings if each.name == LEARNER.name]
    if not (choices and isinstance(choices[-1], LearnerChoice) and choices[-1].takes_own):
        raise ValueError(f"learner must be left out here: “{view.label}” has learners of its own.")
    problem = moons() if view in PAGES["classification"].views else wave()
    own.check_task(classification=problem.labels is not None)
    X, _, y = problem.sample(0, range(1), _TRIAL_ROWS)
    batch = Batch(X, y, X, np.zeros(1, int), problem.labels)
    values, start = own.values_for(*batch.X.shape[1:]), time.perf_counter()
    path = whole_path(own, batch, values).predictions
    seconds = time.perf_counter() - start
    if own.axis.falling is None:
        train_error = np.mean((path - batch.y) ** 2, axis=(1, 2, 3))
        order = own.axis.simple_to_flexible(values, train_error)
        own.axis = replace(own.axis, falling=values[order[0]] != own.axis.in_order(values)[0])
    if not own.vectorised:
        # In the units of `fitting_seconds`.
        vars(own)["cost"] = max(1e6 * seconds / (_TRIAL_ROWS + 100), 1)
    if DATASETS in (settings := view.read(link)) and DATASETS.name not in link:
        affordable = min(_FIRST_SECONDS / view.seconds_each(settings), settings[DATASETS])
        link[DATASETS.name] = str(DATASETS.up_to(affordable).stops[-1])
