"""A problem from a typed formula, which is parsed and never executed."""

import ast
from collections.abc import Callable
from functools import lru_cache, reduce
from itertools import pairwise
from typing import Any

import numpy as np

from bvlab._core.arrays import Floats
from bvlab.problems.mathml import mathml
from bvlab.problems.notation import CONSTANTS, FUNCTIONS, real_power, to_python
from bvlab.problems.regression import Regression

MAX_CHARACTERS = 200
MAX_HEIGHT = 1e6
_MAX_DEPTH = 30
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    **{ast.Add: np.add, ast.Sub: np.subtract, ast.Mult: np.multiply, ast.Div: np.divide},
    **{ast.Pow: real_power, ast.Mod: np.mod, ast.USub: np.negative, ast.UAdd: np.positive},
    **{ast.Lt: np.less, ast.LtE: np.less_equal, ast.Gt: np.greater, ast.GtE: np.greater_equal},
    **{ast.Eq: np.equal, ast.NotEq: np.not_equal},
    **{ast.And: np.logical_and, ast.Or: np.logical_or, ast.Not: np.logical_not},
}
_UNREADABLE = "It cannot be read. Try something like sin(pi*x), 3x^2 or abs(x) > 0.5."


def formula(text: str, noise: float = 0.3, inputs: str = "uniform") -> Regression:
    """A regression problem whose truth is a formula in x, for x from −1 to 1.

    Parameters
    ----------
    text : str
        As people write it, such as "sin(pi*x)", "3x^2" or "abs(x) > 0.5". A comparison is 1 where
        it holds, and 0 elsewhere. It must be finite, and within ±1,000,000.
    noise : float, default=0.3
        The standard deviation of the Gaussian noise.
    inputs : {"uniform", "grid"}, default="uniform"
        Random inputs, or the same evenly spaced ones in every dataset.

    Returns
    -------
    Regression

    Examples
    --------
    >>> from bvlab import learners, problems, simulate
    >>> simulate(problems.formula("3x^2 - 1", noise=0.3), learners.Polynomial(range(6))).best
    2
    """
    if not isinstance(text, str):
        raise ValueError(f'text must be a formula in x, such as "sin(pi*x)"; got {text!r}.')
    if inputs not in ("uniform", "grid"):
        raise ValueError(f'inputs must be "uniform" or "grid"; got {inputs!r}.')
    return Regression(_checked(text), noise, inputs=inputs)


def typeset(text: str) -> str:
    """The formula as it is read, in MathML. Raises ValueError if it cannot be used."""
    return mathml(_checked(text).tree)


class FormulaError(ValueError):
    """A formula that passed its checks has failed between the points at which it was tried."""


class _Formula:
    def __init__(self, text: str) -> None:
        if max(np.cumsum([(c in "([{") - (c in ")]}") for c in text + " "])) > _MAX_DEPTH:
            raise ValueError(f"It may have at most {_MAX_DEPTH} brackets inside each other.")
        try:
            self.tree = ast.parse(to_python(text), mode="eval").body
        except SyntaxError:
            raise ValueError(_UNREADABLE) from None

    def __call__(self, X: Floats) -> Floats:
        y = self.heights(X[:, 0])
        if not np.isfinite(y).all():
            raise FormulaError(f"The formula has no value at x = {X[~np.isfinite(y), 0][0]:z.6g}.")
        return y

    def heights(self, x: Floats) -> Floats:
        """A hole, as sin(x)/x has at 0, is filled where its two sides meet."""
        with np.errstate(all="ignore"):
            y = np.array(np.broadcast_to(_value(self.tree, x), len(x)))
            if (holes := np.isnan(y)).any():
                left, right = (_value(self.tree, x[holes] + step) for step in (-1e-5, 1e-5))
                meet = np.isclose(left, right, rtol=1e-3, atol=1e-3)
                y[holes] = np.where(meet, (left + right) / 2, np.nan)
        return y


@lru_cache(256)
def _checked(text: str) -> _Formula:
    if len(text) > MAX_CHARACTERS:
        raise ValueError(f"A formula may have {MAX_CHARACTERS} characters; this has {len(text):,}.")
    try:
        function = _Formula(text)
        _check_finite(function)
    except ValueError as error:
        raise ValueError(f"The formula “{text}” cannot be used. {error}") from None
    return function


def _check_finite(function: _Formula) -> None:
    """A pole can lie between the points, so this closes in on the sharpest bend."""
    x = np.arange(-2000, 2001) / 2000
    for _ in range(5):
        y = function.heights(x)
        if (bad := np.flatnonzero(~(np.abs(y) <= MAX_HEIGHT))).size:
            fault = "has no value" if np.isnan(y[bad[0]]) else f"passes ±{MAX_HEIGHT:,.0f}"
            raise ValueError(f"It {fault} at x = {x[bad[0]]:z.4g}, and x runs from −1 to 1.")
        bend = np.abs(np.diff(y, 2)).argmax()
        x = np.linspace(x[bend], x[bend + 2], 200)


def _value(node: ast.AST, x: Floats) -> Floats:
    def applied(operation: Callable[..., Any], *parts: ast.AST) -> Floats:
        return np.asarray(operation(*(_value(part, x) for part in parts)), float)

    match node:
        case ast.Constant(int() | float() as number):
            return np.array(float(number))
        case ast.Name(name) if name == "x" or name in CONSTANTS:
            return x if name == "x" else np.array(CONSTANTS[name])
        case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
            return applied(_OPERATORS[type(op)], operand)
        case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
            return applied(_OPERATORS[type(op)], left, right)
        case ast.BoolOp(op, values):
            return applied(lambda *parts: reduce(_OPERATORS[type(op)], parts), *values)
        case ast.Compare(left, ops, others):
            pairs = zip(ops, pairwise(_value(part, x) for part in (left, *others)), strict=True)
            return np.asarray(
                reduce(np.logical_and, (_OPERATORS[type(op)](*sides) for op, sides in pairs)), float
            )
        case ast.IfExp(test, body, otherwise):
            return applied(np.where, test, body, otherwise)
        case ast.Call(ast.Name("log"), [number, base], []):
            return applied(lambda number, base: np.log(number) / np.log(base), number, base)
        case ast.Call(ast.Name(name), arguments, []) if name in FUNCTIONS:
            if len(arguments) != 1 + (name in ("min", "max")):
                raise ValueError(
                    f"{name} takes {'two numbers' if name in ('min', 'max') else 'one number'}."
                )
            return applied(FUNCTIONS[name], *arguments)
    raise ValueError(_UNREADABLE)
