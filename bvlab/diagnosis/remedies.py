"""Tries the remedies on the diagnosed model's own folds."""

import warnings
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.ensemble import VotingClassifier, VotingRegressor
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from bvlab._core.arrays import Floats, Progress
from bvlab.diagnosis import references
from bvlab.diagnosis.estimators import Average, LearnerEstimator, Reweighted
from bvlab.diagnosis.main_setting import Changed, stepped
from bvlab.diagnosis.pipelines import Front, front_of, n_weights
from bvlab.diagnosis.units import quoted
from bvlab.learners import Learner, Sklearn
from bvlab.resampling.dataset import Dataset
from bvlab.resampling.held_out import HeldOut
from bvlab.resampling.learning_curve import Trial, every_size, full_size, halves
from bvlab.resampling.metrics import Predicted
from bvlab.resampling.preparation import Preparation
from bvlab.stats.zero_one import winners

#: The rows that the remedies fit in one fold, in units of its training set: three settings, an
#: average of eight halves, three references, and the smaller sizes of one of those.
FITTED_PER_FOLD = 12
_AVERAGED = 8
#: Classes are worth reweighing if the commonest has so many times the rows of the rarest.
_UNEVEN = 1.5


@dataclass(frozen=True)
class Remedy:
    step: str
    kind: str
    #: Unfitted, and for the user's X as it is.
    estimator: Any
    #: The losses of the held-out rows of each fold that it was tried on.
    losses: list[Floats]


def with_best_setting(trial: Trial) -> Learner:
    learner = trial.learner
    if isinstance(learner, Sklearn):
        return Sklearn(learner.configured(trial.setting), prepare=not learner.takes_tables)
    return learner.with_values([trial.setting])


def _bare_estimator(learner: Learner, data: Dataset) -> Any:
    if isinstance(learner, Sklearn):
        return clone(learner.estimator)
    return LearnerEstimator(learner, data.labels is not None)


def ready_to_use(learner: Learner, data: Dataset) -> Any:
    """A learner that has one setting, as an estimator for the X that the user gave."""
    steps = [("model", _bare_estimator(learner, data))]
    if not learner.takes_tables:
        steps.insert(0, ("preparation", Preparation(data.labels is not None)))
    if data.lost_columns:
        steps.insert(0, ("features", FunctionTransformer(itemgetter(list(data.X.columns)))))
    return Pipeline(steps) if len(steps) > 1 else steps[0][1]


