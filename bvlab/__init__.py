"""See and measure the bias-variance tradeoff."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from bvlab import learners, problems
from bvlab.notebook.plotting import plot
from bvlab.resampling.cross_validation import Validation
from bvlab.simulation.engine import simulate
from bvlab.simulation.results import Simulation

if TYPE_CHECKING:
    from bvlab.diagnosis.diagnosing import diagnose
    from bvlab.diagnosis.result import Diagnosis
    from bvlab.notebook.exploring import explore
    from bvlab.resampling.estimation import Estimation, estimate
    from bvlab.resampling.validation import validate
    from bvlab.tables import read_table

# These need pandas or the views, which the rest does without, so they load on first use.
_LAZY = {
    "Diagnosis": "diagnosis.result",
    "diagnose": "diagnosis.diagnosing",
    "Estimation": "resampling.estimation",
    "estimate": "resampling.estimation",
    "explore": "notebook.exploring",
    "read_table": "tables",
    "validate": "resampling.validation",
}

__all__ = [
    "Diagnosis",
    "Estimation",
    "Simulation",
    "Validation",
    "diagnose",
    "estimate",
    "explore",
    "learners",
    "plot",
    "problems",
    "read_table",
    "simulate",
    "validate",
]


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'bvlab' has no attribute {name!r}")
    return getattr(import_module(f"bvlab.{_LAZY[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
