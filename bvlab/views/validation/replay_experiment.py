"""Repeats a whole model selection on fresh datasets, and checks each choice against the truth."""

from dataclasses import dataclass

import numpy as np

from bvlab._core.arrays import Floats, Ints, Progress
from bvlab._core.randomness import BLOCK, Stream, generator
from bvlab.learners import Learner
from bvlab.resampling.splits import shuffled_splits
from bvlab.stats.decomposition import Estimate
from bvlab.views.scenario import Scenario
from bvlab.views.validation.folds_experiment import fold_scores, without_rounding

LEAVE_ONE_OUT = "Leave-one-out"
SCHEMES = {"Hold-out": 0.3, "5-fold": 5, "10-fold": 10, LEAVE_ONE_OUT: None}
#: Rows fitted, times the learner's cost, that leaving one out by refitting may take.
_REFITTING_BUDGET = 13_000_000
_ROWS_AT_ONCE = 10_000


@dataclass(frozen=True)
class Replay:
    """Arrays are (schemes, datasets)."""

    schemes: list[str]
    learners: tuple[Learner, Learner]
    #: Whether the chosen learner's tuned fit truly beats the other's. A tie counts a half.
    right: Floats
    #: The index of the first learner's chosen value.
    chosen: Ints
    #: The chosen fit's true risk, less the lowest of all candidates; and less its own score.
    excess: Floats
    optimism: Floats
    #: (datasets,): the index of the first learner's truly best value.
    best: Ints


def mean_over_datasets(outcomes: Floats) -> Estimate:
    return Estimate(outcomes.mean(axis=1), outcomes.std(axis=1, ddof=1) / outcomes.shape[1] ** 0.5)


@dataclass(frozen=True)
class ReplayRun:
    scenario: Scenario
    rival: str

    def run(self, progress: Progress | None = None) -> Replay:
        settings, problem = self.scenario, self.scenario.problem()
        splits = {
            name: shuffled_splits(
                np.arange(settings.n), None, cv, generator(settings.seed, Stream.SPLITS)
            )
            for name, cv in SCHEMES.items()
            if cv
        }
        fewest = min(len(train) for folds in splits.values() for train, _ in folds)
        first, second = (
            settings.learner(fewest),
            settings.replace(learner=self.rival).learner(fewest),
        )
        refits = sum(each.cost for each in (first, second) if not each.leaves_out_quickly)
        affordable = refits * settings.datasets * settings.n**2 <= _REFITTING_BUDGET
        schemes = [name for name in SCHEMES if name in splits or affordable]
        queries = problem.distribution.random_queries(settings.seed).X
        truth = problem.truth(queries)

        scores: list[list[Floats]] = [[], []]
        risks: list[list[Floats]] = [[], []]
        step = max(int(_ROWS_AT_ONCE / (settings.n * max(first.cost, second.cost))), BLOCK)
        for start in range(0, settings.datasets, step):
            datasets = range(start, min(start + step, settings.datasets))
            batch = settings.batch(datasets, queries)
            for index, learner in enumerate((first, second)):
                values = learner.values_for(fewest, 1)
                misses = learner.predict_path(batch, values) - truth.mean
                risks[index].append((misses**2).mean(axis=(2, 3)) + truth.noise.mean())
                by_scheme = [
                    fold_scores(learner, values, batch, splits.get(name)) for name in schemes
                ]
                scores[index].append(np.array([each.loss.mean(axis=2) for each in by_scheme]))
            if progress:
                progress(datasets.stop / settings.datasets)
        joined = (
            [without_rounding(np.concatenate(parts, axis=-1), truth.mean) for parts in table]
            for table in (scores, risks)
        )
        return _judged(schemes, (first, second), *joined)


def _judged(
    schemes: list[str], learners: tuple[Learner, Learner], scores: list[Floats], risks: list[Floats]
) -> Replay:
    """For each learner, `scores` is (schemes, values, datasets) and `risks` (values, datasets)."""
    chosen = [score.argmin(axis=1) for score in scores]
    score = np.array([each.min(axis=1) for each in scores])
    risk = np.array([np.take_along_axis(r, c, axis=0) for r, c in zip(risks, chosen, strict=True)])
    winner = score.argmin(axis=0)[None]
    won, lost = (np.take_along_axis(risk, which, axis=0)[0] for which in (winner, 1 - winner))
    return Replay(
        schemes,
        learners,
        right=(1 + np.sign(lost - won)) / 2,
        chosen=chosen[0],
        excess=won - np.concatenate(risks).min(axis=0),
        optimism=won - score.min(axis=0),
        best=risks[0].argmin(axis=0),
    )
