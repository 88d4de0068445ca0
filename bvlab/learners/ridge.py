"""Ridge regression: one singular value decomposition serves every penalty."""

from collections.abc import Iterable

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.learners.penalised import Penalised


class Ridge(Penalised):
    """Least squares plus a penalty times the sum of the squared weights.

    The weights are those of the columns, and the intercept is not penalised.

    Parameters
    ----------
    values : iterable of float, optional
        The penalties to try, as scikit-learn's `alpha`. By default, a range that suits the data.
    degree : int, optional
        Fits a polynomial of this degree, whose terms are standardised.
    bumps : bool, optional
        Whether, with no degree, a lone feature is replaced by Gaussian bumps across its range, so
        that the fit can bend. By default it is in `simulate` and `fit`, and it is not on a table.

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> simulate(problems.wave(), learners.Ridge([0.001, 1, 100])).best
    1.0
    """

    key = "ridge"
    label = "Ridge"
    explanation = "Weighs bumps, or powers of x, and pays a penalty λ for large weights."
    linear = True

    def default_values(self, n_rows: int, n_features: int) -> Iterable[float]:
        powers = range(-4, 3) if n_features == 1 else range(-2, 5)
        return [float(f"{digit}e{power}") for power in powers for digit in (1, 2, 5)]

    def weights_path(self, design: Floats, y: Floats, values: tuple[float, ...]) -> Floats:
        left, sizes, right = np.linalg.svd(design, full_matrices=False)
        sizes = np.where(sizes > 1e-12 * sizes[:, :1], sizes, np.inf)[:, None]
        shrunk = 1 / (sizes + np.array(values)[:, None] / sizes)
        return (((y @ left)[:, :, None] * shrunk[:, None]) @ right[:, None]).transpose(2, 0, 1, 3)

    def is_large(self, X: Floats, n_outputs: int, batched: bool) -> bool:
        return len(X) > (max(self.n_terms(X.shape[1]), 100) if X.shape[1] > 1 else 20_000)

    def weights_large(self, design: Floats, y: Floats, values: tuple[float, ...]) -> Floats:
        """From the columns' products, which are far smaller than a long table."""
        sizes, directions = np.linalg.eigh(design.T @ design)
        if sizes[0] + min(values) <= 1e-10 * sizes[-1]:
            # The products have lost the digits that so small a penalty needs.
            return self.weights_path(design[None], y[None], values)[:, 0]
        return (y @ design @ directions) / (sizes + np.array(values)[:, None, None]) @ directions.T
