import io
import re
import time
import zipfile

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import expect

from bvlab.server import hooks
from tests.browser.reading import bottom, link, navigate, press
from tests.tables.test_reading import workbook
from tools.harness import choose, free_port, new_scene, serving, wait_for_scene

ODD_NAME = "![x](/tracked.png) <img src=/tracked.png> **b**"


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)


def verdict(page):
    return page.locator(".bv-verdict").inner_text()


def box(page, label):
    return page.get_by_role("combobox", name=label).first


def csv(n_rows, **columns):
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(n_rows, 3)).round(3), columns=["age", "dose", "day"])
    table = table.assign(result=(table.age + rng.normal(size=n_rows)).round(3), **columns)
    return table.to_csv(index=False).encode()


def open_fold(page, title):
    page.locator("summary", has_text=title).click()
    return page.locator("details", has_text=title).inner_text()


def test_the_first_screen_is_the_answer_and_the_rest_is_one_click_away(visit):
    page = visit("/your_data?learner=knn&complexity=1&rivals=ridge")
    assert verdict(page).startswith("Variance limits k-NN (k = 1)")
    panel = page.locator(".bv-answer")
    shares = re.findall(r"(?:variance|least|most) (\d+)%", panel.inner_text())
    assert sum(map(int, shares)) == 100
    assert panel.locator("td").first.inner_text() in verdict(page)
    assert max(bottom(panel), bottom(page.locator(".bv-chart"))) <= 768
    assert page.locator("table:visible").count() == 1
    assert "Ridge (λ = " in open_fold(page, "The models compared")
    expect(page.get_by_text("as shipped in scikit-learn")).to_be_visible()


def test_a_released_link_opens_its_learner_rivals_complexity_and_loss(visit):
    path = "/your_data?example=wine&learner=knn&rivals=tree&seed=3&view=verdict&complexity=7"
    page = visit(f"{path}&loss=error_rate")
    assert "k-NN (k = 7)" in verdict(page)
    assert "its error rate is" in verdict(page)
    assert "Tree" in open_fold(page, "The models compared")
    assert link(page).items() >= {"complexity": "7", "seed": "3", "rivals": "tree"}.items()


def test_a_metric_and_a_goal_change_every_word_and_the_link(visit):
    page = visit("/your_data?example=cancer&rivals=tree")
    choose(page, "Metric", "ROC AUC")
    page.get_by_role("spinbutton", name="Goal").fill("0.9999")
    page.keyboard.press("Enter")
    expect(page.get_by_text("ROC AUC 0.9999, is out of reach")).to_be_visible()
    assert "its ROC AUC is 0.9" in verdict(page)
    assert "Brier" not in verdict(page) + page.locator(".bv-chart").inner_text()
    assert "its ROC AUC is 0.9" in verdict(visit(page.url))


def test_the_time_column_can_stay_a_feature(visit):
    page = visit("/your_data?rivals=linear")
    table = pd.read_csv(io.BytesIO(csv(600))).assign(day=2000.5 + np.arange(600))
    with new_scene(page):
        upload(
            page,
            "sales.csv",
            table.assign(result=table.result + table.day / 20).to_csv(index=False).encode(),
        )
    page.get_by_text("Features, groups and time").click()
    choose(page, "Time column", "day")
    assert "older rows hurt" in verdict(page)
    with new_scene(page):
        page.get_by_text("The time column is no longer a feature").click()
    assert "older rows hurt" not in verdict(page)
    assert "table[['age', 'dose', 'day']]" in page.locator("pre code").text_content()


def test_a_link_or_a_reload_says_that_the_upload_is_not_in_it(visit):
    page = visit("/your_data?rivals=ridge")
    with new_scene(page):
        upload(page, "trial.csv", csv(80))
    press(page, "Share")
    expect(page.get_by_text("not your table, so others will see an example")).to_be_visible()
    page.reload()
    wait_for_scene(page)
    expect(page.get_by_text("The uploaded table is gone")).to_be_visible()
    choose(page, "Or an example", "Wine cultivars")
    expect(page.get_by_text("The uploaded table is gone")).to_be_hidden()


