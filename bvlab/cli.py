"""The `bvlab` command."""

import sys
from pathlib import Path

USAGE = """\
usage: bvlab [STREAMLIT FLAGS]

Serves the app at http://127.0.0.1:8501. Streamlit's own flags pass through, as in
`bvlab --server.port 9000`; `streamlit run --help` lists them.
"""


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] in (["-h"], ["--help"]):
        print(USAGE, end="")
        return
    if arguments and not arguments[0].startswith("-"):
        sys.exit(f"bvlab: unknown command {arguments[0]!r}\n\n{USAGE}")
    from bvlab.ui.serving import serve

    serve(_app_file(), arguments)


def _app_file() -> Path:
    """A wheel carries the app inside the package; in a checkout it lies beside it."""
    package = Path(__file__).parent
    installed = package / "site" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"
