"""The export never touches a file that it did not write, and trusts no package but its own."""

import hashlib
import json
import re
import subprocess
import sys
from http.client import HTTPConnection
from pathlib import Path

import pytest

from bvlab import cli
from bvlab.cli.export import RECORD
from bvlab.export import packages, site
from tools.harness import ROOT, SERVE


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


@pytest.mark.parametrize("trouble", [OSError(28, "No space left"), KeyboardInterrupt()])
def test_an_export_that_is_cut_short_leaves_the_earlier_site_whole(trouble, monkeypatch, tmp_path):
    export(monkeypatch, tmp_path, "index.html", "a.js")
    (tmp_path / "index.html").write_text("earlier")
    write, calls = Path.write_bytes, []

    def fail_second(path, content):
        calls.append(write(path, content))
        if len(calls) == 2:
            raise trouble

    monkeypatch.setattr(Path, "write_bytes", fail_second)
    with pytest.raises(SystemExit, match=r"Cannot write the site to .*No space|130"):
        export(monkeypatch, tmp_path, "index.html", "b.js")
    assert contents(tmp_path) == {"index.html", "a.js"}
    assert (tmp_path / "index.html").read_text() == "earlier"


def test_pip3_serves_where_it_is_the_only_pip(monkeypatch):
    monkeypatch.setattr(packages, "find_spec", lambda name: None)
    monkeypatch.setattr(packages.shutil, "which", {"pip3": "pip3"}.get)
    assert packages.WHEELS[0]._command()[:2] == ["pip3", "download"]


def test_preview_gives_the_media_types_that_browsers_insist_on(tmp_path):
    with pytest.raises(SystemExit, match="holds no site"):
        cli.main(["preview", str(tmp_path)])
    kinds = {"index.html": "text/html", "a.js": "text/javascript", "a.wasm": "application/wasm"}
    for name in kinds:
        (tmp_path / name).touch()
    command = [*SERVE, "preview", tmp_path, "--port", "0"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.search(r"http://127\.0\.0\.1:(\d+)", server.stdout.readline())[1])
            for name, kind in kinds.items():
                (connection := HTTPConnection("127.0.0.1", port)).request("GET", f"/{name}")
                assert connection.getresponse().getheader("Content-Type") == kind
        finally:
            server.kill()
