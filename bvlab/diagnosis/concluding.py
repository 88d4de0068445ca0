"""Puts together what the fits have shown."""

import numpy as np
import pandas as pd

from bvlab.diagnosis import steps, suspects
from bvlab.diagnosis.comparison import comparison, excess
from bvlab.diagnosis.estimators import Reweighted
from bvlab.diagnosis.findings import Suspicions
from bvlab.diagnosis.leaks import find_leak
from bvlab.diagnosis.limits import WORTHWHILE, limit_of, terms_of
from bvlab.diagnosis.outlook import AT_FACTOR, ModelCurve, Outlook, beside, doubt_of, model_curve
from bvlab.diagnosis.pipelines import used_columns
from bvlab.diagnosis.remedies import Remedies, Remedy, ready_to_use, with_best_setting
from bvlab.diagnosis.result import Diagnosis
from bvlab.diagnosis.segments import most_uneven
from bvlab.diagnosis.source import Source
from bvlab.diagnosis.units import Units
from bvlab.learners import Sklearn
from bvlab.resampling.learning_curve import Trial
from bvlab.resampling.metrics import Metric

#: An error below this share of the baseline's is rounding.
_SOLVED = 1e-9
_MORE = {
    "rows": "Collect four times as many rows",
    "groups": "Collect four times as many groups",
    "time": "Use four times as long a history",
}


def is_solved(trial: Trial) -> bool:
    return trial.error <= _SOLVED * trial.held_out.mean(trial.held_out.baseline_losses())


def conclude(
    name: str, trials: dict[str, Trial], tried: Remedies | None, source: Source, alone: bool
) -> Diagnosis:
    """With `alone`, the forecast is for the named model even if a rival would overtake it."""
    own, solved = trials[name], is_solved(trials[name])
    data, metric = own.data, own.held_out.metric
    rivals = {other: trial for other, trial in trials.items() if other != name}
    references = tried.trials if tried else {}
    if isinstance(own.learner, Sklearn) and own.learner.pairwise:
        source = source._replace(features=source.features.iloc[:, :0])

    curves = {name: model_curve(own)}
    flexible = {tried.flexible: references[tried.flexible]} if tried and tried.flexible else {}
    for other, trial in (flexible | rivals).items():
        curves.setdefault(other, beside(model_curve(trial), trial, own))
    contenders = [name] if alone else [n for n in (name, *rivals) if not curves[n].too_short]
    spreads = {n: excess(trials[n].losses, own).se / (trials[n].error or 1) for n in contenders}
    outlook = Outlook.of({each: curves[each] for each in contenders}, spreads, len(data))
    outlook = outlook.solved() if solved else outlook
    doubt = doubt_of(own, curves[name])
    # A handful of rows can be fitted without a miss by luck.
    more_rows_help = "no" if solved and not doubt else outlook.answer(doubt)
    better_later = None if doubt and doubt.total else _better_later(curves, contenders, outlook)

    remedies = [*(tried.tried if tried else ()), *_better_rivals(rivals, own)]
    later = outlook.best[AT_FACTOR]
    collect = _MORE[source.unit] + ("" if later == name else f", and switch to {later}")
    gain, low, high = (float(each[AT_FACTOR]) for each in outlook.gain)
    next_steps = steps.ranked(remedies, own, (collect, gain, low, high))
    helpful = steps.helpful(next_steps, more_rows_help)
    if more_rows_help == "yes" and (helpful.kind == "other_model").any():
        # The steps have then said it all.
        better_later = None

    others = [*rivals.values(), *references.values()]
    terms = terms_of(own, curves[name], others, more_rows_help == "yes")
    improvable: bool | None = None
    latest_rows = _latest_rows(own)
    if better_later or latest_rows or (helpful.gain >= WORTHWHILE).any():
        improvable = True
    elif not doubt and (solved or (tried and next_steps.gain.max() < 2 * WORTHWHILE)):
        improvable = False
    # With no other model to bound the noise, a small variance leaves bias and noise open.
    if not (others or solved) and terms and terms.shares().variance < 0.25:
        improvable = None
    limited_by = limit_of(terms, improvable)
    favours_common_class = len(helpful) > 0 and isinstance(helpful.estimator.iloc[0], Reweighted)
    if doubt and doubt.total and doubt.about != "rise":
        limited_by = "unsure"
    elif favours_common_class:
        limited_by = "bias"

    over_constant = excess(own.held_out.baseline_losses(), own)
    seed_variance, variance = own.seed_variances()
    by_row = _by_row(own, source)
    return Diagnosis(
        model=name,
        setting=own.setting_label,
        loss_name=metric.name,
        limited_by=limited_by,
        next_steps=next_steps,
        more_rows_help=more_rows_help,
        learning_curve=_learning_curve(curves[name], metric),
        forecast=outlook.to_frame(metric.perfect),
        baseline_error=max(own.error + over_constant.mean, 0),
        beats_baseline=over_constant.low > 0,
        seed_variance=seed_variance,
        seed_share=seed_variance / variance if variance > 0 and not solved else 0.0,
        by_row=by_row,
        comparison=comparison(trials),
        remarks=(
            *source.reading_remarks,
            *data.remarks(own.learner),
            *(tried.remarks if tried else ()),
            *_savings(trials, source.n_folds),
        ),
        terms=terms,
        split_loss=metric.split_loss,
        row_loss=metric.loss,
        perfect=metric.perfect,
        units=_units(metric, curves[name].ahead.error),
        curves={each: curves[each] for each in curves if each in (*trials, better_later)},
        outlook=outlook,
        doubt=doubt,
        solved=solved,
        better_later=better_later,
        latest_rows=latest_rows,
        n_sampled=round(own.full[0].n_rows) if own.folds[0].sampled else None,
        n_folds=len(own.folds),
        favours_common_class=favours_common_class,
        source=source,
        suspicions=_suspicions(own, source, by_row, solved),
        uneven_column=most_uneven(by_row, source.features),
        one_fit=_one_fit(own, source),
    )


