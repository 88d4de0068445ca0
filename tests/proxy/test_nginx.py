"""deploy/nginx.conf, with a real nginx in front of two real replicas."""

import re
from urllib.parse import urlsplit

import psutil
import yaml
from playwright.sync_api import expect

from bvlab.web.assets import FOLDER
from tests.browser.reading import link, slider, term
from tests.server.test_server import SLOW, seconds_spent_on_one_who_left
from tools.harness import (
    ROOT,
    choose,
    chromium,
    new_scene,
    nginx,
    serving,
    wait_for_scene,
)

SERVICES = yaml.safe_load((ROOT / "compose.yaml").read_text())["services"]
BASE_PATH = SERVICES["app1"]["environment"]["STREAMLIT_SERVER_BASE_URL_PATH"]


def connections(server):
    open_now = psutil.Process(server.process.pid).net_connections()
    return sum(each.status == psutil.CONN_ESTABLISHED for each in open_now)


def test_visitors_stick_to_a_replica_and_survive_its_death(tmp_path):
    with (
        serving(base_path=BASE_PATH) as first,
        serving(base_path=BASE_PATH) as second,
        nginx(tmp_path, {"app1": first, "app2": second}) as url,
        chromium() as browser,
    ):
        page = browser.new_page(viewport={"width": 1600, "height": 900})
        page.goto(f"{url}/?noise=0.3")
        wait_for_scene(page)
        assert urlsplit(page.url).path == f"/{BASE_PATH}/"

        # An upload is a request of its own, and works only on the replica that has the session.
        page.goto(f"{url}/{BASE_PATH}/your_data?rivals=ridge")
        wait_for_scene(page)
        for copy in range(4):
            content = "x,y\n" + "".join(f"{i * 0.7:.1f},{i % 9 + 0.5}\n" for i in range(20 + copy))
            file = {"name": "t.csv", "mimeType": "text/csv", "buffer": content.encode()}
            page.locator("input[type=file]").set_input_files(file)
            expect(page.get_by_text(f"with your {20 + copy} rows")).to_be_visible(timeout=20_000)

        with page.expect_download() as report:
            page.get_by_role("button", name="Download the report").click()
        assert b"What limits the model of y?" in report.value.path().read_bytes()
        script = f"{url}/{BASE_PATH}/{FOLDER}saved.txt"
        answers = [page.request.get(script).headers for _ in range(2)]
        assert [each["bvlab-cache"] for each in answers] == ["MISS", "HIT"]
        assert "set-cookie" not in answers[1]
        cached = [path.read_bytes() for path in (tmp_path / "bvlab").iterdir()]
        keys = [re.search(rb"KEY: http://bvlab/bvlab/([^/]+)/", each)[1] for each in cached]
        assert set(keys) == {b"bvlab-assets", b"static"}

        slow = f"/{BASE_PATH}/{FOLDER}scene/{SLOW}"
        assert seconds_spent_on_one_who_left(url, slow, first, second) < 1

        page.goto(f"{url}/{BASE_PATH}/darts?noise=0.3")
        wait_for_scene(page)
        choose(page, "Learner", "Tree")
        slider(page).press("End")
        settings, variance = link(page), term(page, "variance")
        assert settings["noise"] == "0.3"
        assert sorted(bool(connections(server)) for server in (first, second)) == [False, True]

        with page.expect_websocket():
            max(first, second, key=connections).process.kill()
        # The survivor has no session for this visitor, and a picture needs none.
        with new_scene(page):
            page.get_by_role("button", name="New draw").click()
        assert link(page) == settings | {"seed": "1"}
        redrawn = term(page, "variance")
        assert redrawn != variance
        page.reload()
        wait_for_scene(page)
        assert term(page, "variance") == redrawn
