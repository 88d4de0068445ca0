"""Files as people save them read as the clean one does, or say why they cannot."""

import io
import zipfile
from decimal import Decimal

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from bvlab import estimate, read_table
from bvlab.cli import main
from bvlab.learners import Tree
from bvlab.tables import limits
from bvlab.tables.selecting import Selection, left_out

EXPECTED = pd.DataFrame(
    {
        "town": ["Malmö", "São Paulo", "Malmö", "Crème"],
        "day": pd.to_datetime(["2021-03-04", "2021-11-25", "2022-01-02", "2022-12-31"]),
        "price": [1234.5, np.nan, 0.125, -20000.25],
        "count": [3, 1500, 0, 12],
    }
)
CLEAN = """\
town,day,price,count
Malmö,2021-03-04,1234.5,3
São Paulo,2021-11-25,,1500
Malmö,2022-01-02,0.125,0
Crème,2022-12-31,-20000.25,12
"""
GERMAN = """\
town;day;price;count
Malmö;04.03.2021;1.234,5;3
São Paulo;25.11.2021;;1.500
Malmö;02.01.2022;0,125;0
Crème;31.12.2022;-20.000,25;12
"""
AMERICAN = """\
town,day,price,count
Malmö,3/4/21,"$1,234.50",3
São Paulo,11/25/21,#N/A,"1,500"
Malmö,"Jan 2, 2022",$0.125,0
Crème,12/31/2022,"($20,000.25)",12
"""
SPACED = """\
town   day   price   count
Malmö  2021-03-04   1234.5\t3
  "São Paulo"  2021-11-25  ?\t1500.
Malmö  2022-01-02   .125\t0
Crème  2022-12-31   -20000.25\t12
"""
SAVED = {
    "clean": CLEAN,
    "decimal commas": GERMAN,
    "thousands and currency": AMERICAN,
    "spaces and tabs": SPACED,
    "tabs": CLEAN.replace(",", "\t"),
    "spaces for thousands": GERMAN.replace("1.234", "1\u00a0234").replace("1.500", "1 500"),
    "sep line": "sep=|\n" + CLEAN.replace(",", "|"),
    "title": "Prices, by town\n\n" + GERMAN,
    "padded title": "Prices,,,\nExported,2023,,\n,,,\n" + CLEAN,
    "notes and totals": CLEAN
    + "Total,,1,1515\n\nSource: a ledger that was made up for this test\n",
    "empty rows and columns": "".join(f",{line},,\n,,,,,,\n\n" for line in CLEAN.splitlines()),
    "spaces around cells": CLEAN.replace(",", " , ").replace("São Paulo", '"São Paulo"'),
    "units": CLEAN.replace("count\n", "count\n,,EUR,pieces\n"),
    "true minus": CLEAN.replace("-20000", "−20000"),
    "case": CLEAN.replace("Malmö,2022", "MALMÖ,2022"),
    "joined files": CLEAN.replace("Crème", "town,day,price,count\nCrème"),
    **{f"gap {gap}": CLEAN.replace(",,", f",{gap},") for gap in ("?", "NA", "n/a", "-", "NULL")},
    **{f"line ends {end!r}": CLEAN.replace("\n", end) for end in ("\r\n", "\r")},
    **{name: GERMAN.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
}


def read(content, **options):
    return read_table(
        io.BytesIO(content.encode() if isinstance(content, str) else content), **options
    )


def assert_expected(frame):
    assert_frame_equal(frame.astype({"day": EXPECTED.day.dtype}), EXPECTED)


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


@pytest.mark.parametrize("name", SAVED)
def test_text_reads_as_the_clean_file(name):
    assert_expected(read(SAVED[name]))


def test_a_workbook_with_several_sheets():
    rows = EXPECTED.astype(object).where(EXPECTED.notna(), None).to_numpy().tolist()
    content = workbook(About=[["a", "b"], [1.234, 5]], Data=[["Title"], [], list(EXPECTED), *rows])
    assert_expected(read(content))
    assert "the largest is read: 'Data'" in read(content).attrs["remarks"][0]
    assert read(content, sheet="About").to_numpy().tolist() == [[1.234, 5]]
    with pytest.raises(ValueError, match="sheet must be one of"):
        read(content, sheet="Other")


def test_parquet_keeps_its_own_types_unless_told():
    saved = EXPECTED.astype({"count": str, "town": "category"}).assign(day=EXPECTED.day.dt.date)
    assert_expected(read(saved.to_parquet(), types={"Count": "number"}))
    frame = read(
        pd.DataFrame(
            {"zip": ["02134", None], "price": [Decimal("1.50"), None], "n": 1}
        ).to_parquet()
    )
    assert frame.iloc[0].tolist() == ["02134", 1.5, 1]


def test_headers_that_repeat_are_blank_are_years_or_are_absent():
    assert list(read("a,a,,a\n1,2,3,4\n5,6,7,9\n")) == ["a", "a (2)", "column 3", "a (3)"]
    assert list(read("land,2019,2020,2021\nx,1.5,2,7\ny,4,1,0\n")) == [
        "land",
        "2019",
        "2020",
        "2021",
    ]
    assert read("5.1,3.5,x\n4.9,3,y\n4,2,x\n").shape == (3, 3)
    assert read("height\n1.5\n2\n").to_dict("list") == {"height": [1.5, 2]}


def test_none_can_be_a_category_and_percentages_are_shares():
    assert read("a,b\nNone,5%\nSome,12.5%\n").to_dict("list") == {
        "a": ["None", "Some"],
        "b": [0.05, 0.125],
    }


@pytest.mark.parametrize(
    ("content", "message", "option", "first"),
    [
        ("a;b\n1,234;x\n5,678;y\n", "row 2: '1,234' could have a decimal", {"decimal": ","}, 1.234),
        (
            "a,b\n01/02/2020,1\n03/04/2020,2\n",
            "day/month or",
            {"day_first": True},
            pd.Timestamp("2020-02-01"),
        ),
        (
            "a,b\n1.5,1\n2.5,1\ntbd,3\n4,3\n",
            "row 4: 'tbd' is not a number",
            {"missing": ["TBD"]},
            1.5,
        ),
    ],
)
def test_an_ambiguous_file_names_the_cause_and_an_option_settles_it(
    content, message, option, first
):
    with pytest.raises(ValueError, match=message):
        read(content)
    assert read(content, **option).a[0] == first


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "no table"),
        ("a,b\n", "no table"),
        ("a,b\n1,2\n3,4,5\n6,7\n8,9\n", "Row 3 has 3 cells"),
        ("a b c\n1 2 3\n4 5\n6 7 9\n7 1 1\n", "Row 3 has 2 cells"),
        ('a,b\n1,2\n1,3\n1,"x\n2,y\n', "quotation mark"),
        ("a;b\n1,5;1\n2.5;2\n", "decimal mark"),
        ("a,b\n2021-02-30,1\n2021-02-01,2\n", "'2021-02-30' is not a date"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\xff\xfe", "not CSV"),
        (b"PK\x03\x04 cut short", "cannot be opened as an Excel"),
        (b"PAR1 cut short", "cannot be opened as Parquet"),
        ("a," * 1001 + "a\n1\n", "1,000 columns"),
    ],
    ids=range(11),
)
def test_a_broken_file_names_the_cause(content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


def test_a_column_of_mostly_numbers_becomes_categories_only_with_a_remark():
    frame = read("children,b\n" + "0,1\n1,1\n0,2\n1,3\n3+,2\n" * 3)
    assert "'3+' is not a number, so the column is read as categories" in frame.attrs["remarks"][0]


def test_small_files_that_unpack_large_are_refused(monkeypatch):
    far = openpyxl.Workbook()
    far.active["A1"] = far.active["ZZ900000"] = 1
    far.save(content := io.BytesIO())
    with pytest.raises(ValueError, match="cells, which is the limit"):
        read(content.getvalue())
    with pytest.raises(ValueError, match="1,000,000 rows"):
        read(pd.DataFrame({"a": np.zeros(limits.MAX_ROWS + 1)}).to_parquet())
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100_000)
    with zipfile.ZipFile(content := io.BytesIO(workbook()), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", " " * 200_000)
    for packed in (content.getvalue(), pd.DataFrame({"a": ["x" * 1000] * 200}).to_parquet()):
        with pytest.raises(ValueError, match="once unpacked"):
            read(packed)
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    with pytest.raises(ValueError, match="more than 10 bytes"):
        read(CLEAN)


@given(
    st.lists(st.sampled_from([*'ab1290,;. \t"\n\n-%e/', "NA", "2020-01-02", "1,234"]), max_size=40)
)
def test_any_text_gives_a_table_or_a_plain_message(pieces):
    try:
        outcome = not read("".join(pieces)).empty
    except ValueError as error:
        outcome = str(error).startswith(("The file", "Column", "Row", "Line"))
    assert outcome


@given(
    st.lists(st.floats(-1e9, 1e9).map(lambda x: round(x, 2)), min_size=2, max_size=9),
    st.sampled_from([(",", "."), (";", ","), (";", "."), ("\t", ","), ("|", "."), (" ", ".")]),
)
def test_numbers_survive_every_dialect(numbers, dialect):
    frame = pd.DataFrame({"first": numbers, "second": numbers[::-1]})
    text = frame.to_csv(index=False, sep=dialect[0], decimal=dialect[1])
    assert_frame_equal(read(text), frame, check_dtype=False, check_exact=True)


def patients():
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "row": np.arange(60),
            "PatientID": rng.permutation(60) * 7,
            "name": [f"p{i}" for i in range(60)],
            "comment": [f"seen again on visit {i % 9}" for i in range(60)],
            "ward": "B",
            "weight": rng.permutation(900)[:60] + 3000,
            "arm": rng.choice(["drug", "placebo"], 60),
            "Score": rng.normal(size=60).round(4),
        }
    )


