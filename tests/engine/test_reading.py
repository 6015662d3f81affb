"""Each kind of messy text, on synthetic files."""

import csv
import io
import math
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import limits
from engine.files import parse
from engine.files.cells import parse_cell
from engine.files.options import ReadOptions
from engine.files.reader import read_pasted, read_table
from engine.problems import SlopewiseError
from engine.progress import Cancelled, Watch, watched_by

CLEAN = "g,x,y\nA,1,2.5\nB,2,-3\nA,4,1000\n"
TABLE = {"g": ["A", "B", "A"], "x": ["1", "2", "4"], "y": ["2.5", "-3", "1000"]}


def texts(reading):
    return {column.name: [column.text(value) for value in column.values.to_array()] for column in reading.data.columns}


def codes(reading):
    return [problem.code for problem in reading.problems]


@pytest.fixture(params=["short route", "long route"])
def read(request, tmp_path, monkeypatch):
    """Reads some content, in one test as a short file is read and in another as a long one is."""
    if request.param == "long route":
        monkeypatch.setattr(parse, "SHORT_FILE_BYTES", 0)
        monkeypatch.setattr(parse, "FIRST_BLOCK_BYTES", 12)

    def read_content(content, **options):
        path = tmp_path / "table.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, ReadOptions(**options))

    return read_content


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (CLEAN, []),
        (CLEAN.replace("\n", "\r\n"), []),
        (CLEAN.replace("\n", "\r"), []),
        (CLEAN.replace("\n", "\r\r\n"), []),
        (CLEAN.replace("\n", "\n\n"), []),
        (CLEAN.replace("\n", ",\n") + ",,,\n", []),
        (CLEAN.replace(",", " , "), []),
        (CLEAN.replace(",", "\t"), []),
        (CLEAN.replace(",", "|"), []),
        (CLEAN.replace(",", "   "), []),
        (CLEAN.replace(",", ";").replace(".", ","), []),
        (CLEAN.replace("1000", '"1,000"'), []),
        (CLEAN.encode("utf-8-sig"), []),
        (CLEAN.encode("utf-16"), []),
        (CLEAN.encode("utf-16-le"), []),
        ("Survey of 2024\n\n" + CLEAN, ["rows-above"]),
        ("Source,Lab\nRows,3\n\n" + CLEAN, ["rows-above"]),
        ("# made by, a, logger\n# version 2\n" + CLEAN, ["rows-above"]),
        ("sep=,\n" + CLEAN, ["rows-above"]),
        ("Group,Measures,\n" + CLEAN, ["rows-above"]),
        (CLEAN.replace("y\n", "y\n,cm,kg\n"), ["rows-above"]),
        (CLEAN.replace("y\n", "y\n,-,-\n"), ["rows-above"]),
        ("| g | x | y |\n|---|--:|---|\n| A | 1 | 2.5 |\n| B | 2 | -3 |\n| A | 4 | 1000 |\n", []),
        (CLEAN.replace("B,", "# checked\nB,"), ["comment-rows"]),
        (CLEAN.replace("B,", "g,x,y\nB,"), ["repeated-header"]),
        (CLEAN + "Total,7,999.5\n", ["total-row"]),
        (CLEAN + "Mean,2.33,333.2\nTotal,7,999.5\n", ["total-row"]),
        (CLEAN + "\nSource: a survey, 2024\n", ["footer-rows"]),
        (CLEAN + "B,1,2,3\n", ["long-rows"]),
    ],
)
def test_messy_layouts_give_the_clean_table(read, content, expected):
    reading = read(content)
    assert (texts(reading), codes(reading)) == (TABLE, expected)
    assert texts(read(content, **vars(reading.options))) == TABLE


