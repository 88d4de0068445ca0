"""From mathematics as people write it, such as `3x² + sin πx`, to Python's notation."""

import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from bvlab._core.arrays import Floats

CONSTANTS = {"pi": np.pi, "e": np.e}
_TRIGONOMETRIC = ("sin", "cos", "tan")
_OTHERS = "sinh cosh tanh sinc exp log log2 log10 sqrt cbrt abs sign floor ceil round"
FUNCTIONS: dict[str, Callable[..., Floats]] = {
    **{name: getattr(np, name) for name in (*_TRIGONOMETRIC, *_OTHERS.split())},
    **{arc + name: getattr(np, f"arc{name}") for arc in ("a", "arc") for name in _TRIGONOMETRIC},
    "ln": np.log,
    "sgn": np.sign,
    "min": np.minimum,
    "max": np.maximum,
}
_WORDS = ("and", "or", "not", "if", "else")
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
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
_LOWERED = str.maketrans(_RAISED, "0123456789-")


def to_python(text: str) -> str:
    """Raises ValueError for what it cannot read. The result is for a parser, never to be run."""
    return " ".join(_Rewriter(_tokens(text)).expression())


def _tokens(text: str) -> list[str]:
    text = re.sub(r"\\(left|right)|\b(np|numpy|math)\.", "", text.lower()).replace(r"\cdot", "*")
    text = re.sub(f"[{_RAISED}]+", lambda power: f"^({power[0].translate(_LOWERED)})", text)
    text = re.sub(r"^\s*(y|f|f\s*\(\s*x\s*\))\s*=(?!=)", "", text.translate(_SYMBOLS))
    if not re.search("min|max", text):
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    # A word may be several names run together, as in "sinx". But "sine" is no sin e.
    for word in re.findall(r"[^\W\d]+", text):
        names = pairwise(_TOKEN.findall(word))
        if _TOKEN.sub("", word) or any(a in FUNCTIONS and b == "e" for a, b in names):
            known = ", ".join(["x", *CONSTANTS, *FUNCTIONS])
            raise ValueError(f"{word!r} is not known. The names are {known}.")
    if stray := _TOKEN.sub("", text).strip():
        raise ValueError(f"{stray[0]!r} has no meaning here. The operators are + - * / ^ < >.")
    return _TOKEN.findall(text)


def _is_number(token: str) -> bool:
    return bool(re.fullmatch(_NUMBER, token))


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
            starts = token in ("(", "|", "x", *CONSTANTS, *FUNCTIONS) or _is_number(token)
            if after_operand and _is_number(token) and written[-1] != ")":
                raise ValueError(f"An operator is missing before {token}.")
            if starts and after_operand:
                written.append("*")
            written += self.operand() if starts else [self.rest.pop()]
            after_operand = starts

    def operand(self) -> list[str]:
        if not self.rest[-1]:
            raise ValueError("It ends too soon.")
        token = self.rest.pop()
        if token in ("(", "|"):
            return ["abs(" if token == "|" else "(", *self.expression(token.replace("(", ")")), ")"]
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
        return ["(", token, "(", *argument, ")", *power, ")"]

    def power(self) -> list[str]:
        return [self.rest.pop(), *self.operand()] if self.rest[-1] == "**" else []
