"""The `bvlab` command."""

import argparse
import io
import sys
from importlib import import_module
from pathlib import Path

USAGE = """\
usage: bvlab [--lecture FILE] [STREAMLIT FLAGS]
       bvlab diagnose FILE --target COLUMN [--report FILE] ...
       bvlab analyze FILE --target COLUMN [--learner NAME] ...
       bvlab export FOLDER [--lecture FILE] ...
       bvlab preview FOLDER [--port PORT]

With no command, serves the app at http://127.0.0.1:8501. Streamlit's own flags pass through, as in
`bvlab --server.port 9000`. With --lecture, /lecture gives that Markdown file in place of ours.

diagnose  says what limits a model of a table, and what would help
analyze   splits a learner's error on a table into its terms, as CSV
export    writes the teaching pages as a static site
preview   serves such a site on this computer

Each has its own --help.
"""
#: The module of each command's function. Each loads only what it needs.
_COMMANDS = {"diagnose": "tables", "analyze": "tables", "export": "export", "preview": "preview"}


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe may have an old code page, which lacks signs such as ² and −.
            stream.reconfigure(errors="replace")
    try:
        if arguments[:1] in (["-h"], ["--help"]):
            print(USAGE, end="")
        elif not arguments or arguments[0].startswith("-"):
            _serve(arguments)
        elif (name := arguments[0]) in _COMMANDS:
            getattr(import_module(f"bvlab.cli.{_COMMANDS[name]}"), name)(arguments[1:])
        else:
            raise ValueError(f"unknown command {name!r}\n\n{USAGE}")
    except ValueError as error:
        sys.exit(f"bvlab: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _serve(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("bvlab", add_help=False, allow_abbrev=False)
    parser.add_argument("--lecture", type=Path, metavar="FILE")
    options, flags = parser.parse_known_args(arguments)
    from bvlab.server import lectures, serving

    if options.lecture:
        lectures.use(options.lecture)
    serving.serve(_app_file(), flags)


def _app_file() -> Path:
    """A wheel carries the app inside the package; in a checkout it lies beside it."""
    package = Path(__file__).parent.parent
    installed = package / "site" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"
