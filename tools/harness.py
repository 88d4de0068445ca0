"""A real server on 127.0.0.1 and a real Chromium, for the tests, benchmarks and checks."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Frame, Page, Playwright, sync_playwright
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError

from bvlab.cli.preview import file_server

ROOT = Path(__file__).parent.parent
SERVE = (sys.executable, "-m", "bvlab")


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[bytes]
    log: Path


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def wait_until_served(url: str, seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    while True:
        try:
            direct.open(url, timeout=2).close()
            return
        except OSError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.1)


@contextmanager
def serving(
    command: Sequence[str | Path] = SERVE,
    cwd: Path = ROOT,
    base_path: str = "",
    env: Mapping[str, str] | None = None,
    port: int = 0,
) -> Iterator[Server]:
    port = port or free_port()
    flags = [f"--server.port={port}", "--server.headless=true", f"--server.baseUrlPath={base_path}"]
    url = f"http://127.0.0.1:{port}/{base_path}".rstrip("/")
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "server.log")
        with log.open("wb") as output:
            process = subprocess.Popen(
                [*command, *flags],
                cwd=cwd,
                env={**os.environ, **(env or {})},
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        try:
            try:
                wait_until_served(f"{url}/_stcore/health")
            except OSError as error:
                raise RuntimeError(f"The server did not start:\n{log.read_text()}") from error
            yield Server(url, process, log)
        finally:
            process.kill()
            process.wait()


@contextmanager
def jupyter_lab(folder: Path) -> Iterator[str]:
    """A JupyterLab on the folder, with no settings of its user's. `{}` in its address is a file."""
    port, token = free_port(), secrets.token_hex()
    flags = {"ip": "127.0.0.1", "port": port, "root_dir": folder, "allow_root": True}
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--expose-app-in-browser"]
    command += [f"--ServerApp.{name}={value}" for name, value in flags.items()]
    # These would ask outside hosts for news, updates and extensions.
    command += ["--LabApp.news_url=None", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with tempfile.TemporaryDirectory() as home:
        folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
        env = dict.fromkeys(folders, home) | {"JUPYTER_TOKEN": token, "PYTHONPATH": str(ROOT)}
        with subprocess.Popen(command, env=os.environ | env, stderr=subprocess.DEVNULL) as process:
            try:
                wait_until_served(f"http://127.0.0.1:{port}/api")
                yield f"http://127.0.0.1:{port}/doc/tree/{{}}?token={token}"
            finally:
                process.terminate()


def run_notebook(page: Page) -> None:
    """Runs all the cells of the notebook that JupyterLab is opening."""
    kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
    page.wait_for_function(f"{kernel}?.status === 'idle'", timeout=60_000)
    page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")


@contextmanager
def hosting(folder: Path) -> Iterator[str]:
    """A plain file server, and its address."""
    with file_server(folder, 0) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


@contextmanager
def nginx(folder: Path, replicas: Mapping[str, Server]) -> Iterator[str]:
    """deploy/nginx.conf, in front of replicas that are served under /bvlab."""
    port, site = free_port(), (ROOT / "deploy" / "nginx.conf").read_text()
    addresses = {f"{name}:8501": urlsplit(server.url).netloc for name, server in replicas.items()}
    for old, new in (
        addresses | {"listen 8080": f"listen 127.0.0.1:{port}", "/var/cache/nginx": str(folder)}
    ).items():
        assert old in site
        site = site.replace(old, new)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
    main = (ROOT / "deploy" / "nginx-main.conf").read_text()
    included = "include /etc/nginx/conf.d/default.conf;"
    assert included in main
    (folder / "nginx.conf").write_text(
        "user root;" * (os.geteuid() == 0)
        + f"daemon off; pid {folder}/pid;\n"
        + main.replace(included, f"access_log off; {scratch}\n{site}")
    )
    program = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "This needs nginx."
    process = subprocess.Popen([program, "-e", "stderr", "-c", folder / "nginx.conf"])
    try:
        wait_until_served(f"http://127.0.0.1:{port}/bvlab/_stcore/health", 10)
        yield f"http://127.0.0.1:{port}"
    finally:
        process.terminate()
        process.wait()


def export(folder: Path, *flags: str | Path) -> None:
    subprocess.run([*SERVE, "export", folder, *flags], cwd=ROOT, check=True, stdout=subprocess.PIPE)


def _installed_chromium() -> str | None:
    names = (os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome")
    return next((path for name in names if name and (path := shutil.which(name))), None)


def _chromium_path(playwright: Playwright) -> str:
    """Finds Chromium, or else installs it."""
    own_build = playwright.chromium.executable_path
    if not _installed_chromium() and not Path(own_build).exists():
        # Debian's package brings the system libraries that Playwright's own build would lack.
        if shutil.which("apt-get") and os.geteuid() == 0 and "ubuntu" not in _system_name():
            subprocess.run(["apt-get", "update", "-qq"], check=True)
            subprocess.run(["apt-get", "install", "-y", "-qq", "chromium"], check=True)
        else:
            subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)
    return _installed_chromium() or own_build


def _system_name() -> str:
    return Path("/etc/os-release").read_text().lower()


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=_chromium_path(playwright))
        yield browser
        browser.close()


_READY = """() => document.querySelector(".bv-scene[data-picture]")
    && !document.querySelector(
        ".bv-scene:not([data-state=ready][data-drawn=true]), [data-stale=true]")
    && !document.querySelector(".bv-verdict [aria-busy]")
    && !document.querySelector(
        "[data-test-script-state]:not([data-test-script-state=notRunning])")"""


def wait_for_scene(page: Page | Frame) -> None:
    """Until the page has finished running, and shows the whole picture of its settings."""
    page.wait_for_function(_READY, timeout=60_000)


@contextmanager
def new_scene(page: Page) -> Iterator[None]:
    """Waits for the scene that the enclosed action causes."""
    page.evaluate(
        "document.querySelectorAll('.bv-scene').forEach((s) => (s.seen = s.dataset.paints))"
    )
    yield
    page.wait_for_function(
        "[...document.querySelectorAll('.bv-scene')].some((s) => s.seen !== s.dataset.paints)",
        timeout=60_000,
    )
    wait_for_scene(page)


def choose(page: Page, label: str, option: str) -> None:
    """Picks from one of a scene's lists, or of Streamlit's."""
    choices = page.get_by_role("combobox", name=label).first
    with new_scene(page):
        if choices.evaluate("(element) => element.tagName") == "SELECT":
            choices.select_option(label=option)
        else:
            item = page.get_by_role("option", name=option, exact=True)
            # Scrolling to the list, or another list's closing, can close it again.
            for _ in range(8):
                if not item.is_visible():
                    choices.click()
                with suppress(PlaywrightTimeoutError):
                    item.click(timeout=2000)
                    return
            raise AssertionError(f"The list {label!r} does not offer {option!r}.")
