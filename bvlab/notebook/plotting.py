"""The app's figures, as still Plotly figures."""

from collections.abc import Callable
from dataclasses import replace
from html import escape
from typing import TYPE_CHECKING, Any

from bvlab.figures.boundaries import boundaries_chart
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.curves import error_chart
from bvlab.figures.fits import fits_chart, terms_along_x_chart
from bvlab.figures.tables import estimation_chart, validation_chart
from bvlab.resampling.cross_validation import Validation
from bvlab.scene.drawing import figure
from bvlab.scene.model import Chart
from bvlab.simulation.results import Simulation
from bvlab.stats.paths import PathResult

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def plot(result: Any, kind: str = "error", complexity: Any = None, log: bool = False) -> "Figure":
    """Draw what a result holds. Pointing at a curve gives its value.

    Parameters
    ----------
    result : Simulation, Validation, Estimation or Diagnosis
        A diagnosis gives its learning curve and forecast, its "terms", or with one feature a fit.
    kind : {"error", "fits", "terms", "boundaries"}, default="error"
        The loss against complexity. A simulation with one feature also has the single fits, and
        the three terms along x; one of classes in two features has the decision boundaries.
    complexity : optional
        One of `result.values`, to mark or to show. By default, the best.
    log : bool, default=False
        Whether the loss is on a log scale.

    Returns
    -------
    plotly.graph_objects.Figure

    Examples
    --------
    >>> import bvlab
    >>> figure = bvlab.plot(bvlab.simulate(bvlab.problems.wave(), bvlab.learners.Tree()), "fits")
    >>> figure.layout.xaxis.title.text
    'input x'
    """
    if hasattr(result, "forecast"):
        return figure(result.chart(kind, log), {})
    if not isinstance(result, PathResult):
        raise ValueError(
            f"result must come from simulate, validate, estimate or diagnose; "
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
    return figure(chart, {COMPLEXITY: step})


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
