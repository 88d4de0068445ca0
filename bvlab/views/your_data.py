"""The analysis of a real table. No column name or cell ever reaches these figures."""

from html import escape

import numpy as np

from bvlab.experiments import bootstrap
from bvlab.experiments.analysis import Analysis
from bvlab.experiments.replay import mean_over_datasets
from bvlab.experiments.verdict import Finding, Verdict, verdict_of
from bvlab.figures.bars import bar_chart
from bvlab.figures.complexity import COMPLEXITY, ComplexityAxis
from bvlab.figures.curves import calm_top
from bvlab.figures.sizes import against_size
from bvlab.figures.tables import TERMS, estimation_chart, printed_terms, validation_chart
from bvlab.scene import prose
from bvlab.scene.axes import Scale
from bvlab.scene.model import Bar, Chart, Export, Row, Scene, Text
from bvlab.scene.palette import BIAS, HELD_OUT, INK, NOISE, TRUTH, VARIANCE
from bvlab.scene.prose import VARIANCE_WORD, coloured
from bvlab.stats.losses import LOSSES

TITLE = "Bias or variance? Ask your own table"
GUIDE = """
With one table the truth is unknown, so bias² and noise cannot be told apart. Variance can be
measured: the rows are cut into separate training sets, and their fits are compared on rows that
neither has seen. The terms hold for training sets of that size, a quarter of the table.

K-fold validation trains on most of the table, so it is what chooses the complexity. The verdict
looks at variance's share of the error near that choice. Each learner's lowest loss is slightly
optimistic, because it is the best of many.
"""


def analysis_scene(analysis: Analysis, python: str) -> Scene:
    terms, verdict = analysis.estimation, verdict_of(analysis)
    axis = ComplexityAxis(terms.learner, terms.values)
    decimals = prose.decimals_for(terms.error.value.min())

    printed = printed_terms(terms)
    parts = printed.equation(*TERMS, total="Brier score" if terms.error_rate else "error")
    notes = ["± ", prose.live(2 * terms.error.se, decimals, COMPLEXITY)]
    if terms.error_rate:
        rates = prose.live(terms.error_rate.value, 3, COMPLEXITY)
        notes += [" · ", *prose.term("error rate", rates)]
    ceiling = prose.number(terms.bias2_noise.value.min(), decimals)
    # Each table starts at its own chosen value.
    slider = axis.slider(verdict.index, along="terms", scope=f"{terms.error.value.sum():.6g}")
    table = terms.to_frame().sort_values("complexity")
    remark = f"The {prose.NOISE_WORD} is at most about {ceiling}, the lowest bias² + noise."
    return Scene(
        TITLE,
        [
            Row([estimation_chart(terms), _size_chart(analysis, axis, verdict)]),
            Bar([slider]),
            Text(parts + prose.aside(*notes), "equation"),
            Text([_in_words(analysis, verdict, decimals)]),
        ],
        [
            Row([validation_chart(analysis.validations[0]), _learners_chart(analysis)], "lower"),
            Text([remark], "line"),
            Export("decomposition", table.to_csv(index=False, lineterminator="\n"), python),
        ],
    )


def _size_chart(analysis: Analysis, axis: ComplexityAxis, verdict: Verdict) -> Chart:
    def table(name: str) -> np.ndarray:
        found = [dict(zip(e.values, getattr(e, name).value, strict=True)) for e in analysis.by_size]
        return np.array([[each.get(value, np.nan) for each in found] for value in axis.values])

    curves = [
        ("error", INK, table("error")),
        ("bias² + noise", BIAS, table("bias2_noise")),
        ("variance", VARIANCE, table("variance")),
    ]
    sizes = np.array([each.n_train for each in analysis.by_size])
    top = 1.3 * calm_top(analysis.estimation.error.value, 1.15)
    best = "★ K-fold best", analysis.rows_in_folds, verdict.error_after
    return against_size("sizes", "Would more rows help?", sizes, curves, Scale(0, top or 1), best)


