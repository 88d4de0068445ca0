"""A diagnosis to read: as HTML that needs no script and no other file, or as plain text."""

import textwrap
from html import escape
from typing import Any, NamedTuple

from bvlab.diagnosis import answer, charts, tables
from bvlab.diagnosis.findings import Findings
from bvlab.diagnosis.units import shortened
from bvlab.diagnosis.verdict import sentences
from bvlab.scene.drawing import schema
from bvlab.scene.model import Chart
from bvlab.scene.palette import COLOURS
from bvlab.scene.svg import svg

TITLE = "What limits my model?"
_LONGEST_REMARK = 400
# Scoped, since in a notebook it shares a page.
_STYLE = """
.bvlab { max-width: 48rem; margin: auto; padding: 1rem; color: #1b1f27; background: #fff;
  font: 1rem/1.45 system-ui, sans-serif; font-variant-numeric: tabular-nums;
  print-color-adjust: exact; }
.bvlab h1 { margin: 0; font-size: 1.6rem; line-height: 1.25; color: inherit;
  overflow-wrap: anywhere; }
.bvlab h1 + small { display: block; font-size: 1rem; }
.bvlab .bv-verdict p { margin-bottom: .5rem; }
.bvlab section { margin-top: 1.4rem; break-inside: avoid; }
.bvlab table { width: 100%; margin: 0; border-collapse: collapse; color: inherit; font: inherit; }
.bvlab h2 { margin: 0; color: inherit; font-size: 1.15rem; font-weight: 600; }
.bvlab section > svg { width: 100%; height: auto; }
.bvlab summary { font-weight: 600; cursor: pointer; }
.bvlab :is(th, td) { padding: .25rem 0 .25rem 1rem; text-align: right; background: #fff; }
.bvlab th { font-weight: 400; vertical-align: bottom; }
.bvlab tr > :first-child { padding-left: 0; text-align: left; }
.bvlab td { border-top: 1px solid #d5d8de; }
.bvlab :is(small, th) { color: #565d68; }
"""
_COLOURS = "".join(
    f".bvlab {{ --bv-{each.name}: {each.light}; }}.bvlab .bv-{each.name} {{ color: {each.light}; }}"
    for each in COLOURS
)


class Options(NamedTuple):
    #: Whether single rows of the table may be shown.
    rows: bool = False
    #: The column whose segments are shown.
    by: Any = None
    #: An error to reach.
    goal: float | None = None


def _tables(found: Findings, options: Options) -> list[tables.Table]:
    by = found.uneven_column if options.by is None else options.by
    shown = [tables.steps(found)] if len(found.next_steps) > 1 else []
    if not (found.doubt and found.doubt.total):
        shown.append(tables.forecast(found))
    if len(found.comparison) > 1:
        shown.append(tables.comparison(found))
    shown.append(tables.learning_curve(found))
    return shown if by is None else [*shown, tables.segments(found, by)]


def _folded(title: str, html: str) -> str:
    return f"<details><summary>{escape(title)}</summary>{html}</details>"


def details(found: Findings, options: Options) -> str:
    """Each table is one click away."""
    shown = _tables(found, options)
    if len(tables.worst_positions(found)):
        shown.append(tables.worst_rows(found, options.rows))
    return "".join(_folded(table.title, table.html()) for table in shown)


def remark_list(remarks: tuple[str, ...] | list[str]) -> str:
    items = (f"<li>{escape(shortened(each, _LONGEST_REMARK))}</li>" for each in remarks)
    return f"<ul>{''.join(items)}</ul>" if remarks else ""


def _about(found: Findings) -> str:
    facts = (
        f"<dt>{name}</dt><dd>{escape(text)}</dd>" for name, text in tables.facts(found).items()
    )
    return f"<h2>What was measured</h2><dl>{''.join(facts)}</dl>{remark_list(found.remarks)}"


def _figure(chart: Chart) -> str:
    return f"<h2>{chart.title}</h2>{svg(schema(chart, {}), label=chart.title)}"


def _heading(found: Findings) -> str:
    target = found.source.target
    return escape(f"What limits the model{'' if target is None else f' of {shortened(target)}'}?")


def fragment(found: Findings, options: Options) -> str:
    sections = [
        ("bv-verdict", answer.verdict(found, options.goal)),
        ("bv-answer", answer.terms_and_steps(found)),
        ("", _figure(charts.learning_chart(found, goal=options.goal))),
        ("", "" if found.one_fit is None else _figure(charts.fit_chart(found, options.rows))),
        ("bv-details", _about(found)),
        ("bv-details", details(found, options)),
        ("", "<small>Made by bvlab.</small>"),
    ]
    body = "".join(f'<section class="{name}">{html}</section>' for name, html in sections if html)
    top = f"<h1>{_heading(found)}</h1><small>{escape(tables.facts(found)['Table'])}</small>"
    return f'<div class="bvlab"><style>{_STYLE}{_COLOURS}{answer.STYLE}</style>{top}{body}</div>'


def document(found: Findings, options: Options) -> str:
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:,"><title>{_heading(found)}</title>'
        f"{fragment(found, options)}</html>\n"
    )


def plain_text(found: Findings, options: Options) -> str:
    verdict = "\n".join(
        textwrap.fill(str(each), 80, subsequent_indent="  ")
        for each in sentences(found, options.goal)
    )
    return "\n\n".join(map(str, [verdict, *tables.terms(found), *_tables(found, options)]))
