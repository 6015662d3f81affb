import json

import numpy as np
import pytest

from engine.data.defaults import default_spec
from engine.data.summary import summarise_column
from engine.files.options import ReadOptions
from engine.files.reader import read_table
from engine.problems import SlopewiseError

GBK_FILE = "PLA_Talc_DMA.csv"


def test_every_public_table_reads_as_expected(reference_data, subtests):
    for name, expected in json.loads((reference_data / "tables/expected.json").read_text("utf-8")).items():
        with subtests.test(name):
            path = reference_data / "tables" / name
            reading = read_table(path, ReadOptions(encoding="gbk" if name == GBK_FILE else None))
            data = reading.data
            summaries = [summarise_column(data, column) for column in data.names]
            assert (data.size, data.names) == (expected["rows"], expected["columns"])
            assert [s.name for s in summaries if s.kind == "number" and s.count] == expected["numeric"]
            assert {s.name: s.blanks for s in summaries if s.blanks} == expected["missing"]
            for column, total in expected["sums"].items():
                assert np.nansum(data[column].values.to_array()) == pytest.approx(total)

            again = read_table(path, reading.options)
            assert again.options == reading.options
            assert [summarise_column(again.data, column) for column in again.data.names] == summaries


def test_an_unknown_encoding_is_never_garbled_silently(reference_data):
    assert "guessed-encoding" in [problem.code for problem in read_table(reference_data / "tables" / GBK_FILE).problems]


@pytest.mark.parametrize(
    ("name", "target", "unused"),
    [
        ("tables/Advertising.csv", "Sales", [""]),
        ("tables/Auto.csv", "origin", ["name"]),
        ("tables/iris-utf-16.csv", "PetalWidthCm", ["Id"]),
        ("tables/Traffic.xlsx", "Sessions", []),
        ("tutorial/50_Startups.csv", "Profit", []),
    ],
)
def test_default_models(reference_data, name, target, unused):
    data = read_table(reference_data / name).data
    spec = default_spec(data)
    assert (spec.target, [column for column in data.names if column not in spec.column_names]) == (target, unused)


def test_an_xls_cell_outside_the_grid_is_refused(reference_data, tmp_path):
    damaged = bytearray((reference_data / "tables/Concrete_Data.xls").read_bytes())
    damaged[damaged.index(b"\x03\x02\x0e\x00") + 7] = 0xFF  # the high byte of a number's column
    (tmp_path / "damaged.xls").write_bytes(damaged)
    with pytest.raises(SlopewiseError, match="damaged"):
        read_table(tmp_path / "damaged.xls")
