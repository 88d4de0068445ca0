"""The scene route, on a real server."""

import gzip
import http.client
import json
import re
import socket
import subprocess
import sys
import time
import zlib
from urllib.parse import urlsplit

import psutil
import pytest

from bvlab import cli
from bvlab.server import hooks, lectures
from bvlab.web.assets import FOLDER
from tools.harness import ROOT, free_port, serving

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server():
    with serving() as started:
        yield started
        assert "Traceback" not in started.log.read_text()


def get(server, path, folder=FOLDER, **headers):
    connection = http.client.HTTPConnection(urlsplit(server.url).netloc, timeout=60)
    connection.request("GET", f"/{folder}{path}", headers=headers)
    response = connection.getresponse()
    return response, response.read()


def header_of(packet):
    return json.loads(zlib.decompress(packet[4 : 4 + int.from_bytes(packet[:4], "little")]))


def test_a_packet_needs_no_session_and_may_be_cached(server):
    response, packet = get(server, "scene/darts/darts?noise=0.3", **{"Accept-Encoding": "gzip"})
    assert header_of(packet)["link"]["noise"] == "0.3"
    assert "immutable" in response.getheader("Cache-Control")
    assert response.getheader("Set-Cookie") is None
    older, same = get(server, "scene/darts/darts?noise=0.3", "bvlab-assets/older/")
    assert (older.getheader("Cache-Control"), same) == ("no-store", packet)


def test_the_route_bounds_its_work_as_the_sliders_do(server):
    packet = get(server, "scene/tradeoff/tradeoff?learner=forest&n=1e12&datasets=1e12&draft=1")[1]
    link = header_of(packet)["link"]
    assert (link["n"], link["datasets"]) == ("1000", "100")
    assert header_of(packet)["draft"] == "Preview from 10 of the 100 datasets"


@pytest.mark.parametrize(
    ("path", "headers", "status", "message"),
    [
        ("scene/your_data/verdict", {}, 404, "must be one of tradeoff/tradeoff"),
        ("scene/darts/darts?sigma=1", {}, 400, "settings are problem, f, learner"),
        ("scene/darts/darts?n=" + "9" * 25_000, {}, 414, "at most 24,000"),
        ("scene/darts/darts", {"Bvlab-Urgency": "now"}, 400, "needed, passing, spare"),
        ("scene/darts/darts?f=sin(", {}, 422, "cannot be used"),
        ("types.d.ts", {}, 404, "no such file"),
    ],
    ids=["view", "name", "length", "urgency", "formula", "file"],
)
def test_a_bad_request_is_told_why(server, path, headers, status, message):
    response, body = get(server, path, **headers)
    assert response.status == status
    assert message in body.decode()


SLOW = "tradeoff/tradeoff?learner=network&n=1000&datasets=1000&width=64"


def test_slow_work_is_not_done_on_spec(server):
    response, _ = get(server, f"scene/{SLOW}", **{"Bvlab-Urgency": "spare"})
    assert (response.status, response.getheader("Cache-Control")) == (204, "no-store")


def seconds_spent_on_one_who_left(url, path, *servers):
    """Processor time in the workers, which the machine's load does not change."""
    workers = [child for each in servers for child in psutil.Process(each.process.pid).children()]

    def used():
        return sum(sum(worker.cpu_times()[:2]) for worker in workers)

    before, connection = used(), http.client.HTTPConnection(urlsplit(url).netloc)
    connection.request("GET", f"{path}&seed=5")
    deadline = time.monotonic() + 30
    while used() < before + 0.1:
        assert time.monotonic() < deadline
        time.sleep(0.01)
    connection.close()
    last = 0
    while last != (last := used()):
        time.sleep(0.3)
    return last - before


def test_work_stops_when_its_visitor_leaves(server):
    assert seconds_spent_on_one_who_left(server.url, f"/{FOLDER}scene/{SLOW}", server) < 1


def test_a_worker_that_was_killed_is_replaced(server):
    for worker in psutil.Process(server.process.pid).children():
        worker.kill()
    time.sleep(0.2)
    assert get(server, "scene/darts/darts?seed=41")[0].status == 200


def test_small_answers_do_not_wait_for_an_acknowledgement():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        hooks.send_without_delay(port := listener.getsockname()[1])
        with socket.create_connection(("127.0.0.1", port)), listener.accept()[0] as accepted:
            assert accepted.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)


def test_a_lecture_is_served_by_its_version_even_if_no_page_was_opened_here(server):
    assert header_of(get(server, f"scene/{lectures.current('start')}/2/0")[1])["link"] == {}
    response, body = get(server, "scene/start/older/2/0")
    assert (response.status, body) == (404, b"The lecture has changed: reload the page.")


def test_the_command_reports_a_lectures_mistakes_before_it_serves(tmp_path, monkeypatch):
    monkeypatch.setenv(lectures.VARIABLE, "")
    file = tmp_path / "class.md"
    for content, message in [
        (None, "No such file"),
        (b"## \xe9", "UTF-8"),
        (b"# A", "Line 1: A lecture"),
    ]:
        if content:
            file.write_bytes(content)
        with pytest.raises(SystemExit, match=message):
            cli.main(["--server.port", "1", f"--lecture={file}"])


def test_a_link_has_a_title_and_a_description_and_the_scripts_come_compressed(server):
    page = get(server, "darts?noise=0.2", "")[1].decode()
    assert '<meta property="og:title" content="Darts · bvlab">' in page
    assert re.search('name="description" content="[^"]*dartboard', page)
    script = re.search(r'src="./(static/js/index[^"]+)"', page)[1]
    plain = get(server, script, "")[1]
    for _ in range(2):
        response, body = get(server, script, "", **{"Accept-Encoding": "gzip"})
        assert (response.getheader("Content-Encoding"), gzip.decompress(body)) == ("gzip", plain)


def test_streamlits_banner_with_its_outside_lookup_is_not_shown(server):
    assert server.log.read_text().count("http://") == server.log.read_text().count(server.url)
    assert f"bvlab is at {server.url}" in server.log.read_text()
    assert "You can now view" not in server.log.read_text()


def test_the_health_check_ignores_a_proxy_and_follows_a_base_path():
    def healthy(port, base_path):
        env = {"PORT": str(port), "STREAMLIT_SERVER_BASE_URL_PATH": base_path}
        env["http_proxy"] = f"http://127.0.0.1:{free_port()}"
        command = [sys.executable, ROOT / "deploy" / "health.py"]
        return not subprocess.run(command, env=env, capture_output=True).returncode

    with serving(base_path="bvlab") as server:
        port = urlsplit(server.url).port
        assert [healthy(port, path) for path in ("bvlab", "/bvlab/", "")] == [True, True, False]
        assert b"embedded.js" in get(server, "bvlab/figure/darts", "")[1]
    assert not healthy(port, "bvlab")
