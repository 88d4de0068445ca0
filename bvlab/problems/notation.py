"""From mathematics as people write it, such as `3x² + sin πx`, to Python's notation."""

import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from itertools import pairwise

import numpy as np

from bvlab._core.arrays import Floats

CONSTANTS = {"pi": np.pi, "e": np.e}
_TRIGONOMETRIC = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_OTHERS = "sinc exp log log2 log10 sqrt cbrt abs sign floor ceil round"
FUNCTIONS: dict[str, Callable[..., Floats]] = {
    **{name: getattr(np, name) for name in (*_TRIGONOMETRIC, *_OTHERS.split())},
    **{arc + name: getattr(np, f"arc{name}") for arc in ("a", "arc") for name in _TRIGONOMETRIC},
    "ln": np.log,
    "sgn": np.sign,
    "min": np.minimum,
    "max": np.maximum,
}
_WORDS = ("and", "or", "not", "if", "else", "frac", "root")
_NAMES = sorted({"x", *CONSTANTS, *FUNCTIONS, *_WORDS}, key=len, reverse=True)
_NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?"
_TOKEN = re.compile(rf"{_NUMBER}|{'|'.join(_NAMES)}|\*\*|[<>=!]=|[-+*/%<>(),|]", re.ASCII)
_SYMBOLS = str.maketrans(
    {"π": " pi ", "√": " sqrt ", "^": "**", "≤": "<=", "≥": ">=", "≠": "!=", "÷": "/"}
    | dict.fromkeys("−–", "-")
    | dict.fromkeys("×·⋅", "*")
    | dict.fromkeys("[{", "(")
    | dict.fromkeys("]}", ")")
    | dict.fromkeys("$\\", " ")
)
#: LaTeX and NumPy, by regular expression. Without braces, a LaTeX command takes one digit.
_SPELLINGS = {
    r"\\(left|right|[,;!])|\b(np|numpy|math)\.": " ",
    r"\\(?:mathrm|operatorname|text)\s*\{(\w+)\}": r" \1 ",
    r"\\(cdot|times)": "*",
    r"\\[dt]frac": r"\\frac",
    r"\\frac\s*(\d)": r"\\frac{\1}",
    r"(\\frac\s*\{[^{}]*\}|\\sqrt)\s*(\d)": r"\1{\2}",
    r"\\sqrt\s*\[": "root[",
    r"log_\{?(2|10)\}?": r"log\1 ",
    r"\\leq?\b": "<=",
    r"\\geq?\b": ">=",
    r"\\l(floor|ceil)": r"\1(",
    r"\\r(floor|ceil)": ")",
}
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_LOWERED = str.maketrans(_RAISED, "0123456789-")


def real_power(base: Floats, exponent: Floats) -> Floats:
    """A negative number has a real odd root, as in x^(1/3)."""
    if exponent.ndim == 0 and np.isfinite(exponent):
        ratio = Fraction(float(exponent)).limit_denominator(99)
        if ratio.denominator % 2 and ratio.denominator > 1 and abs(ratio - exponent.item()) < 1e-12:
            return np.sign(base) ** (ratio.numerator % 2) * np.abs(base) ** exponent
    return np.power(base, exponent)


def _ambiguous(*readings: list[str]) -> ValueError:
    first, second = ("".join(tokens).replace("**", "^") for tokens in readings)
    return ValueError(f"It could mean two things. Type {first} or {second}.")


def to_python(text: str) -> str:
    """Raises ValueError for what it cannot read. The result is for a parser, never to be run."""
    return " ".join(_Rewriter(_tokens(text)).expression())


def _tokens(text: str) -> list[str]:
    text = re.sub(f"[{_RAISED}]+", lambda power: f"^({power[0].translate(_LOWERED)})", text)
    text = unicodedata.normalize("NFKC", text).lower()
    if "cases" in text:
        raise ValueError("Type cases as in: x^2 if x > 0 else 0.")
    for pattern, plain in _SPELLINGS.items():
        text = re.sub(pattern, plain, text)
    text = re.sub(r"^\s*(y|f|[a-z]\s*\(\s*x\s*\))\s*=(?!=)", "", text.translate(_SYMBOLS))
    text = re.sub(r"(\d+),(\d+)", _decimal_comma, text)
    # A word may be several names run together, as in "sinx". But "sine" is no sin e.
    for word in re.findall(r"[^\W\d]+", text):
        names = pairwise(_TOKEN.findall(word))
        if _TOKEN.sub("", word) or any(a in FUNCTIONS and b == "e" for a, b in names):
            known = ", ".join(["x", *CONSTANTS, *FUNCTIONS])
            raise ValueError(f"{word!r} is not known. The names are {known}.")
    if stray := _TOKEN.sub("", text).strip():
        raise ValueError(f"{stray[0]!r} has no meaning here. The operators are + - * / ^ < >.")
    return _TOKEN.findall(text)


