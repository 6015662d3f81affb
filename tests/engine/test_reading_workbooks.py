import io
import zipfile
from contextlib import suppress
from datetime import date, datetime

import numpy as np
import openpyxl
import pytest

from engine import limits
from engine.files.options import ReadOptions
from engine.files.reader import read_table
from engine.problems import SlopewiseError

ROWS = [
    ["when", 2015, "code", "ok"],
    [date(2024, 1, 31), 1.234, "a", True],
    [datetime(2024, 2, 1, 6), "2,5", 7, False],
    [None, "#DIV/0!", "b", True],
]


@pytest.fixture
def workbook(tmp_path):
    def save(**sheets):
        book = openpyxl.Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            for row in rows:
                sheet.append(row)
        book.save(tmp_path / "book.xlsx")
        return tmp_path / "book.xlsx"

    return save


def test_cells_keep_their_meaning(workbook):
    reading = read_table(workbook(data=ROWS))
    assert {c.name: [c.text(value) for value in c.values.to_array()] for c in reading.data.columns} == {
        "when": ["2024-01-31", "2024-02-01 06:00:00", ""],
        "2015": ["1.234", "2.5", ""],
        "code": ["a", "7", "b"],
        "ok": ["TRUE", "FALSE", "TRUE"],
    }
    assert [problem.code for problem in reading.problems] == ["stray-text"]


def test_the_first_sheet_with_a_table_is_read(workbook):
    path = workbook(notes=[["Read me"]], data=[[], [], [None, "x", "y"], [None, 1, 2], [None, 3, 4]])
    reading = read_table(path)
    assert (reading.options.sheet, reading.options.header_row, reading.data.names) == ("data", 3, ["x", "y"])
    assert (reading.sheets, reading.problems[0].code) == (("Sheet", "notes", "data"), "several-sheets")
    assert read_table(path, ReadOptions(sheet="notes")).data.names == ["Read me"]
    with pytest.raises(SlopewiseError, match="The sheets are"):
        read_table(path, ReadOptions(sheet="other"))


def test_a_far_cell_is_refused_before_it_takes_all_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = "x", 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(SlopewiseError, match="stray cells"):
        read_table(tmp_path / "far.xlsx")


def test_unpacked_size_is_limited(workbook, monkeypatch):
    monkeypatch.setattr(limits, "MAX_WORKBOOK_BYTES", 1000)
    with pytest.raises(SlopewiseError, match="Unpacked"):
        read_table(workbook(data=ROWS))


def test_fuzzed_workbooks_give_a_table_or_a_clear_error(workbook):
    path = workbook(data=ROWS)
    with zipfile.ZipFile(io.BytesIO(path.read_bytes())) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    random = np.random.default_rng(0)
    for _ in range(150):
        name = random.choice(["xl/worksheets/sheet2.xml", "xl/workbook.xml", "xl/styles.xml"])
        damaged = bytearray(parts[name])
        damaged[random.integers(len(damaged))] = random.choice(list(b'09AZ<>"-e'))
        with zipfile.ZipFile(path, "w") as archive:
            for entry, content in (parts | {name: bytes(damaged)}).items():
                archive.writestr(entry, content)
        with suppress(SlopewiseError):
            assert read_table(path).data.columns
