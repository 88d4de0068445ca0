"""The diagnosis of a file, as the page and the command run it."""

import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from bvlab import cli, read_table
from bvlab.diagnosis import job, models
from bvlab.diagnosis.budgets import Budget
from bvlab.diagnosis.job import TableJob
from bvlab.tables.selecting import Selection, left_out
from tests.diagnosis.tables import linear
from tools.harness import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("task", ["regression", "classification"])
def test_the_recipe_repeats_every_model_whatever_the_names(task, monkeypatch, tmp_path):
    monkeypatch.setattr(job, "_SECONDS", 0.05)
    monkeypatch.chdir(tmp_path)
    X, y = linear(150, 1)
    feature, target = "a'] + 1/0 #\n", '"""{y}\\'
    y = (y > 0).astype(float) if task == "classification" else y
    table = pd.DataFrame({feature: X.x0, target: y.mask(y.index < 5), "g": np.arange(150) // 3})
    keys = tuple(models.offered(task == "classification"))
    asked = TableJob("", table, Selection(target, (feature,), task, "g"), keys, "knn", 7, seed=2)
    found, names = asked.run(), {"table": table}
    exec(asked.recipe(""), names)
    assert "5 row(s) with no" in found.remarks[0]
    assert "To save time" in " ".join(found.remarks)
    assert not list(tmp_path.iterdir())
    assert (found.setting, len(found.comparison)) == ("k = 7", len(keys))
    assert str(names["result"]) == str(found)


def test_a_large_table_stays_within_its_time_and_only_the_forest_is_sampled():
    X, y = linear(100_000, 19)
    asked = TableJob(
        "", X.assign(y=y), Selection("y", tuple(X), "regression"), tuple(models.usual(len(X)))
    )
    budgets = asked._options()["budget"]
    assert asked.seconds < 30
    curves = {
        name: Budget.of(rows, 100_000, 80_000, True).for_curve for name, rows in budgets.items()
    }
    assert [name for name, rows in curves.items() if rows < 4 * 80_000] == ["Random forest"]


@pytest.mark.parametrize(
    ("rows", "chosen", "message"),
    [
        (5, {}, "5 row.* with a 'y'; at least 12"),
        (30, {"groups": "word"}, "group column 'word' has 2"),
        (30, {"target": "word"}, "'word' holds text.*Set the task to classification"),
        (200, {"target": "day"}, "'day' holds dates. Choose another target"),
        (200, {"target": "day", "task": "classification"}, "'day' holds dates. Choose another"),
        (30, {"features": ("x0", "ratio")}, "'ratio' has 15 infinite.*as missing values"),
        (200, {"target": "name"}, "'name' holds 200 different texts.*Choose another target"),
        (200, {"task": "classification"}, "'y' has 200 values.*Set the task to regression"),
    ],
)
def test_a_table_that_will_not_do_is_refused_in_its_own_words(rows, chosen, message):
    X, y = linear(rows, 1)
    table = X.assign(y=y, word=np.resize(["a", "b"], rows), name=[f"n{i}" for i in range(rows)])
    table["day"] = pd.date_range("2024-01-01", periods=rows)
    table["ratio"] = np.resize([0.5, np.inf], rows)
    selection = Selection(**{"target": "y", "features": ("x0",), "task": "regression"} | chosen)
    with pytest.raises(ValueError, match=message):
        TableJob("", table, selection, ("linear",)).run()


def test_the_command_prints_the_verdict_and_writes_the_report(tmp_path, capsys):
    X, y = linear(200, 3)
    X.assign(price=y).to_csv(file := tmp_path / "t.csv", index=False)
    arguments = [
        "diagnose",
        str(file),
        "--target",
        "Price",
        "--learner",
        "linear",
        "tree",
        "--report",
    ]
    cli.main([*arguments, str(report := tmp_path / "report.html")])
    printed = capsys.readouterr().out
    assert printed.startswith("Noise limits Linear regression")
    assert "More rows would not help much" in printed
    assert "it typically misses 'price'" in " ".join(printed.split())
    assert "2,000" in printed
    assert "<svg" in report.read_text("utf-8")
    with pytest.raises(SystemExit, match="must not be the table's own file"):
        cli.main([*arguments, str(file)])


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["cp1251", "cp932"])
def test_the_commands_print_under_an_old_code_page(encoding, tmp_path):
    X, y = linear(50, 1)
    X.assign(é=y).to_csv(file := tmp_path / "t.csv", index=False)
    for arguments in (["analyze", "--help"], ["diagnose", file, "--target=é", "--learner=tree"]):
        command, env = [sys.executable, "-m", "bvlab", *arguments], {"PYTHONIOENCODING": encoding}
        assert b"rows" in subprocess.check_output(command, cwd=ROOT, env=os.environ | env)


def test_the_command_takes_a_scorer_and_a_goal(tmp_path, capsys):
    X, y = linear(300, 3)
    X.assign(left=np.where(y > 1, "Yes", "No")).to_csv(file := tmp_path / "t.csv", index=False)
    arguments = ["diagnose", str(file), "--target=left", "--learner=linear", "--no-remedies"]
    cli.main([*arguments, "--scoring=F1", "--goal=0.99"])
    printed = " ".join(capsys.readouterr().out.split())
    assert "Your goal, F1 score for 'Yes' 0.99, is out of reach" in printed
    assert "Every step tried" not in printed
    cli.main([*arguments, "--scoring=F1", "--goal=95"])
    assert "95, cannot be met: 1 is perfect" in capsys.readouterr().out
    cli.main([*arguments, "--scoring=accuracy", "--goal=60%"])
    assert "accuracy 60%, is met" in capsys.readouterr().out
    with pytest.raises(SystemExit, match="scoring must be a scikit-learn scorer or its name"):
        cli.main([*arguments, "--scoring=best"])


def test_a_model_that_cannot_keep_to_its_time_is_left_out():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(50, size=(5000, 30)).astype(str)).add_prefix("c") + "x"
    chosen = Selection("y", tuple(table), "classification")
    table["y"] = rng.integers(100, size=5000)
    asked = TableJob("", table, chosen, tuple(models.usual(5000)))
    assert "Histogram boosting" not in asked.recipe("")
    with pytest.raises(ValueError, match="Histogram boosting would take too long"):
        TableJob("", table, chosen, ("histogram_boosting",)).run()


def test_a_saved_index_is_no_feature(tmp_path):
    X, y = linear(300, 2)
    X.assign(y=y).sample(50, random_state=0).to_csv(tmp_path / "t.csv")
    assert left_out(read_table(tmp_path / "t.csv"), ["y"]) == {"column 1": "identifier"}


def test_two_periods_are_enough_for_analyze_and_too_few_for_diagnose(tmp_path, capsys):
    X, y = linear(120, 1)
    X.assign(y=y, year=2025 + np.arange(120) // 80).to_csv(file := tmp_path / "t.csv", index=False)
    arguments = [str(file), "--target=y", "--time=year"]
    cli.main(["analyze", *arguments])
    assert "Regression on 120 rows" in capsys.readouterr().err
    with pytest.raises(SystemExit, match="time column 'year' has 2 value"):
        cli.main(["diagnose", *arguments])
