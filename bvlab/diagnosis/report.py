"""A diagnosis to read: as HTML that needs no script and no other file, or as plain text."""

import textwrap
from html import escape
from typing import TYPE_CHECKING, Any

from bvlab.diagnosis import tables
from bvlab.diagnosis.verdict import sentences
from bvlab.figures.learning import learning_chart, setting_chart
from bvlab.scene.model import Chart
from bvlab.scene.svg import svg

if TYPE_CHECKING:
    from bvlab.diagnosis.result import Diagnosis

TITLE = "Would more rows help?"
# Scoped, since in a notebook it shares a page.
_STYLE = """
.bvlab { max-width: 48rem; margin: auto; padding: 1rem; color: #1b1f27; background: #fff;
  font: 1rem/1.45 system-ui, sans-serif; font-variant-numeric: tabular-nums; }
.bvlab h1 { margin: 0 0 .5rem; font-size: 1.6rem; color: inherit; }
.bvlab p { margin: 0 0 .4rem; }
.bvlab section { margin-top: 1.6rem; overflow-x: auto; }
.bvlab table { width: 100%; margin: 0; border-collapse: collapse; color: inherit; font: inherit; }
.bvlab :is(caption, h2) { margin: 0; text-align: left; color: inherit;
  font-size: 1.15rem; font-weight: 600; }
.bvlab :is(th, td) { padding: .25rem 0 .25rem 1rem; text-align: right; background: #fff; }
.bvlab th { font-weight: 400; vertical-align: bottom; }
.bvlab tr > :first-child { padding-left: 0; text-align: left; }
.bvlab td { border-top: 1px solid #d5d8de; }
.bvlab :is(small, th) { color: #565d68; }
"""


def verdict_html(found: "Diagnosis") -> str:
    return "".join(
        f"<p><b>{escape(lead)}</b> {escape(rest)}</p>" for lead, rest in sentences(found)
    )


def details(found: "Diagnosis", by: Any = None) -> list[tables.Table]:
    """What follows the forecast."""
    by = found.uneven_column if by is None else by
    return [
        *([tables.comparison(found)] if len(found.comparison) > 1 else []),
        tables.learning_curve(found),
        *([] if by is None else [tables.segments(found, by)]),
    ]


def _figure(chart: Chart) -> str:
    return f"<h2>{chart.title}</h2>{svg(chart)}"


def fragment(found: "Diagnosis", rows: bool, by: Any) -> str:
    sections = [
        _figure(learning_chart(found)),
        *(table.html() for table in (tables.forecast(found), *details(found, by))),
        *([_figure(setting_chart(found))] if len(found.values) > 1 else []),
        *(table.html() for table in tables.worst_rows(found, rows)),
        "".join(
            f"<p><small>{escape(each)}</small></p>" for each in (*found.remarks, "Made by bvlab.")
        ),
    ]
    body = "".join(f"<section>{each}</section>" for each in sections)
    top = f"<style>{_STYLE}</style><h1>{TITLE}</h1>{verdict_html(found)}"
    return f'<div class="bvlab">{top}{body}</div>'


def document(found: "Diagnosis", rows: bool, by: Any) -> str:
    return (
        '<!doctype html><html lang="en"><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:,"><title>{TITLE}</title>{fragment(found, rows, by)}</html>\n'
    )


def plain_text(found: "Diagnosis") -> str:
    verdict = "\n".join(
        textwrap.fill(str(each), 80, subsequent_indent="  ") for each in sentences(found)
    )
    return "\n\n".join(map(str, [verdict, tables.forecast(found), *details(found)]))