def test_identifiers_free_text_and_constants_are_left_out():
    identifiers = dict.fromkeys(["row", "PatientID", "name"], "identifier")
    assert left_out(patients(), ["Score"]) == identifiers | {
        "comment": "free text",
        "ward": "constant",
    }
    assert left_out(patients()[["row", "Score"]], ["Score"]) == {}


def test_analyze_prints_the_estimate_and_keeps_remarks_apart(tmp_path, capsys):
    table = patients()
    table.loc[:1, "Score"] = table.loc[5:9, "arm"] = np.nan
    table.to_csv(tmp_path / "t.csv", index=False, sep=";", decimal=",")
    main(["analyze", str(tmp_path / "t.csv"), "--target", "score", "--learner", "tree"])
    printed = capsys.readouterr()
    expected = estimate(Tree(), table[["weight", "arm"]][2:], table.Score[2:])
    assert_frame_equal(pd.read_csv(io.StringIO(printed.out)), expected.to_frame())
    for remark in ("2 row(s) with no 'Score'", "'name' is left out", "on 58 rows"):
        assert remark in printed.err
    for arguments, message in [("t.csv", "target must be one of"), ("none.csv", "Cannot read")]:
        with pytest.raises(SystemExit, match=message):
            main(["analyze", str(tmp_path / arguments), "--target", "other"])


