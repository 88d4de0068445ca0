"""What a diagnosis needs to know of the inside of a user's estimator."""

import math
import warnings
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline
from sklearn.utils import _safe_indexing

from bvlab.learners import Learner, Polynomial, Ridge, Sklearn
from bvlab.resampling.dataset import Dataset

Steps = list[tuple[str, Any]]
#: The modules of steps that only reshape numbers.
_RESHAPING = "preprocessing", "impute", "decomposition", "feature_selection", "kernel_approximation"
_WIDEST_DENSE, _ROWS_TRIED = 1000, 2000
#: From this many rows on, histogram boosting by default stops early.
_STOPS_EARLY_ABOVE = 10_000


class Front(NamedTuple):
    """The first steps of a pipeline, which choose its columns or turn X into numbers."""

    steps: Steps
    width: int
    #: Whether what comes out needs no more preparing, being sparse and too wide to be made dense.
    ready: bool


def _parts(learner: Sklearn) -> tuple[Steps, Any]:
    """The steps before the model, and the model. A search is looked into."""
    model, steps = learner.estimator, []
    while True:
        if hasattr(model, "steps"):
            steps += [step for step in model.steps[:-1] if hasattr(step[1], "fit")]
            model = model.steps[-1][1]
        elif type(model).__module__.startswith("sklearn.model_selection"):
            model = model.estimator
        else:
            return steps, model


def _fitted(steps: Steps, data: Dataset) -> tuple[Pipeline, Any] | None:
    """The steps fitted to some of the rows, and what they make of those."""
    rows = np.arange(0, len(data), len(data) // _ROWS_TRIED + 1)
    pipeline = clone(Pipeline([(f"step {place}", step) for place, (_, step) in enumerate(steps)]))
    try:
        with warnings.catch_warnings(action="ignore"):
            return pipeline, pipeline.fit_transform(_safe_indexing(data.X, rows), data.y.iloc[rows])
    except Exception:  # The user's own steps may fail in any way.
        return None


def _front(steps: Steps, data: Dataset) -> Front | None:
    if not steps and data.is_table:
        try:
            return Front([], data.prepared_width, False)
        except (ValueError, TypeError):  # Cells that are neither numbers nor categories.
            return None
    X = (_fitted(steps, data) or (None, None))[1] if steps else data.X
    shape: tuple[int, ...] = getattr(X, "shape", ())
    if len(shape) != 2:
        return None
    return Front(steps, shape[1], hasattr(X, "toarray") and shape[1] > _WIDEST_DENSE)


def front_of(learner: Learner, data: Dataset) -> Front | None:
    """What another model needs in front of it to be given this X, or None if it cannot be."""
    steps: Steps = []
    if isinstance(learner, Sklearn) and learner.takes_tables:
        if learner.pairwise:
            return None
        steps = _parts(learner)[0]
    # Another model does without these, in case they are what limits the user's.
    while steps and data.is_table and _only_reshapes(steps[-1][1]):
        steps.pop()
    return _front(steps, data)


def _only_reshapes(step: Any) -> bool:
    library, module, *_ = [*type(step).__module__.split("."), ""]
    may_choose = type(step).__name__ == "FunctionTransformer"
    return library == "sklearn" and module in _RESHAPING and not may_choose


def n_weights(learner: Learner, data: Dataset) -> int:
    """The number of weights of a model that is linear in them; 0 for any other model."""
    if isinstance(learner, Ridge):
        return data.prepared_width
    if isinstance(learner, Polynomial) and len(learner.values or ()) == 1:
        return math.comb(data.prepared_width + max(learner.values or ()), data.prepared_width) - 1
    if not isinstance(learner, Sklearn) or learner.pairwise:
        return 0
    steps, model = _parts(learner)
    if not type(model).__module__.startswith("sklearn.linear_model"):
        return 0
    front = _front(steps if learner.takes_tables else [], data)
    return front.width if front else 0


def used_columns(learner: Learner, data: Dataset, columns: pd.DataFrame) -> pd.DataFrame:
    """The columns, without those that the first step of a pipeline drops."""
    steps = _parts(learner)[0] if isinstance(learner, Sklearn) and learner.takes_tables else []
    chooses = steps and isinstance(steps[0][1], ColumnTransformer)
    if not chooses or columns.empty or not (fitted := _fitted(steps[:1], data)):
        return columns
    used: set[Any] = set()
    for _, transformer, chosen in fitted[0][0].transformers_:
        if transformer != "drop":
            part = _safe_indexing(columns.iloc[:1], chosen, axis=1)
            used.update(pd.DataFrame(part).columns)
    return columns[[name for name in columns if name in used]]


def with_one_way_to_stop(learner: Learner, data: Dataset) -> Learner:
    """By default histogram boosting stops early on large training sets only: it is two models."""
    if not isinstance(learner, Sklearn) or len(data) <= _STOPS_EARLY_ABOVE:
        return learner
    params = learner.estimator.get_params()
    names = [n for n in params if n.endswith("early_stopping") and str(params[n]) == "auto"]
    if not names:
        return learner
    data.notes.append(
        f"With over {_STOPS_EARLY_ABOVE:,} rows, {learner.label} stops early. It is set to do so "
        "at the smaller sizes too, so that the curve is that of one model."
    )
    estimator = clone(learner.estimator).set_params(**dict.fromkeys(names, True))
    return Sklearn(estimator, learner.param, learner.values, prepare=not learner.takes_tables)
