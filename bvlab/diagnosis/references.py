"""A few strong models, set up to suit the table, against which the user's own is measured."""

import inspect
from typing import Any

import numpy as np
from sklearn import ensemble, linear_model
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from bvlab.resampling.dataset import Dataset

TREES, BOOSTING = "extra trees", "boosted trees"
#: Past these, a reference would take far longer than a diagnosis should.
_LARGEST_TUNED, _MOST_BOOSTED_COLUMNS, _MOST_LINEAR_WEIGHTS = 1000, 500, 100_000
_CELLS_FOR_A_TREE = 150_000


def references(data: Dataset, n_rows: int, width: int, sparse: bool) -> dict[str, Any]:
    """The models by name, for training sets of `n_rows` and `width` numeric columns."""
    n_classes = len(data.labels or ())
    outputs = n_classes if n_classes > 2 else 1
    found = {TREES: _extra_trees(n_rows, width, n_classes)}
    if width * outputs <= _MOST_LINEAR_WEIGHTS:
        name = "logistic regression" if n_classes else "ridge regression"
        linear = _linear(data, n_rows, width * outputs)
        if data.given_groups is not None and data.time is None and not sparse:
            # A new group can lie far outside the others, where a line runs wild; and a few
            # held-out groups seldom show that. So each column is held to the range that was seen.
            linear = make_pipeline(MinMaxScaler(clip=True), StandardScaler(), linear)
        found = {name: linear, **found}
    if width * outputs <= _MOST_BOOSTED_COLUMNS:
        found[BOOSTING] = _boosting(n_rows, n_classes)
    return found


def _linear(data: Dataset, n_rows: int, n_weights: int) -> Any:
    """Its penalty is tuned, unless that would take long, or the rows are too many or too few."""
    if data.classes is None:
        if min(n_weights, n_rows) > _LARGEST_TUNED:
            return linear_model.Ridge()
        return linear_model.RidgeCV([0.01, 0.1, 1, 3, 10, 30, 100, 300, 1000, 10_000])
    fewest = np.bincount(data.classes).min() * n_rows / len(data)
    if fewest < 6 or fewest > 30 * n_weights or n_rows * n_weights > 1_000_000:
        return linear_model.LogisticRegression(max_iter=200)
    # Newer versions warn unless these two are given.
    newer = {"l1_ratios": (0,), "use_legacy_attributes": False}
    known = inspect.signature(linear_model.LogisticRegressionCV).parameters
    return linear_model.LogisticRegressionCV(
        Cs=[0.01, 0.1, 1, 10],
        cv=3,
        scoring="neg_log_loss",
        max_iter=200,
        **(newer if "use_legacy_attributes" in known else {}),
    )


def _extra_trees(n_rows: int, width: int, n_classes: int) -> Any:
    kind = ensemble.ExtraTreesClassifier if n_classes else ensemble.ExtraTreesRegressor
    model = kind(50, min_samples_leaf=2, max_features=0.5 if width <= 100 else "sqrt")
    share = _CELLS_FOR_A_TREE / (n_rows * (min(width, 100) + n_classes))
    return model.set_params(bootstrap=True, max_samples=round(share, 4)) if share < 1 else model


def _boosting(n_rows: int, n_classes: int) -> Any:
    """The default of 20 rows a leaf is too stiff for a few hundred rows."""
    kinds = ensemble.HistGradientBoostingRegressor, ensemble.HistGradientBoostingClassifier
    return kinds[n_classes > 0](
        learning_rate=0.06 if n_classes and n_rows < 2000 else 0.1,
        max_leaf_nodes=6 if n_rows < 2000 else 12 if n_rows < 20_000 else 31,
        min_samples_leaf=5 if n_rows < 2000 else 20,
        l2_regularization=1,
        early_stopping=False,
    )
