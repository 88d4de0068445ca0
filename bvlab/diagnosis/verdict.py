"""A diagnosis in a few sentences, the most urgent first. They are plain text."""

import math
from typing import Any, NamedTuple

from pandas.api import types

from bvlab._core.arrays import Ints
from bvlab.diagnosis.comparison import TIED
from bvlab.diagnosis.findings import Findings
from bvlab.diagnosis.limits import WORTHWHILE
from bvlab.diagnosis.outlook import AT_FACTOR, FACTOR, REACH
from bvlab.diagnosis.units import quoted, signed_percent
from bvlab.scene import prose

#: The share of the error from which the seed's part of the variance is worth a word.
_LARGE_SEED_VARIANCE = 0.1
_NAMED = 5
_MOSTLY = 2 / 3
_MORE = {
    "rows": "four times as many",
    "groups": "four times as many, from new groups,",
    "time": "four times as long a history",
}


class Sentence(NamedTuple):
    lead: str
    rest: str
    #: Whether it is a reason not to trust the rest.
    warns: bool = False

    def __str__(self) -> str:
        return f"{self.lead} {self.rest}"


def sentences(found: Findings, goal: float | None = None) -> list[Sentence]:
    """`goal` is an error to reach."""
    warnings = _leak, _hidden_groups, _order, _extreme_rows
    answers = _limit, _best_step, _more_rows, _better_later, _today, _seed
    written = [write(found) for write in (*warnings, *answers)]
    return list(filter(None, [*written, None if goal is None else _goal(found, goal)]))


def row_names(found: Findings, positions: Ints) -> list[str]:
    """Their index, unless that is text, which may well be private."""
    index = found.by_row.index
    numbered = types.is_integer_dtype(index) and index.is_unique
    return [str(index[position] if numbered else position) for position in positions]


def joined(names: list[str], most: int = _NAMED) -> str:
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _leak(found: Findings) -> Sentence | None:
    if not (leak := found.suspicions.leak):
        return None
    names = joined([quoted(name) for name in leak.columns])
    if leak.how == "counter":
        rest = (
            f"column {names} only counts the rows, and they are sorted by the target. "
            "Drop it before you trust the rest."
        )
        return Sentence("Likely a leak:", rest, True)
    if leak.how == "together":
        finding = f"columns {names} together give the target exactly"
    elif len(leak.columns) == 1:
        finding = f"column {names} alone nearly gives the target away"
    else:
        finding = f"columns {names} each nearly give the target away"
    advice = "Drop what is not known at the time of prediction before you trust the rest."
    return Sentence("Likely a leak:", f"{finding}. {advice}", True)


def _hidden_groups(found: Findings) -> Sentence | None:
    if not (groups := found.suspicions.hidden_groups):
        return None
    rise = groups.ratio**0.5 if found.units.root else groups.ratio
    return Sentence(
        f"The rows come in groups, by {quoted(groups.column)}:",
        f"a test model erred {signed_percent(rise - 1)} more on values of it that it had not seen. "
        "If you will predict for new ones, make it the group column.",
        True,
    )


def _order(found: Findings) -> Sentence | None:
    if (column := found.suspicions.ordered_by) is None:
        return None
    return Sentence(
        f"The rows are in order of {quoted(column)},",
        "and were shuffled here. To predict for later or new values of it, make it the time or "
        "group column: the error may then be much higher.",
        True,
    )


def _extreme_rows(found: Findings) -> Sentence | None:
    rows, errors = found.suspicions.extreme_rows, found.by_row.error
    if not len(rows):
        return None
    carry = "One row carries" if len(rows) == 1 else f"{len(rows):,} rows carry"
    return Sentence(
        f"{carry} {prose.percent(errors.iloc[rows].sum() / errors.sum())} of the error,",
        f"at index {joined(row_names(found, rows))}. Check for mistakes there first.",
        True,
    )


def _doubt(found: Findings) -> str:
    """Why the table cannot tell."""
    assert found.doubt
    about, number, _ = found.doubt
    if about == "class":
        counts = found.source.y.value_counts()
        rows = "1 row is" if number == 1 else f"{number} rows are"
        if len(counts) > 2:
            return f"only {rows} outside class {quoted(counts.index[0])}, too few to tell"
        return f"only {rows} of class {quoted(counts.index[1])}, too few of that class to tell"
    return {
        "rows": f"{number:,} rows are too few to measure a learning curve of this model",
        "classes": f"it was fitted to about {number} rows of a class, too few to tell",
        "groups": f"{number:,} groups are too few to tell",
        "budget": f"the budget allowed fits to only {number:,} rows, too few to tell",
        "rise": "the error rose at the largest size, as it does before a peak",
    }[about]