def remarks(frame):
    return " ".join(frame.attrs["remarks"])


@given(st.text(st.characters(categories=["L"]), min_size=1, max_size=6))
def test_valid_utf8_is_always_utf8(word):
    assert read(f"a,b\n_{word},1\n_{word},2\n").a[0] == f"_{word}"


def test_another_code_page_is_named_and_can_be_set():
    czech, japanese = (
        "dřevo;n\ntřešeň;1\nbuk;2\n".encode("cp1250"),
        "重さ,タイプ\n1,スギ\n2,高\n".encode("shift_jis"),
    )
    assert "read as Windows-1252" in remarks(read(czech))
    assert read(czech, encoding="cp1250").dřevo[0] == "třešeň"
    with pytest.raises(ValueError, match=r"cannot be read as Windows-1252 text\. Set its encoding"):
        read(japanese)
    assert list(read(japanese, encoding="shift_jis")) == ["重さ", "タイプ"]


def test_no_row_goes_uncounted_and_the_header_can_be_set():
    words = "red,flat\nblue,round\nred,flat\nred,round\nblue,flat\n"
    assert (len(read(words)), len(read("colour,shape\n" + words))) == (5, 5)
    assert "Set the header" in remarks(read(words))
    assert "1 row(s) that repeat the header" in remarks(read(words, header=True))
    assert len(read("a,b\nc,d\ne,f\n", header=False)) == 3
    assert read("x,y\n\n1,2\n3,4\n5,6\n", header=3).to_dict("list") == {"1": [3, 5], "2": [4, 6]}


def test_a_second_header_row_tells_columns_apart():
    frame = read("size,size,mass\n,flag,\n" + "".join(f"{i}.5,{i % 2},{i}\n" for i in range(9)))
    assert (list(frame), len(frame)) == (["size", "size flag", "mass"], 9)
    assert "Row 2 is read as part of the header" in remarks(frame)


