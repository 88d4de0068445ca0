"""Starts Streamlit's server."""

from pathlib import Path

from streamlit.web import cli


def serve(app_file: Path, flags: list[str]) -> None:
    cli.main(["run", str(app_file), *flags], prog_name="streamlit")
