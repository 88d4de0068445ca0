"""Leaks, copies, groups and orders that nobody declared; and clean tables that have none."""

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline

from bvlab import validate
from bvlab.diagnosis.job import TableJob
from bvlab.learners import KNN, Forest, Polynomial, Ridge, Tree
from bvlab.tables.selecting import Selection
from tests.diagnosis.tables import diagnose, linear

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("kind", ["copy", "rounded", "negated", "band", "class", "missing"])
def test_a_leak_is_named_first(kind):
    X, y = linear(300, 4)
    high = y > y.quantile(0.8)
    column, target = {
        "copy": (y, y),
        "rounded": ((y / 2).round(), y),
        "negated": (-np.exp(y), y),
        "band": (pd.cut(y, 6, labels=list("fbdace")).astype(str), y),
        "class": (high.map({True: "closed", False: "open"}), high),
        "missing": (X.x0.where(high), high),
    }[kind]
    assert diagnose(KNN([5]), X, target).leaks == []
    found = diagnose(KNN([5]), X.assign(oops=column), target)
    assert found.verdict.startswith("Likely a leak: column 'oops' alone")


def test_a_dirty_copy_is_a_leak_and_a_strong_feature_or_a_shared_trend_is_not():
    X, y = linear(500, 2)
    wrong, noise = y.index % 100 == 0, np.random.default_rng(1).normal(size=500)
    assert diagnose(KNN([5]), X.assign(tax=(y + 9).mask(wrong, 0)), y).leaks == ["tax"]
    assert diagnose(KNN([5]), X.assign(flag=(y > 0) ^ wrong), y > 0).leaks == ["flag"]
    assert diagnose(KNN([5]), X.assign(length=y + 0.1 * y.std() * noise), y).leaks == []
    days = np.arange(500.0)
    assert diagnose(Ridge(), X.assign(people=days), np.exp(days / 200), time=days).leaks == []


def test_it_says_when_shuffling_may_flatter_and_what_more_rows_must_be():
    X, y = linear(240, 2)
    assert diagnose(Ridge(), X, y).suspicions.ordered_by is None
    for name, values, role, words in [
        ("day", pd.date_range("2024-01-01", periods=240), "time", "as long a history"),
        ("patient", np.arange(240) // 8, "groups", "from new groups"),
    ]:
        table = X.assign(**{name: values})
        assert f"in order of {name!r}" in diagnose(Ridge(), table, y).verdict
        verdict = diagnose(Ridge(), table, y, **{role: name}).verdict
        assert (words in verdict, "in order of" in verdict) == (True, False)


def test_the_rows_that_carry_the_error_are_named_first():
    X, y = linear(2000, 3)
    X.index = y.index = X.index + 100
    assert not len(diagnose(Ridge(), X, y).suspicions.extreme_rows)
    assert "rows carry" in diagnose(Ridge(), X, np.exp(y / 1.5)).verdict[:20]
    for table, target in [
        (X, y.mask(y.index == 117, 999)),
        (X.assign(x1=X.x1.mask(X.index == 117, 999)), y),
    ]:
        verdict = diagnose(Polynomial([1]), table, target).verdict
        assert verdict.startswith("One row carries")
        assert "at index 117." in verdict


def noise(n_rows, seed=9):
    return np.random.default_rng(seed).normal(size=n_rows)


@pytest.mark.parametrize("level", [10, 25])
def test_a_tax_with_a_little_noise_is_a_leak(level):
    X, y = linear(400, 3)
    tax = 0.2 * (level + y) * (1 + 0.01 * noise(400))
    assert diagnose(KNN([5]), X.assign(tax=tax), level + y).leaks == ["tax"]


@pytest.mark.parametrize("leavers", [0.08, 0.25, 0.5])
@pytest.mark.parametrize("others_pay", [0, np.nan])
def test_a_fee_that_most_leavers_have_is_a_leak(leavers, others_pay):
    X, y = linear(600, 3)
    left = y > y.quantile(1 - leavers)
    pays = left & (np.arange(600) % 10 > 0)
    fee = np.where(pays, 50 + 10 * noise(600), others_pay)
    assert diagnose(KNN([5]), X.assign(fee=fee), left).leaks == ["fee"]


def test_a_class_with_a_few_mistakes_is_a_leak_though_nothing_else_has_signal():
    y = noise(500) > 0
    X = pd.DataFrame({"x": noise(500, 1), "flag": y ^ (np.arange(500) % 60 == 0)})
    assert diagnose(KNN([5]), X, y).leaks == ["flag"]


def test_two_leaks_do_not_hide_each_other():
    X, y = linear(300, 3)
    found = diagnose(KNN([5]), X.assign(a=y + 0.02 * noise(300), b=0.02 * noise(300, 1) - y), y)
    assert found.leaks == ["a", "b"]


def test_parts_that_add_up_or_multiply_to_the_target_are_named_whatever_the_model():
    X, y = linear(300, 3)
    part, total = 5 + noise(300), 20 + y
    for rest in total - part, total / part:
        found = diagnose(Forest([3]), X.assign(part=part, rest=rest.round(3)), total)
        assert found.verdict.startswith("Likely a leak: columns 'part' and 'rest' together")


def test_the_rows_number_in_a_table_sorted_by_its_target_is_named():
    X, y = linear(300, 3)
    order = y.argsort()
    for target in y, y.round(), y > 0:
        found = diagnose(Tree([4]), X.iloc[order].assign(row=np.arange(300)), target.iloc[order])
        assert "column 'row' only counts the rows" in found.verdict
    by_halves = np.lexsort((y, X.x0 > 0))
    table = X.iloc[by_halves].assign(row=np.arange(300))
    assert "'row'" in diagnose(Tree([4]), table, y.iloc[by_halves]).verdict


def test_a_series_that_follows_its_day_is_named_as_an_order_and_not_as_a_leak():
    X, y = linear(2000, 2)
    walk = y.cumsum()
    found = diagnose(
        KNN([5]), X.assign(day=2 * np.arange(2000), hint=walk + 20 * noise(2000)), walk
    )
    assert (found.leaks, found.suspicions.ordered_by) == ([], "day")


def test_a_column_that_the_pipeline_drops_is_no_leak():
    X, y = linear(200, 2)
    model = make_pipeline(
        make_column_transformer(("passthrough", ["x0", "x1"])), LinearRegression()
    )
    assert diagnose(model, X.assign(copy=y), y).leaks == []


@pytest.mark.parametrize("slope", [3, 10, 30, 100])
@pytest.mark.parametrize("width", [1, 4])
def test_one_strong_feature_is_no_leak(slope, width):
    X, y = linear(400, width)
    strong = y + slope * X.x0
    for table, target in (X, strong), (X.assign(x0=X.x0 > 0), y + slope * (X.x0 > 0)):
        assert diagnose(Ridge(), table, target).leaks == []
    if slope < 30:
        assert diagnose(KNN([5]), X, strong > 0).leaks == []


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "diabetes", "digits"])
def test_clean_real_tables_raise_no_warning(name):
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True, as_frame=True)
    assert diagnose(KNN([5]), X, y).suspicions[:3] == (None, None, None)


