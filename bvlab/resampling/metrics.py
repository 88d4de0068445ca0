"""What a diagnosis measures: one of our losses, or a scorer's distance from its perfect score."""

import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.metrics import get_scorer, get_scorer_names
from sklearn.utils import Tags, _safe_indexing
from sklearn.utils.metaestimators import available_if

from bvlab._core.arrays import Floats, Ints, label_array
from bvlab.resampling.dataset import Dataset
from bvlab.stats import losses
from bvlab.stats.losses import LOSSES
from bvlab.stats.zero_one import winners

#: The losses that are variance plus something that is never negative on average.
SPLITTING = ("squared", "brier", "error_rate")
#: Scorers that are the mean of a loss of ours, with their perfect scores.
_AS_LOSS = {
    "neg_mean_squared_error": ("squared", 0),
    "neg_mean_absolute_error": ("absolute", 0),
    "accuracy": ("error_rate", 1),
    "neg_brier_score": ("brier", 0),
    "neg_log_loss": ("log", 0),
}
_TITLES = {
    "r2": "R²",
    "roc_auc": "ROC AUC",
    "roc_auc_ovr": "ROC AUC",
    "f1": "F1 score",
    "f1_macro": "macro F1 score",
    "matthews_corrcoef": "Matthews correlation",
    "<lambda>": "score",
    "neg_brier_score": "Brier score",
}
#: Of two classes, these scorers are about one.
_ABOUT_ONE_CLASS = ("average_precision", "f1", "jaccard", "precision", "recall")
#: With fewer rows of a class in a fold, the folds' predictions are scored together.
_ENOUGH_OF_A_CLASS = 5


class Predicted(NamedTuple):
    """A fit's predictions, as (outputs, rows) arrays. Votes and margins are as in a `Stage`."""

    values: Floats
    votes: Floats | None = None
    margins: Floats | None = None

    def labels(self) -> Floats:
        return winners(self.values) if self.votes is None else self.votes

    def at(self, places: Any) -> "Predicted":
        others = (None if part is None else part[:, places] for part in self[1:])
        return Predicted(self.values[:, places], *others)

    @classmethod
    def joined(cls, parts: Sequence["Predicted"]) -> "Predicted":
        values, votes, margins = zip(*parts, strict=True)
        if all(each is None for each in margins):
            labels = None if votes[0] is None else np.hstack([each.labels() for each in parts])
            return cls(np.hstack(values), labels)
        # A fit to a single class has no margins.
        ranks = [each.values if each.margins is None else each.margins for each in parts]
        return cls(np.hstack(values), np.hstack(votes), np.hstack(ranks))


def row_losses(loss: str, predicted: Predicted, targets: Floats) -> Floats:
    judged = predicted.labels() if loss == "error_rate" else predicted.values
    return LOSSES[loss].of_rows(judged, targets)


@dataclass(frozen=True)
class Metric:
    """Lower is better, and 0 is perfect."""

    name: str
    title: str
    #: The loss of each row that it averages; for a scorer, the one that tunes and splits.
    loss: str
    #: The loss that is split into variance and the rest.
    split_loss: str
    #: The best possible score, if a scorer was asked for.
    perfect: float | None = None
    scorer: "_Scorer | None" = None

    @property
    def splits(self) -> bool:
        """Whether the metric itself is variance plus the rest."""
        return self.name in SPLITTING and self.scorer is None

    def variance(self, first: Predicted, second: Predicted) -> Floats:
        """Half the squared distance between two fits, in the units of `split_loss`."""
        if self.split_loss == "error_rate":
            return losses.squared(first.labels(), second.labels()) / 4
        return LOSSES[self.split_loss].of_rows(first.values, second.values) / 2

    def of_rows(self, data: Dataset, rows: Ints, predicted: Predicted, pieces: Ints) -> Floats:
        """Numbers whose mean is the metric.

        A score has no value for one row. Each row gets its piece's jackknife pseudo-value, so the
        pieces differ as much as the score is unsure.
        """
        if self.scorer is None:
            return row_losses(self.loss, predicted, data.targets[:, rows])
        assert self.perfect is not None
        whole, sizes = self.scorer.score(rows, predicted), np.bincount(pieces)
        if not np.isfinite(whole):
            raise ValueError(f"The {self.title} is not defined on some held-out rows.")
        without = np.array(
            [
                self.scorer.score(rows[pieces != piece], predicted.at(pieces != piece))
                for piece in range(len(sizes) if len(sizes) > 1 else 0)
            ]
            or [whole]
        )
        without = np.where(np.isfinite(without), without, whole)
        scores = whole + (len(sizes) - 1) * (np.average(without, weights=sizes) - without)
        return self.perfect - scores[pieces]

    def pools_folds(self, data: Dataset, held: Sequence[Ints]) -> bool:
        if self.scorer is None:
            return False
        if data.classes is None:
            return min(map(len, held)) < 2 * _ENOUGH_OF_A_CLASS
        counts = (np.bincount(data.classes[rows], minlength=len(data.targets)) for rows in held)
        return bool(min(each.min() for each in counts) < _ENOUGH_OF_A_CLASS)


