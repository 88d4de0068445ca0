"""Trains many small networks together, with Adam on all the rows at each step."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import DTypeLike

from bvlab._core.arrays import Floats, Ints
from bvlab._core.randomness import scramble

RATE = 0.04
#: With Adam's usual 0.9 the fit overshoots, and the error has two dips in place of one U.
MOMENTUM = 0.8
#: With the usual 1e-8 the steps never shrink, and late fits rattle at the whim of rounding.
EPSILON = 0.012
_LONG_MEMORY = 0.999
#: The units' centres start spread over this many standard deviations each way.
_REACH = 1.7
#: tanh of this is exactly 1, and its slope exactly 0.
_SATURATED = 40


class Networks:
    """One hidden layer of tanh units for each of (datasets, rows, features) standardised inputs.

    The loss is scikit-learn's: half the mean squared error, or the mean log loss, plus
    `penalty` / (2 × rows) times the squared weights. A last input is 1 throughout, and so is a last
    unit, so that the biases need no steps of their own.
    """

    def __init__(
        self,
        X: Floats,
        y: Floats,
        seeds: Ints,
        width: int,
        penalty: float,
        classes: bool,
        precision: DTypeLike = np.float32,
    ) -> None:
        n_datasets, n_rows, n_features = X.shape
        self.classes, self._precision = classes, precision
        self._inputs, self._y = self._with_ones(X), y.astype(precision)
        self._shapes = (n_datasets, width + 1, n_features + 1), (n_datasets, y.shape[1], width + 1)
        start = _starting_weights(seeds, width, n_features, y.shape[1])
        #: Both layers in one array, which Adam moves in a few steps.
        self.weights = np.concatenate([each.ravel() for each in start]).astype(precision)
        self.hidden, self.output = self.layers(self.weights)
        self._gradient, self._decay = np.zeros_like(self.weights), np.zeros_like(self.weights)
        self._of_hidden, self._of_output = self.layers(self._gradient)
        hidden, output = self.layers(self._decay)
        hidden[:, :-1, :-1] = output[..., :-1] = self._penalty = penalty
        self._units = np.empty((n_datasets, width + 1, n_rows), precision)

    def layers(self, flat: Floats) -> tuple[Floats, Floats]:
        """(datasets, units, inputs) and (datasets, outputs, units) views."""
        hidden, output = np.split(flat, [np.prod(self._shapes[0])])
        return hidden.reshape(self._shapes[0]), output.reshape(self._shapes[1])

    def _with_ones(self, X: Floats) -> Floats:
        inputs = np.ones((len(X), X.shape[2] + 1, X.shape[1]), self._precision)
        inputs[:, :-1] = X.swapaxes(1, 2).clip(-1e15, 1e15)
        return inputs

    def _forward(self, inputs: Floats, output: Floats, units: Floats | None = None) -> Floats:
        units = np.matmul(self.hidden, inputs, out=units)
        sums = output @ np.tanh(units, out=units)
        return softmax(sums) if self.classes else sums

    def predict(self, X: Floats) -> Floats:
        """(datasets, outputs, points), at standardised inputs."""
        return self._forward(self._with_ones(X), self.output.astype(float))

    def gradient(self) -> Floats:
        """Of the loss times the number of rows. The next call overwrites it."""
        units, inputs = self._units, self._inputs
        misses = self._forward(inputs, self.output, units)
        misses -= self._y
        np.matmul(misses, units.mT, out=self._of_output)
        slopes = np.subtract(1, np.square(units, out=units), out=units)
        if misses.shape[1] == 1:
            # The same sum in another order, with two passes fewer over the units.
            np.matmul(slopes, (misses * inputs).mT, out=self._of_hidden)
            self._of_hidden *= self.output.mT
        else:
            slopes *= self.output.mT @ misses
            np.matmul(slopes, inputs.mT, out=self._of_hidden)
        if self._penalty:
            self._gradient += self._decay * self.weights
        return self._gradient

    def epochs(self, count: int) -> Iterator[int]:
        """Trains, and gives the number of each epoch once it is done."""
        # These are sums, not means: their factors are gathered in `size` and `floor`.
        first, second = np.zeros_like(self.weights), np.zeros_like(self.weights)
        scale = (1 - _LONG_MEMORY) ** 0.5
        floor = EPSILON * self._y.shape[2] / scale
        for epoch in range(1, count + 1):
            gradient = self.gradient()
            first *= MOMENTUM
            first += gradient
            second *= _LONG_MEMORY
            second += np.square(gradient, out=gradient)
            size = RATE * (1 - _LONG_MEMORY**epoch) ** 0.5 / (1 - MOMENTUM**epoch)
            step = np.sqrt(second, out=gradient)
            step += floor
            np.divide(first, step, out=step)
            step *= size * (1 - MOMENTUM) / scale
            self.weights -= step
            yield epoch


def softmax(sums: Floats) -> Floats:
    """Over the last axis but one."""
    shares = np.exp((sums - sums.max(axis=-2, keepdims=True)).clip(-60))
    shares /= shares.sum(axis=-2, keepdims=True)
    return shares


def _starting_weights(
    seeds: Ints, width: int, n_features: int, n_outputs: int
) -> tuple[Floats, Floats]:
    """Steep units with their centres spread out, which follow noise within some hundred epochs.

    With more features the units start gentler, since there they need no help to overfit.
    """
    places = np.arange(width)[:, None], np.arange(n_features + n_outputs + 2)
    draws = scramble(seeds[:, None, None], *places) / 2.0**63 - 1
    directions, steepness, shifts, onward = np.split(draws, n_features + np.arange(3), axis=2)
    steepness = (1 + 9 / n_features**2) * (1 + steepness / 2)
    centres = _REACH * ((2 * places[0] + 1 + shifts) / width - 1)
    hidden = np.zeros((len(seeds), width + 1, n_features + 1))
    hidden[:, :-1, :-1] = steepness * directions / np.linalg.norm(directions, axis=2, keepdims=True)
    # With one feature, the units then stand in order from left to right.
    hidden[:, :-1, -1:] = -centres * np.copysign(steepness, directions[..., :1])
    hidden[:, -1, -1] = _SATURATED
    output = np.zeros((len(seeds), n_outputs, width + 1))
    output[..., :-1] = 0.1 * onward.swapaxes(1, 2) / width**0.5
    return hidden, output