def _learners_chart(analysis: Analysis) -> Chart:
    ranked = sorted(analysis.validations, key=lambda folds: folds.loss.min())
    losses = np.array([folds.loss.min() for folds in (*ranked, analysis.baseline)])
    classes = analysis.baseline.task == "classification"
    names = [folds.learner.label for folds in ranked] + [
        "Commonest class" if classes else "The average"
    ]
    texts = prose.numbers(losses, prose.decimals_for(losses.min()))
    title = f"Each learner’s lowest {LOSSES[analysis.baseline.loss_name].title}, on the same folds"
    scale = Scale(0, 1.3 * min(losses.max(), 3 * losses[-1]) or 1)
    return bar_chart(
        "learners", title, names, losses, texts, [HELD_OUT] * len(ranked) + [NOISE], scale=scale
    )


def _in_words(analysis: Analysis, verdict: Verdict, decimals: int) -> str:
    terms = analysis.estimation
    axis = ComplexityAxis(terms.learner, terms.values)
    share = (
        f"at {escape(axis.labels[verdict.index])}, {VARIANCE_WORD} is "
        f"{verdict.share:.1%} ± {verdict.margin:.1%} of the error with {terms.n_train:,} rows"
    )
    change = (
        f"With {analysis.rows_in_folds:,} rows the best error goes from "
        f"{prose.number(verdict.error_before, decimals)} "
        f"to {prose.number(verdict.error_after, decimals)}."
    )
    if verdict.finding == Finding.NO_SIGNAL:
        return (
            "<b>No clear signal:</b> this learner does not clearly beat ignoring the features. "
            "Try another learner or other features; with few rows, a weak signal can also hide."
        )
    if verdict.finding == Finding.SOLVED:
        return (
            "<b>No error is left to explain.</b> If that is a surprise, check whether a feature "
            "gives the target away."
        )
    headline, ending = {
        Finding.CANNOT_TELL: ("Cannot tell from this many rows", ""),
        Finding.VARIANCE: ("Limited by variance, so more rows should help", change),
        Finding.STILL_LEARNING: ("Mostly bias or noise, but more rows still help", change),
        Finding.BIAS_OR_NOISE: (
            "Limited by bias or noise",
            "Try other features or learners before more rows.",
        ),
        Finding.BOTH: ("Mostly bias or noise; more rows may help a little", change),
    }[verdict.finding]
    return f"<b>{headline}:</b> {share}. {ending}"


def methods_scene(methods: bootstrap.Methods) -> Scene:
    names = ["Truth", "Disjoint sets", "Bootstrap"]
    means = [mean_over_datasets(table) for table in (methods.disjoint, methods.bootstrap)]
    charts = []
    for term, (name, colour) in enumerate(TERMS):
        lengths = np.array([methods.truth[term], *(mean.value[term] for mean in means)])
        margins = np.array([0, *(2 * mean.se[term] for mean in means)])
        texts, colours = prose.numbers(lengths, 3), [TRUTH, colour, NOISE]
        title = coloured(name, colour)
        charts.append(
            bar_chart(
                f"method-{term}",
                title,
                names,
                lengths,
                texts,
                colours,
                margins=margins,
                scale=Scale(0, 0.5),
            )
        )
    setting = (
        f"1-NN on sin(πx) with σ = {bootstrap.NOISE}: the mean of {bootstrap.N_TABLES} tables of "
        f"{bootstrap.N_ROWS} rows each."
    )
    found = means[1].value[1] / methods.truth[1]
    sentence = (
        f"Bootstrap samples share rows, so their fits agree too well: it finds {found:.0%} of the "
        f"{VARIANCE_WORD}, and calls the rest {coloured('bias', BIAS)}."
    )
    return Scene(TITLE, [Text([setting], "line"), Row(charts, "lower"), Text([sentence])])