def test_copies_with_fresh_ids_stay_together_and_are_named():
    X, y = linear(150, 3)
    table = pd.concat([X.assign(y=y)] * 2, ignore_index=True)
    table["id"] = np.random.default_rng(0).permutation(300)
    honest = validate(KNN([1]), X, y).loss[0]
    assert validate(KNN([1]), table, "y").loss[0] > 0.8 * honest
    assert "copies of others, apart from 'id'" in " ".join(diagnose(KNN([1]), table, "y").remarks)
    chosen = Selection("y", tuple(X), "regression")
    found = TableJob("", table, chosen, ("knn",), "knn", 1, remedies=False).run()
    assert found.error > 0.8 * honest
    assert "150 row(s) are exact copies" in " ".join(found.remarks)


def people(effect):
    rng = np.random.default_rng(0)
    person = rng.permutation(np.arange(600) // 6)
    X = pd.DataFrame(rng.normal(size=(100, 3))[person]).add_prefix("trait").assign(dose=noise(600))
    return X, X.dose + effect * rng.normal(size=100)[person] + noise(600, 1), person


def test_an_id_that_repeats_is_named_unless_it_was_declared_or_does_not_matter():
    X, y, person = people(1.5)
    words = "The rows come in groups, by 'person'"
    assert words in diagnose(Tree([5]), X.assign(person=person), y).verdict
    ids = pd.DataFrame({"person": [f"p{each}" for each in person]})
    assert words in diagnose(Tree([5]), X, y, other_columns=ids).verdict
    assert words not in diagnose(Tree([5]), X, y, groups=person, other_columns=ids).verdict
    assert words not in diagnose(Tree([5]), *people(0)[:2], other_columns=ids).verdict
    # An age repeats too, but its neighbours stand in for it.
    aged = diagnose(Tree([5]), X.assign(age=person), X.dose + person / 20 + noise(600, 1))
    assert aged.suspicions.hidden_groups is None
