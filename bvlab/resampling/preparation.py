"""Fills, scales and encodes a table's columns, by what is learned from the training rows alone."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold
from sklearn.preprocessing import OneHotEncoder

from bvlab._core.arrays import Floats, Ints
from bvlab.resampling.columns import UNSEEN, Columns


class Encoder:
    """Prepares the columns that it is given in place, since a table can fill the memory."""

    def __init__(self, scale: bool = True) -> None:
        self.scale = scale

    def fit_transform(self, columns: Columns, targets: Floats, fills: bool = True) -> Floats:
        """`targets` is (outputs, rows). Without `fills`, no row may have a missing number."""
        self._imputer = self._one_hot = None
        if fills and columns.numbers.size:
            imputer = SimpleImputer(strategy="median", keep_empty_features=True)
            self._imputer = imputer.set_output(transform="default").fit(columns.numbers)
        if columns.few.size:
            one_hot = OneHotEncoder(sparse_output=False, handle_unknown="ignore")
            self._one_hot = one_hot.set_output(transform="default").fit(columns.few)
        self._means = _MeanTargets(columns.many, targets)
        numbers = self._numbers(columns, _cross_fitted(columns.many, targets))
        if self.scale:
            # A row is taken off first, so that a constant column comes out as exactly zero.
            self._origin = numbers[0].copy()
            numbers -= self._origin
            self._centre = numbers.mean(axis=0)
            numbers -= self._centre
            spread = np.sqrt(np.einsum("rc,rc->c", numbers, numbers) / len(numbers))
            self._spread = np.where(spread > 0, spread, 1)
            numbers /= self._spread
        return self._with_categories(numbers, columns)

    def transform(self, columns: Columns) -> Floats:
        numbers = self._numbers(columns, self._means.of(columns.many))
        if self.scale:
            numbers -= self._origin
            numbers -= self._centre
            numbers /= self._spread
        return self._with_categories(numbers, columns)

    def _numbers(self, columns: Columns, means: Floats) -> Floats:
        numbers = self._imputer.transform(columns.numbers) if self._imputer else columns.numbers
        return np.hstack([numbers, means]) if means.size else numbers

    def _with_categories(self, numbers: Floats, columns: Columns) -> Floats:
        if self._one_hot is None:
            return numbers
        return np.hstack([numbers, self._one_hot.transform(columns.few)])


class _MeanTargets:
    """As scikit-learn's `TargetEncoder`, but for all outputs at once, which 100 classes need."""

    def __init__(self, codes: Ints, targets: Floats) -> None:
        self._n_outputs, self._tables = len(targets), []
        if not codes.size:
            return
        level = targets.mean(axis=1)
        offsets, spread, rows = targets.T - level, targets.var(axis=1), np.arange(len(codes))
        for column in codes.T - UNSEEN:
            # The last row of the table stays empty, for categories that come later.
            shape = column.max() + 2, len(rows)
            members = sparse.csr_array((np.ones(len(rows)), (column, rows)), shape)
            counts = np.bincount(column, minlength=shape[0]).clip(1)[:, None]
            means = members @ offsets / counts
            within = (members @ offsets**2 / counts - means**2).clip(0)
            trust = spread * counts / np.maximum(spread * counts + within, 1e-300)
            self._tables.append(level + trust * means)

    def of(self, codes: Ints) -> Floats:
        """(rows, outputs × columns)"""
        means = np.empty((len(codes), self._n_outputs, len(self._tables)))
        for place, table in enumerate(self._tables):
            means[..., place] = table.take(codes[:, place] - UNSEEN, axis=0, mode="clip")
        return means.reshape(len(codes), -1)


def _cross_fitted(codes: Ints, targets: Floats) -> Floats:
    """A training row's own target is kept out of its code."""
    if len(codes) < 2 or not codes.size:
        return _MeanTargets(codes, targets).of(codes)
    means = np.empty((len(codes), len(targets) * codes.shape[1]))
    for fitted, coded in KFold(min(5, len(codes))).split(codes):
        means[coded] = _MeanTargets(codes[fitted], targets[:, fitted]).of(codes[coded])
    return means


def informative(targets: Floats, classes: bool) -> Floats:
    """The second of two classes says nothing that the first does not."""
    return targets[:1] if classes and len(targets) == 2 else targets


class Preparation(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """What bvlab does to a table for its own learners, as the first step of a pipeline."""

    def __init__(self, classes: bool = False) -> None:
        self.classes = classes

    def fit(self, X: Any, y: Any) -> Self:
        self.fit_transform(X, y)
        return self

    def fit_transform(self, X: Any, y: Any) -> Floats:
        columns, y = Columns.of(X), np.ravel(y)
        targets = pd.get_dummies(y).to_numpy(float).T if self.classes else y[None].astype(float)
        # Cross-fitting goes by row order, and tables often come sorted.
        order = np.random.default_rng(0).permutation(len(y))
        self.readers_, self.encoder_ = columns.readers, Encoder()
        targets = informative(targets, self.classes)[:, order]
        return self.encoder_.fit_transform(columns.take(order), targets)[order.argsort()]

    def transform(self, X: Any) -> Floats:
        columns = Columns.of(X, self.readers_)
        return self.encoder_.transform(columns.take(np.arange(len(columns.numbers))))
