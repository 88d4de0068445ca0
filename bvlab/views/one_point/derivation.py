"""Why the terms add up: the best constant guess, then the split a line at a time."""

import re
from typing import Any

import numpy as np

from bvlab.figures.complexity import COMPLEXITY
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.frames import Coarse, FirstN, Pick, Share
from bvlab.scene.marks import Area, Dots, EndLabels, Label, Line, across, there_and_back, upright
from bvlab.scene.model import Bar, Button, Chart, Click, Control, Row, Slider, Text
from bvlab.scene.palette import BIAS, INK, MEAN, NOISE, TRUTH, VARIANCE, Colour
from bvlab.scene.prose import BIAS2_WORD, NOISE_WORD, VARIANCE_WORD, coloured
from bvlab.scene.sums import Sum
from bvlab.views.one_point.draws import SCORED, Point, sum_so_far
from bvlab.views.shared import DATASETS, EVEN, LEARNER, SEED, N

GUESS, LINE = "guess", "line"
_LETTERS = {"h": VARIANCE, "t": NOISE, "f": TRUTH, "m": MEAN}


def guess_blocks(point: Point) -> list[Bar | Row | Text]:
    # Steps are counted from the truth, so that one of them is exactly on it.
    steps = np.arange(-30, 31)
    offsets = steps * max(point.noise**0.5, 0.25) / 15
    guesses, losses = point.truth + offsets, offsets**2 + point.noise
    control = Control(GUESS, steps.tolist(), prose.numbers(guesses, 2), start=8)
    x, y = Scale.around(guesses, 0.02), Scale.up_to(losses.max())
    column = Pick(guesses[:, None].repeat(2, axis=1), GUESS)
    excess = Pick(np.column_stack([losses - offsets**2, losses]), GUESS)
    marks = [
        across("floor", point.noise, NOISE, width=2, dash="dot"),
        upright("truth", point.truth, TRUTH, top=0.9, dash="dash"),
        Line("parabola", guesses, losses, INK, width=4).reads("expected loss", INK).with_ghost(),
        Line("noise", column, [0, point.noise], NOISE, width=9),
        Line("excess", column, excess, BIAS, width=9),
        Dots("guess", Pick(guesses[:, None], GUESS), Pick(losses[:, None], GUESS), INK, size=18),
        Label("mean", [point.truth], Share([0.95]), ["E[t | x]"], TRUTH),
        EndLabels.of([("Bayes error", NOISE, point.noise)]),
    ]
    chart = Chart(
        "parabola",
        "The cost of always giving one answer",
        marks,
        x.axis("your guess"),
        y.axis("expected loss"),
        click=Click(GUESS, guesses),
    )
    parts = Sum([offsets**2, point.noise], prose.decimals_for(point.noise), GUESS).equation(
        ("(guess − E[t | x])²", BIAS), ("Bayes error", NOISE), total="loss of the guess"
    )
    # The best constant guess depends on the truth and the noise alone.
    unused = LEARNER.name, N.name, DATASETS.name, SEED.name, EVEN.name
    total = Text(parts, "equation", "guess sum").ignoring(*unused)
    return [
        Row([chart.ignoring(*unused).saying(total)], "lower"),
        Bar([Slider(control, "Guess", places=guesses.tolist(), along=chart.name)]),
        total,
    ]


def derivation_blocks(point: Point) -> list[Bar | Row | Text]:
    lines = _lines(point)
    control = Control.counting(LINE, len(lines) - 1, start=0)
    parts: list[Any] = []
    for number, (reason, formula) in enumerate(lines):
        shown = Pick(["bv-unseen" if step < number else "" for step in range(len(lines))], LINE)
        parts += ['<p class="', shown, f'"><small>{reason}</small><span>', *formula, "</span></p>"]
    count = Text([Pick([prose.counted(n, "draw") for n in range(point.count + 1)], SCORED)], "line")
    buttons = [
        Button(control, "Next line", steps=1),
        Button(control, "Back", steps=-1),
        *point.draw_buttons(),
    ]
    return [
        Bar([*buttons, count]),
        Row([Text(parts, "proof", "proof"), _cross_term(point).saying(sum_so_far(point))], "lower"),
    ]


