"""The app's figures, as still Plotly figures."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from html import escape
from typing import TYPE_CHECKING, Any

from bvlab.figures.boundaries import boundaries_chart
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.curves import error_chart
from bvlab.figures.fits import fits_chart, terms_along_x_chart
from bvlab.figures.one_model import model_charts
from bvlab.figures.several import models_chart, results_chart
from bvlab.figures.tables import estimation_chart, validation_chart
from bvlab.learners import FittedModel
from bvlab.resampling.cross_validation import Validation
from bvlab.scene.drawing import figure
from bvlab.scene.model import Chart
from bvlab.simulation.results import Simulation
from bvlab.stats.paths import PathResult

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def plot(
    result: Any, kind: str | None = None, complexity: Any = None, log: bool = False
) -> "Figure":
    """Draw a result or a fitted model, or several to compare. Pointing at a curve gives its value.

    Parameters
    ----------
    result : Simulation, Validation, Estimation, Diagnosis or FittedModel
        Or a list of results or of models, or a dict of them by name. A diagnosis gives its learning
        curve and forecast, its "terms", or with one feature a fit.
    kind : {"error", "fits", "terms", "boundaries", "fit", "inside"}, optional
        By default the loss against complexity. A simulation with one feature also has the single
        fits, and the three terms along x; one of classes in two features has the boundaries.
        A model has its "fit", and "inside" it its weights, tree, latest member or units.
    complexity : optional
        One of `result.values`, to mark or to show. By default, the best.
    log : bool, default=False
        Whether the loss is on a log scale.

    Returns
    -------
    plotly.graph_objects.Figure
        In a notebook it also leaves a still picture, for nbconvert, Quarto and GitHub.

    Examples
    --------
    >>> import bvlab
    >>> figure = bvlab.plot(bvlab.simulate(bvlab.problems.wave(), bvlab.learners.Tree()), "fits")
    >>> figure.layout.xaxis.title.text
    'input x'
    """
    if isinstance(result, list | tuple | Mapping):
        return _figure(_several(result, kind, log), {})
    if isinstance(result, FittedModel):
        return _one_model(result, kind or "fit")
    kind = kind or "error"
    if hasattr(result, "forecast"):
        return _figure(result.chart(kind, log), {})
    if not isinstance(result, PathResult):
        raise ValueError(
            f"result must come from simulate, validate, estimate, diagnose or a learner's fit; "
            f"got {type(result).__name__}."
        )
    if complexity is not None and complexity not in result.values:
        raise ValueError(f"complexity must be one of {list(result.values)}; got {complexity!r}.")
    ordered: Any = result.ordered()
    step = ordered.values.index(ordered.best if complexity is None else complexity)
    charts = _charts(ordered, step, log)
    if kind not in charts:
        raise ValueError(f"kind must be one of {', '.join(charts)} for this result; got {kind!r}.")
    chart = charts[kind]()
    if kind != "error":
        label = ComplexityAxis(ordered.learner, ordered.values).labels[step]
        chart = replace(chart, title=f"{chart.title}\n{escape(label)}")
    return _figure(chart, {COMPLEXITY: step})


def _figure(chart: Chart, positions: Mapping[str, int]) -> "Figure":
    # Plotly takes a while to load.
    from bvlab.notebook.stills import NotebookFigure

    return NotebookFigure(figure(chart, positions))


def _one_model(model: FittedModel, kind: str) -> "Figure":
    charts = model_charts(model)
    if kind not in charts:
        more = " Its members can be drawn one at a time." if hasattr(model, "members") else ""
        raise ValueError(
            f"kind must be one of {', '.join(charts)} for this model; got {kind!r}.{more}"
        )
    chart, positions = charts[kind]()
    # A hint would speak of pointing, which a still figure does not follow.
    title = f"{escape(model.name)}\n{chart.title.partition('<i>Point')[0]}"
    return _figure(replace(chart, title=title), positions)


def _several(given: Any, kind: str | None, log: bool) -> Chart:
    items = list(given.values() if isinstance(given, Mapping) else given)
    models = all(isinstance(each, FittedModel) for each in items)
    if not items or not (models or all(isinstance(each, PathResult) for each in items)):
        raise ValueError(
            "result must hold results of simulate, validate or estimate, or else fitted models."
        )
    if kind not in (None, only := "fit" if models else "error"):
        raise ValueError(f"kind must be {only} for several of these; got {kind!r}.")
    names = [
        each.name if models else ", ".join([each.learner.label, *each.learner.options()])
        for each in items
    ]
    if len(set(names)) < len(names) and all(isinstance(each, Simulation) for each in items):
        names = [
            f"{name}, n = {each.X_train.shape[1]}" for name, each in zip(names, items, strict=True)
        ]
    names = list(map(str, given)) if isinstance(given, Mapping) else names
    if len(set(names)) < len(names):
        names = [f"{number}. {name}" for number, name in enumerate(names, start=1)]
    named = dict(zip(names, items, strict=True))
    return models_chart(named) if models else results_chart(named, log)


def _charts(result: Any, step: int, log: bool) -> dict[str, Callable[[], Chart]]:
    if isinstance(result, Validation):
        return {"error": lambda: validation_chart(result, log)}
    if not isinstance(result, Simulation):
        return {"error": lambda: estimation_chart(result, log)}
    charts = {"error": lambda: error_chart(result, log)}
    if result.problem.labels is None:
        return charts | {
            "fits": lambda: fits_chart(result),
            "terms": lambda: terms_along_x_chart(result),
        }
    if result.X_query.shape[1] == 2:
        charts["boundaries"] = lambda: boundaries_chart(result, step)
    return charts
