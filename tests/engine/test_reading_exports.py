"""Synthetic files in the manner of other programs' exports. Each is read short, and repeated until it is long."""

import openpyxl
import pytest

from engine.files.options import ReadOptions
from engine.files.parse import SHORT_FILE_BYTES
from engine.files.reader import read_pasted, read_table
from tests.engine.test_reading import codes, texts

TABLE = {"a": ["1.5", "2.5", "4"], "b": ["2", "3", "5"]}
ROWS = "1.5,2\n2.5,3\n4,5\n"
BARS = "| 1.5 | 2 |\n| 2.5 | 3 |\n| 4   | 5 |\n"


@pytest.fixture(params=["short", "long"])
def check(request, tmp_path):
    def read_and_compare(head, body, foot, table, expected, **options):
        times = 1 if request.param == "short" else SHORT_FILE_BYTES * 2 // len(body)
        (tmp_path / "table.csv").write_bytes((head + body * times + foot).encode())
        reading = read_table(tmp_path / "table.csv", ReadOptions(**options))
        assert codes(reading) == expected
        assert texts(reading) == {name: cells * times for name, cells in table.items()}

    return read_and_compare


@pytest.mark.parametrize(
    ("head", "body", "foot", "expected"),
    [
        ("| a | b |\n|:-:|--:|\n", BARS, "", []),
        ("+---+---+\n| a | b |\n+===+===+\n", BARS.replace("\n", "\n+---+---+\n"), "", []),
        ("┌───┬───┐\n│ a │ b │\n├───┼───┤\n", BARS.replace("|", "│"), "└───┴───┘\n", []),
        ('"a,""b"""\r\n', '"1.5,2"\r\n"2.5,3"\r\n"4,5"\r\n', "", []),
        ("# two words\n#\n# a b\n", ROWS.replace(",", " "), "", ["rows-above"]),
        ("Device,UV-1\nPoints,3\nStep,0.5\na,b\n", ROWS, "", ["rows-above"]),
        ("Device,UV-1\nUser,Kim\nPoints,3\nStep,0.5\n\na,b\n", ROWS, "", ["rows-above"]),
        ("a,b\ncm,kg\n,Avg\n", ROWS, "", ["rows-above"]),
        ("a,b\n", ROWS, "\nc,d\n100,200\n300,400\n", ["footer-rows"]),
        ("a,b\n", ROWS, "\nUser,Kim\nScans,4\n", ["footer-rows"]),
        ("a,b\n", ROWS, "\nScans,4\nGain,2\n", ["footer-rows"]),
        ("a,b\n", "1.5 kg,2°C\n2.5 kg,3°C\n4 kg,5°C\n", "", ["dropped-unit"] * 2),
        ("a\tb\n", "1.5 p\t2\n2.5\t3\n4 be\t5\n", "", ["dropped-unit"]),
    ],
)
def test_the_table_alone_is_read(check, head, body, foot, expected):
    check(head, body, foot, TABLE, expected)


@pytest.mark.parametrize(
    ("cells", "values", "expected"),
    [
        ("TRUE|FALSE|TRUE", "TRUE|FALSE|TRUE", []),
        ("yes|Yes|no", "yes|Yes|no", ["similar-levels"]),
        ("Rome|Rome.", "Rome|Rome.", ["similar-levels"]),
        ("Rome|\uff32ome", "Rome|\uff32ome", ["similar-levels"]),
        ("1|:|: c|.a|2", "1||||2", []),
        ("$1.50|$-|$2", "1.5|0|2", []),
        ("1200.-|12’000.–|Fr. 5.--|12-|-3.-", "1200|12000|5|-12|-3", []),
        ("2008-09|2009-10|2010-11", "2008|2009|2010", ["dropped-unit"]),
        ("1999/2000|2019/20", "1999|2019", ["dropped-unit"]),
        ("2008-09|2008-10", "2008-09-01|2008-10-01", []),
        ("Jan-01|Jan-02|Jan-03", "2001-01-01|2002-01-01|2003-01-01", ["ambiguous-date"]),
        ("Nov-23|Dec-23|Jan-24", "2023-11-01|2023-12-01|2024-01-01", []),
        ("24-01-01|24-01-02|24-01-28", "2001-01-24|2002-01-24|2028-01-24", ["ambiguous-date"]),
        ("13/04/24|14/04/24|28/04/24", "2024-04-13|2024-04-14|2024-04-28", []),
        ("1|-999|2", "1|-999|2", ["no-value-code"]),
        ("-99|-80|2", "-99|-80|2", []),
        ("12 kg|135 g|15 kg", "12 kg|135 g|15 kg", []),
        ("4th|5th|3B", "4th|5th|3B", []),
        ("2020-Q2|2020Q4|2020M02", "2020-04-01|2020-10-01|2020-02-01", []),
        ("01JAN2020|15feb2020:10:30:00|Mar-20", "2020-01-01|2020-02-15 10:30:00|2020-03-01", []),
    ],
)
def test_cells(check, cells, values, expected):
    values = values.split("|")
    body = "".join(f"{cell},7\n" for cell in cells.split("|"))
    check("v,y\n", body, "", {"v": values, "y": ["7"] * len(values)}, expected)


