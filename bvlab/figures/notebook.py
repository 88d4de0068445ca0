"""The app's figures, as still Plotly figures."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape
from typing import TYPE_CHECKING, Any

from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.curves import error_chart
from bvlab.figures.fits import fits_chart, terms_along_x_chart
from bvlab.scene.drawing import figure
from bvlab.scene.model import Chart
from bvlab.simulation.results import Simulation

if TYPE_CHECKING:
    from plotly.graph_objects import Figure


def plot(
    result: Simulation, kind: str = "error", complexity: Any = None, log: bool = False
) -> "Figure":
    """Draw a simulation.

    Parameters
    ----------
    result : Simulation
    kind : {"error", "fits", "terms"}, default="error"
        The U-curve or, with one feature, the single fits or the three terms along x.
    complexity : optional
        One of `result.values`, to mark or to show. By default, the best.
    log : bool, default=False
        Whether the U-curve's error is on a log scale.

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
    if not isinstance(result, Simulation):
        raise ValueError(f"result must come from bvlab.simulate; got {type(result).__name__}.")
    charts: dict[str, Callable[[Simulation], Chart]] = {
        "error": partial(error_chart, log=log),
        "fits": fits_chart,
        "terms": terms_along_x_chart,
    }
    if kind not in charts:
        raise ValueError(f"kind must be one of {', '.join(charts)}; got {kind!r}.")
    if complexity is not None and complexity not in result.values:
        raise ValueError(f"complexity must be one of {list(result.values)}; got {complexity!r}.")
    result = result.ordered()
    step = result.choice.best if complexity is None else result.values.index(complexity)
    chart = charts[kind](result)
    if kind != "error":
        label = ComplexityAxis(result.learner, result.values).labels[step]
        chart = replace(chart, title=f"{chart.title}\n{escape(label)}")
    return figure(chart, {COMPLEXITY: step})
