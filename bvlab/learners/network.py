"""A small neural network, whose complexity is how long it has trained."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from bvlab._core import checks
from bvlab._core.arrays import Floats
from bvlab.learners.base import Axis, Learner
from bvlab.learners.bases import numbered
from bvlab.learners.batches import Batch, Training
from bvlab.learners.descent import Networks, softmax
from bvlab.learners.fitted import FittedModel
from bvlab.learners.linear_model import LinearModel

MAX_EPOCHS, MAX_WIDTH = 100_000, 1024
_EPOCHS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100, 150, 200, 300, 500)
#: The units of so many rows stay in the processor's cache.
_UNITS_AT_ONCE = 120_000
_LARGEST_LAYER = 100_000_000


class Network(Learner):
    """A neural network with one hidden layer of tanh units. It can classify.

    Inputs and numeric targets are standardised. Each epoch is one step of Adam on all the rows.

    Parameters
    ----------
    values : iterable of int, optional
        The epochs after which to stop. By default, from 1 to 500.
    width : int, default=16
        The number of hidden units.
    penalty : float, default=0
        A penalty on the squared weights, as `alpha` in scikit-learn's `MLPRegressor`.

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> simulate(problems.wave(), learners.Network([2, 20, 500]), n_train=30, n_datasets=50).best
    20
    """

    key = "network"
    label = "Neural network"
    explanation = "Adds up smooth steps. More epochs of training bend more."
    axis = Axis("epochs", "training epochs", log=True)
    classifies = True
    extrapolates = False
    cost = 5

    def __init__(
        self, values: Iterable[int] | None = None, width: int = 16, penalty: float = 0
    ) -> None:
        super().__init__(values)
        self.width = checks.whole_number("width", width, 1, MAX_WIDTH)
        self.penalty = checks.finite_number("penalty", penalty, low=0)

    def check_value(self, value: object) -> int:
        return checks.whole_number("Each number of epochs in values", value, 1, MAX_EPOCHS)

    def default_values(self, n_rows: int, n_features: int) -> Iterable[int]:
        self.check_fits((), n_rows, n_features)
        return _EPOCHS

    def check_fits(self, values: tuple[int, ...], n_rows: int, n_features: int) -> None:
        if n_rows * self.width > _LARGEST_LAYER:
            raise ValueError(
                f"width must be at most {_LARGEST_LAYER // n_rows} with {n_rows:,} rows; "
                f"got {self.width}."
            )

    def _networks(self, batch: Batch) -> tuple[Networks, "Standardiser", "Standardiser"]:
        """The networks before training, and what standardises their inputs and their targets."""
        classes = batch.labels is not None
        inputs = Standardiser.of(batch.X, axis=1)
        targets = Standardiser.of(batch.y, axis=2)
        if classes:
            targets = Standardiser(np.zeros_like(targets.centre), np.ones_like(targets.centre))
        X, y = inputs(batch.X), targets(batch.y)
        return Networks(X, y, batch.seeds, self.width, self.penalty, classes), inputs, targets

    def predict_path(self, batch: Batch, values: tuple[int, ...]) -> Floats:
        path, epochs = batch.empty_path(len(values)), np.array(values)
        wanted, step = set(values), max(_UNITS_AT_ONCE // (self.width * batch.X.shape[1]), 1)
        for first in range(0, len(batch.X), step):
            part = slice(first, first + step)
            networks, inputs, targets = self._networks(batch.part(part))
            new = inputs(batch.X_new[part])
            for epoch in networks.epochs(max(values)):
                if epoch in wanted:
                    fits = networks.predict(new)
                    path[epochs == epoch, part] = targets.centre + targets.spread * fits
        return path

    def fit_path(self, one: Training, values: tuple[int, ...]) -> list[FittedModel]:
        (networks, inputs, targets), models = self._networks(one.batch()), {}
        for epoch in networks.epochs(max(values)):
            if epoch in values:
                hidden = networks.hidden[0, :-1].astype(float)
                slopes = (hidden[:, :-1] * inputs.factor[0]).T
                units = HiddenUnits(slopes, hidden[:, -1] - inputs.centre[0, 0] @ slopes)
                # The unit that is 1 throughout gives the constant.
                coefficients = np.roll(targets.spread[0] * networks.output[0], 1, axis=1).T
                coefficients[0] += targets.centre[0, :, 0]
                flat = coefficients[:, 0] if one.labels is None else coefficients
                models[epoch] = FittedNetwork(self, epoch, one, units, flat)
        return [models[epoch] for epoch in values]


@dataclass(frozen=True, eq=False)
class Standardiser:
    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, values: Floats, axis: int) -> "Standardiser":
        centre, spread = values.mean(axis, keepdims=True), values.std(axis, keepdims=True)
        return cls(centre, np.where(spread > 1e-14 * np.abs(centre), spread, 0))

    @property
    def factor(self) -> Floats:
        """What never varies is ignored as an input, and predicted exactly as a target."""
        return 1 / np.where(self.spread > 0, self.spread, np.inf)

    def __call__(self, values: Floats) -> Floats:
        return (values - self.centre) * self.factor


@dataclass(frozen=True, eq=False)
class HiddenUnits:
    """Each unit is tanh(X @ weights + biases), in the units of X."""

    #: (features, units) and (units,)
    weights: Floats
    biases: Floats

    def __call__(self, X: Floats) -> Floats:
        return np.tanh(X @ self.weights + self.biases)

    def names(self, features: Sequence[str]) -> list[str]:
        return numbered("unit", len(self.biases))


class FittedNetwork(LinearModel):
    """Its `basis` is the hidden layer, and its `coefficients` are the output layer."""

    def outputs(self, X: Floats) -> Floats:
        sums = super().outputs(X)
        return sums if self.labels is None else softmax(sums)