@dataclass
class Remedies:
    own: Trial
    #: The first of its folds.
    held_out: HeldOut
    n_jobs: int | None
    progress: Progress
    tried: list[Remedy] = field(default_factory=list)
    #: The references, by name, and the flexible one of them that was fitted at smaller sizes too.
    trials: dict[str, Trial] = field(default_factory=dict)
    flexible: str | None = None
    remarks: list[str] = field(default_factory=list)
    _fitted: float = 0

    def __post_init__(self) -> None:
        self.data, self.learner = self.own.data, with_best_setting(self.own)
        self.n_rows = round(self.own.folds[0].levels[0].n_rows)

    def run(self, with_curve: bool) -> None:
        """`with_curve` gives the best flexible reference a whole learning curve."""
        # A remedy's warnings are about settings that the user never chose.
        with warnings.catch_warnings(action="ignore"):
            self._average(self._settings())
            self._references(with_curve)
            self._reweigh()
        self.progress(1)

    def _run(self, trial: Trial, sizes: Any, cost: float) -> None:
        done, self._fitted = self._fitted, self._fitted + cost
        trial.run(
            sizes, self.n_jobs, lambda share: self.progress((done + share * cost) / FITTED_PER_FOLD)
        )

    def _try(
        self, step: str, kind: str, learner: Learner, cost: float = 1, own_params: bool = True
    ) -> Trial | None:
        """Tries one step. Gives None if it cannot be fitted to this table."""
        held_out = self.held_out
        if not own_params:
            held_out = replace(held_out, data=self.data.without_params())
        try:
            trial = Trial(learner, held_out)
            self._run(trial, full_size, cost)
        except ValueError:
            self.remarks.append(f"This step could not be tried on the table: {step}.")
            return None
        self.tried.append(Remedy(step, kind, ready_to_use(learner, self.data), trial.losses))
        return trial

    def _settings(self) -> Changed | None:
        """One step each way, and a second one where the first did not hurt.

        Gives the most flexible setting that was tried, if more flexibility did not hurt.
        """
        if len(self.own.values) > 1:
            return None
        width = self.data.width_for(self.learner)

        def try_steps(steps: int) -> float:
            changed = stepped(self.learner, steps, self.n_rows, width)
            kind, words = (
                ("more_flexible", "more flexible") if steps > 0 else ("simpler", "simpler")
            )
            step = changed and f"Make it {words}: {changed.setting}"
            if not changed or not step or step in (each.step for each in self.tried):
                return np.inf
            trial = self._try(step, kind, changed.learner)
            return trial.error if trial else np.inf

        errors = {steps: try_steps(steps) for steps in (-1, 1)}
        better = min(errors, key=errors.__getitem__)
        own_error = self.held_out.mean(self.own.losses[: len(self.held_out.folds)])
        promising = errors[better] <= own_error
        if promising:
            try_steps(2 * better)
        if not self.tried and not self.remarks:
            self.remarks.append(
                "No setting is known that makes this model simpler or more flexible, so none was "
                "tried."
            )
        return stepped(self.learner, 2, self.n_rows, width) if promising and better > 0 else None

    def _average(self, flexible: Changed | None) -> None:
        """Averaging lowers only the variance, so a model that is too stiff is loosened first."""
        # Halves of the whole table could hit a linear model's peak, which the folds' halves miss.
        near_peak = 4 * n_weights(self.learner, self.data) > self.n_rows
        if near_peak or (isinstance(self.learner, Sklearn) and self.learner.pairwise):
            return
        member = flexible.learner if flexible else self.learner
        average = Average(_bare_estimator(member, self.data), _AVERAGED)
        step = f"Average {_AVERAGED} fits, each to a random half"
        step += f", with {flexible.setting}" if flexible else ""
        self._try(step, "average", Sklearn(average, prepare=not member.takes_tables), _AVERAGED / 2)

    def _references(self, with_curve: bool) -> None:
        front = front_of(self.learner, self.data)
        if front is None:
            self.remarks.append("No other kind of model was tried, since none takes this X.")
            return
        models = references.references(self.data, self.n_rows, front.width, front.ready)
        for name, model in models.items():
            learner = self._behind(front, model)
            last = model[-1] if isinstance(model, Pipeline) else model
            same_kind = type(last).__name__.removesuffix("CV") in repr(self.learner)
            step = f"Use {name} with other settings" if same_kind else f"Switch to {name}"
            if trial := self._try(step, "other_model", learner, own_params=False):
                self.trials[name] = trial
        if len(self.trials) > 1:
            self._blend(front, {name: models[name] for name in self.trials})
        flexible = [name for name in (references.TREES, references.BOOSTING) if name in self.trials]
        if flexible:
            best = min(flexible, key=lambda name: self.trials[name].error)
            self._run(self.trials[best], every_size if with_curve else halves, 2)
            self.flexible = best if with_curve else None

    def _reweigh(self) -> None:
        """Tries predicting rare classes sooner, which matters only to a scorer of labels."""
        labels, metric = self.data.labels, self.held_out.metric
        if not labels or not metric.scorer or not self.learner.gives_probabilities:
            return
        counts = self.data.targets.sum(axis=1, keepdims=True)
        if counts.max() < _UNEVEN * counts.min():
            return
        own = [each.held_out[0] for each in self.own.fits[: len(self.held_out.folds)]]
        for power, words in ((0.5, "more weight"), (1, "as much weight as common ones")):
            weights = counts**-power
            step = f"Give rare classes {words}"
            if len(labels) == 2:
                step = f"Predict {quoted(labels[counts.argmin()])} from a chance of "
                step += f"{100 * weights.min() / weights.sum():.2g}%, not 50%"
            changed = [each._replace(votes=winners(each.values * weights)) for each in own]
            losses = self.held_out.all_losses(changed)
            if not all(map(np.allclose, losses, self.held_out.all_losses(own))):
                estimator = Reweighted(ready_to_use(self.learner, self.data), power)
                self.tried.append(Remedy(step, "other_model", estimator, losses))

    def _behind(self, front: Front, model: Any) -> Learner:
        if not front.steps:
            return Sklearn(model, prepare=not front.ready)
        preparation = [("bvlab_preparation", Preparation(self.data.labels is not None))]
        middle = [] if front.ready else preparation
        return Sklearn(Pipeline([*front.steps, *middle, ("bvlab_model", model)]))

    def _blend(self, front: Front, models: dict[str, Any]) -> None:
        """Tries the mean of the references, which needs no new fit."""
        by_fold = zip(*(trial.fits for trial in self.trials.values()), strict=True)
        means = [
            Predicted(np.mean([each.held_out[0].values for each in fits], axis=0))
            for fits in by_fold
        ]
        members = [(name.replace(" ", "_"), model) for name, model in models.items()]
        classes = self.data.labels is not None
        blend = VotingClassifier(members, voting="soft") if classes else VotingRegressor(members)
        *first, last = models
        step = f"Blend {', '.join(first)} and {last}"
        estimator = ready_to_use(self._behind(front, blend), self.data)
        try:
            self.tried.append(
                Remedy(step, "other_model", estimator, self.held_out.all_losses(means))
            )
        except ValueError:
            self.remarks.append(f"This step could not be tried on the table: {step}.")