def _typeset(formula: str) -> str:
    """MathML for the few symbols that the derivation has. Each letter has its term's colour."""

    def element(found: re.Match[str]) -> str:
        symbol = found[0]
        if symbol in _LETTERS:
            return f'<mi class="bv-{_LETTERS[symbol].name}">{symbol}</mi>'
        if symbol == " ":
            return '<mspace width="0.15em"></mspace>'
        if symbol in "()−":
            return f'<mo stretchy="false">{symbol}</mo>'
        return f"<mn>{symbol}</mn>" if symbol.isdigit() else f"<mtext>{symbol}</mtext>"

    elements = re.sub(r"[a-z]+( term)?|[^²]", element, formula.replace(" − ", "−"))
    squared = re.sub(r"(<\w+[^<>]*>[^<>]*</\w+>)²", r"<msup>\1<mn>2</mn></msup>", elements)
    return f"<math>{squared}</math>"


def _lines(point: Point) -> list[tuple[str, list[Any]]]:
    now, noisy = point.so_far, point.so_far["noisy_bias2"]

    def term(formula: str, number: Any, colour: Colour = INK) -> list[Any]:
        """The page sets the number under its formula."""
        opening = f'<span class="bv-term bv-{colour.name}" data-term="{formula}"><b>'
        return [opening, number, f"</b>{_typeset(formula)}</span>"]

    def split(total: list[Any], *terms: list[Any], sign: Any = now["sign"]) -> list[Any]:
        return [*total, sign, *prose.added(*terms)]

    h, t, f, m = (f"<var>{coloured(letter, _LETTERS[letter])}</var>" for letter in "htfm")
    loss, miss = term("avg (h − t)²", now["loss"]), term("avg (h − f)²", now["miss"])
    cross = term("2 avg (h − f)(f − t)", now["cross"])
    bias2, variance = term("bias²", now["bias2"], BIAS), term("variance", now["variance"], VARIANCE)
    noise, rest = term("noise", now["noise"], NOISE), term("cross term", now["cross"])
    noisy_names = ("bias²", BIAS), ("noise", NOISE), ("remainder", INK)
    noisy_terms = (
        term(name, number, colour)
        for (name, colour), number in zip(noisy_names, noisy.terms, strict=True)
    )
    return [
        (f"Score the prediction {h} against the target {t}, and average over the draws.", loss),
        (
            f"Go from {h} to {t} by way of the truth {f}, and multiply out.",
            split(loss, miss, term("avg (f − t)²", now["noise"], NOISE), cross),
        ),
        (
            f"The fit never saw this target’s {NOISE_WORD}, so the last term averages towards 0.",
            split(rest, cross),
        ),
        (
            f"Go from {h} to {f} by way of the mean prediction {m}. This cross term is exactly 0.",
            split(
                miss,
                term("(m − f)²", now["bias2"], BIAS),
                term("avg (h − m)²", now["variance"], VARIANCE),
            ),
        ),
        (
            f"Together: {BIAS2_WORD}, {VARIANCE_WORD}, {NOISE_WORD}, and a remainder that fades.",
            split(loss, bias2, variance, noise, rest),
        ),
        (f"With no noise, {t} is {f}, and two terms are left.", split(miss, bias2, variance)),
        (
            f"Measure bias against the noisy {t} in place of {f}, and it swallows the noise.",
            split(term("avg (m − t)²", noisy.total), *noisy_terms, sign=noisy.sign),
        ),
    ]


def _cross_term(point: Point) -> Chart:
    counts = np.arange(1, point.count + 1)
    # One draw's cross term has variance 4 × (bias² + variance) × noise.
    reach = 4 * np.sqrt((point.bias2 + point.variance)[:, None] * point.noise / counts)
    limit = float(np.median(reach[:, 0])) / 1.5 or 1.0
    scale = Scale(-limit, limit)
    funnel = Pick(Coarse(there_and_back(reach, -reach), scale), COMPLEXITY)
    cross = FirstN(Pick(Coarse(point.running.cross, scale), COMPLEXITY), SCORED)
    marks = [
        Area("chance", there_and_back(counts, counts), funnel, NOISE),
        Line("zero", [0, point.count], [0, 0], NOISE, width=1),
        Line("cross term", counts, cross, INK),
    ]
    axes = Scale(0, point.count).axis("draws"), scale.axis()
    return Chart("cross", "The cross term, inside the range of chance", marks, *axes)
