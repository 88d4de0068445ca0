import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.browser.reading import labels, link, press, sentence, term
from tests.tables.test_reading import workbook
from tools.harness import choose, new_scene

ODD_NAME = "![x](/tracked.png) <img src=/tracked.png> **b**"


def upload(page, name, content):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)


def test_it_opens_on_an_example_with_a_verdict(visit):
    page = visit("/your_data?example=wine")
    assert term(page, "bias² + noise") + term(page, "variance") == pytest.approx(
        term(page, "Brier score"), abs=0.002
    )
    assert "variance is" in sentence(page)
    assert len(labels(page, "learners", "values")) >= 3
    expect(page.get_by_text("as shipped in scikit-learn")).to_be_visible()


def test_an_upload_stays_text_and_private_and_its_python_repeats_it(
    visit, server, tmp_path, monkeypatch
):
    x = np.random.default_rng(0).uniform(-1, 1, 90).round(5)
    table = pd.DataFrame({ODD_NAME: "same", "secret x": x, "secret y": (x**2).round(5)})
    content = ("A title\n" + table.to_csv(index=False, sep=";", decimal=",")).encode("cp1252")
    page = visit("/your_data")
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
    pd.testing.assert_frame_equal(pd.read_csv(download.value.path()), names["result"].to_frame())
    assert page.locator("img[src*=tracked]").count() == 0
    assert "secret" not in str(link(page)) + server.log.read_text()
    assert "secret" not in visit(page.url).content()


def test_a_file_that_cannot_be_read_says_why_and_another_sheet_can_be_chosen(visit):
    page = visit("/your_data")
    good = [["x", "y"], *([i * 0.37, i % 7 + i / 9] for i in range(30))]
    bad = [["x", "y"], *good[1:], *good[1:], ["soon", 1]]
    upload(page, "book.xlsx", workbook(Draft=bad, Final=good))
    expect(page.get_by_text("Column 'x', row 62: 'soon' is not a number")).to_be_visible(
        timeout=20_000
    )
    choose(page, "Sheet", "Final")
    assert sentence(page).startswith("Cannot tell from this many rows")
