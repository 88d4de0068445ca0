"""`bvlab export`. It replaces only the files that an earlier export wrote."""

import argparse
import json
import signal
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from bvlab._core.files import write_whole
from bvlab._core.parallel import reporting
from bvlab.export import site
from bvlab.export.runtime import Files
from bvlab.server import lectures

#: Lists the files that were written.
RECORD = ".bvlab-site.json"
_DRAFT = ".bvlab-draft-"


def export(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser(
        "bvlab export", description="Writes the teaching pages as a static site."
    )
    parser.add_argument("folder", type=Path, help="new, empty, or that of an earlier export")
    parser.add_argument("--lecture", type=Path, metavar="FILE", help="in place of ours")
    options = parser.parse_args(arguments)
    folder: Path = options.folder
    try:
        earlier = _written_earlier(folder)
        if options.lecture:
            lectures.use(options.lecture)
        with reporting(sys.stderr.isatty()) as progress:
            files = site.build(progress)
        _replace(folder, earlier, files)
    except OSError as error:
        raise ValueError(f"Cannot write the site to {folder}: {error.strerror}.") from error
    print(f"The lecture is {options.lecture or 'the one that comes with bvlab'}.")
    print(
        f"The site is in {folder} ({sum(map(len, files.values())) / 1e6:.0f} MB). To try it:\n"
        f'  bvlab preview "{folder}"'
    )


def _written_earlier(folder: Path) -> set[str]:
    if not folder.exists() or (
        folder.is_dir()
        and all(each.name == ".git" or _DRAFT in each.name for each in folder.iterdir())
    ):
        return set()
    with suppress(OSError, ValueError, TypeError):
        names = set(json.loads((folder / RECORD).read_bytes()))
        if all((folder / name).resolve().is_relative_to(folder.resolve()) for name in names):
            return names
    raise ValueError(
        f"{folder} holds something that bvlab did not write. Name a new or empty folder."
    )


def _replace(folder: Path, earlier: set[str], files: Files) -> None:
    if theirs := [name for name in files if name not in earlier and (folder / name).exists()]:
        raise ValueError(f"{folder / theirs[0]} is in the way, and bvlab did not write it.")
    folder.mkdir(parents=True, exist_ok=True)
    # All is written aside first, so that a full disk or Ctrl-C leaves the earlier site whole.
    with tempfile.TemporaryDirectory(prefix=_DRAFT, dir=folder) as draft:
        for number, content in enumerate(files.values()):
            Path(draft, str(number)).write_bytes(content)
        write_whole(folder / RECORD, json.dumps(sorted({*earlier, *files})).encode())
        with _without_interruption():
            for number, name in enumerate(files):
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                Path(draft, str(number)).replace(folder / name)
    for name in earlier - set(files):
        (folder / name).unlink(missing_ok=True)
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
    write_whole(folder / RECORD, json.dumps(sorted(files)).encode())


@contextmanager
def _without_interruption() -> Iterator[None]:
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