@pytest.mark.parametrize(
    ("cells", "types", "expected", "remark"),
    [
        ("1e-120 2E+100 3", None, [1e-120, 2e100, 3], ""),
        ("AA Aa aa", None, ["AA", "Aa", "aa"], "kept apart"),
        ("Red RED Red", None, ["Red"] * 3, "'RED' is 'Red'"),
        ("Red RED Red", "category", ["Red", "RED", "Red"], ""),
        ("02134 10001 10001", None, ["02134", "10001", "10001"], "'02134' starts with 0"),
        ("02134 10001 10001", "number", [2134, 10001, 10001], ""),
        ("ZA NA BW", None, ["ZA", np.nan, "BW"], "1 cell(s) are read as missing: 'NA'"),
        ("ZA NA BW", "text", ["ZA", "NA", "BW"], ""),
        ("1.5 tbd 3", "number", [1.5, np.nan, 3], "'tbd'"),
        ("$5 $- $7", None, [5, 0, 7], ""),
        ("20240105 20240215", "date", list(pd.to_datetime(["2024-01-05", "2024-02-15"])), ""),
        (f"{10**19 + 1} {10**19 + 2}", None, [f"{10**19 + 1}", f"{10**19 + 2}"], "too many digits"),
        (f"{2**53 + 1} NA", None, [f"{2**53 + 1}", np.nan], "too many digits"),
        (f"{2**53 + 1} 2", None, [2**53 + 1, 2], ""),
        ("5% 5 7", None, [0.05, 5, 7], "divided by 100"),
    ],
)
def test_no_value_changes_in_silence_and_a_type_can_be_set(cells, types, expected, remark):
    frame = read(
        "a,b\n" + "".join(f"{cell},1\n" for cell in cells.split()), types=types and {"a": types}
    )
    np.testing.assert_equal(frame.a.tolist(), expected)
    assert remark in remarks(frame)
    assert bool(remark) == bool(remarks(frame))


