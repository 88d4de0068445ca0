"""The report, and the charts of a diagnosis."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import bvlab
from bvlab.diagnosis import charts, tables
from bvlab.learners import KNN, Ridge, Tree
from tests.diagnosis.tables import diagnose, linear

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def text_of(html):
    return " ".join(re.sub(r"<style>.*?</style>|<[^>]*>", " ", html, flags=re.DOTALL).split())


def test_it_keeps_text_as_text_and_holds_no_rows_unless_asked(tmp_path):
    X, y = linear(120, 2)
    odd = "<img src=x onerror=alert(1)>"
    X = X.assign(**{odd: np.resize([odd, "b"], 120)}).set_axis([f"private{i}" for i in range(120)])
    X.attrs = {"file": odd, "remarks": [odd]}
    models = {odd: Ridge(), "tree": Tree([1])}
    found = bvlab.diagnose(models, X, y.rename(odd).set_axis(X.index), about="tree")
    found.to_html(path := tmp_path / "report.html", by=odd)
    report, cell = path.read_text("utf-8"), str(X.x0.iloc[found.by_row.error.argmax()])
    for page in (report, found._repr_html_()):
        # A namespace is a name, and is never fetched.
        page = page.replace('<svg xmlns="http://www.w3.org/2000/svg"', "<svg")
        assert "<svg" in page
        assert "&lt;img src=x" in page
        assert not any(text in page for text in ("<img", "<script", "http", "private", cell))
    assert cell in found.to_html(rows=True)
    assert "<img" not in found.to_html(rows=True)


def test_it_names_the_file_the_columns_the_classes_and_what_reading_noticed(tmp_path):
    X, y = linear(200, 2)
    table = X.assign(bird=np.where(y > 0, "gull", "tern"), nest=np.arange(200) // 2, note="seen")
    table["year"] = table.nest
    (file := tmp_path / "birds.csv").write_text("Survey of 2026\n" + table.to_csv(index=False))
    read = bvlab.read_table(file)
    found = diagnose(
        KNN([5]),
        read[["x0", "x1"]],
        read.bird,
        groups=read.nest,
        time=read.year,
        other_columns=read[["note"]],
    )
    text = text_of(found.to_html())
    wanted = "birds.csv, 200 rows", f"gull ({(y > 0).sum()} rows)", "Features x0 and x1"
    for words in (*wanted, "100 groups by nest", "in order of year", "Not features note"):
        assert words in text
    assert read.attrs["remarks"][0][:20] in text
    assert str(tmp_path) not in text


def test_a_regression_speaks_in_the_targets_units_and_a_model_has_one_error():
    X, y = linear(300, 6)
    found = diagnose({"k": KNN([5]), "tree": Tree([2])}, X, 100 * y)
    today, later = found.forecast.error[[1, 4]] ** 0.5
    words = f"from {today:.0f} to about {later:.0f}, by {1 - later / today:.0%}"
    assert words in found.verdict
    assert "squared" not in found.verdict
    assert tables.comparison(found).cells["typical miss today"][0] == f"{today:.0f}"
    drawn = {trace.name: trace for trace in bvlab.plot(found).data}
    assert_allclose(drawn["held out"].y, found.learning_curve.error**0.5)
    assert_allclose(drawn["training error"].y, found.learning_curve.train_error**0.5)
    assert_allclose(drawn["forecast"].y[[1, -1]], found.forecast.error[[1, 10]] ** 0.5)
    assert sum(share for _, share in tables.term_shares(found)) == 100


def test_a_far_baseline_or_training_error_does_not_flatten_the_curve():
    X, y = linear(600, 2)
    for model, target in (Ridge(), y + 30 * X.x0), (KNN([1]), y):
        found = diagnose(model, X, target)
        scale = charts.learning_chart(found).y.scale
        assert np.ptp(scale.share(np.r_[found.learning_curve.error, found.error] ** 0.5)) > 0.1
        assert scale.high - scale.low < 0.6 * found.error**0.5


@pytest.mark.parametrize("kind", ["number", "date", "category", "class"])
def test_with_one_feature_the_data_and_a_fit_are_shown(kind):
    X, y = linear(200, 1)
    x = {
        "date": pd.Timestamp("2024-01-01") + pd.to_timedelta(30 * X.x0, "D"),
        "category": X.x0.round().astype(str) + "!",
    }.get(kind, X.x0)
    found = diagnose(Tree([3]), x.to_frame(), y > 0 if kind == "class" else y)
    rows, fit = bvlab.plot(found, "fits").data
    assert len(rows.x) == 200
    assert np.corrcoef(np.interp(rows.x, fit.x, fit.y), rows.y)[0, 1] > 0.5
    assert "Means of neighbouring rows" in found.to_html()
    assert found.to_html().count("<circle") < 50 < found.to_html(rows=True).count("<circle")


def test_plot_refuses_a_kind_that_it_does_not_have():
    with pytest.raises(ValueError, match="kind must be one of error, terms for this result"):
        bvlab.plot(diagnose(KNN([1]), *linear(100, 2)), kind="nonsense")


def test_long_names_and_categories_are_shortened():
    X, y = linear(100, 1)
    long = "word" * 25_000
    table = X.assign(**{long: np.resize([long, "b"], 100)})
    found = diagnose(
        KNN([5]), table, np.where(y > 0, long, np.where(y == y.min(), "z" + long, "a"))
    )
    assert len(found.to_html(rows=True, by=long)) < 30_000
    assert len(str(found)) < 5000


def test_a_full_disk_leaves_the_earlier_report_whole(tmp_path, monkeypatch):
    found, write = diagnose(KNN([5]), *linear(60, 2)), Path.write_bytes
    (path := tmp_path / "report.html").write_text("earlier")

    def fill_up(file, content):
        write(file, content[:100])
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_up)
    with pytest.raises(OSError, match="No space"):
        found.to_html(path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]