def test_a_restart_says_that_the_upload_is_gone(browser):
    port, page = free_port(), browser.new_page()
    with serving(port=port) as server:
        page.goto(f"{server.url}/your_data?rivals=ridge")
        wait_for_scene(page)
        with new_scene(page):
            upload(page, "trial.csv", csv(80))
    with serving(port=port):
        expect(page.get_by_text("The uploaded table is gone")).to_be_visible(timeout=60_000)
        expect(page.get_by_text("with your 80 rows")).to_be_hidden(timeout=30_000)
    page.close()


def test_a_file_that_is_too_large_says_so(visit, tmp_path):
    page = visit("/your_data?rivals=ridge")
    with (file := tmp_path / "large.csv").open("wb") as large:
        large.truncate(101 * 2**20)
    page.locator("input[type=file]").set_input_files(file)
    page.get_by_test_id("stFileChipIconError").wait_for()
    after = "(box) => getComputedStyle(box, '::after').content"
    assert "at most 100 MB" in page.get_by_test_id("stFileUploader").evaluate(after)


def table_workers(app):
    alive = (each for each in app.children() if each.status() != "zombie")
    return [each for each in alive if "tables" in each.cmdline()]


def test_work_whose_process_was_killed_is_tried_again(context, server):
    page, app = context.new_page(), psutil.Process(server.process.pid)
    page.goto(f"{server.url}/your_data?example=wine&seed=7&rivals=linear")
    deadline = time.monotonic() + 30
    while not (workers := table_workers(app)):
        assert time.monotonic() < deadline
        page.wait_for_timeout(50)
    for worker in workers:
        worker.kill()
    page.get_by_role("button", name="Try again").click(timeout=30_000)
    expect(page.get_by_text("with your 178 rows")).to_be_visible(timeout=60_000)
    page.close()


def test_an_upload_and_its_choices_survive_another_page_and_a_rejected_file(visit):
    page = visit("/your_data?rivals=ridge&seed=4")
    with new_scene(page):
        upload(page, "trial.csv", csv(80))
    page.get_by_text("Features, groups and time").click()
    with new_scene(page):
        page.get_by_role("button", name="Remove dose").click()
    choose(page, "Time column", "day")
    choose(page, "Learner", "Bagged trees")
    before = verdict(page)

    def assert_kept():
        wait_for_scene(page)
        assert verdict(page) == before
        expect(box(page, "Target")).to_have_value("result")
        expect(box(page, "Learner")).to_have_value("Bagged trees")
        assert "table[['age']]" in page.locator("pre code").text_content()
        assert link(page)["seed"] == "4"

    upload(page, "paper.pdf", b"%PDF-1.7\n\x00\x01\x02")
    expect(page.get_by_text("still for your earlier file")).to_be_visible()
    assert_kept()
    upload(page, "letter.txt", b"Dear Sam,\nthanks for the table.\nIt was fine.\nYours,\nKim\n")
    expect(page.get_by_text("letter.txt: ")).to_be_visible()
    assert_kept()
    navigate(page, "Tradeoff")
    page.get_by_role("link", name="five-minute tour").click()
    page.wait_for_selector(".bv-deck")
    wait_for_scene(page)
    navigate(page, "Your data")
    assert_kept()
    press(page, "Remove this file")
    expect(page.get_by_text("still for your earlier file")).to_be_hidden()
    assert_kept()
    with new_scene(page):
        press(page, "Remove this file")
    expect(box(page, "Or an example")).to_be_visible()


