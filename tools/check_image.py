"""Builds the Dockerfile, runs the image, loads a page from it in Chromium, and stops it.

Run with `python -m tools.check_image`. It uses Docker if an engine answers. If not it needs root,
buildah and debootstrap, and builds on a minimal Debian that stands in for the Python base image.
"""

import json
import os
import shutil
import ssl
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil

from tools.harness import ROOT, chromium, free_port, wait_for_scene, wait_until_served

IMAGE, BASE = "localhost/bvlab-check", "localhost/bvlab-check-base"


def output(*command: str | Path) -> str:
    return subprocess.check_output(command, cwd=ROOT, text=True).strip()


def confirm(holds: bool, claim: str) -> None:
    if not holds:
        raise SystemExit(f"Failed: {claim}")
    print(f"Checked: {claim}")


@contextmanager
def with_docker(port: int) -> Iterator[None]:
    output("docker", "build", "--tag", IMAGE, ".")
    flags = [
        "--detach",
        "--read-only",
        "--env",
        f"PORT={port}",
        "--publish",
        f"127.0.0.1:{port}:{port}",
    ]
    container = output("docker", "run", *flags, IMAGE)
    try:
        yield
        confirm(output("docker", "exec", container, "id", "-u") != "0", "it does not run as root")
        health = json.loads(output("docker", "inspect", IMAGE))[0]["Config"]["Healthcheck"]["Test"]
        output("docker", "exec", container, "sh", "-c", health[1])
        output("docker", "stop", container)
        status = output("docker", "inspect", "--format", "{{.State.ExitCode}}", container)
        confirm(status in ("0", "143"), "it is healthy on a read-only root, and stops on SIGTERM")
    finally:
        output("docker", "rm", "--force", container)


def _build_stand_in_base() -> None:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        packages = "--include=python3,python3-venv,ca-certificates"
        output("debootstrap", "--variant=minbase", packages, "bookworm", folder)
        container = output("buildah", "from", "scratch")
        output("buildah", "add", container, folder, "/")
        output("buildah", "config", "--env", "PATH=/usr/bin:/usr/sbin", container)
        output("buildah", "commit", "--rm", container, BASE)


@contextmanager
def with_buildah(port: int) -> Iterator[None]:
    os.environ.update(STORAGE_DRIVER="vfs", BUILDAH_ISOLATION="chroot", BUILDAH_FORMAT="docker")
    if BASE not in output("buildah", "images"):
        _build_stand_in_base()
    trusted = f"{ssl.get_default_verify_paths().cafile}:/etc/ssl/certs/ca-certificates.crt:ro"
    flags = ["--pull-never", "--build-arg", f"BASE={BASE}", "--volume", trusted, "--tag", IMAGE]
    output("buildah", "build", *flags, ".")
    config = json.loads(output("buildah", "inspect", "--type", "image", IMAGE))["Docker"]["config"]
    container = output("buildah", "from", "--pull-never", IMAGE)
    root, started = Path(output("buildah", "mount", container)), time.time()
    # The container shares this machine's network, so it must keep to the loopback address.
    run = [
        "buildah",
        "run",
        "--env",
        f"PORT={port}",
        "--env",
        "STREAMLIT_SERVER_ADDRESS=127.0.0.1",
        container,
        "--",
    ]
    process = psutil.Popen([*run, *config["Entrypoint"]])
    try:
        yield
        app = next(child for child in process.children(recursive=True) if child.name() == "bvlab")
        confirm(app.uids().effective != 0, "it does not run as root")
        written = [
            path
            for path in root.rglob("*")
            if path.lstat().st_uid == app.uids().effective and path.lstat().st_mtime > started
        ]
        confirm(not written, "it writes no file, so the root can be read-only")
        health = [*run, "sh", "-c", config["Healthcheck"]["Test"][1]]
        health[2:2] = ["--env", "http_proxy=http://127.0.0.1:9"]
        confirm(subprocess.run(health).returncode == 0, "its health check passes, proxy or not")
        app.terminate()
        process.wait(timeout=10)
        confirm(
            subprocess.run(health, capture_output=True).returncode != 0,
            "it stops on SIGTERM, and is then unhealthy",
        )
    finally:
        if process.poll() is None:
            for each in (*process.children(recursive=True), process):
                each.kill()
        output("buildah", "rm", container)


def main() -> None:
    engine = (
        shutil.which("docker")
        and not subprocess.run(["docker", "info"], capture_output=True).returncode
    )
    port = free_port()
    with (with_docker if engine else with_buildah)(port), chromium() as browser:
        wait_until_served(f"http://127.0.0.1:{port}/_stcore/health")
        page = browser.new_page()
        page.goto(f"http://127.0.0.1:{port}/darts?noise=0.2")
        wait_for_scene(page)
        confirm(
            "0.080" in page.locator(".bv-panel").inner_text(), "it serves the right numbers on PORT"
        )


if __name__ == "__main__":
    main()
