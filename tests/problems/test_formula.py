import pickle
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import cos, exp, pi, sin
from numpy.testing import assert_allclose

from bvlab.problems import formula

x = np.linspace(-0.99, 0.99, 40)
SPELLINGS = [
    (
        sin(pi * x),
        [
            "sin(pi*x)",
            "sin(πx)",
            "Sin(PI X)",
            "sin πx",
            "y = np.sin(np.pi*x)",
            r"$\sin\left(\pi x\right)$",
        ],
    ),
    (3 * x**2, ["3x^2", "3x²", "3*x**2", "f(x) = 3 · x^{2}", "03 x x", "(x^2)3"]),
    (abs(x) > 0.5, ["abs(x) > 0.5", "|x| ≥ 0,5", "x < -.5 or x > 1/2", "not -0.5 < x < 0.5"]),
    (-(x**2), ["-x^2", "−x²"]),
    (x * (1 - x), ["x(1-x)", "(x)(1 – x)", "x[1-x]"]),
    (2 * exp(-x), ["2e^-x", "2exp(-x)", "2e^(-x)"]),
    (0.002 * x, ["2e-3x"]),
    (x / 2, ["1/2x", "x÷2"]),
    (sin(2 * x) * cos(x), ["sin 2x cos x", "sin(2x)cos(x)", "sin2xcosx"]),
    (sin(x) ** 2, ["sin^2(x)", "sin²x", "sin(x)^2"]),
    (sin(x**2), ["sin x^2"]),
    (np.maximum(x, 0), ["max(0,x)", "x if x > 0 else 0", "x(x>0)"]),
    (abs(abs(x) - 0.5), ["||x| - 0.5|"]),
    (abs(x) ** 0.5, ["√|x|", "sqrt(abs(x))"]),
    (np.sign(x), ["(x>0) - (x<0)"]),
    (np.log(x + 2), ["ln(x+2)", "log(x+2)"]),
    (2, ["2"]),
]


@pytest.mark.parametrize(
    ("expected", "text"),
    [(y, text) for y, texts in SPELLINGS for text in texts],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_formula_is_read_as_people_write_it(expected, text):
    assert_allclose(pickle.loads(pickle.dumps(formula(text))).f(x[:, None]), expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sinn(x)", "'sinn' is not known. The names are x, pi, e, sin"),
        ("sine(x)", "'sine' is not known"),
        ("2t", "'t' is not known"),
        ("__import__('os')", "is not known"),
        ("x.real", "'real' is not known"),
        ("x!", "'!' has no meaning"),
        ("sin(x", "brackets"),
        ("x)", "brackets"),
        ("", "cannot be read"),
        ("x +* 2", "cannot be read"),
        ("x 1", "operator is missing"),
        ("sin", "ends too soon"),
        ("sin^-1(x)", "ambiguous"),
        ("max(x)", "two numbers"),
        ("sqrt(x)", "no value at x = -1"),
        ("1/x", "passes ±1,000,000 at x = 0"),
        ("tan(2x)", "at x = -0.7854|at x = 0.7854"),
        ("100x + 0.01/(x - 1/3)", "at x = 0.3333"),
        ("9^9^9^9", "passes"),
        ("x+" * 101, "200 characters"),
        ("(" * 90 + "x" + ")" * 90, "at most 30 brackets"),
        (None, "text must be"),
    ],
)
def test_a_bad_formula_is_told_why(text, message):
    with pytest.raises(ValueError, match=message):
        formula(text)


PIECES = [*"x2e.,+-*/^()|<= ", "sin", "max", "not", "if", "else", "√", "²", "pi", "1e999"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=8))
def test_any_text_gives_a_finite_function_or_a_value_error(text):
    heights = 0
    with suppress(ValueError):
        heights = formula(text).f(np.linspace(-1, 1, 5)[:, None])
    assert np.isfinite(heights).all()
