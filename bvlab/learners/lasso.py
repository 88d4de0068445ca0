"""The lasso. Its weights are straight lines in the penalty, with a corner wherever one reaches or
leaves zero. Going from corner to corner gives the exact path, for many datasets together.
"""

import warnings
from collections.abc import Iterable

import numpy as np

from bvlab._core.arrays import Floats, Ints
from bvlab.learners.penalised import Penalised

#: Each corner costs the cube of the terms. With more than this, a dataset is followed alone.
_MOST_IN_A_BATCH = 32
#: With more terms than this there are too many corners, and descent is far quicker.
_MOST_FOR_CORNERS = 64
#: A hair of ridge, as a share of each term's variance, lets copies of a term share its weight.
_HAIR = 1e-13
_CORNERS_A_TERM = 50


class Lasso(Penalised):
    """Half the mean squared error, plus a penalty times the sum of the weights' sizes.

    The weights are those of the columns, and the intercept is not penalised.

    Parameters
    ----------
    values : iterable of float, optional
        The penalties to try, as scikit-learn's `alpha`. By default, a range that suits the data.
    degree : int, optional
        Fits a polynomial of this degree, whose terms are standardised.
    bumps : bool, optional
        As in `Ridge`.

    Examples
    --------
    >>> from bvlab import learners
    >>> X = [[-1, -1], [-1, 1], [1, -1], [1, 1]]
    >>> learners.Lasso().fit(X, [-2.2, -1.8, 1.8, 2.2], 0.5).coefficients.round(6).tolist()
    [0.0, 1.5, 0.0]
    """

    key = "lasso"
    label = "Lasso"
    explanation = "Weighs bumps, or powers of x. Its penalty λ sets some weights to zero."
    cost = 3

    def default_values(self, n_rows: int, n_features: int) -> Iterable[float]:
        # A table's target may be in any units.
        wide = n_features > 1 or self.bumps is False
        powers, digits = (range(-4, 5), (1, 3)) if wide else (range(-4, 0), (1, 2, 3, 5))
        return [float(f"{digit}e{power}") for power in powers for digit in digits]

    def weights_path(self, design: Floats, y: Floats, values: tuple[float, ...]) -> Floats:
        n_rows, n_terms = design.shape[1:]
        grams = (design.swapaxes(1, 2) @ design / n_rows).repeat(y.shape[1], axis=0)
        moments = (y @ design / n_rows).reshape(-1, n_terms)
        path = lasso_path(grams, moments, np.array(values))
        return path.reshape(len(values), *y.shape[:2], n_terms)

    def is_large(self, X: Floats, n_outputs: int, batched: bool) -> bool:
        return self.n_terms(X.shape[1]) > _MOST_IN_A_BATCH

    def weights_large(self, design: Floats, y: Floats, values: tuple[float, ...]) -> Floats:
        if design.shape[1] <= _MOST_FOR_CORNERS:
            return self.weights_path(design[None], y[None], values)[:, 0]
        return np.stack([_by_descent(design, targets, values) for targets in y], axis=1)


def _by_descent(design: Floats, y: Floats, values: tuple[float, ...]) -> Floats:
    """(values, terms), by scikit-learn's coordinate descent."""
    from sklearn import linear_model
    from sklearn.exceptions import ConvergenceWarning

    penalties, places = np.unique(values, return_inverse=True)
    # Correlated terms need many sweeps, which are cheap while the terms are few.
    sweeps = max(300_000_000 // design.shape[1] ** 2, 1000)
    with warnings.catch_warnings():
        # With more terms than rows and almost no penalty, many weights fit equally well.
        warnings.simplefilter("ignore", ConvergenceWarning)
        _, falling, _ = linear_model.lasso_path(
            design, y, alphas=penalties[::-1], tol=1e-8, max_iter=sweeps
        )
    return falling.T[::-1][places]


def lasso_path(grams: Floats, moments: Floats, penalties: Floats) -> Floats:
    """(penalties, problems, terms), from each problem's XᵀX / n and Xᵀy / n."""
    n_terms = moments.shape[1]
    grams = grams * (1 + _HAIR * np.eye(n_terms))
    path = np.zeros((len(penalties), *moments.shape))
    signs, problems = np.zeros_like(moments), np.arange(len(moments))
    above = np.full(len(moments), np.inf)
    for _ in range(_CORNERS_A_TERM * n_terms):
        # Down to the next corner, the weights are start - penalty × slope.
        start, slope = _line(grams, moments, signs)
        term, sign, corner = _next_corner(grams, moments, signs, start, slope)
        corner = np.minimum(corner, above)
        step, which = np.nonzero((penalties[:, None] >= corner) & (penalties[:, None] < above))
        path[step, problems[which]] = start[which] - penalties[step, None] * slope[which]
        signs[np.arange(len(signs)), term], above = sign, corner
        going = corner > penalties.min()
        if not going.any():
            return path
        if not going.all():
            grams, moments, signs = grams[going], moments[going], signs[going]
            problems, above = problems[going], above[going]
    raise ValueError("values holds a penalty too small for terms that are so nearly alike.")


def _line(grams: Floats, moments: Floats, signs: Floats) -> tuple[Floats, Floats]:
    """Solves for the terms that are in use, and leaves the others at zero."""
    used = signs != 0
    count = int(used.sum(axis=1).max())
    # Those in use come first. Problems that use fewer are filled up with the identity.
    terms = np.argsort(~used, axis=1, kind="stable")[:, :count]
    each = np.arange(len(signs))[:, None]
    inside = used[each, terms]
    small = grams[each[..., None], terms[..., None], terms[:, None]]
    small = np.where(inside[..., None] & inside[:, None], small, np.eye(count))
    sides = np.stack([moments * used, signs], axis=-1)
    sides[each, terms] = np.linalg.solve(small, sides[each, terms])
    return sides[..., 0], sides[..., 1]


def _next_corner(
    grams: Floats, moments: Floats, signs: Floats, start: Floats, slope: Floats
) -> tuple[Ints, Floats, Floats]:
    """The term that next joins or leaves as the penalty falls, its new sign, and that penalty."""
    # An unused term joins once its covariance with the residuals, rest + penalty × drift, is as
    # large as the penalty. A used one leaves when its weight, moving towards zero, gets there.
    products = grams @ np.stack([start, slope], axis=-1)
    rest, drift = moments - products[..., 0], products[..., 1]
    joining = np.sign(rest)
    distance = np.where(signs, -signs * start, np.abs(rest))
    speed = np.where(signs, -signs * slope, 1 - joining * drift)
    corners = np.divide(distance, speed, out=np.zeros_like(speed), where=speed > 0)
    each, term = np.arange(len(signs)), corners.argmax(axis=1)
    return term, np.where(signs, 0, joining)[each, term], corners[each, term].clip(0)
