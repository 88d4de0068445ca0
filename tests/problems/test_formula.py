import pickle
import re
from contextlib import suppress
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy import cos, exp, pi, sin
from numpy.testing import assert_allclose

from bvlab.problems import formula
from bvlab.problems.formula import typeset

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
    (exp(x) / 2, [r"\frac12 e^x", r"\frac{1}2\,\mathrm{e}^{x}", r"\tfrac 1 2 e^x"]),
    (2**0.5 * x, [r"\sqrt2x"]),
    (np.log2(x + 2), [r"\log_2(x+2)", r"\log_{2}\left(x+2\right)"]),
    (x <= 0, [r"x \leq 0", r"0 \ge x"]),
    (np.floor(2 * x) * np.sign(x), [r"\lfloor 2x\rfloor \operatorname{sgn}(x)"]),
    (np.cbrt(x), [r"\sqrt[3]{x}", "x^(1/3)", r"x^{\frac{1}{3}}"]),
    (np.cbrt(x) ** 2, ["x^(2/3)"]),
    (1 / (1 + 25 * x**2), [r"\frac{1}{1+25x^2}", r"\dfrac{1}{1+25x^2}"]),
    (2 * x, [r"2\times x"]),
    (sin(x) / x, ["sin(x)/x"]),
    (0.5 * np.maximum(x, 0), ["0,5*max(0,x)"]),
    (np.arcsinh(x), ["asinh(x)", "arcsinh x"]),
    (x**2, ["g(x)=x^2", "𝑥²"]),
    (np.log10(x + 2), ["log(x+2, 10)", "log10(x+2)"]),
    (exp(-2 * x), ["e^(-2x)", "e^{-2x}"]),
    (x**2 * (1 - x) ** 2 * x, ["x^2(1-x)^2 x"]),
    (sin(x) * cos(x), ["sin x * cos x"]),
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
        (r"\begin{cases} 1 \end{cases}", "if x > 0 else 0"),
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


@pytest.mark.parametrize(
    ("text", "first", "second"),
    [
        ("sin pi*x", sin(pi * x), sin(pi) * x),
        ("cos x/2", cos(x / 2), cos(x) / 2),
        ("log(x+2,10)", np.log10(x + 2), np.log(x + 2.1)),
        ("e^-2x", exp(-2 * x), exp(-2) * x),
        ("2^3x", 8**x, 8 * x),
        ("x/2pi", x / (2 * pi), x * pi / 2),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_an_ambiguous_formula_is_refused_with_both_spellings(text, first, second):
    with pytest.raises(ValueError, match="could mean two things") as refusal:
        formula(text)
    spellings = re.search(r"Type (.*) or (.*)\.$", str(refusal.value)).groups()
    for spelling, expected in zip(spellings, (first, second), strict=True):
        assert_allclose(formula(spelling).f(x[:, None]), expected)


def test_a_hole_is_filled_but_a_jump_is_not():
    assert formula("sin(x)/x").f(np.zeros((1, 1))) == pytest.approx(1)
    with pytest.raises(ValueError, match="no value at x = 0"):
        formula("abs(x)/x")


@pytest.mark.parametrize("text", [text for _, texts in SPELLINGS for text in texts])
def test_the_typeset_formula_is_the_one_that_is_computed(text):
    """The MathML is read back as a person would read it."""

    def read(element):
        parts = [read(child) for child in element]
        forms = {"mfrac": "(({})/({}))", "msup": "({}^({}))"}
        return (
            forms[element.tag].format(*parts)
            if element.tag in forms
            else element.text or " ".join(parts)
        )

    shown = read(ElementTree.fromstring(typeset(text)))
    assert_allclose(formula(shown).f(x[:, None]), formula(text).f(x[:, None]))


PIECES = [
    *"x2e.,+-*/^()|<= ",
    "sin",
    "max",
    "not",
    "if",
    "else",
    "√",
    "²",
    "pi",
    "1e999",
    "frac",
    "root",
    "log(",
]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=8))
def test_any_text_gives_a_finite_function_or_a_value_error(text):
    heights = 0
    with suppress(ValueError):
        heights = formula(text).f(np.linspace(-1, 1, 5)[:, None])
        ElementTree.fromstring(typeset(text))
    assert np.isfinite(heights).all()
