"""The app starts in each of the documented ways, and keeps to this machine."""

import shutil
import site
import subprocess
import sys
import venv
from pathlib import Path

import psutil
import pytest

from tests.browser.reading import term
from tools.harness import ROOT, serving


def run(*command, cwd=None):
    subprocess.run(command, cwd=cwd, check=True)


@pytest.fixture
def source(tmp_path):
    """The working tree as a fresh clone would have it."""
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).splitlines():
        if (ROOT / name).exists():
            (tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, tmp_path / "source" / name)
    return tmp_path / "source"


def wheel(source):
    run(sys.executable, "-m", "build", "--outdir", source.parent / "dist", source)
    return next((source.parent / "dist").glob("*.whl"))


def git_url(source):
    run("git", "init", "--quiet", cwd=source)
    run("git", "add", ".", cwd=source)
    identity = ["-c", "user.name=bvlab", "-c", "user.email=bvlab@example.invalid"]
    run("git", *identity, "commit", "--quiet", "--no-gpg-sign", "--message=Copy", cwd=source)
    return f"git+{source.as_uri()}"


def check_served(visit, server):
    assert term(visit(f"{server.url}/?noise=0.2"), "noise") == 0.04
    for connection in psutil.Process(server.process.pid).net_connections():
        assert connection.laddr.ip == "127.0.0.1"
        assert not connection.raddr or connection.raddr.ip == "127.0.0.1"


@pytest.mark.parametrize("package", [wheel, git_url])
def test_an_installed_copy_serves_from_any_folder(package, source, tmp_path, visit):
    environment = tmp_path / "environment"
    venv.create(environment)
    # The dependencies are borrowed from this environment, to save downloading them again.
    packages = next(environment.glob("**/site-packages"))
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    scripts = environment / Path(sys.executable).parent.name
    pip = [sys.executable, "-m", "pip", "--python", scripts / "python"]
    run(*pip, "install", "--quiet", "--no-deps", package(source))
    shutil.rmtree(source)
    with serving([scripts / "bvlab"], cwd=tmp_path) as server:
        check_served(visit, server)


def test_streamlit_run_works_in_the_checkout(visit):
    with serving([sys.executable, "-m", "streamlit", "run", "app.py"]) as server:
        check_served(visit, server)
