"""Finds the setting that makes a model simpler or more flexible, and steps along it."""

import math
from collections.abc import Callable
from copy import copy
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import clone

from bvlab.learners import BaggedTrees, Learner, Sklearn
from bvlab.learners.base import short

#: Where the estimators that wrap another one keep it.
_WRAPPED = ("regressor", "estimator")
#: What LightGBM and XGBoost use where a setting is left as None.
_XGBOOST_DEFAULTS = {"max_depth": 6, "n_estimators": 100, "learning_rate": 0.3}
#: Boosting whose rounds times its rate stay under this has hardly begun.
_SHORT_BOOSTING = 3


class Changed(NamedTuple):
    #: Such as "max_depth = 4".
    setting: str
    learner: Learner


#: From a number of steps, positive for more flexible, to a value; or None where the range ends.
Steps = Callable[[int], Any]


def stepped(learner: Learner, steps: int, n_rows: int, width: int) -> Changed | None:
    """The learner, which has one setting, made more flexible by `steps`, or simpler if negative."""
    if not isinstance(learner, Sklearn):
        return _stepped_learner(learner, steps, n_rows, width)
    found = _main_setting(learner.estimator, steps > 0, n_rows)
    value = found and found[1](steps)
    if found is None or value is None or value == learner.estimator.get_params()[found[0]]:
        return None
    estimator = clone(learner.estimator).set_params(**{found[0]: value})
    setting = f"{found[0].rpartition('__')[2]} = {short(value)}"
    return Changed(setting, Sklearn(estimator, prepare=not learner.takes_tables))


def _stepped_learner(learner: Learner, steps: int, n_rows: int, width: int) -> Changed | None:
    if isinstance(learner, BaggedTrees):
        # More trees only steady the fit; their depth is what makes them flexible.
        if learner.depth is None and steps > 0:
            return None
        other = copy(learner)
        other.depth = _depth(learner.depth or round(1.3 * math.log2(n_rows)))(steps)
        return Changed(f"depth = {other.depth}", other)
    assert learner.values
    (own,), usual = learner.values, learner.default_values(n_rows, width)
    values = sorted({*usual, own}, reverse=bool(learner.axis.falling))
    target = values.index(own) + steps * max(len(values) // 7, 1)
    if learner.axis.log and isinstance(own, Integral):
        wanted = math.log(max(int(own), 1)) + steps * (-1.1 if learner.axis.falling else 1.1)
        target = int(np.abs(np.log(np.maximum(values, 1)) - wanted).argmin())
    value = values[min(max(target, 0), len(values) - 1)]
    if value == own:
        return None
    return Changed(learner.axis.labelled(value), learner.with_values([value]))


def _main_setting(estimator: Any, flexible: bool, n_rows: int) -> tuple[str, Steps] | None:
    """Its name among the estimator's parameters. A search has none, since it tunes itself."""
    if hasattr(estimator, "steps"):
        steps = [(name, step) for name, step in estimator.steps if hasattr(step, "get_params")]
        # A polynomial's degree comes before the last step's penalty.
        steps.reverse()
        parts = sorted(steps, key=lambda step: type(step[1]).__name__ != "PolynomialFeatures")
    else:
        params = estimator.get_params(deep=False)
        if {"param_grid", "param_distributions"} & set(params):
            return None
        if own := _own_setting(estimator, params, flexible, n_rows):
            return own
        parts = [(name, params[name]) for name in _WRAPPED if hasattr(params.get(name), "fit")]
    for name, part in parts:
        if found := _main_setting(part, flexible, n_rows):
            return f"{name}__{found[0]}", found[1]
    return None


def _own_setting(
    estimator: Any, params: dict[str, Any], flexible: bool, n_rows: int
) -> tuple[str, Steps] | None:
    if "max_delta_step" in params:
        params |= {name: usual for name, usual in _XGBOOST_DEFAULTS.items() if not params[name]}
    given: dict[str, Any] = {
        name: value
        for name, value in params.items()
        if isinstance(value, Real) and not isinstance(value, bool) and 0 < float(value) < math.inf
    }
    if "max_depth" in params:
        return _tree_setting(params, given, flexible, n_rows)
    if not hasattr(estimator, "predict"):
        sizes = {"n_knots": 2, "n_components": 2, "k": 2}
        if name := next((name for name in sizes if isinstance(given.get(name), Integral)), None):
            return name, _count(given[name], sizes[name])
        degree = given.get("degree")
        return ("degree", _depth(degree)) if degree else None
    if "n_neighbors" in given:
        return "n_neighbors", _count(given["n_neighbors"], 1 / 3, most=n_rows // 2)
    if "C" in given:
        return "C", _penalty(given["C"], 10)
    return ("alpha", _penalty(given["alpha"], 0.1)) if "alpha" in given else None


def _tree_setting(
    params: dict[str, Any], given: dict[str, Any], flexible: bool, n_rows: int
) -> tuple[str, Steps] | None:
    """The limit on a tree's growth that stops it first."""
    rounds = "max_iter" if "max_iter" in given else "n_estimators"
    if flexible and given.get("learning_rate", math.inf) * given.get(rounds, 1) < _SHORT_BOOSTING:
        return rounds, _count(given[rounds], 4)
    leaf = "min_child_samples" if "min_child_samples" in given else "min_samples_leaf"
    leaf_rows = math.ceil(given[leaf] * n_rows) if given.get(leaf, 1) < 1 else given.get(leaf, 1)
    most_leaves = n_rows / leaf_rows
    if "max_depth" in given and (2 ** given["max_depth"] < most_leaves or leaf not in given):
        return "max_depth", _depth(given["max_depth"])
    for name in ("num_leaves", "max_leaf_nodes"):
        if name in given and (given[name] < most_leaves or not flexible):
            return name, _count(min(given[name], most_leaves), 3, least=2)
    if flexible and leaf_rows == 1:
        few = params.get("max_features") in ("sqrt", "log2") or given.get("max_features", 1) < 0.6
        return ("max_features", lambda steps: 0.7 if steps == 1 else 1.0) if few else None
    # One tree needs larger leaves than an ensemble does.
    ratio = 3 if rounds in given else max(n_rows**0.25, 3)
    return (leaf, _count(leaf_rows, 1 / ratio, most=n_rows // 4)) if leaf in given else None


def _penalty(start: float, ratio: float) -> Steps:
    return lambda steps: float(f"{start * ratio**steps:.6g}")


def _count(start: float, ratio: float, least: int = 1, most: int = 10**9) -> Steps:
    return lambda steps: max(min(round(start * ratio**steps), most), least)


def _depth(start: int) -> Steps:
    return lambda steps: max(
        start + steps * max(round(start / 3), 1 + (steps > 0 and start > 1)), 1
    )
