"""The first screen of a diagnosis as HTML, for the page and the report. `answer.css` styles it."""

from html import escape
from importlib.resources import files

import numpy as np

from bvlab.diagnosis import tables
from bvlab.diagnosis.findings import Findings
from bvlab.diagnosis.verdict import sentences
from bvlab.scene.palette import BIAS, NOISE, VARIANCE
from bvlab.scene.prose import coloured

STYLE = (files("bvlab.diagnosis") / "answer.css").read_text("utf-8")
_TERMS = (
    (VARIANCE, "its fit changes with the rows"),
    (BIAS, "a pattern that it misses"),
    (NOISE, "beyond every model tried"),
)


def verdict(found: Findings, goal: float | None) -> str:
    return "".join(
        f'<p class="{"bv-warning" if warns else ""}"><b>{escape(lead)}</b> {escape(rest)}</p>'
        for lead, rest, warns in sentences(found, goal)
    )


def terms_and_steps(found: Findings) -> str:
    """The error's parts and the next steps, as far as the table can tell them."""
    return _terms(found) + _steps(found)


def _terms(found: Findings) -> str:
    if not (shares := tables.term_shares(found)):
        return ""
    parts, key = [], []
    for (name, share), (colour, meaning) in zip(shares, _TERMS, strict=True):
        if share:
            parts.append(f'<span class="bv-{colour.name}" style="flex:{share}"></span>')
        key.append(f"<div>{coloured(f'{name} {share}%', colour)}: {meaning}</div>")
    return (
        '<div class="bv-terms"><span class="bv-title">What its error is made of</span>'
        f'<div class="bv-split">{"".join(parts)}</div>{"".join(key)}'
        f"<small>{escape(tables.terms_note(found))}</small></div>"
    )


def _steps(found: Findings) -> str:
    """The best step of each kind, and a clear one before one that is not."""
    steps, units = found.next_steps, found.units
    if len(steps) == 1:
        return ""
    clear = steps.index.isin(found.helpful_steps.index)
    shown = steps.assign(clear=clear).sort_values("clear", ascending=False, kind="stable")
    shown = shown.drop_duplicates("kind")
    if found.latest_rows or (found.doubt and found.more_rows_help == "unsure"):
        shown = shown[shown.kind != "more_rows"]
    gains = shown[["gain", "gain_low", "gain_high"]].map(units.improvement, error=found.error)
    # A step that does great harm must not flatten the others.
    right = max(gains.gain_high.max(), units.improvement(0.1, found.error))
    left = float(np.clip(gains.gain_low.min(), -right, 0))
    places = 100 * (gains.clip(left, right) - left) / (right - left)
    zero, rows = -100 * left / (right - left), []
    for (_, step), (gain, low, high) in zip(shown.iterrows(), places.to_numpy(), strict=True):
        spans = (min(zero, gain), max(zero, gain)), (low, high)
        bar = "".join(f'<span style="left:{a:.1f}%;right:{100 - b:.1f}%"></span>' for a, b in spans)
        rows.append(
            f'<tr class="{"" if step.clear else "bv-unclear"}"><td>{escape(step.step)}</td>'
            f'<td><div class="bv-gain">{bar}<span style="left:{zero:.1f}%"></span></div></td>'
            f"<td>{units.gain(step.gain, found.error)}</td></tr>"
        )
    direction = "Rise" if units.rises else "Fall"
    return (
        f'<span class="bv-title">Next steps, by their gain</span><table><tbody>{"".join(rows)}'
        f"</tbody></table><small>{direction} in the {escape(units.title)}, with a 90% interval. "
        "Grey: not recommended.</small>"
    )
