import re
import time
import zipfile

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import expect

from bvlab.ui import hooks
from tests.browser.reading import link, navigate, press
from tests.tables.test_reading import workbook
from tools.harness import choose, new_scene, serving, wait_for_scene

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


def test_it_is_about_the_best_model_and_one_setting_runs_through_it(visit):
    page = visit("/your_data?rivals=knn~ridge")
    setting = re.search(r"Ridge \((.*?)\) typically misses 'target' by 5\d", verdict(page))[1]
    for text in (f"The learning curve of Ridge ({setting})", f"Validation picks {setting}"):
        expect(page.get_by_text(text)).to_be_visible()
    expect(page.get_by_text("as shipped in scikit-learn")).to_be_visible()


def test_a_released_link_opens_its_learner_rivals_and_complexity(visit):
    page = visit("/your_data?example=wine&learner=knn&rivals=tree&seed=3&view=verdict&complexity=7")
    assert "k-NN (k = 7) has a Brier score" in verdict(page)
    assert "Tree" in page.locator(".bv-table", has_text="The models tried").inner_text()
    assert link(page).items() >= {"complexity": "7", "seed": "3", "rivals": "tree"}.items()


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
    navigate(page, "Darts")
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
    (tmp_path / "secret.csv").write_bytes(content)
    monkeypatch.chdir(tmp_path)
    exec(page.locator("pre code").inner_text(), names := {})
    result = names["result"]
    numbers = pd.concat([result.learning_curve, result.forecast], ignore_index=True)
    pd.testing.assert_frame_equal(pd.read_csv(download.value.path()), numbers)
    assert verdict(page).split() == result.verdict.split()
    with page.expect_download() as report:
        press(page, "Download the report")
    assert report.value.path().read_bytes() == (tmp_path / "report.html").read_bytes()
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
    assert verdict(page).startswith("Cannot tell whether more rows would help")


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
        expect(page.get_by_text("cannot be analysed")).to_be_visible(timeout=40_000)
        # A sweep must have seen the session, as it has after two minutes.
        time.sleep(hooks.SECONDS_BETWEEN_SWEEPS)
        held, deadline = memory().rss, time.monotonic() + 30
        page.close()
        while memory().rss > held - 35_000_000:
            assert time.monotonic() < deadline
            time.sleep(0.2)