def task_of_scoring(scoring: Any) -> str | None:
    """The task that a named scorer is meant for."""
    if scoring is None or callable(scoring):
        return None
    if not isinstance(scoring, str) or scoring not in get_scorer_names():
        raise ValueError(
            "scoring must be a scikit-learn scorer or its name, such as roc_auc, f1_macro, "
            f"accuracy, r2 or neg_mean_absolute_error; got {scoring!r}."
        )
    words = "error", "r2", "deviance", "explained_variance"
    return "regression" if any(word in scoring for word in words) else "classification"


def _title(scoring: str) -> str:
    return _TITLES.get(scoring, scoring.removeprefix("neg_").replace("_", " "))


def offered(n_classes: int) -> dict[str, str]:
    """The titles of the losses and scorers that suit a target, by name; the default first."""
    task = "classification" if n_classes else "regression"
    names = [name for name in get_scorer_names() if task_of_scoring(name) == task]
    # These judge clusters, or several labels a row, or repeat a loss.
    unsuited = "_score", "_samples", "_ratio", "top_k_accuracy", "neg_root_mean_squared_error"
    names = [name for name in names if "d2" in name or not name.endswith(unsuited)]
    names = [name for name in names if name not in _AS_LOSS or name == "accuracy"]
    if n_classes == 2:
        names = [name for name in names if not re.search("_(ov[or]|macro|micro|weighted)", name)]
    else:
        names = [name for name in names if name not in ("roc_auc", *_ABOUT_ONE_CLASS)]
    titles = {"brier": "Brier score"} if n_classes else {"squared": "typical miss (RMSE)"}
    titles |= {
        key: loss.title for key, loss in LOSSES.items() if loss.task == task and key not in titles
    }
    titles |= {name: _title(name) for name in sorted(names, key=lambda name: name not in _TITLES)}
    return {name: title[0].upper() + title[1:] for name, title in titles.items()}


def loss_metric(loss: str, usual: str) -> Metric:
    """`usual` is the task's loss that splits."""
    return Metric(loss, LOSSES[loss].title, loss, loss if loss in SPLITTING else usual)