@pytest.mark.parametrize(
    ("content", "table", "expected"),
    [
        ("1,2\n3,4\n", {"column 1": ["1", "3"], "column 2": ["2", "4"]}, ["no-header"]),
        ("A,2\nB,4\n", {"column 1": ["A", "B"], "column 2": ["2", "4"]}, ["no-header"]),
        ("x,x,\n1,2,3\n", {"x": ["1"], "x (2)": ["2"], "column 3": ["3"]}, ["duplicate-names", "unnamed-columns"]),
        ("land,2020,2021\nA,1,2\nB,3,4\n", {"land": ["A", "B"], "2020": ["1", "3"], "2021": ["2", "4"]}, []),
        ("0,1\n0.5,1.5\n2.5,3.5\n", {"0": ["0.5", "2.5"], "1": ["1.5", "3.5"]}, []),
        (",y\n1,5\n2,6\n", {"": ["1", "2"], "y": ["5", "6"]}, []),
        ('"x" "y"\n"1" 5 6\n"2" 7 8\n', {"": ["1", "2"], "x": ["5", "7"], "y": ["6", "8"]}, ["row-names"]),
        ("# x y\n1 5\n2 6\n", {"x": ["1", "2"], "y": ["5", "6"]}, []),
        ("x,y,z\n1,2,3\n4,5\n", {"x": ["1", "4"], "y": ["2", "5"], "z": ["3", ""]}, ["short-rows"]),
        ("x,y\n1,2\nNA,NA\n3,4\n", {"x": ["1", "", "3"], "y": ["2", "", "4"]}, []),
        ("x,y\n1,\n2,\n", {"x": ["1", "2"], "y": ["", ""]}, []),
        ("x,y\n1,1\n2,2\n3,3\n4,4\n10,10\n", {name: ["1", "2", "3", "4", "10"] for name in "xy"}, []),
        ("g,y\nA,1\nB,2\nC,\n", {"g": ["A", "B", "C"], "y": ["1", "2", ""]}, []),
        ("g,y\nGood,1\nBad,3\nAverage,9\n", {"g": ["Good", "Bad", "Average"], "y": ["1", "3", "9"]}, []),
        ("g,y\nA,oops\nA,2\nB,3\n", {"g": ["A", "A", "B"], "y": ["", "2", "3"]}, ["stray-text"]),
        ("g,y\nA,1\nA,2\nB,oops\n", {"g": ["A", "A", "B"], "y": ["1", "2", ""]}, ["stray-text"]),
        ("x\n1\n2\n", {"x": ["1", "2"]}, []),
        ("x\n0,625\n1,375\n4\n", {"x": ["0.625", "1.375", "4"]}, []),
        ("x\n1 234,5\n2\n", {"x": ["1234.5", "2"]}, []),
        ("x\n1,2\n3,4\n", {"x": ["1.2", "3.4"]}, ["ambiguous-separator"]),
        (
            "g,x,y\nA,1,2\nA long name of many words,3,\n",
            {"g": ["A", "A long name of many words"], "x": ["1", "3"], "y": ["2", ""]},
            [],
        ),
        ("x,y\n", {"x": [], "y": []}, []),
        ("city\nNew York\nSan Jose\n", {"city": ["New York", "San Jose"]}, []),
        ('g,y\n"a\nb",1\n5" nail,2\n', {"g": ["a\nb", '5" nail'], "y": ["1", "2"]}, []),
        (
            "home town  x   y\nNew York   1   2\nRome           4\nOslo       5   6\n",
            {"home town": ["New York", "Rome", "Oslo"], "x": ["1", "", "5"], "y": ["2", "4", "6"]},
            [],
        ),
    ],
)
def test_names_and_shapes(read, content, table, expected):
    reading = read(content)
    assert (texts(reading), codes(reading)) == (table, expected)


