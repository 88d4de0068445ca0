"""The `bvlab` command."""

import argparse
import os
import sys
import warnings
from pathlib import Path

from bvlab.learners import LEARNERS
from bvlab.resampling.dataset import TASKS
from bvlab.resampling.estimation import estimate
from bvlab.tables import read_table
from bvlab.tables.conventions import TYPES
from bvlab.tables.layout import column_named
from bvlab.tables.selecting import Selection, left_out

USAGE = """\
usage: bvlab [--lecture FILE] [STREAMLIT FLAGS]
       bvlab analyze FILE --target COLUMN [--learner NAME] ...

With no command, serves the app at http://127.0.0.1:8501. Streamlit's own flags pass through, as in
`bvlab --server.port 9000`. With --lecture, /lecture gives that Markdown file in place of ours.
`bvlab analyze --help` describes the other command.
"""


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] in (["-h"], ["--help"]):
        print(USAGE, end="")
    elif arguments[:1] == ["analyze"]:
        try:
            _analyze(_analyze_parser().parse_args(arguments[1:]))
        except ValueError as error:
            sys.exit(f"bvlab: {error}")
        except KeyboardInterrupt:
            sys.exit(130)
    elif arguments and not arguments[0].startswith("-"):
        sys.exit(f"bvlab: unknown command {arguments[0]!r}\n\n{USAGE}")
    else:
        _serve(arguments)


def _serve(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("bvlab", add_help=False, allow_abbrev=False)
    parser.add_argument("--lecture", type=Path, metavar="FILE")
    options, flags = parser.parse_known_args(arguments)
    from bvlab.ui import lectures, serving

    if options.lecture:
        os.environ[lectures.VARIABLE] = str(options.lecture.absolute())
        try:
            lectures.current("lecture")
        except ValueError as error:
            sys.exit(f"bvlab: {options.lecture}\n{error}")
    serving.serve(_app_file(), flags)


def _app_file() -> Path:
    """A wheel carries the app inside the package; in a checkout it lies beside it."""
    package = Path(__file__).parent
    installed = package / "site" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def _analyze_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "bvlab analyze",
        description="Splits a learner's error on a table into its terms, and prints them as CSV.",
    )
    add = parser.add_argument
    add("file", help="CSV, TSV, whitespace-separated text, Excel or Parquet")
    add("--target", required=True, metavar="COLUMN")
    add("--learner", default="knn", type=str.lower, choices=list(LEARNERS))
    add("--task", choices=TASKS, help="default: read from the target")
    add("--features", nargs="+", metavar="COLUMN", help="default: all usable columns")
    add("--groups", metavar="COLUMN", help="rows that share a value stay together")
    add("--time", metavar="COLUMN", help="train on earlier rows, and score on later ones")
    add("--sheet", help="default: the largest")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,")
    add("--date-order", choices=["dmy", "mdy"])
    add("--missing", action="append", default=[], metavar="TEXT", help="a further missing value")
    add("--encoding", help="default: UTF-8, UTF-16 or else Windows-1252")
    add("--header", type=_header, metavar="ROW", help="yes, no, or the number of the header's row")
    kinds = f"one of {', '.join(TYPES)}"
    add("--type", action="append", default=[], type=_typed, metavar="COLUMN=TYPE", help=kinds)
    add("--seed", type=int, default=0)
    add("--jobs", type=int, help="the number of worker processes")
    return parser


def _header(text: str) -> bool | int:
    words = {"yes": True, "true": True, "no": False, "none": False, "false": False}
    if not (text.isdecimal() or text.lower() in words):
        raise argparse.ArgumentTypeError(f"must be yes, no or a row's number; got {text!r}")
    return int(text) if text.isdecimal() else words[text.lower()]


def _typed(text: str) -> tuple[str, str]:
    name, _, kind = text.rpartition("=")
    if kind.lower() not in TYPES:
        raise argparse.ArgumentTypeError(
            f"must end in = and one of {', '.join(TYPES)}; got {text!r}"
        )
    return name, kind.lower()


def _analyze(options: argparse.Namespace) -> None:
    def remark(*texts: str) -> None:
        print(*texts, sep="\n", end="\n" if texts else "", file=sys.stderr)

    table = read_table(
        options.file,
        sheet=options.sheet,
        decimal=options.decimal,
        day_first=options.date_order and options.date_order == "dmy",
        missing=options.missing,
        encoding=options.encoding,
        header=options.header,
        types=dict(options.type),
    )
    remark(*table.attrs["remarks"])
    names = list(table.columns)
    target = column_named(names, options.target, "target")
    groups = options.groups and column_named(names, options.groups, "group column")
    time = options.time and column_named(names, options.time, "time column")
    if options.features:
        features = [column_named(names, name, "feature") for name in options.features]
    else:
        reasons = left_out(table, [target, groups, time])
        remark(*(f"Column {name!r} is left out: {reason}." for name, reason in reasons.items()))
        features = [name for name in table.columns if name not in (target, groups, time, *reasons)]
    selection = Selection(target, tuple(dict.fromkeys(features)), options.task, groups, time)
    table, dropped = selection.rows(table)
    remark(*dropped)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        result = estimate(
            LEARNERS[options.learner](),
            **selection.arguments(table),
            seed=options.seed,
            n_jobs=options.jobs,
            progress=True,
        )
    remark(
        *result.remarks,
        f"{result.task.capitalize()} on {len(table):,} rows and {len(features)} feature(s). "
        f"The terms are for training sets of {result.n_train:,} rows.",
    )
    result.to_frame().to_csv(sys.stdout, index=False, lineterminator="\n")
