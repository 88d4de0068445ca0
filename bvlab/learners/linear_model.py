"""A fitted model that is a constant plus weighted terms."""

from dataclasses import dataclass

from bvlab._core.arrays import Floats
from bvlab.learners.bases import Basis
from bvlab.learners.fitted import FittedModel


@dataclass(frozen=True, eq=False, repr=False)
class LinearModel(FittedModel):
    """A constant plus weighted terms.

    Attributes
    ----------
    coefficients : ndarray of shape (1 + n_terms,)
        The constant, and then the weight of each term. For a polynomial they are those of
        1, x, x², … in the units of X. A network for classes has a column for each class.
    term_names : list of str
        What each coefficient multiplies.
    basis : callable
        Gives the terms at any inputs, as (points, n_terms).
    """

    basis: Basis
    coefficients: Floats

    @property
    def term_names(self) -> list[str]:
        return ["1", *self.basis.names(self.feature_names)]

    def outputs(self, X: Floats) -> Floats:
        sums = self.coefficients[0] + self.basis(X) @ self.coefficients[1:]
        return sums.reshape(len(X), -1).T
