"""What a visitor and an operator learn of a fault in bvlab itself."""

import asyncio
import json

from starlette.requests import Request

from bvlab._core.messages import UNEXPECTED
from bvlab.export import engine
from bvlab.server import routes
from bvlab.server.processes import in_this_process
from bvlab.views.requests import SceneRequest


def test_an_unexpected_error_is_logged_and_the_visitor_reads_plain_words(monkeypatch, caplog):
    def fail(self, run):
        raise ValueError("operands could not be broadcast together")

    monkeypatch.setattr(SceneRequest, "packet", fail)
    monkeypatch.setattr(routes.PICTURES, "run", in_this_process)
    path = {"view": "darts/darts", "build": ""}
    scope = {
        "type": "http",
        "query_string": b"n=7",
        "headers": [],
        "path": "/",
        "path_params": path,
    }
    response = asyncio.run(routes._serve_scene(Request(scope, asyncio.Event().wait)))
    assert (response.status_code, response.body.decode()) == (500, UNEXPECTED)
    assert "darts/darts?n=7" in caplog.text
    asked = {"path": "darts/darts", "query": {}, "draft": False, "spare": False}
    assert engine.answer(json.dumps(asked))["refused"] == UNEXPECTED
    assert caplog.text.count(", in fail\n") == 2
