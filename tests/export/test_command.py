"""The export never touches a file that it did not write, and trusts no package but its own."""

import hashlib
import json
import sys

import pytest

from bvlab import cli
from bvlab.cli.export import RECORD
from bvlab.export import packages, site


def export(monkeypatch, folder, *names):
    monkeypatch.setattr(site, "build", lambda progress: dict.fromkeys(names, b"new"))
    cli.main(["export", str(folder)])


def contents(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*")} - {RECORD}


def test_a_second_export_replaces_its_own_files_and_keeps_the_rest(monkeypatch, tmp_path):
    export(monkeypatch, tmp_path, "index.html", "old/deep/script.js")
    (tmp_path / "CNAME").write_text("mine")
    export(monkeypatch, tmp_path, "index.html", "new/script.js")
    assert contents(tmp_path) == {"CNAME", "index.html", "new", "new/script.js"}
    with pytest.raises(SystemExit, match="CNAME is in the way"):
        export(monkeypatch, tmp_path, "CNAME")
    assert (tmp_path / "CNAME").read_text() == "mine"


@pytest.mark.parametrize("record", [None, "{", "[1]", json.dumps(["../notes.txt"])])
def test_a_folder_that_is_not_its_own_is_refused(record, monkeypatch, tmp_path):
    (folder := tmp_path / "site").mkdir()
    for path in (folder / "index.html", tmp_path / "notes.txt"):
        path.write_text("mine")
    if record:
        (folder / RECORD).write_text(record)
    for target in (folder, tmp_path / "notes.txt"):
        with pytest.raises(SystemExit, match="did not write"):
            export(monkeypatch, target, "index.html")
    assert (folder / "index.html").read_text() == (tmp_path / "notes.txt").read_text() == "mine"


def test_a_package_is_checked_and_kept(monkeypatch, tmp_path):
    monkeypatch.setattr(packages, "user_cache_path", lambda *args, **more: tmp_path)
    package = packages.Package("thing@1", "thing.tgz", hashlib.sha256(b"right").hexdigest())
    monkeypatch.setenv("PATH", "")
    with pytest.raises(ValueError, match="needs npm, to fetch thing@1"):
        package.path()

    def client(code):
        monkeypatch.setattr(packages.Package, "_command", lambda _: [sys.executable, "-c", code])

    client("raise SystemExit('offline')")
    with pytest.raises(ValueError, match=r"needs the network\.\noffline"):
        package.path()
    client("open('thing.tgz', 'w').write('wrong')")
    with pytest.raises(ValueError, match="not the file that bvlab pins"):
        package.path()
    assert not list(tmp_path.iterdir())
    client("open('thing.tgz', 'w').write('right')")
    assert package.path().read_bytes() == b"right"
    client("raise SystemExit(1)")
    assert package.path().read_bytes() == b"right"