@pytest.mark.parametrize(
    ("cells", "kind", "values", "expected"),
    [
        ("None|NA|EU", "category", "None|NA|EU", []),
        ("1|NA|?|-|n/a|2", "number", "1|||||2", []),
        ("0,625|1,375|4", "number", "0.625|1.375|4", []),
        ("0.125|1.200", "number", "0.125|1.2", []),
        ("1.200|3.400", "number", "1.2|3.4", ["ambiguous-number"]),
        ("1,200|3,400", "number", "1.2|3.4", ["ambiguous-number"]),
        ("1.234|" * 30 + "3,5", "number", "1.234|" * 30, ["ambiguous-number", "stray-text"]),
        ("1.200|3.400.000", "number", "1200|3400000", []),
        ("$1,234.50|(12.50)|−3|4-|-$5|１２", "number", "1234.5|-12.5|-3|-4|-5|12", []),  # noqa: RUF001
        ("+13%|5 %", "number", "13|5", []),
        ("1 234,5|2\u00a0000|3'000", "number", "1234.5|2000|3000", []),
        ("50%|0.5", "number", "50|0.5", ["mixed-units"]),
        ("1|oops|3", "number", "1||3", ["stray-text"]),
        ("1.5|2.5|3,5", "number", "1.5|2.5|", ["stray-text"]),
        ("1|2|3|inf|1e999|#DIV/0!|7", "number", "1|2|3||||7", ["stray-text"]),
        ("2|2|2|4|4|4|more|more", "category", "2|2|2|4|4|4|more|more", ["mixed-column"]),
        ("03/04/2024|05/06/2024", "date", "2024-04-03|2024-06-05", ["ambiguous-date"]),
        ("03/04/2024|12/31/2024", "date", "2024-03-04|2024-12-31", []),
        ("8-Dec-15|March 3, 1999|2024/1/2", "date", "2015-12-08|1999-03-03|2024-01-02", []),
        ("2024-01-01T10:00+02:00|1/13/24 1:05 PM", "date", "2024-01-01 08:00:00|2024-01-13 13:05:00", []),
        ("e\u0301|é", "category", "é|é", []),
    ],
)
def test_columns_are_decided_whole(read, cells, kind, values, expected):
    reading = read("n;v\n" + "".join(f"{row};{cell}\n" for row, cell in enumerate(cells.split("|"))))
    assert (reading.data["v"].kind, texts(reading)["v"], codes(reading)) == (kind, values.split("|"), expected)


def test_choices_settle_ambiguity(read):
    content = "when,amount\n03/04/2024,1.200\n05/06/2024,3.400\n"
    assert "“dmy”" in read(content).problems[0].message
    reading = read(content, decimal=",", date_order="dmy")
    assert (texts(reading), codes(reading)) == ({"when": ["2024-04-03", "2024-06-05"], "amount": ["1200", "3400"]}, [])


def test_chosen_kinds_and_header(read):
    content = "g,day\n01,45322\n1.50,20240131\nNA,2024\n"
    reading = read(content, kinds={"g": "category", "day": "date", "typo": "date"})
    assert texts(reading) == {"g": ["01", "1.50", "NA"], "day": ["2024-01-31", "2024-01-31", "2024-01-01"]}
    assert codes(reading) == ["unknown-column"]
    assert texts(read("1,2\n3,4\n", header_row=1)) == {"1": ["3"], "2": ["4"]}
    assert texts(read("a,b\nc,d\n", header_row=0))["column 1"] == ["a", "c"]


def test_encodings(read):
    assert texts(read("y,g\n1,café".encode("cp1252")))["g"] == ["café"]
    assert codes(read("y,温度\n1,2\n".encode("gbk"))) == ["guessed-encoding"]
    assert read("y,温度\n1,2\n".encode("gbk"), encoding="gbk").data.names == ["y", "温度"]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_late_surprises(tmp_path, encoding):
    path = tmp_path / "late.csv"
    path.write_bytes(("g,x,y,z\n" + "plain,1,2,1.200\n" * 90_000 + 'café,1.5,oops,"1.200,5"\n').encode(encoding))
    found = texts(read_table(path))
    assert [column[-1] for column in found.values()] == ["café", "1.5", "", ""]
    assert {len(column) for column in found.values()} == {90_001}


@pytest.mark.parametrize(("separator", "mark"), [(",", "."), (";", ",")])
@pytest.mark.parametrize("label", ["", "g"])
def test_numbers_are_correctly_rounded(read, separator, mark, label):
    values = np.random.default_rng(0).integers(0, 2**63 - 2**52, 3000).view(np.float64).tolist()
    rows = [["x", "y"], *([repr(value), f"{value:.17g}"] for value in values)]
    data = read("".join(separator.join([*label, *row]).replace(".", mark) + "\n" for row in rows)).data
    assert data["x"].values.to_array().tolist() == data["y"].values.to_array().tolist() == values