def _limit(found: Findings) -> Sentence:
    name = found.name
    if found.solved and found.limited_by != "unsure":
        return Sentence(f"Nothing limits {name}:", "no error is left to remove.")
    if found.limited_by == "unsure":
        if found.doubt:
            why = _doubt(found)
        elif len(found.next_steps) == 1:
            why = "its variance is small, and bias cannot be told from noise without other models"
        else:
            why = "something may do better, but no large gain is clear on these rows"
        return Sentence(f"Cannot tell what limits {name}:", f"{why}.")
    lead, rest = {
        "variance": (
            "Variance limits",
            "its fit depends too much on which rows it happened to get",
        ),
        "bias": ("Bias limits", "it misses a pattern in the data"),
        "both": (
            "Bias and variance both limit",
            "it misses a pattern, and its fit depends on which rows it happened to get",
        ),
        "noise": (
            "Noise limits",
            "most of its error is beyond every model that was tried, so a large gain would take "
            "new columns",
        ),
    }[found.limited_by]
    if found.latest_rows and found.limited_by == "bias":
        rest = "it misses a change over time"
    elif found.favours_common_class:
        rest = f"it predicts a rare class too seldom for the {found.units.title}"
    elif found.limited_by != "noise" and found.terms and found.terms.shares().noise > _MOSTLY:
        rest += ". Most of its error may still be noise, which no remedy removes"
    return Sentence(f"{lead} {name}:", f"{rest}.")


def _change(found: Findings, gain: float, low: float, high: float) -> str:
    """Such as "cut the typical miss from 5.0 to about 4.0, by 20% (90% interval 10% to 30%)"."""
    units, error = found.units, found.error
    verb = (
        ("raise" if units.rises else "cut") if gain >= 0 else ("lower" if units.rises else "raise")
    )
    before, after = units.text(error), units.text(error * (1 - gain))
    if gain < 0 < high or before == after:
        ends = " to ".join(
            sorted((units.text(error * (1 - end)) for end in (low, high)), key=_size)
        )
        return f"take the {units.title} from {before} to about {after} (90% interval {ends})"
    if gain < 0:
        return f"{verb} the {units.title} from {before} to about {after}"
    return (
        f"{verb} the {units.title} from {before} to about {after}, by {units.gain(gain, error)} "
        f"(90% interval {units.interval(low, high, error)})"
    )


def _size(text: str) -> float:
    return float(text.replace(",", "").replace("−", "-").rstrip("%"))


def _best_step(found: Findings) -> Sentence | None:
    tried = found.next_steps[found.next_steps.kind != "more_rows"]
    helpful = found.helpful_steps[found.helpful_steps.kind != "more_rows"]
    if tried.empty:
        return None
    if helpful.empty:
        rows_help = found.more_rows_help == "yes" or found.latest_rows
        lead = "No change to the model helps:" if rows_help else "Nothing that was tried helps:"
        lead = "No change to the model helps yet:" if found.better_later else lead
        if tried.gain.max() > 2 * WORTHWHILE:
            lead = "No change to the model clearly helps:"
        return Sentence(lead, f"none of {prose.counted(len(tried), 'change')} shows a clear gain.")
    step, _, gain, low, high, _ = helpful.iloc[0]
    price = " It also raises more false alarms." if found.favours_common_class else ""
    return Sentence(f"{step}:", f"that would {_change(found, gain, low, high)}.{price}")


def _more_rows(found: Findings) -> Sentence:
    if found.solved and found.more_rows_help == "no":
        return Sentence(
            "More rows would not help.",
            "If an exact fit is a surprise, check whether some columns give the target away.",
        )
    gain, low, high = (float(found.forecast[f"gain{end}"][FACTOR]) for end in ("", "_low", "_high"))
    would = f"{_MORE[found.source.unit]} would {_change(found, gain, low, high)}."
    if found.more_rows_help == "yes":
        later = found.outlook.best[AT_FACTOR]
        lead = "More rows would help" + ("" if later == found.model else f", with {later}")
        return Sentence(f"{lead}:", would)
    if found.doubt and found.more_rows_help == "unsure":
        if found.limited_by == "unsure":
            return Sentence("Cannot tell whether more rows would help,", "for the same reason.")
        return Sentence("Cannot tell whether more rows would help:", f"{_doubt(found)}.")
    curve, units = found.learning_curve.set_index("rows").error, found.units
    if found.latest_rows:
        return Sentence(
            "More rows would not help, since older rows hurt:",
            f"train on only the latest {found.latest_rows:,}, with which the {units.title} was "
            f"{units.text(curve[found.latest_rows])}.",
        )
    if found.more_rows_help == "unsure":
        if found.source.unit == "time" and curve.min() < (1 - WORTHWHILE) * found.error:
            would += (
                f" Older rows may even hurt: with only the latest {curve.idxmin():,} it was "
                f"{units.text(curve.min())}, though that may be luck."
            )
        elif found.source.unit == "time":
            would += " Older rows help only if the table has not changed since."
        return Sentence("Unsure whether more rows would help:", would)
    return Sentence(f"More rows would not help{' much' if high > 0 else ''}:", would)


