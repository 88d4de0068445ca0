"""The terms that a linear model weighs: (..., points, terms) from (..., points, features)."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement, pairwise
from typing import Protocol

import numpy as np

from bvlab._core.arrays import Floats

N_BUMPS = 24
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class Basis(Protocol):
    def __call__(self, X: Floats) -> Floats: ...

    def names(self, features: Sequence[str]) -> list[str]: ...


class Unchanged:
    def __call__(self, X: Floats) -> Floats:
        return X

    def names(self, features: Sequence[str]) -> list[str]:
        return list(features)


class Bumps:
    """Gaussian bumps across the range of a lone feature, as wide as they are far apart."""

    def __init__(self, X: Floats) -> None:
        self.low, high = X.min(axis=-2, keepdims=True), X.max(axis=-2, keepdims=True)
        self.span = np.where(high > self.low, high - self.low, 1)

    def __call__(self, X: Floats) -> Floats:
        places = (X - self.low) / self.span * (N_BUMPS - 1)
        # The floor spares exp its slow path for results too small to matter.
        return np.exp(np.maximum(-0.5 * (places - np.arange(N_BUMPS)) ** 2, -50))

    def names(self, features: Sequence[str]) -> list[str]:
        return numbered("bump", N_BUMPS)


@dataclass(frozen=True)
class Powers:
    """The monomials up to a total degree, in the order of scikit-learn's `PolynomialFeatures`."""

    degree: int
    n_features: int

    def with_constant(self, X: Floats) -> Floats:
        steps = np.array([*term_steps(self.degree, self.n_features)], int).reshape(-1, 2)
        ends = [n_coefficients(degree, self.n_features) for degree in range(self.degree + 1)]
        x, terms = np.moveaxis(X, -1, 0), np.ones((ends[-1], *X.shape[:-1]))
        for start, stop in pairwise(ends):
            parents, features = steps[start - 1 : stop - 1].T
            np.multiply(terms[parents], x[features], out=terms[start:stop])
        return np.moveaxis(terms, 0, -1)

    def __call__(self, X: Floats) -> Floats:
        return self.with_constant(X)[..., 1:]

    def names(self, features: Sequence[str]) -> list[str]:
        def power(feature: int, exponent: int) -> str:
            raised = str(exponent).translate(_SUPERSCRIPTS) if exponent > 1 else ""
            return features[feature] + raised

        terms = monomials(self.degree, self.n_features)[1:]
        return ["·".join(power(*each) for each in Counter(term).items()) for term in terms]


def numbered(name: str, count: int) -> list[str]:
    return [f"{name} {number}" for number in range(1, count + 1)]


def monomials(degree: int, n_features: int) -> list[tuple[int, ...]]:
    """Each monomial as the features that it multiplies, from the constant on."""
    powers = (combinations_with_replacement(range(n_features), n) for n in range(degree + 1))
    return [features for power in powers for features in power]


def term_steps(degree: int, n_features: int) -> Iterator[tuple[int, int]]:
    """Each monomial after the constant, as an earlier monomial's index and one more feature."""
    indices = {features: index for index, features in enumerate(monomials(degree, n_features))}
    return ((indices[features[:-1]], features[-1]) for features in indices if features)


def n_coefficients(degree: int, n_features: int) -> int:
    return math.comb(degree + n_features, n_features)
