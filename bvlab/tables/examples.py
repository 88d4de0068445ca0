"""Real tables that ship inside scikit-learn."""

from dataclasses import dataclass
from functools import cache

import pandas as pd


@dataclass(frozen=True)
class Example:
    label: str
    credit: str
    loader: str

    @property
    def source(self) -> str:
        """Python that gives the table."""
        return (
            f"from sklearn.datasets import {self.loader}\n\ntable = "
            f"{self.loader}(as_frame=True).frame"
        )


EXAMPLES = {
    "diabetes": Example(
        "Diabetes progression", "Efron, Hastie, Johnstone and Tibshirani, 2004", "load_diabetes"
    ),
    "cancer": Example(
        "Breast cancer diagnosis",
        "Wolberg, Street and Mangasarian, 1995; UCI",
        "load_breast_cancer",
    ),
    "wine": Example("Wine cultivars", "Forina and others; UCI", "load_wine"),
}


@cache
def load(example: Example) -> pd.DataFrame:
    from sklearn import datasets

    return getattr(datasets, example.loader)(as_frame=True).frame
