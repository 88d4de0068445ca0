"""Words and numbers for live text. Everything returned is HTML."""

import math
from functools import lru_cache
from html import escape
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from bvlab._core.arrays import NEGLIGIBLE
from bvlab.scene.frames import Phrases, Pick
from bvlab.scene.palette import BIAS, INK, NOISE, VARIANCE, Colour


def coloured(text: str, colour: Colour) -> str:
    return f'<b class="bv-{colour.name}">{escape(text)}</b>'


MISSING = "–"
#: From here on, a number is given to three digits.
HUGE = 1e7
#: Said of an unsettled term, on a page.
TOO_LOW = "likely too low"
BIAS2_WORD = coloured("bias²", BIAS)
VARIANCE_WORD = coloured("variance", VARIANCE)
NOISE_WORD = coloured("noise", NOISE)


def if_unsettled(unsettled: bool) -> str:
    """A remark to end a sentence with."""
    remark = " Rare, extreme fits likely make the variance higher still."
    return remark if unsettled else ""


def decimals_for(typical: float) -> int:
    """Decimal places that show about three digits of a typical value."""
    if typical < NEGLIGIBLE:
        return 3
    return int(np.clip(2 - math.floor(math.log10(typical * 1.5)), 0, 26)) + (0.6 < typical < 7)


def decimals_to_read(length: float) -> int:
    """Decimal places that tell apart about a hundred places along an axis of that length."""
    return max(2 - math.floor(math.log10(length)), 0)


@lru_cache(20_000)
def number(value: float, decimals: int = 3) -> str:
    if math.isnan(value):
        return MISSING
    if abs(value) >= HUGE:
        return three_digits(value)
    return (f"{value:z.4g}" if decimals > 6 else f"{value:z,.{decimals}f}").replace("-", "−")


def three_digits(value: float) -> str:
    """With a power of ten if need be, as in 3.4e7."""
    return f"{value:z.3g}".replace("e+0", "e").replace("e+", "e").replace("-", "−")


def rough(value: float) -> str:
    return f"{value:,.0f}" if 100 <= value < 1e6 else three_digits(value)


def numbers(values: ArrayLike, decimals: int) -> list[str]:
    return [number(value, decimals) for value in np.asarray(values, float).tolist()]


def live(table: ArrayLike, decimals: int, *by: str, before: str = "") -> Pick:
    """Numbers as text, with an axis of the table for each named control."""
    array = np.asarray(table, float)
    distinct, which = np.unique(array.round(decimals), return_inverse=True)
    texts = numbers(distinct, decimals)
    if before:
        texts = [before + text if text != MISSING else "" for text in texts]
    return Pick(Phrases(texts, which.reshape(array.shape)), *by)


def term(name: str, value: Any, colour: Colour = INK) -> list[Any]:
    """A name with its number, as parts of an equation."""
    opening = f'<span class="bv-term bv-{colour.name}" data-term="{escape(name)}">'
    return [f"{opening}{escape(name)} <b>", value, "</b></span>"]


def added(*terms: list[Any]) -> list[Any]:
    return [part for each in terms for part in (" <i>+</i> ", *each)][1:]


def aside(*parts: Any) -> list[Any]:
    return [" <small>", *parts, "</small>"]


def percent(share: float) -> str:
    if 0.995 <= share < 1:
        return "over 99%"
    return "under 1%" if 0 < share <= 0.005 else f"{share:.0%}"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count} {noun}s"
