"""Least-squares polynomials, in a basis made orthogonal on each dataset's own rows."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.learners.base import Axis, Learner
from bvlab.learners.bases import Powers, monomials, n_coefficients, term_steps
from bvlab.learners.batches import Batch, Stage, Training
from bvlab.learners.fitted import FittedModel
from bvlab.learners.linear_model import LinearModel
from bvlab.learners.normal_equations import nested_fits

MAX_COEFFICIENTS = 2000
_DEFAULT_COEFFICIENTS = 300
#: So many more rows than coefficients keep a fit in hand, however many coefficients there are.
_SPARE_ROWS = 100
_BASIS_AT_ONCE = 130_000
# A term with less than this share of its length left is a mix of the earlier terms.
_DEPENDENT = 1e-10
#: Up to this many features, every term is held for every row, in at most so many numbers.
_MOST_IN_A_BASIS, _LARGEST_BASIS = 4, 250_000_000


class Polynomial(Learner):
    """A least-squares polynomial in all the features, with interactions.

    Parameters
    ----------
    values : iterable of int, optional
        The total degrees to try. By default, a range that suits the size of the data.

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> simulate(problems.cubic(), learners.Polynomial(range(8))).best
    3
    """

    key = "polynomial"
    label = "Polynomial"
    explanation = "Fits one curve to all the points by least squares. A higher degree bends more."
    axis = Axis("degree", "polynomial degree")
    linear = True
    leaves_out_quickly = True
    smallest_value = 0

    def default_values(self, n_rows: int, n_features: int) -> Iterable[int]:
        budget = min(max(n_rows // 2, n_rows - _SPARE_ROWS, min(n_rows, 3)), _DEFAULT_COEFFICIENTS)
        highest = 15 if n_rows < 200 else 25
        return [
            degree
            for degree in range(highest + 1)
            if n_coefficients(degree, n_features) <= (budget if degree > 1 else n_rows)
        ]

    def check_fits(self, values: tuple[int, ...], n_rows: int, n_features: int) -> None:
        budget = min(n_rows, MAX_COEFFICIENTS)
        if n_features <= _MOST_IN_A_BASIS:
            budget = min(budget, _LARGEST_BASIS // n_rows)
        highest = 0
        while n_coefficients(highest + 1, n_features) <= budget:
            highest += 1
        if max(values) > highest:
            raise ValueError(
                f"values holds degree {max(values)}, but {n_rows} rows of {n_features} feature(s) "
                f"allow at most {budget} coefficients: the largest degree is {highest}."
            )

    def predict_path(self, batch: Batch, values: tuple[int, ...]) -> Floats:
        n_datasets, n_rows, n_features = batch.X.shape
        # The default range is only a suggestion, so there the undetermined terms are left out.
        if n_features == 1 and not self.suggested:
            _check_distinct(batch.X[..., 0], max(values))
        path = batch.empty_path(len(values))
        n_new = batch.X_new.shape[1] - n_rows * batch.ends_with_rows
        size = n_coefficients(max(values), n_features) * (n_rows + n_new)
        step = max(_BASIS_AT_ONCE // size, 1)
        # Row v picks the coefficients that degree v uses.
        counts = np.array([n_coefficients(degree, n_features) for degree in values])
        used = np.arange(counts.max()) < counts[:, None]
        for first in range(0, n_datasets, step):
            part = slice(first, first + step)
            basis = orthonormal_basis(batch.X[part], batch.X_new[part, :n_new], max(values))
            on_rows, on_new = basis[:, None, :, :n_rows], basis[:, None, :, n_rows:]
            coefficients = (batch.y[part] @ on_rows[:, 0].transpose(0, 2, 1))[:, :, None] * used
            out = path[:, part].transpose(1, 2, 0, 3)
            np.matmul(coefficients, on_new, out=out[..., :n_new])
            if batch.ends_with_rows:
                np.matmul(coefficients, on_rows, out=out[..., n_new:])
        return path

    def is_large(self, X: Floats, n_outputs: int, batched: bool) -> bool:
        # With so many features the degree stays low, and plain powers are accurate enough.
        return X.shape[1] > _MOST_IN_A_BASIS

    def predict_large(self, one: Training, values: tuple[int, ...]) -> Iterator[Stage]:
        centre, spread = one.X.mean(axis=0), np.ptp(one.X, axis=0)
        counts = [n_coefficients(degree, len(centre)) for degree in values]
        units, basis = np.where(spread > 0, spread, np.inf), Powers(max(values), len(centre))

        def powers(X: Floats) -> Floats:
            return basis.with_constant((X - centre) / units)

        yield Stage(slice(None), nested_fits(powers, one, counts, [0] * len(counts)))

    def fit_path(self, one: Training, values: tuple[int, ...]) -> list[FittedModel]:
        X, n_features = one.X[None], one.X.shape[1]
        if n_features == 1 and not self.suggested:
            _check_distinct(X[..., 0], max(values))
        (basis,) = orthonormal_basis(X, X[:, :0], max(values))
        with np.errstate(over="ignore", invalid="ignore"):
            terms = (basis @ one.y[0])[:, None] * _in_powers(one.X, basis, max(values))
            sums = terms.cumsum(axis=0)
        counts = (n_coefficients(degree, n_features) for degree in values)
        return [
            FittedPolynomial(self, degree, one, Powers(degree, n_features), sums[count - 1, :count])
            for degree, count in zip(values, counts, strict=True)
        ]

    def leave_one_out(self, batch: Batch, values: tuple[int, ...]) -> Floats:
        """Leaving a row out divides its residual by one minus its leverage."""
        basis = orthonormal_basis(batch.X, batch.X[:, :0], max(values))
        last = [n_coefficients(degree, batch.X.shape[2]) - 1 for degree in values]
        room = 1 - (basis**2).cumsum(axis=1)[:, last].swapaxes(0, 1)[:, :, None]
        if room.min() < 1e-11:
            return super().leave_one_out(batch, values)
        residuals = batch.y - self.predict_path(replace(batch, X_new=batch.X), values)
        return batch.y - residuals / room


class FittedPolynomial(LinearModel):
    """Adding up high powers would cancel most digits, so it predicts as its learner does."""

    outputs = FittedModel.outputs


def orthonormal_basis(X: Floats, X_new: Floats, degree: int) -> Floats:
    """(datasets, terms, rows + points): polynomials that are orthonormal on the rows.

    This is Vandermonde with Arnoldi: each term is a feature times an earlier term, less its
    overlap with all the earlier ones. A term that adds nothing on the rows, such as the square
    of a 0/1 column, is zero throughout.
    """
    n_datasets, n_rows, n_features = X.shape
    low, high = X.min(axis=1, keepdims=True), X.max(axis=1, keepdims=True)
    scaled = (np.concatenate([X, X_new], axis=1) - (low + high) / 2) / np.where(
        high > low, (high - low) / 2, 1
    )
    x = np.ascontiguousarray(scaled.transpose(2, 0, 1))
    basis = np.empty((n_datasets, n_coefficients(degree, n_features), x.shape[2]))
    basis[:, 0] = n_rows**-0.5
    for index, (parent, feature) in enumerate(term_steps(degree, n_features), start=1):
        term = x[feature] * basis[:, parent]
        on_rows, earlier = term[:, :n_rows], basis[:, :index]
        before = np.vecdot(on_rows, on_rows)
        # The second pass removes what rounding left of the first. With one feature, only the
        # last two terms overlap in exact arithmetic.
        for others in (earlier[:, -2:] if n_features == 1 else earlier, earlier):
            overlap = others[..., :n_rows] @ on_rows[..., None]
            term -= (overlap.transpose(0, 2, 1) @ others)[:, 0]
        after = np.vecdot(on_rows, on_rows)
        length = np.where(after > _DEPENDENT**2 * before, np.sqrt(after), np.inf)
        np.multiply(term, 1 / length[:, None], out=basis[:, index])
    return basis


def _in_powers(X: Floats, basis: Floats, degree: int) -> Floats:
    """(terms, monomials): the coefficients of each polynomial of an orthonormal basis.

    They follow the recurrence that made the basis, which stays exact where solving for them
    would lose all their digits.
    """
    powers = monomials(degree, X.shape[1])
    place = {each: index for index, each in enumerate(powers)}
    lower = [each for each in powers if len(each) < degree]
    times = [[place[tuple(sorted((*each, f)))] for each in lower] for f in range(X.shape[1])]
    table = np.zeros((len(basis), len(basis)))
    table[0, 0] = basis[0, 0]
    for index, (parent, feature) in enumerate(term_steps(degree, X.shape[1]), start=1):
        shares = basis[: index + 1] @ (X[:, feature] * basis[parent])
        if shares[-1]:
            table[index, times[feature]] = table[parent, : len(lower)]
            table[index] = (table[index] - shares[:-1] @ table[:index]) / shares[-1]
    return table


def _check_distinct(x: Floats, degree: int) -> None:
    distinct = int((np.diff(np.sort(x, axis=1)) > 0).sum(axis=1).min()) + 1
    if degree >= distinct:
        raise ValueError(
            f"values holds degree {degree}, but a training set has only {distinct} distinct "
            f"input(s): the largest degree is {distinct - 1}."
        )
