"""Choosing a table's columns and the models to try. A link gives the choices to start with."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import pandas as pd
import streamlit as st

from bvlab.diagnosis import models
from bvlab.diagnosis.job import TableJob
from bvlab.diagnosis.result import Diagnosis
from bvlab.learners.predicting import can_fit
from bvlab.resampling import metrics
from bvlab.resampling.dataset import TASKS, guess_task
from bvlab.server.sources import TableSource
from bvlab.server.widgets import change, kept, pick
from bvlab.stats.losses import LOSSES
from bvlab.tables.examples import EXAMPLES
from bvlab.tables.selecting import Selection, kind_of, left_out
from bvlab.views.shared import SEED

_BEST = "best"


def _linked(name: str) -> str:
    return st.query_params.get(name, "").strip().lower()


def _names(names: Any) -> dict[str, str]:
    return {name: name for name in names}


def seed() -> int:
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        chosen = kept(st.number_input, SEED.label, SEED.read(_linked(SEED.name)), 0, SEED.last)
        st.button(SEED.button, on_click=change, args=(SEED.label, (chosen + 1) % (SEED.last + 1)))
    return chosen


def job(source: TableSource) -> TableJob:
    chosen = _selection(source)
    offered, task = models.offered(chosen.task == "classification"), str(chosen.task)
    metric = _metric(source, chosen)
    about = pick("Learner", {_BEST: "The best of them", **offered}, _linked("learner"), task)
    start = [key for key in dict.fromkeys(_linked("rivals").split("~")) if key in offered]
    if not start and not (_linked("rivals") and _linked("learner") in offered):
        start = models.usual(len(source.table))
    rivals = kept(
        st.multiselect,
        "Compare",
        start,
        list(offered),
        None,
        offered.get,
        scope=_scope(source, task),
    )
    keys = tuple(key for key in offered if key in rivals or key == about)
    if not keys:
        raise ValueError("Choose a learner, or at least one model to compare.")
    asked = TableJob(source.version, source.table, chosen, keys, None if about == _BEST else about)
    with st.expander("Setting and seed"):
        asked = replace(asked, metric=metric, seed=seed())
        return replace(asked, setting=_setting(asked))


def _metric(source: TableSource, chosen: Selection) -> str | None:
    """The metric's name, or None for the usual metric."""
    task = str(chosen.task)
    n_classes = source.table[chosen.target].nunique() if task == "classification" else 0
    offered = metrics.offered(n_classes)
    key = pick("Metric", offered, _linked("scoring") or _linked("loss"), f"{task} {n_classes > 2}")
    return None if key == next(iter(offered)) else key


def goal(source: TableSource, asked: TableJob) -> float | None:
    """The goal, in the metric's units. It starts afresh for another target or metric."""
    unit = ", in %" if asked.metric in ("error_rate", "accuracy") else ""
    return kept(
        st.number_input,
        f"Goal{unit}",
        None,
        scope=f"{source.key} {asked.selection.target} {asked.selection.task} {asked.metric}",
        value=None,
        format="%g",
        placeholder="A value to reach",
    )


def error_at(goal: float, found: Diagnosis) -> float:
    return found.units.error_of(goal / 100 if found.units.share else goal)


def _scope(source: TableSource, task: str) -> str:
    """A large table starts with fewer models."""
    return f"{task} {models.usual(len(source.table))}"


