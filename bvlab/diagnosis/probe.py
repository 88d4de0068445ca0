"""A small forest that checks a suspicion about a table, whatever the user's own model is."""

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor

from bvlab._core.arrays import Floats
from bvlab.resampling.columns import Columns
from bvlab.resampling.cross_validation import Split
from bvlab.resampling.preparation import Encoder

#: With many classes, the commonest few stand for all.
_MOST_OUTPUTS = 5


def probe_errors(table: pd.DataFrame, targets: Floats, splits: list[Split]) -> Floats:
    """Each row's squared error when it is held out. `targets` is (outputs, rows)."""
    columns, errors = Columns.of(table.replace([np.inf, -np.inf], np.nan)), np.empty(len(table))
    commonest = targets[np.argsort(-targets.sum(axis=1))[:_MOST_OUTPUTS]]
    for train, held in splits:
        encoder = Encoder()
        X = encoder.fit_transform(columns.take(train), commonest[:, train])
        tried = 0.5 if X.shape[1] <= 100 else "sqrt"
        forest = ExtraTreesRegressor(20, max_features=tried, random_state=0)
        forest.fit(X, targets[0, train] if len(targets) == 1 else targets[:, train].T)
        predicted = forest.predict(encoder.transform(columns.take(held))).reshape(len(held), -1)
        errors[held] = ((predicted - targets[:, held].T) ** 2).sum(axis=1)
    return errors