def test_chosen_categories_keep_their_spelling(check):
    table = {"g": ["01", "1.50"], "y": ["1", "2"]}
    check("g,y\n", "01,1\n1.50,2\n", "", table, [], kinds={"g": "category"})


def test_statistics_under_the_table_are_left_out(check):
    table = {"g": ["u", "v", "u"], **TABLE}
    check("g,a,b\n", "u,1.5,2\nv,2.5,3\nu,4,5\n", "\nMean,2.7,3.3\nSD,1.3,1.5\nMax,4,5\n", table, ["total-row"])


def test_levels_named_like_statistics_stay():
    reading = read_pasted("g,y\n" + "Ann,3\n" * 20 + "Min,1\nMax,9\n")
    assert (texts(reading)["g"][-2:], codes(reading)) == (["Min", "Max"], ["subtotal-rows"])


@pytest.mark.parametrize("slip", ["# note\nfoo,bar\n", "1,2,3\nfoo,bar\n", "\na,b\ncm,kg\n"])
def test_a_row_of_words_does_not_end_the_table(slip):
    assert texts(read_pasted(f"a,b\n{ROWS}{slip}{ROWS}"))["b"][-4:] == ["", *TABLE["b"]]


def test_one_quoted_column_stays_whole():
    assert texts(read_pasted('"price, net"\n"1,5"\n"2,5"\n')) == {"price, net": ["1.5", "2.5"]}


def test_subtotals_are_reported():
    assert codes(read_pasted("g,y\nu,1\nu,2\nu Total,3\nv,5\n")) == ["subtotal-rows"]


def test_a_row_of_formats_is_not_the_header(check):
    check("g\ta\tb\n5s\t14n\t9n\n", "u\t1.5\t2\nu\t2.5\t3\nu\t4\t5\n", "", {"g": ["u"] * 3, **TABLE}, ["rows-above"])


def test_groups_tell_repeated_names_apart(check):
    table = {"g": ["u"], "Height mean": ["1"], "Height sd": ["2"], "Mass mean": ["3"], "Mass sd": ["4"]}
    check(",Height,,Mass,\ng,mean,sd,mean,sd\n", "u,1,2,3,4\n", "", table, ["joined-header"])


def test_a_rule_inside_quotes_is_text():
    assert texts(read_pasted('g,y\n"a\n---\nb",1\nc,2\n'))["g"] == ["a\n---\nb", "c"]


def test_a_row_out_of_line_keeps_its_cells():
    body = "New York  1  2\n" * 300
    reading = read_pasted("town      x  y\n" + body + "San Francisco  3  4\n")
    assert [cells[-1] for cells in texts(reading).values()] == ["San Francisco", "3", "4"]


def test_cells_merged_downwards_fill_their_rows(tmp_path):
    book = openpyxl.Workbook()
    for row in [[], [None, "g", "y"], [None, "u", 1], [None, None, 2], [None, None, 3], [None, "v", 4]]:
        book.active.append(row)
    book.active.merge_cells("B3:B4")
    book.save(tmp_path / "book.xlsx")
    reading = read_table(tmp_path / "book.xlsx")
    assert (texts(reading)["g"], codes(reading)) == (["u", "u", "", "v"], ["merged-cells"])


def test_whole_prices_with_a_decimal_comma(check):
    check("a;b\n", "1;500,-\n2;1.200,- €\n3;7,50\n", "", {"a": ["1", "2", "3"], "b": ["500", "1200", "7.5"]}, [])


@pytest.mark.parametrize("text", ["area,price\n50,120,000\n60,150,500\n", "x,y\n1,2,ok\n2,4,ok\n"])
def test_a_header_one_name_short_is_reported(text):
    assert codes(read_pasted(text)) == ["row-names"]


@pytest.mark.parametrize("text", ['g,x,y\nA,1,2\n",2,4\n",3,6\nB,4,9\n', 'x,y,g\n1,2,A\n2,4,"\n3,6,"\n4,9,B\n'])
def test_ditto_marks_are_reported(text):
    assert "stray-quote" in codes(read_pasted(text))


def test_ditto_marks_in_a_middle_column_are_reported():
    assert "stray-quote" in codes(read_pasted('x,g,y\n1,A,2\n2,",4\n3,",6\n4,B,9\n'))


def test_a_typed_percentage_among_stored_fractions_is_reported(tmp_path):
    book = openpyxl.Workbook()
    for row in [["share", "y"], [0.1, 1], [0.5, 2], ["60%", 3]]:
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    assert codes(read_table(tmp_path / "book.xlsx")) == ["mixed-units"]