def _setting(asked: TableJob) -> Any:
    learner = asked.about and models.MODELS[asked.about].learner(asked.classes)
    if not learner or learner.key == "sklearn":
        return None
    n_rows, width = int(asked.shape.rows), asked.shape.width
    values, linked = {*learner.default_values(n_rows, width)}, None
    with suppress(ValueError, OverflowError):
        number = float(_linked("complexity"))
        linked = learner.check_value(int(number) if number.is_integer() else number)
        if _linked("learner") == asked.about and can_fit(learner, linked, n_rows // 2, width):
            values.add(linked)
    options = {value: learner.axis.labelled(value) for value in sorted(values)}
    start = linked if _linked("learner") == asked.about else None
    usual = (
        "Tuned at each size"
        if learner.axis.overfits
        else learner.axis.labelled(max(learner.values or ()))
    )
    return pick(learner.axis.label, options, start, learner.key, placeholder=usual)


def _selection(source: TableSource) -> Selection:
    """The choice of columns starts afresh for each table."""
    table, names = source.table, list(source.table.columns)
    linked = st.session_state.setdefault(f"opened {source.key}", _linked_columns(source))
    likely = [n for n in names if n not in source.unusable and kind_of(table[n]) != "date"] or names
    scope = f"{source.key} {names}"
    target = pick("Target", _names(names), linked.target if linked else likely[-1], scope)
    start = linked if linked and linked.target == target else Selection(target, ())
    guessed = start.task or guess_task(table[target].dropna())
    task = pick("Task", _names(TASKS), guessed, f"{scope} {target} {kind_of(table[target])}")
    others = [name for name in names if name != target]
    with st.expander("Features, groups and time"):
        hint = "Rows that share a value, such as one patient's, stay on one side of every split."
        groups = pick(
            "Group column", _names(others), start.groups, scope, placeholder="None", help=hint
        )
        hint = "Fits are trained on earlier rows, and scored on later ones."
        timelike = _names(name for name in others if kind_of(table[name]) != "category")
        time = pick("Time column", timelike, start.time, scope, placeholder="None", help=hint)
        offered = [name for name in others if name not in (groups, time)]
        unused = set(source.unusable)
        if start.features:
            unused = set(names) - {*start.features, *start.needed}
        elif set(offered) <= unused:
            unused = set(left_out(table, [target, groups, time]))
        features = _features(offered, st.session_state.setdefault(f"unused {scope}", unused))
    if time and time != groups:
        label = "The time column is no longer a feature. Tick this to keep it as one."
        if kept(st.checkbox, label, time in start.features, scope=f"{scope} {time}"):
            features = tuple(name for name in names if name in (*features, time))
    return Selection(target, features, task, groups, time)


def _features(offered: list[str], unused: set[str]) -> tuple[str, ...]:
    """What is kept is the columns left out, so they stay out when another takes on a role."""

    def remember() -> None:
        unused.update(offered)
        unused.difference_update(st.session_state["features"])

    st.session_state["features"] = [name for name in offered if name not in unused]
    st.multiselect("Features", offered, key="features", on_change=remember)
    return tuple(name for name in offered if name not in unused)


def segment_column(source: TableSource, chosen: Selection) -> str | None:
    names = _names([*chosen.features, chosen.target])
    return pick("Error by", names, None, source.key, placeholder="The most uneven column")


def _linked_columns(source: TableSource) -> Selection | None:
    """The columns in the link, if it is about this example."""
    if source.key != (
        _linked("example") if _linked("example") in EXAMPLES else next(iter(EXAMPLES))
    ):
        return None
    names = list(source.table.columns)
    named = {str(place): name for place, name in enumerate(names)}
    try:
        target, task, groups, time, features = st.query_params["columns"].split("~")
        chosen = tuple(name for place, name in enumerate(names) if int(features, 16) >> place & 1)
        return Selection(
            named[target], chosen, TASKS[task == "1"], named.get(groups), named.get(time)
        )
    except (KeyError, ValueError):
        return None


def link_to(source: TableSource, asked: TableJob) -> dict[str, str]:
    """An example's columns go by position: target~task~groups~time~features."""
    link = {
        "learner": asked.about or _BEST,
        "rivals": "~".join(key for key in asked.models if key != asked.about) or "none",
        "complexity": "" if asked.setting is None else str(asked.setting),
        "loss" if asked.metric in LOSSES else "scoring": asked.metric or "",
        "seed": str(asked.seed),
    }
    if source.private:
        return {"upload": "1", **link}
    chosen = asked.selection
    names = list(source.table.columns)
    target, groups, time = (
        names.index(n) if n else "" for n in (chosen.target, chosen.groups, chosen.time)
    )
    features = sum(1 << names.index(name) for name in chosen.features)
    columns = f"{target}~{int(chosen.task == TASKS[1])}~{groups}~{time}~{features:x}"
    return {"example": source.key, "columns": columns, **link}


def preview(source: TableSource, chosen: Selection | None, first: list[int] | None = None) -> None:
    """`first` are the rows with the largest error."""
    chosen = chosen or Selection("", ())
    table = source.table
    reasons = source.unusable
    roles = dict.fromkeys(chosen.features, "feature")
    roles |= {
        name: role for role in ("target", "groups", "time") if (name := getattr(chosen, role))
    }
    columns = pd.DataFrame(
        {
            "Column": table.columns,
            "Type": [kind_of(table[name]) for name in table],
            "Missing": table.isna().sum().to_numpy(),
            "Use": [roles.get(n) or f"none: {reasons.get(n, 'not chosen')}" for n in table.columns],
        }
    )
    order = " The rows with the largest error come first. The index counts from 0." if first else ""
    st.caption(f"{len(table):,} rows and {table.shape[1]:,} columns.{order}")
    left, right = st.columns(2)
    left.dataframe(columns, hide_index=True, height=300)
    right.dataframe(table.loc[list(dict.fromkeys([*(first or ()), *table.index[:50]]))], height=300)
