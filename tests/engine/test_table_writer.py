import csv
import io

import numpy as np
import openpyxl
import pytest

from engine.data.column import Column
from engine.data.dataset import Dataset
from engine.data.edits import delete_rows
from engine.files.reader import read_table
from engine.files.table_writer import EXCEL_ROWS, write_csv, write_table
from engine.problems import SlopewiseError

DATA = Dataset.of(
    [
        Column.of("=1+1", [0.1 + 0.2, 1e-300, np.nan, -2, 1.7976931348623157e308, 9]),
        Column.of_labels('a"b', ["@SUM(A1)", "é, f", None, "-", "<b>x</b>;=2", "gone"]),
        Column.of("a'; --", [0, 1.7e9 + 0.5, np.nan, -3e9, 86400, 0], "date"),
        Column.of("y", [1, 2, 3, 4, 5, 6]),
    ]
)


def live_texts(data):
    return [(c.name, c.kind, [c.text(value) for value in c.values.take(data.live_rows())]) for c in data.columns]


@pytest.mark.parametrize("name", ["table.csv", "table.XLSX"])
def test_a_saved_table_reads_back_the_same(tmp_path, name):
    data = delete_rows(DATA, np.array([5]))
    write_table(tmp_path / name, data)
    reading = read_table(tmp_path / name)
    assert (live_texts(reading.data), reading.problems) == (live_texts(data), ())


def test_text_never_becomes_a_formula(tmp_path):
    write_csv(stream := io.BytesIO(), DATA)
    rows = list(csv.reader(io.StringIO(stream.getvalue().decode())))
    assert (rows[0][0], rows[1][1], rows[4][0]) == ("'=1+1", "'@SUM(A1)", "-2")
    write_table(tmp_path / "table.xlsx", DATA)
    cell = openpyxl.load_workbook(tmp_path / "table.xlsx").active["A1"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


@pytest.mark.parametrize(("name", "message"), [("long.xlsx", "Save it as CSV"), ("long.pdf", "endings")])
def test_refusals_leave_no_file(tmp_path, name, message):
    with pytest.raises(SlopewiseError, match=message):
        write_table(tmp_path / name, Dataset.of_numbers({"x": np.zeros(EXCEL_ROWS)}))
    assert not list(tmp_path.iterdir())