def _units(metric: Metric, error: float) -> Units:
    if metric.perfect is None:
        return Units.of_loss(metric.loss, error)
    return Units(metric.title, error, metric.perfect, share=metric.name == "error_rate")


def _learning_curve(curve: ModelCurve, metric: Metric) -> pd.DataFrame:
    measured = curve.measured
    variance = measured.variance if metric.splits else np.nan
    table = pd.DataFrame({name: getattr(measured, name) for name in ("rows", "error", "error_se")})
    return table.assign(
        variance=variance, bias2_noise=measured.error - variance, train_error=measured.train_error
    )


def _by_row(own: Trial, source: Source) -> pd.DataFrame:
    scorer, held_out = own.held_out.metric.scorer, own.held_out
    errors = [each.split_loss for each in own.full] if scorer else own.losses
    variances = [each.variance for each in own.halves]
    columns = {"error": held_out.by_row(errors), "variance": held_out.by_row(variances)}
    return pd.DataFrame(columns, source.row_index)


def _better_rivals(rivals: dict[str, Trial], own: Trial) -> list[Remedy]:
    return [
        Remedy(
            f"Switch to {name}",
            "other_model",
            ready_to_use(with_best_setting(trial), own.data),
            trial.losses,
        )
        for name, trial in rivals.items()
        if excess(trial.losses, own).mean < 0
    ]


def _better_later(
    curves: dict[str, ModelCurve], contenders: list[str], outlook: Outlook
) -> str | None:
    """Another model that would end far lower, and that gains more from the rows."""
    others = [name for name in curves if name not in contenders and not curves[name].too_short]
    if not others:
        return None
    name = min(others, key=lambda other: curves[other].later)
    gain, low, _ = (each[AT_FACTOR] for each in curves[name].ahead.gain)
    far_lower = curves[name].later < 0.85 * outlook.error.middle[AT_FACTOR]
    gains_more = low > 0 and gain > outlook.gain.middle[AT_FACTOR] + 0.1
    return name if far_lower and gains_more else None


def _latest_rows(own: Trial) -> int | None:
    if own.data.time is None:
        return None
    best = min(own.levels, key=lambda level: own.held_out.mean([each.loss for each in level]))
    difference = excess([each.loss for each in best], own)
    clear = difference.high < 0 and -difference.mean > WORTHWHILE * own.error
    return round(own.summary(best)["rows"]) if clear else None


def _suspicions(own: Trial, source: Source, by_row: pd.DataFrame, solved: bool) -> Suspicions:
    features = used_columns(own.learner, own.data, source.features)
    columns = pd.concat([source.features, source.others], axis=1)
    # A class's loss is bounded, and a good classifier's always lies in a few rows.
    losses = np.empty(0) if source.classes or solved else by_row.error.to_numpy()
    found = Suspicions(find_leak(features, own.data), None, None, suspects.extreme_rows(losses))
    if source.unit != "rows" or source.features.empty:
        return found
    groups = suspects.hidden_groups(columns, features, own.data)
    order = suspects.ordering_column(columns)
    if order is None and not found.leak:
        order = suspects.telling_order(features, own.data.targets)
    return found._replace(hidden_groups=groups, ordered_by=None if groups else order)


def _one_fit(own: Trial, source: Source) -> pd.DataFrame | None:
    """One fit along the only feature. Of several classes, it shows the rarest."""
    if source.features.shape[1] != 1:
        return None
    fitted, held, data = own.fits[0], own.folds[0].held[:250], own.data
    rows, output = np.r_[held, fitted.training_rows], int(data.targets.sum(axis=1).argmin())
    predictions = fitted.held_out[0].values[output, :250], fitted.training.values[output]
    x = source.features.iloc[:, 0].iloc[rows].reset_index(drop=True)
    table = pd.DataFrame({"x": x, "y": data.targets[output, rows], "fit": np.hstack(predictions)})
    table.attrs["class"] = data.labels[output] if data.labels else None
    return table.dropna() if x.notna().sum() > 1 else None


def _savings(trials: dict[str, Trial], n_splits: int) -> list[str]:
    """What a budget has left out."""
    remarks = []
    for name, trial in trials.items():
        fold = trial.folds[0]
        if fold.sampled:
            remarks.append(
                f"To save time, {name} is fitted to a sample of {fold.levels[0].n_rows:,.0f} rows "
                "at most, so with all the rows it may do better than its comparison shows."
            )
        elif len(trial.folds) < n_splits:
            remarks.append(
                f"To save time, {name} is scored on {len(trial.folds)} of the {n_splits} folds."
            )
    return remarks