@pytest.mark.parametrize("missing", [[-999], ["-999"], -999.0])
def test_a_number_can_stand_for_a_missing_value(missing):
    table = pd.DataFrame({"a": [1.5, -999.0, 2], "b": [-999, 1, 2]})
    for content in (table.to_csv(index=False), table.to_parquet()):
        assert_frame_equal(read(content, missing=missing), table.mask(table == -999))


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("% trees\n@RELATION logs\n@attribute wood {ash,elm}\n@data\nash\n", {}, "ARFF"),
        ("a,b\n1e999,1\n2,2\n", {}, "too large"),
        (CLEAN, {"encoding": "base64"}, "encoding must be"),
        (CLEAN, {"header": 0}, "header must be"),
        (CLEAN, {"header": 99}, "row 99"),
        (CLEAN, {"types": {"town": "word"}}, "types must map"),
        (CLEAN, {"types": {"city": "text"}}, "one of the columns 'town'"),
        (CLEAN, {"types": {"town": "date"}}, "'town' holds no date: 'Malmö'"),
        ("1,2\n" * 1_002_000, {}, "1,000,000 rows"),
    ],
    ids=range(9),
)
def test_what_cannot_be_read_is_named(content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def test_years_are_a_feature_and_counters_by_any_name_are_not():
    codes = np.random.default_rng(0).permutation(900)[:30]
    table = pd.DataFrame(
        {"year": np.arange(1990, 2020), "lipid": codes, "PID": codes, "idnum": codes}
    )
    assert list(left_out(table.assign(count=np.delete(np.arange(31), 9)), [])) == [
        "PID",
        "idnum",
        "count",
    ]


def test_rows_that_differ_in_an_unused_column_are_no_copies_unless_it_is_an_id():
    table = pd.concat([patients()] * 2).assign(pulse=60.5 + np.arange(120) / 4)
    chosen = Selection("Score", ("weight", "arm"))
    assert "copies" not in str(estimate(Tree([1]), **chosen.arguments(table)).remarks)
    with pytest.warns(UserWarning, match="60 row"):
        estimate(Tree([1]), **chosen.arguments(table.drop(columns="pulse")))
    with pytest.warns(UserWarning, match="60 row"):
        estimate(Tree([1]), **chosen.arguments(table.assign(pulse=np.arange(120))))


def test_the_command_overrides_each_guess(tmp_path, capsys):
    rows = "".join(f"{i % 3};{i * 7 % 11},5;ř{i % 2}\n" for i in range(40))
    (tmp_path / "t.csv").write_bytes(rows.encode("cp1250"))
    options = ["--encoding", "cp1250", "--header", "no", "--type", "column 1=category"]
    main(["analyze", str(tmp_path / "t.csv"), "--target", "column 1", *options])
    said = capsys.readouterr().err
    assert "Classification on 40 rows" in said
    assert "Set the task" in said
    assert "1252" not in said


def test_a_total_is_skipped_wherever_its_word_stands():
    rows = "".join(f"{i},ring,gold,{i}0\n" for i in range(1, 9))
    assert len(read(f"size,kind,metal,price\n{rows},Total,,360\n")) == 8
    assert len(read(f"size,kind,metal,price\n{rows}9,total,gold,90\n")) == 9


@pytest.mark.parametrize("label", ["Summe", "Totale", ""])
def test_a_row_of_sums_is_skipped_whatever_its_label(label):
    rows = "town,price,year\n" + "".join(f"t{i},{i}.25,200{i}\n" for i in range(1, 9))
    frame = read(f"{rows}{label},38,\n")
    assert (len(frame), remarks(frame)) == (8, "Row 10 holds the totals, and is skipped.")
    assert len(read(f"{rows}t9,39,2009\n")) == len(read(f"{rows}Average,5,2009\n")) == 9
    assert len(read("n\n1\n1\n2\n4\n8\n16\n32\n")) == 7


def test_excels_subtotals_are_skipped():
    rows = "Bonn,1\nBonn,2\nBonn Total,3\nUlm,4\nCrest Total,9\nUlm,5\nUlm Total,18\nGrand Total,21"
    assert read(f"town,price\n{rows}").price.tolist() == [1, 2, 4, 9, 5]


def test_a_decimal_mark_that_is_taken_from_another_column_is_named_and_can_be_set():
    content = "lat;price\n50.378;1,39\n51.002;2,5\n"
    assert "'50.378' is read as having a thousands separator" in remarks(read(content))
    assert read(content, decimal=".").to_numpy().tolist() == [[50.378, 1.39], [51.002, 2.5]]


def test_a_short_row_is_named_and_r_s_row_labels_are_read():
    assert "too few cells, starting with row 3" in remarks(read("a,b,c\n1,2,3\n4,5\n6,7,8\n"))
    frame = read('"x" "y"\n"1" 0.5 7\n"2" 1.5 9\n"3" 2.5 4\n')
    assert frame.to_dict("list") == {"column 1": [1, 2, 3], "x": [0.5, 1.5, 2.5], "y": [7, 9, 4]}
    assert "its first is read as its label" in remarks(frame)


def test_a_cell_that_is_merged_downwards_holds_for_its_rows():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in [["Sales"], ["region", "units"], ["N", 1], [None, 2], ["S", 3], [None, 4]]:
        book.active.append(row)
    for cells in ("A1:B1", "A3:A4", "F2:F9"):
        book.active.merge_cells(cells)
    book.save(saved)
    np.testing.assert_equal(read(saved.getvalue()).region.tolist(), ["N", "N", "S", np.nan])


def test_json_is_refused_by_name():
    with pytest.raises(ValueError, match="is JSON"):
        read('[{"a": 1, "b": 2},\n{"a": 3, "b": 4}]')


@pytest.mark.parametrize(
    ("cells", "expected", "remark"),
    [
        ("$5 €7 ¥900", ["$5", "€7", "¥900"], "'€7' is not in $"),
        ("1- 2- 3+ 2", ["1-", "2-", "3+", "2"], ""),
        ("1.50- 2.25 3", [-1.5, 2.25, 3], ""),
        ("MW mW MW", ["MW", "mW", "MW"], "'mW' is kept apart from 'MW'"),
        ("mPa MPa MPa", ["mPa", "MPa", "MPa"], "kept apart"),
        ("1.5 inf -inf", [1.5, np.inf, -np.inf], ""),
        ("0x1F 0x20 0x21", ["0x1F", "0x20", "0x21"], ""),
        (
            "25/12/55 26/12/75",
            list(pd.to_datetime(["2055-12-25", "1975-12-26"])),
            "2055 is a guess",
        ),
    ],
)
def test_a_cell_with_two_meanings_stays_text_or_is_named(cells, expected, remark):
    frame = read("a,b\n" + "".join(f"{cell},1\n" for cell in cells.split()))
    assert frame.a.tolist() == expected
    assert remark in remarks(frame)


def test_a_first_row_of_small_numbers_is_data():
    assert read("1,2,3\n7,5,9\n4,4,1\n").to_numpy().tolist()[0] == [1, 2, 3]
    assert len(read("1,2,3\n7.5,5.1,9.2\n4.5,4.1,1.5\n")) == 3
    assert list(read(pd.DataFrame(np.eye(3) + 0.5).to_csv(index=False))) == ["0", "1", "2"]


@pytest.mark.parametrize("name", ["name", "full name"])
def test_one_column_of_two_word_names_stays_one(name):
    people = ["Ann Lee", "Bo Ek", "Cy Orr"]
    assert read("\n".join([name, *people])).to_dict("list") == {name: people}


def test_encodings_and_long_cells():
    for encoding in ("utf-16-le", "utf-16-be"):
        assert_expected(read(CLEAN.encode(encoding)))
    with pytest.raises(ValueError, match="Line 3 has a damaged letter"):
        read(CLEAN.encode().replace("ã".encode(), b"\xe3"))
    for quote in ("", '"'):
        assert len(read(f"a,b\n1,{quote}{'x' * 200_000}{quote}\n2,y\n").b[0]) == 200_000


def test_rows_keep_their_numbers_past_cells_of_several_lines():
    rows = 'Title\n\na,b\n1.5,"one\n\ntwo, ""three"""\n\n2.5\n3.5,x\n'
    assert read(rows).b.fillna("").tolist() == ['one\n\ntwo, "three"', "", "x"]
    with pytest.raises(ValueError, match="row 10: 'tbd'"):
        read(rows + "tbd,y\n4.5,z\n")


def test_a_hidden_sheet_is_read_only_by_name():
    book = openpyxl.load_workbook(
        io.BytesIO(workbook(Old=[["a"], [1], [2], [3]], New=[["b"], [9]]))
    )
    book["Old"].sheet_state = "hidden"
    book.save(content := io.BytesIO())
    assert (list(read(content.getvalue())), len(read(content.getvalue(), sheet="Old"))) == (
        ["b"],
        3,
    )


def test_a_surveys_second_header_is_no_answer():
    answers = "".join(f"{n},{'Yes' if n % 2 else 'No'},{'AB'[n % 3 > 0]}\n" for n in range(50, 60))
    frame = read(f"Person,Agree?,Group\n,Response,Response\n{answers}")
    assert (len(frame), set(frame["Agree?"])) == (10, {"Yes", "No"})


@pytest.mark.parametrize("between", ["\nBy year\nwhen,x,y\n", "\nyear,mean,spread\n"])
def test_a_second_table_is_named(between):
    rows = "".join(f"{n},{n}.5,0.2\n" for n in range(12))
    with pytest.raises(ValueError, match=r"Row 1[56] starts a second table"):
        read(f"when,x,y\n{rows}{between}{rows}")


def test_amounts_and_scales_are_not_called_identifiers():
    table = pd.DataFrame({"nm": np.arange(400, 440), "sold": [f"{n}.5K" for n in range(40)]})
    assert left_out(table, []) == {"sold": "numbers with letters or signs, as in 1.5K or 3 kg"}


def test_a_large_file_equals_pandas_and_one_stray_word_in_it_is_found():
    rng, n = np.random.default_rng(0), 20_000
    days = pd.Timestamp("2001-01-01") + pd.to_timedelta(rng.integers(0, 10**8, n), unit="s")
    table = pd.DataFrame({"x": rng.normal(size=n), "k": rng.integers(0, 9, n), "day": days})
    table = table.assign(word=rng.choice(["a, b", "c"], n)).astype({"day": "datetime64[us]"})
    for options in ({}, {"sep": ";", "decimal": ",", "date_format": "%d.%m.%Y %H:%M:%S"}):
        assert_frame_equal(read(table.to_csv(index=False, **options)), table, check_exact=True)
    spoilt = table.astype({"x": object})
    spoilt.loc[12_345, "x"] = "oops"
    with pytest.raises(ValueError, match="row 12347: 'oops'"):
        read(spoilt.to_csv(index=False))