def _better_later(found: Findings) -> Sentence | None:
    if not (name := found.better_later):
        return None
    who = name if name in found.comparison.index else "A more flexible model"
    if name not in found.comparison.index and found.limited_by == "variance":
        who = "Another model"
    units = found.units
    return Sentence(
        f"{who} would gain far more from them:",
        f"with four times the rows, {'it' if who == name else name} would reach about "
        f"{units.text(found.curves[name].later)}.",
    )


def _today(found: Findings) -> Sentence:
    units, target = found.units, found.source.target
    # Too small a sample says only how the model does on that sample.
    unknown = found.doubt and found.doubt.about == "budget"
    error = found.learning_curve.error.iloc[-1] if unknown else found.error
    own, base = units.text(error), units.text(found.baseline_error)
    measure = f"its {units.title} is {own}"
    if units.root:
        name = "the target" if target is None else quoted(target)
        measure = f"it typically misses {name} by {own} (root mean square)"
    rows = f"{found.n_sampled:,} of your" if unknown else "your"
    rest = (
        f"with {rows} {found.n_rows:,} rows, {measure}, against {base} for ignoring the features."
    )
    if found.n_sampled and not unknown:
        rest += f" That is estimated from fits to a sample of {found.n_sampled:,}."
    rest += _rank(found)
    ratio = found.error / (found.baseline_error or 1)
    if found.beats_baseline:
        return Sentence("Today:", rest)
    if ratio > 1.2:
        skewed = " Class weights or overconfidence can do that to a model that ranks well."
        of_chances = found.loss_name in ("brier", "log")
        return Sentence("Worse than ignoring the features:", rest + (skewed if of_chances else ""))
    return Sentence(
        "No clear signal yet:" if ratio > 0.8 else "Today, though the splits disagree:", rest
    )


def _rank(found: Findings) -> str:
    calls: Any = found.comparison.call
    if len(calls) == 1 or calls.index[0] != found.model:
        return ""
    tied = list(calls.index[calls == TIED])
    close = f", too close to call against {joined(tied)}" if tied else ""
    return f" It is the best of {len(calls)} models compared{close}."


def _seed(found: Findings) -> Sentence | None:
    error = found.curves[found.model].measured.split_error[-1]
    if found.solved or not found.seed_variance > _LARGE_SEED_VARIANCE * error:
        return None
    share = "most" if found.seed_share > 0.9 else prose.percent(found.seed_share)
    return Sentence(
        f"Its own seed causes {share} of its variance:",
        "averaging fits with several seeds removes that, with no new rows.",
    )


def about_rows(rows: float) -> str:
    """A number of rows, rounded to two digits."""
    return f"{round(rows, 1 - math.floor(math.log10(rows))):,.0f}"


def _goal(found: Findings, goal: float) -> Sentence:
    rows, low, high = found.outlook.rows_for(goal)
    aim = f"{found.units.title} {found.units.as_typed(goal)}"
    if goal < 0:
        return Sentence(
            f"Your goal, {aim}, cannot be met:", f"{found.units.as_typed(0)} is perfect."
        )
    if found.error <= goal:
        return Sentence(f"Your goal, {aim}, is met", "with the rows that you have.")
    changes = found.helpful_steps[found.helpful_steps.kind != "more_rows"]
    reached = (found.error * (1 - changes.gain) <= goal).any()
    step = " A change that was tried would likely reach it with today’s rows." if reached else ""
    if found.doubt and found.doubt.total:
        return Sentence(f"Cannot tell how many rows your goal, {aim}, takes:", f"{_doubt(found)}.")
    if math.isinf(rows):
        luck = ""
        if found.n_rows < low < math.inf:
            luck = f" Only on the most hopeful forecast would {about_rows(low)} rows do."
        return Sentence(
            f"Your goal, {aim}, is out of reach by rows alone:",
            f"{REACH} times the rows would likely not be enough.{luck}{step}",
        )
    most = "out of reach" if math.isinf(high) else about_rows(high)
    return Sentence(
        f"Your goal, {aim}, takes about {about_rows(rows)} rows",
        f"(90% range: from {about_rows(low)} to {most}).{step}",
    )