def _decimal_comma(found: re.Match[str]) -> str:
    """A comma between digits is a decimal point, unless it parts a function's two numbers."""
    calls: list[str] = []
    for bracket in re.finditer(r"(min|max|log)?\s*\(|\)", found.string[: found.start()]):
        calls = calls[:-1] if bracket[0] == ")" else [*calls, bracket[1]]
    whole, rest = found.groups()
    if calls[-1:] == ["log"]:
        raise _ambiguous(
            *([found.string.replace(found[0], whole + each + rest).strip()] for each in (", ", "."))
        )
    return found[0] if calls[-1:] in (["min"], ["max"]) else f"{whole}.{rest}"


def _is_number(token: str) -> bool:
    return bool(re.fullmatch(_NUMBER, token))


def _check_product(written: list[str], factor: str) -> None:
    """Refuses a factor that could belong to the exponent or the divisor before it: e^2x, x/2pi."""
    if factor not in ("x", *CONSTANTS) or written[-1] in ("x", ")"):
        return
    before = written[:-1]
    last = [before.pop(), written[-1]] if before[-1:] == ["-"] else written[-1:]
    left, operator = ["", "", *before][-2:]
    exponent = operator == "**" and (left == "e" or _is_number(left))
    # 1/2x is half of x: the other reading has no value at 0.
    divisor = operator == "/" and not (_is_number(left) and factor == "x")
    if exponent or divisor:
        start = ["(…)" if left == ")" else left, operator]
        raise _ambiguous([*start, "(", *last, "*", factor, ")"], [*start, *last, "*", factor])


class _Rewriter:
    """Puts in the products and brackets that people leave out. Python's parser does the rest."""

    def __init__(self, tokens: list[str]) -> None:
        self.rest = ["", *reversed(tokens)]

    def expression(self, end: str = "") -> list[str]:
        written: list[str] = []
        after_operand = False
        while True:
            token = self.rest[-1]
            # A bar closes only after an operand; anywhere else it opens.
            if token == end and (after_operand or end != "|"):
                self.rest.pop()
                return written
            if token in ("", ")"):
                raise ValueError("Its brackets or bars do not match.")
            starts = token in ("(", "|", "x", "frac", "root", *CONSTANTS, *FUNCTIONS) or _is_number(
                token
            )
            if after_operand and _is_number(token) and written[-1] != ")":
                raise ValueError(f"An operator is missing before {token}.")
            if starts and after_operand:
                _check_product(written, token)
                written.append("*")
            written += self.operand() if starts else [self.rest.pop()]
            after_operand = starts

    def operand(self) -> list[str]:
        if not self.rest[-1]:
            raise ValueError("It ends too soon.")
        token = self.rest.pop()
        if token in ("(", "|"):
            return ["abs(" if token == "|" else "(", *self.expression(token.replace("(", ")")), ")"]
        if token == "frac":
            return ["(", *self.operand(), "/", *self.operand(), ")"]
        if token == "root":
            degree = self.operand()
            return ["(", *self.operand(), "**", "(", "1", "/", *degree, ")", ")"]
        if token not in FUNCTIONS:
            return [token.lstrip("0").rjust(1, "0") if token.isdigit() else token]
        power = self.power()
        if power and "-" in power:
            raise ValueError(
                f"A negative power of {token} is ambiguous: divide, or name its inverse."
            )
        if self.rest[-1] == "(":
            return ["(", token, *self.operand(), *power, ")"]
        # Without brackets it takes the product that follows, as in "sin 2x".
        argument = [*self.operand(), *self.power()]
        while self.rest[-1] in ("x", *CONSTANTS):
            argument += ["*", *self.operand(), *self.power()]
        operator, after = self.rest[-1], self.rest[max(len(self.rest) - 2, 0)]
        if operator in ("*", "/") and (after in ("x", *CONSTANTS) or _is_number(after)):
            call = [token, "(", *argument]
            raise _ambiguous([*call, operator, after, ")"], [*call, ")", operator, after])
        return ["(", token, "(", *argument, ")", *power, ")"]

    def power(self) -> list[str]:
        return [self.rest.pop(), *self.operand()] if self.rest[-1] == "**" else []
