"""Turns batches of fits into a result, in memory that does not grow with their number."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bvlab._core.arrays import Floats, label_array
from bvlab.simulation.fitting import Fits, Plan
from bvlab.simulation.results import ClassSimulation, Lowest, Simulation, Terms, invisible_error
from bvlab.simulation.tail import MAX_MISSED, missed_variance
from bvlab.stats.decomposition import Groups, Moments, Strata, best_and_tied, mean_squared_error
from bvlab.stats.zero_one import Votes, hit_rate, winners


class Accumulator:
    """Sums batches of fits as they arrive, and keeps the first few whole."""

    def __init__(self, plan: Plan, n_datasets: int, keep: int, first: Fits) -> None:
        self.plan = plan
        self.n_datasets = n_datasets
        groups = self.groups = Groups(n_datasets, first.at_queries[:, 0].size)
        self.noisy = Moments(groups, first.at_queries[:, 0])
        self.noise_free = (
            None if first.noise_free is None else Moments(groups, first.noise_free[:, 0])
        )
        self.test_error = np.zeros(len(plan.values))
        self.train_error = np.zeros(len(plan.values))
        self.predictions = np.empty((len(plan.values), keep, *first.at_queries.shape[2:]))
        self.X, self.y, self.y_query = (
            np.empty((keep, *array.shape[1:])) for array in (first.X, first.y, first.y_query)
        )

    def add(self, fits: Fits) -> None:
        self.noisy.add(fits.datasets, fits.at_queries)
        if self.noise_free is not None and fits.noise_free is not None:
            self.noise_free.add(fits.datasets, fits.noise_free)
        self.test_error += mean_squared_error(fits.at_queries, fits.y_query).sum(axis=1)
        self.train_error += mean_squared_error(fits.at_rows, fits.y).sum(axis=1)
        kept = slice(fits.datasets.start, fits.datasets.stop)
        room = len(self.X[kept])
        self.predictions[:, kept] = fits.at_queries[:, :room]
        self.X[kept], self.y[kept] = fits.X[:room], fits.y[:room]
        self.y_query[kept] = fits.y_query[:room]

    def result(self, strata: Strata | None) -> Simulation:
        plan, truth = self.plan, self.plan.truth
        bias2, variance = self.noisy.bias2_and_variance(truth.mean)
        if self.noise_free is not None:
            bias2, _ = self.noise_free.bias2_and_variance(truth.mean)
        error = bias2 + variance + truth.noise
        averages = [term.averaged(strata) for term in (bias2, variance, error)]
        terms = Terms.of([average.estimate() for average in averages], truth.noise.mean())
        pointwise = Terms.of([term.at_points() for term in (bias2, variance, error)], truth.noise)

        train_error = self.train_error / self.n_datasets
        order = plan.learner.axis.simple_to_flexible(plan.values, train_error)
        rounding = 1e-24 * float(np.mean(truth.mean**2))
        mean = (self.noise_free or self.noisy).mean()
        missed = missed_variance(plan, self.n_datasets, mean)
        unsettled = missed.mean(axis=1) > MAX_MISSED * terms.variance.value
        unsettled |= self.noisy.dominated(terms.error.value)
        unsettled &= terms.variance.value > rounding
        unsettled &= terms.error.value > invisible_error(truth.mean, truth.noise.mean())
        # The floor under bias² counts in the choice, as it does in the table.
        floored = averages[2].moved_to(terms.error.value)
        choice = Lowest(*best_and_tied(floored, order, unsettled, rounding))
        return Simulation(
            problem=plan.problem,
            learner=plan.learner,
            values=plan.values,
            order=order,
            n_datasets=self.n_datasets,
            seed=plan.seed,
            terms=terms,
            pointwise=pointwise,
            test_error=self.test_error / self.n_datasets,
            train_error=train_error,
            choice=choice,
            unsettled=unsettled,
            missed_variance=missed,
            X_query=plan.X_query,
            truth=self._outputs(truth.mean),
            mean_prediction=self._outputs(mean),
            predictions=self._outputs(self.predictions),
            X_train=self.X,
            y_train=self._targets(self.y),
            y_query=self._targets(self.y_query),
        )

    def _outputs(self, array: Floats) -> Floats:
        """From (..., outputs, points) to the shape that callers see."""
        return array[..., 0, :]

    def _targets(self, array: Floats) -> NDArray[Any]:
        return array[..., 0, :]


class ClassAccumulator(Accumulator):
    """Also counts the labels that the fits vote for."""

    def __init__(self, plan: Plan, n_datasets: int, keep: int, first: Fits) -> None:
        super().__init__(plan, n_datasets, keep, first)
        self.votes = Votes(self.groups, first.at_queries[:, 0].shape)
        self.test_hits = np.zeros(len(plan.values))
        self.train_hits = np.zeros(len(plan.values))

    def add(self, fits: Fits) -> None:
        super().add(fits)
        at_queries, at_rows = (
            (winners(fits.at_queries), winners(fits.at_rows))
            if fits.votes is None
            else np.split(fits.votes, [len(self.plan.X_query)], axis=-1)
        )
        self.votes.add(fits.datasets, at_queries)
        self.test_hits += hit_rate(at_queries, fits.y_query).sum(axis=1)
        self.train_hits += hit_rate(at_rows, fits.y).sum(axis=1)

    def result(self, strata: Strata | None) -> ClassSimulation:
        brier = super().result(strata)
        zero_one, error_rate = self.votes.split(self.plan.truth.mean, strata)
        settled = np.zeros_like(brier.unsettled)
        return ClassSimulation(
            **vars(brier),
            labels=self.plan.problem.labels or (),
            zero_one=zero_one,
            zero_one_choice=Lowest(*best_and_tied(error_rate, brier.order, settled, 1e-12)),
            test_error_rate=1 - self.test_hits / self.n_datasets,
            train_error_rate=1 - self.train_hits / self.n_datasets,
        )

    def _outputs(self, array: Floats) -> Floats:
        return array.swapaxes(-1, -2)

    def _targets(self, array: Floats) -> NDArray[Any]:
        return label_array(self.plan.problem.labels or ())[array.argmax(axis=-2)]
