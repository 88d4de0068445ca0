"""`bvlab diagnose` and `bvlab analyze`."""

import argparse
import math
import re
import sys
import warnings
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pandas as pd

from bvlab._core.files import write_whole
from bvlab.diagnosis import models, report
from bvlab.diagnosis.job import TableJob
from bvlab.learners import LEARNERS
from bvlab.resampling.dataset import TASKS, guess_task
from bvlab.resampling.estimation import estimate
from bvlab.resampling.metrics import task_of_scoring
from bvlab.stats.losses import LOSSES
from bvlab.tables import read_table
from bvlab.tables.conventions import TYPES
from bvlab.tables.layout import column_named
from bvlab.tables.selecting import Selection, left_out

_PLAIN_SIGNS = str.maketrans("−–’", "--'")


def diagnose(arguments: list[str]) -> None:
    parser = _parser("diagnose", "Says what limits a model of a table, and what would help.")
    add, usual = parser.add_argument, " ".join(models.usual(0))
    names = f"any of {', '.join(models.MODELS)}; default: {usual}"
    add(
        "--learner",
        nargs="+",
        type=str.lower,
        choices=list(models.MODELS),
        metavar="NAME",
        help=names,
    )
    metric = parser.add_mutually_exclusive_group().add_argument
    metric("--loss", choices=list(LOSSES), help="default: squared, or for classes brier")
    scorers = "a scikit-learn scorer, such as roc_auc, f1 or r2"
    metric("--scoring", type=str.lower, metavar="NAME", help=scorers)
    add(
        "--goal",
        type=_finite,
        metavar="VALUE",
        help="how many rows to reach it, in the printed units",
    )
    add("--no-remedies", action="store_true", help="try no other setting, average or model")
    add("--report", type=Path, metavar="FILE", help="also write an HTML report")
    add("--report-rows", action="store_true", help="show the worst rows' cells in the report")
    add("--thorough", action="store_true", help="fit slow models to every row and fold too")
    options = parser.parse_args(arguments)
    if options.report:
        _check_writable(options.report, Path(options.file))
    meant_for = LOSSES[options.loss].task if options.loss else task_of_scoring(options.scoring)
    table, selection = _table(options)
    if not selection.task:
        task = meant_for or guess_task(table[selection.target].dropna())
        selection = replace(selection, task=task)
        _remark(f"The target is read as {task}. Set --task if that is wrong.")
    keys = tuple(dict.fromkeys(options.learner or models.usual(len(table))))
    offered = models.offered(selection.task == "classification")
    if not set(keys) <= set(offered):
        raise ValueError(f"For classification, --learner must be among {', '.join(offered)}.")
    job = TableJob(
        "",
        table,
        selection,
        keys,
        seed=options.seed,
        metric=options.loss or options.scoring,
        remedies=not options.no_remedies,
        thorough=options.thorough,
    )
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        found = job.run(sys.stderr.isatty(), options.jobs)
    _remark(*(each for each in found.remarks if each not in table.attrs["remarks"]))
    if selection.time and selection.time not in selection.features:
        _remark("To keep the time column as a feature, name it in --features too.")
    goal = None if options.goal is None else found.units.error_of(options.goal)
    shown = report.Options(options.report_rows, goal=goal)
    # Plain signs, which every terminal and code page has.
    print(report.plain_text(found, shown).translate(_PLAIN_SIGNS))
    if options.report:
        try:
            write_whole(options.report, report.document(found, shown).encode(errors="replace"))
        except OSError as error:
            raise ValueError(f"Cannot write {str(options.report)!r}: {error.strerror}.") from error
        _remark(f"The report is in {options.report}.")


def _finite(text: str) -> float:
    """Reads a number as the verdict prints it, so 1,250 and 12.5% too."""
    with suppress(ValueError):
        plain = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text) if text[:2] != "0," else text
        if math.isfinite(number := float(plain.removesuffix("%"))):
            return number / 100 if text.endswith("%") else number
    raise argparse.ArgumentTypeError(f"must be a number such as 0.9 or 12%; got {text!r}")


def _check_writable(path: Path, table: Path) -> None:
    if path.is_dir() or not path.parent.is_dir():
        raise ValueError(f"--report must be a file in a folder that exists; got {str(path)!r}.")
    if path.exists() and table.exists() and path.samefile(table):
        raise ValueError("--report must not be the table's own file.")


def analyze(arguments: list[str]) -> None:
    parser = _parser(
        "analyze", "Splits a learner's error on a table into its terms, and prints them as CSV."
    )
    parser.add_argument("--learner", default="knn", type=str.lower, choices=list(LEARNERS))
    options = parser.parse_args(arguments)
    table, selection = _table(options)
    table, dropped = selection.rows(table)
    _remark(*dropped)
    selection.check(table)
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        result = estimate(
            LEARNERS[options.learner](),
            **selection.arguments(table),
            seed=options.seed,
            n_jobs=options.jobs,
            progress=True,
        )
    _remark(
        *result.remarks,
        f"{result.task.capitalize()} on {len(table):,} rows and {len(selection.features)} "
        f"feature(s). The terms are for training sets of {result.n_train:,} rows.",
    )
    result.to_frame().to_csv(sys.stdout, index=False, lineterminator="\n")


def _remark(*texts: str) -> None:
    print(*texts, sep="\n", end="\n" if texts else "", file=sys.stderr)


def _parser(command: str, description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"bvlab {command}", description=description)
    add = parser.add_argument
    add("file", help="CSV, TSV, whitespace-separated text, Excel or Parquet")
    add("--target", required=True, metavar="COLUMN")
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


def _table(options: argparse.Namespace) -> tuple[pd.DataFrame, Selection]:
    try:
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
    except ValueError as error:
        flags = "--sheet, --decimal, --date-order, --missing, --encoding, --header and --type"
        raise ValueError(f"{error}\nThe options for reading are {flags}.") from error
    _remark(*table.attrs["remarks"])
    names = list(table.columns)
    target = column_named(names, options.target, "target")
    groups = options.groups and column_named(names, options.groups, "group column")
    time = options.time and column_named(names, options.time, "time column")
    if options.features:
        features = [column_named(names, name, "feature") for name in options.features]
    else:
        reasons = left_out(table, [target, groups, time])
        _remark(*(f"Column {name!r} is left out: {reason}." for name, reason in reasons.items()))
        features = [name for name in table.columns if name not in (target, groups, time, *reasons)]
    return table, Selection(target, tuple(dict.fromkeys(features)), options.task, groups, time)
