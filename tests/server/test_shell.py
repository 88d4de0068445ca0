"""What the server changes in its libraries."""

import asyncio
import gc
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import MagicMock, Mock

import pytest
import requests
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit import net_util
from streamlit.web.server import server_util

from bvlab.server import hooks, shell


@pytest.fixture
def started(monkeypatch):
    """Runs a coroutine function before the server's start-up, and again after it."""
    for owner, name in [
        *((net_util, name) for name in ("get_external_ip", "get_internal_ip")),
        (MultiPartParser, "spool_max_size"),
    ]:
        monkeypatch.setattr(owner, name, getattr(owner, name))
    monkeypatch.setattr(gc, "freeze", lambda: None)

    async def both(probe):
        before = await probe()
        async with shell.lifespan(None):
            return before, await probe()

    with ThreadPoolExecutor(1) as pool:
        yield lambda probe: pool.submit(asyncio.run, both(probe)).result()


def test_a_foreign_origin_sets_off_no_request_to_an_outside_service(started, monkeypatch):
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: None)
    monkeypatch.setattr(net_util, "get_external_ip", net_util.get_external_ip.__wrapped__)

    async def requests_made():
        monkeypatch.setattr(requests, "get", get := Mock(side_effect=OSError))
        assert not server_util.is_url_from_allowed_origins("http://course.example")
        return get.called

    assert started(requests_made) == (True, False)


def test_an_upload_never_reaches_the_disk(started):
    async def body():
        yield b'--b\r\nContent-Disposition: form-data; name="f"; filename="t"\r\n\r\n'
        yield bytes(3_000_000) + b"\r\n--b--\r\n"

    async def on_disk():
        headers = Headers({"Content-Type": "multipart/form-data; boundary=b"})
        upload = (await MultiPartParser(headers, body()).parse())["f"]
        with upload.file:
            return upload.file._rolled

    assert started(on_disk) == (True, False)


def test_the_banner_names_the_local_network_only_when_it_is_served(monkeypatch):
    probe = MagicMock()
    probe.return_value.__enter__.return_value.getsockname.return_value = "192.168.1.7", 0
    monkeypatch.setattr(shell.socket, "socket", probe)
    assert shell.banner("127.0.0.1", 8501, "") == "bvlab is at http://127.0.0.1:8501"
    assert not probe.called
    assert shell.banner("0.0.0.0", 80, "/bvlab/").endswith("it is at http://192.168.1.7:80/bvlab")


def test_the_pinned_streamlit_is_the_tested_one():
    assert hooks.TESTED