def scoring_metric(scoring: Any, usual: Metric, data: Dataset, held: Sequence[Ints]) -> Metric:
    """`usual` is the metric that would be used without it. `held` are the folds' rows."""
    named = isinstance(scoring, str)
    function = getattr(scoring, "_score_func", scoring)
    name = scoring if named else getattr(function, "__name__", "score").removesuffix("_score")
    title = _title(name)
    if task_of_scoring(scoring) not in (None, data.task):
        raise ValueError(f"scoring must be one for {data.task}; got {scoring!r}.")
    if named and scoring in _AS_LOSS:
        loss, perfect = _AS_LOSS[scoring]
        split_loss = loss if loss in SPLITTING else usual.split_loss
        return Metric(loss, title, loss, split_loss, perfect)
    names = None if data.labels is None else _label_names(data.labels)
    if named and names is not None and name in ("roc_auc", *_ABOUT_ONE_CLASS):
        if len(names) > 2 and name != "average_precision":
            instead = "roc_auc_ovr" if name == "roc_auc" else f"{name}_macro"
            raise ValueError(f"With {len(names)} classes, scoring must be {instead}, not {name}.")
        if len(names) == 2 and name != "roc_auc":
            assert data.labels is not None
            rarer = int(data.targets.sum(axis=1).argmin())
            positive = data.labels.index(1) if 1 in data.labels else rarer
            names, title = (np.arange(2) == positive) * 1, f"{title} for {data.labels[positive]!r}"
    scorer = _Scorer(get_scorer(scoring), data, names, usual.loss != "error_rate")
    metric = replace(usual, name=name, title=title, scorer=scorer)
    pools = [np.unique(np.hstack(held))] if metric.pools_folds(data, held) else held[:5]
    exact = [scorer.score(rows, Predicted(data.targets[:, rows])) for rows in pools]
    if not np.isfinite(exact).all():
        raise ValueError(f"scoring must give perfect predictions a finite score; {name} does not.")
    constant = data.targets.mean(axis=1, keepdims=True).repeat(len(pools[0]), axis=1)
    if scorer.score(pools[0], Predicted(constant)) > exact[0]:
        raise ValueError("scoring must give better predictions a higher score.")
    return replace(metric, perfect=round(float(np.mean(exact)), 9) + 0.0)


def _label_names(labels: tuple[Any, ...]) -> NDArray[Any]:
    """The real labels, unless they are of a kind that scikit-learn's metrics refuse."""
    names = label_array(labels)
    refused = names.dtype == object or (names.dtype == float and (names % 1).any())
    return np.arange(len(names)) if refused else names


@dataclass(frozen=True)
class _Scorer:
    """Lets a scorer judge predictions that were made earlier."""

    function: Callable[..., Any]
    data: Dataset
    #: What each class is called for the scorer.
    names: NDArray[Any] | None
    probabilities: bool

    def score(self, rows: Ints, predicted: Predicted) -> float:
        data = self.data
        if self.names is None or data.classes is None:
            y = data.targets[0, rows]
        else:
            y = self.names[data.classes[rows]]
        # scikit-learn's own scorers only pass X on, and copying a large one takes time.
        X = rows if hasattr(self.function, "_score_func") else _safe_indexing(data.X, rows)
        model = StoredModel(predicted, self.names, self.probabilities)
        try:
            with warnings.catch_warnings(action="ignore"):
                return float(self.function(model, X, y))
        except Exception as error:
            if self.names is not None and len(np.unique(y)) < len(self.names):
                return np.nan
            said = str(error).replace(StoredModel.__name__, "The model")
            raise ValueError(f"scoring failed on the held-out predictions: {said}") from error


class StoredModel(BaseEstimator):  # type: ignore[misc]
    """Stands in for a fitted model, and answers with its stored predictions."""

    def __init__(self, predicted: Predicted, names: Any, probabilities: bool) -> None:
        self.predicted, self.names, self.probabilities = predicted, names, probabilities
        if names is not None:
            self.classes_ = np.sort(names)

    def _by_class(self, table: Floats) -> Floats:
        return table[self.names.argsort()].T

    def predict(self, X: Any) -> Any:
        if self.names is None:
            return self.predicted.values[0]
        return self.classes_[self._by_class(self.predicted.labels()).argmax(axis=1)]

    @available_if(lambda self: self.names is not None and self.probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any) -> Floats:
        return self._by_class(self.predicted.values)

    @available_if(lambda self: self.names is not None and not self.probabilities)  # type: ignore[untyped-decorator]
    def decision_function(self, X: Any) -> Floats:
        values, _, margins = self.predicted
        table = self._by_class(values if margins is None else margins)
        return table[:, 1] if len(self.names) == 2 else table

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.estimator_type = "regressor" if self.names is None else "classifier"
        return tags