def test_reading_options_belong_to_their_file(visit):
    page = visit("/your_data?rivals=ridge")
    upload(page, "one.csv", csv(40).replace(b",", b";").replace(b".", b","))
    page.get_by_text("How to read the file").click()
    wait_for_scene(page)
    choose(page, "Decimal mark", "Comma: 1.234,5")
    with new_scene(page):
        upload(page, "two.csv", csv(50, price=[f"{245 + i * 7 % 31},000" for i in range(50)]))
    assert re.search(r"against \d,\d{3} for", verdict(page))


def test_an_upload_stays_text_and_private_and_its_python_repeats_it(
    visit, server, tmp_path, monkeypatch
):
    x = np.random.default_rng(0).uniform(-1, 1, 90).round(5)
    table = pd.DataFrame({ODD_NAME: "same", "secret x": x, "secret y": (x**2).round(5)})
    content = ("A title\n" + table.to_csv(index=False, sep=";", decimal=",")).encode("cp1252")
    page = visit("/your_data?rivals=linear~tree")
    with new_scene(page):
        upload(page, "secret.csv", content)
    expect(page.get_by_text(f"Column {ODD_NAME!r} is left out: constant.")).to_be_visible()
    choose(page, "Target", "secret x")
    page.get_by_text("The numbers, and the Python").click()
    with page.expect_download() as download:
        press(page, "Download CSV")
    with page.expect_download() as python:
        press(page, "Download Python")
    press(page, "Copy Python")
    expect(page.locator(".bv-export [role=status]")).to_contain_text(re.compile("Copied|selected"))
    (tmp_path / "secret.csv").write_bytes(content)
    monkeypatch.chdir(tmp_path)
    exec(python.value.path().read_text("utf-8"), names := {})
    result = names["result"]
    numbers = pd.concat([result.learning_curve, result.forecast], ignore_index=True)
    pd.testing.assert_frame_equal(pd.read_csv(download.value.path()), numbers)
    assert verdict(page).split() == result.verdict.split()
    with page.expect_download() as report:
        press(page, "Download the report")
    assert report.value.path().read_bytes() == result.to_html().encode()
    assert page.locator("img[src*=tracked]").count() == 0
    assert "secret" not in str(link(page)) + server.log.read_text()
    assert "secret" not in visit(page.url).content()


def test_a_file_that_cannot_be_read_says_why_and_another_sheet_can_be_chosen(visit):
    page = visit("/your_data?rivals=tree")
    good = [["x", "y"], *([i * 0.37, i % 7 + i / 9] for i in range(30))]
    bad = [["x", "y"], *good[1:], *good[1:], ["soon", 1]]
    upload(page, "book.xlsx", workbook(Draft=bad, Final=good))
    expect(page.get_by_text("Column 'x', row 62: 'soon' is not a number")).to_be_visible(
        timeout=20_000
    )
    choose(page, "Sheet", "Final")
    assert "30 rows are too few" in verdict(page)


def test_an_upload_leaves_memory_soon_after_the_last_visitor(browser, tmp_path):
    """A sheet of ballast makes it show in the server's size."""
    (file := tmp_path / "large.xlsx").write_bytes(workbook(Data=[["x", "y"], [1, 2]]))
    with zipfile.ZipFile(file, "a") as book:
        book.writestr("ballast", bytes(45_000_000))
    with serving(env={"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}) as server:
        memory, page = psutil.Process(server.process.pid).memory_info, browser.new_page()
        page.goto(f"{server.url}/your_data?rivals=ridge")
        wait_for_scene(page)
        page.locator("input[type=file]").set_input_files(file)
        expect(page.get_by_text("at least 12 rows")).to_be_visible(timeout=40_000)
        # A sweep must have seen the session, as it has after two minutes.
        time.sleep(hooks.SECONDS_BETWEEN_SWEEPS)
        held, deadline = memory().rss, time.monotonic() + 30
        page.close()
        while memory().rss > held - 35_000_000:
            assert time.monotonic() < deadline
            time.sleep(0.2)
