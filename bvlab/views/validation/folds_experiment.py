"""Validation on datasets from a known problem, so that its choice can be checked."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bvlab._core.arrays import NEGLIGIBLE, Floats, Ints, Progress
from bvlab._core.parallel import part
from bvlab._core.randomness import BLOCK
from bvlab.learners import Batch, Learner
from bvlab.learners.batches import Training
from bvlab.learners.predicting import predict_small
from bvlab.resampling.cross_validation import (
    Scores,
    Split,
    Validation,
    chosen_steps,
    cross_validate,
    shuffled,
)
from bvlab.resampling.splits import repeated_splits
from bvlab.views.scenario import Scenario

GRID = np.linspace(-1, 1, 101)
_ROWS_AT_ONCE = 25_000


@dataclass(frozen=True)
class Folds:
    """The scenario's first dataset. Values run from simple to flexible."""

    validation: Validation
    x: Floats
    y: Floats
    #: (values, folds, grid points), and for each fold (values, held-out rows).
    fits: Floats
    held_out: list[Floats]
    truth: Floats
    #: How far from the truth all but the rarest targets lie.
    reach: float
    #: (values,): for the fit to all the rows, its expected loss and its loss on the test set.
    risk: Floats
    test_loss: Floats
    #: (values, datasets): the validation loss on each of the scenario's datasets, this one first.
    scores: Floats
    scores_se: Floats

    def picks(self, rule: str) -> Ints:
        """(datasets,): the value that validation chooses on each dataset."""
        return chosen_steps(self.scores, self.scores_se, rule)


@dataclass(frozen=True)
class FoldsRun:
    scenario: Scenario
    #: A number of folds, or a hold-out share.
    cv: float = 5
    repeats: int = 1
    shuffle: int = 0

    def run(self, progress: Progress | None = None) -> Folds:
        settings, problem = self.scenario, self.scenario.problem()
        (x,), _, (y,) = problem.sample(settings.seed, range(1), settings.n)
        splits = repeated_splits(np.arange(settings.n), None, self.cv, self.repeats, self.shuffle)
        fewest = min(len(train) for train, _ in splits)
        learner = settings.learner(fewest)
        values, on_grid, held_out = learner.values_for(fewest, 1), [], []

        # The grid rides along as further rows, so the fits drawn are the ones that were scored.
        def predict(train: Ints, rows: Ints, seed: int) -> Floats:
            train, new = shuffled(train, seed), np.r_[GRID[:, None], x[rows]]
            path = predict_small(learner, Training(x[train], y[:, train], new, seed), values)
            on_grid.append(path[:, 0, : len(GRID)])
            held_out.append(path[:, 0, len(GRID) : len(GRID) + len(x) - len(train)])
            return path[..., len(GRID) :]

        report = part(progress, 0, 2)
        scores = cross_validate(
            predict, y, splits, self.shuffle, score_training=True, progress=report
        )
        truth = problem.truth(GRID[:, None])
        scores = Scores(*without_rounding(np.array(scores), truth.mean))
        validation = Validation.of(learner, values, splits, scores, self.repeats)
        others = self._other_scores(learner, values, splits, part(progress, 1, 2))
        everywhere = Scores(*np.concatenate([np.array(scores)[:, :, None], *others], axis=2))
        whole = settings.run(learner=learner, n_datasets=2)
        predictions, order = whole.predictions[:, 0], validation.order
        risk = whole.terms.noise + ((predictions - whole.truth) ** 2).mean(axis=1)
        test_loss = ((predictions - whole.y_query[0]) ** 2).mean(axis=1)
        return Folds(
            validation.ordered(),
            x[:, 0],
            y[0],
            fits=np.stack(on_grid, axis=1)[order],
            held_out=[each[order] for each in held_out],
            truth=truth.mean[0],
            reach=2.7 * float(truth.noise.max()) ** 0.5,
            risk=without_rounding(risk, truth.mean),
            test_loss=without_rounding(test_loss, truth.mean),
            scores=without_rounding(everywhere.loss.mean(axis=2)[order], truth.mean),
            scores_se=everywhere.standard_error(self.repeats)[order],
        )

    def _other_scores(
        self, learner: Learner, values: tuple[Any, ...], splits: list[Split], progress: Progress
    ) -> list[Scores]:
        settings, scores = self.scenario, []
        step = max(int(_ROWS_AT_ONCE / (settings.n * learner.cost)), BLOCK // 5)
        for start in range(1, settings.datasets, step):
            datasets = range(start, min(start + step, settings.datasets))
            batch = settings.batch(datasets, np.empty((0, 1)))
            one_out = self.cv == settings.n and self.repeats == 1
            scores.append(fold_scores(learner, values, batch, None if one_out else splits))
            progress(datasets.stop / settings.datasets)
        return scores

    def with_learner(self, learner: str) -> "FoldsRun":
        return replace(self, scenario=self.scenario.replace(learner=learner))


def without_rounding(losses: Floats, truth: Floats) -> Floats:
    """The losses, with 0 for those that are only the rounding of the arithmetic."""
    return np.where(losses < NEGLIGIBLE * 100 * np.mean(truth**2), 0, losses)


def fold_scores(
    learner: Learner, values: tuple[Any, ...], batch: Batch, splits: list[Split] | None
) -> Scores:
    """The scores of a batch of datasets; leaving one out if there are no splits."""
    if splits is None:
        loss = ((learner.leave_one_out(batch, values) - batch.y) ** 2).sum(axis=2)
        return Scores(loss, np.zeros_like(loss), np.full_like(loss, np.nan))

    # Folds of one size are fitted in one go.
    paths: dict[int, Floats] = {}
    for size in {len(train) for train, _ in splits}:
        alike = [number for number, (train, _) in enumerate(splits) if len(train) == size]
        path = learner.predict_path(batch.folds([splits[number] for number in alike]), values)
        paths |= {number: path[:, place :: len(alike)] for place, number in enumerate(alike)}
    in_order = (paths[number] for number in range(len(splits)))
    return cross_validate(lambda *fold: next(in_order), batch.y, splits, n_jobs=1)