@pytest.mark.parametrize(
    ("content", "options", "code"),
    [
        ("", {}, "empty-file"),
        (" \n,,\n", {}, "empty-file"),
        ('x,y\n1,2\n"3,4\n5,6\n', {}, "open-quote"),
        ('{"x": [1, 2]}', {}, "not-a-table"),
        (bytes(range(256)) * 9, {}, "not-a-table"),
        (b"PK\x03\x04 and no more", {}, "damaged-workbook"),
        (CLEAN, {"encoding": "klingon"}, "bad-encoding"),
        (CLEAN, {"encoding": "zip"}, "bad-encoding"),
        (CLEAN, {"separator": "ab"}, "bad-separator"),
        (CLEAN, {"header_row": 9}, "bad-header-row"),
    ],
)
def test_refusals(read, content, options, code):
    with pytest.raises(SlopewiseError) as caught:
        read(content, **options)
    assert caught.value.problem.code == code


def test_two_stray_quotes_are_reported(read):
    assert "stray-quote" in codes(read('g,y\nA,1\n"B,2\nC,3\nD",4\nE,5\n'))


@pytest.mark.parametrize("limit", ["MAX_CELLS", "MAX_COLUMNS", "MAX_FILE_BYTES"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    with pytest.raises(SlopewiseError, match="limit"):
        read(CLEAN)


def test_progress_and_cancel(read):
    with watched_by(watch := Watch()):
        read(CLEAN)
        assert watch.fraction > 0.8
        watch.cancelled = True
        with pytest.raises(Cancelled):
            read(CLEAN)


def test_pasted_cells():
    assert texts(read_pasted(CLEAN.replace(",", "\t"))) == TABLE


def test_typed_cells():
    assert [parse_cell(text, "number") for text in (" 1.200 ", "1,5", "$1,234.5")] == [1.2, 1.5, 1234.5]
    assert parse_cell("1970-01-02", "date") == 86400
    assert math.isnan(parse_cell("", "date"))
    for text, kind in [
        ("abc", "number"),
        ("1e999", "number"),
        ("1,200", "number"),
        ("3/4/2024", "date"),
        ("5", "date"),
    ]:
        with pytest.raises(SlopewiseError, match="Type it"):
            parse_cell(text, kind)


def test_a_short_file_needs_no_slow_import(tmp_path, pytestconfig):
    (tmp_path / "short.csv").write_text(CLEAN)
    script = (
        "import sys, pathlib, engine.files.opening, engine.data.pasting;"
        "engine.files.opening.open_file(pathlib.Path(sys.argv[1]));"
        "assert not {'pandas', 'chardet', 'scipy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "short.csv"], check=True, cwd=pytestconfig.rootpath)


@given(
    st.lists(st.tuples(st.sampled_from(["a", "b c", "d,e", 'f"g', "h;i"]), st.floats(-1e300, 1e300)), min_size=1),
    st.sampled_from(",;\t|"),
)
def test_any_written_table_reads_back(rows, separator):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows([("g", "y"), *rows])
    reading = read_pasted(stream.getvalue())
    assert list(zip(texts(reading)["g"], reading.data["y"].values.to_array(), strict=True)) == rows


def test_fuzzed_text_gives_a_table_or_a_clear_error(read):
    random = np.random.default_rng(4)
    pieces = [*',;\t "\n\r.-#%(e\0é', "1", "23", "NA", "x", "1e999", "1/2/2024", "Total", "True", "9" * 30, "\n1,2,3\n"]
    for _ in range(300):
        content = list(CLEAN if random.random() < 0.5 else "x,y\n1,2\n3,4\n5,6\n7,8\n9,1\n")
        for _ in range(random.integers(1, 12)):
            at = random.integers(len(content) + 1)
            content[at : at + random.integers(3)] = [pieces[random.integers(len(pieces))]]
        try:
            data = read("".join(content), header_row=[None, None, 0, 2][random.integers(4)]).data
        except SlopewiseError:
            continue
        assert len(data.names) == len(data.columns)
        for column in data.columns:
            assert len(column.values) == data.size
            assert not np.isinf(column.values.to_array()).any()


@pytest.mark.parametrize(
    ("date", "order"),
    [("2024-04-03", None), ("3-Apr-24", None), ("Apr 3 2024", None), ("03/04/2024", "mdy"), ("Sat 13/04/24", "dmy")],
)
def test_a_date_order_is_reported_only_where_one_was_needed(date, order):
    assert read_pasted(f"when\ty\n{date}\t1\n{date}\t2\n").options.date_order == order
